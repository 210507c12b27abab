package property

import (
	"encoding/binary"
	"math"
	"strconv"
	"strings"

	"github.com/emcue-mq/emcue/internal/mq"
)

// AnyLength is the Size of strings and byte strings.
const AnyLength = -1

var sizes = map[int32]int{
	mq.MQTYPE_NULL: 0, mq.MQTYPE_BOOLEAN: 4, mq.MQTYPE_STRING: AnyLength, mq.MQTYPE_BYTE_STRING: AnyLength,
	mq.MQTYPE_INT8: 1, mq.MQTYPE_INT16: 2, mq.MQTYPE_INT32: 4, mq.MQTYPE_INT64: 8, mq.MQTYPE_FLOAT32: 4, mq.MQTYPE_FLOAT64: 8,
}

// Size returns the length of a type's values.
func Size(kind int32) (int, mq.Result) {
	size, known := sizes[kind]
	if !known {
		return 0, mq.Failf(mq.MQRC_PROPERTY_TYPE_ERROR, "Type %d is not one of the MQTYPE_ values", kind)
	}
	return size, mq.OK
}

// IsFloat reports whether a type is a floating-point number.
func IsFloat(kind int32) bool { return kind == mq.MQTYPE_FLOAT32 || kind == mq.MQTYPE_FLOAT64 }

func isInteger(kind int32) bool { return kind >= mq.MQTYPE_INT8 && kind <= mq.MQTYPE_INT64 }

// ValueAs returns a property's value in another type. No conversion narrows a number.
func ValueAs(p *mq.Property, kind int32) ([]byte, mq.Result) {
	size, result := Size(kind)
	var bits uint64
	switch {
	case result.Failed():
		return nil, result
	case kind == p.Type:
		return p.Value, mq.OK
	case kind == mq.MQTYPE_STRING && p.Type == mq.MQTYPE_BOOLEAN:
		return []byte(strings.ToUpper(strconv.FormatBool(p.Int() != 0))), mq.OK
	case kind == mq.MQTYPE_STRING && p.Type != mq.MQTYPE_NULL:
		return []byte(p.Text()), mq.OK
	case isInteger(kind) && (p.Type == mq.MQTYPE_BOOLEAN || isInteger(p.Type) && size > len(p.Value)):
		bits = uint64(p.Int())
	case kind == mq.MQTYPE_FLOAT64 && p.Type == mq.MQTYPE_FLOAT32:
		bits = math.Float64bits(p.Float())
	case p.Type == mq.MQTYPE_STRING && size > 0:
		var valid bool
		bits, valid = parse(strings.Trim(p.Text(), " "), kind)
		if !valid {
			return nil, mq.Failf(mq.MQRC_PROP_NUMBER_FORMAT_ERROR, "%.100q is not a value of %s", p.Value, mq.NameOf("MQTYPE", kind))
		}
	default:
		return nil, mq.Failf(mq.MQRC_PROP_CONV_NOT_SUPPORTED, "%s cannot become %s", mq.NameOf("MQTYPE", p.Type), mq.NameOf("MQTYPE", kind))
	}
	return binary.LittleEndian.AppendUint64(nil, bits)[:size], mq.OK
}

// ParseNumber returns the bits of an integer or a floating-point number of a type.
func ParseNumber(text string, kind int32) (bits uint64, err error) {
	size := 8 * sizes[kind]
	if isInteger(kind) {
		n, err := strconv.ParseInt(text, 10, size)
		return uint64(n), err
	}
	f, err := strconv.ParseFloat(text, size)
	if kind == mq.MQTYPE_FLOAT32 {
		return uint64(math.Float32bits(float32(f))), err
	}
	return math.Float64bits(f), err
}

func parse(text string, kind int32) (bits uint64, valid bool) {
	switch {
	case kind != mq.MQTYPE_BOOLEAN:
		bits, err := ParseNumber(text, kind)
		return bits, err == nil
	case text == "1" || strings.EqualFold(text, "true"):
		return 1, true
	}
	return 0, text == "0" || strings.EqualFold(text, "false")
}
