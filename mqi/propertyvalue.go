package mqi

import (
	"bytes"
	"encoding/binary"

	"github.com/emcue-mq/emcue/internal/mq"
)

// encodeProperty returns a Go value's MQI type and bytes. As in mq-golang, a value of any other type is a null.
func encodeProperty(value any) (kind int32, encoded []byte) {
	switch v := value.(type) {
	case string:
		return MQTYPE_STRING, []byte(v)
	case []byte:
		return MQTYPE_BYTE_STRING, v
	case bool:
		kind, value = MQTYPE_BOOLEAN, int32(0)
		if v {
			value = int32(1)
		}
	case int8, uint8:
		kind = MQTYPE_INT8
	case int16:
		kind = MQTYPE_INT16
	case int32:
		kind = MQTYPE_INT32
	case int64:
		kind = MQTYPE_INT64
	case int:
		kind, value = MQTYPE_INT64, int64(v)
	case float32:
		kind = MQTYPE_FLOAT32
	case float64:
		kind = MQTYPE_FLOAT64
	default:
		return MQTYPE_NULL, nil
	}
	encoded, _ = binary.Append(nil, binary.LittleEndian, value) // every type here has a fixed size
	return kind, encoded
}

func decodeProperty(p *mq.Property) any {
	switch p.Type {
	case MQTYPE_STRING:
		return string(p.Value)
	case MQTYPE_BYTE_STRING:
		return bytes.Clone(p.Value)
	case MQTYPE_BOOLEAN:
		return p.Int() != 0
	case MQTYPE_INT8:
		return int8(p.Int())
	case MQTYPE_INT16:
		return int16(p.Int())
	case MQTYPE_INT32:
		return int32(p.Int())
	case MQTYPE_INT64:
		return p.Int()
	case MQTYPE_FLOAT32:
		return float32(p.Float())
	case MQTYPE_FLOAT64:
		return p.Float()
	}
	return nil
}
