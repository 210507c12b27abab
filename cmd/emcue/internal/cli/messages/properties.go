package messages

import (
	"bytes"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/emcue-mq/emcue/internal/format/property"
	"github.com/emcue-mq/emcue/internal/mq"
)

type propertyType struct {
	name string
	kind int32
}

// propertyTypes has each type's own name before any other.
var propertyTypes = []propertyType{
	{"string", mq.MQTYPE_STRING}, {"bool", mq.MQTYPE_BOOLEAN}, {"bytes", mq.MQTYPE_BYTE_STRING}, {"null", mq.MQTYPE_NULL},
	{"int8", mq.MQTYPE_INT8}, {"int16", mq.MQTYPE_INT16}, {"int32", mq.MQTYPE_INT32}, {"int64", mq.MQTYPE_INT64},
	{"float32", mq.MQTYPE_FLOAT32}, {"float64", mq.MQTYPE_FLOAT64}, {"int", mq.MQTYPE_INT64}, {"float", mq.MQTYPE_FLOAT64},
}

// newProperty makes a property from the text of its value.
func newProperty(name, typeName, text string) (p mq.Property, err error) {
	p = mq.Property{
		Name: property.InquiredNames(name)[0], Type: mq.MQTYPE_STRING, Value: []byte(text),
		Support: mq.MQPD_SUPPORT_OPTIONAL, CopyOptions: mq.MQCOPY_DEFAULT,
	}
	i := slices.IndexFunc(propertyTypes, func(t propertyType) bool { return t.name == typeName })
	switch {
	case i < 0:
		return p, fmt.Errorf("%.20q is not a type; use string, bool, bytes, null, int8, int16, int32, int64, float32 or float64", typeName)
	case strings.HasPrefix(p.Name, property.DescriptorFolder):
		return p, errors.New(`it stands for a field of the descriptor; use that field's flag, or "md" in JSON`)
	}
	switch kind := propertyTypes[i].kind; kind {
	case mq.MQTYPE_NULL:
		if text != "" {
			err = errors.New("a null has no value")
		}
	case mq.MQTYPE_BYTE_STRING:
		if p.Value, err = hex.DecodeString(text); err != nil {
			err = errors.New("give bytes as pairs of hexadecimal digits")
		}
	default:
		var result mq.Result
		if p.Value, result = property.ValueAs(&p, kind); result.Failed() {
			err = errors.New(result.Why)
		}
	}
	p.Type = propertyTypes[i].kind
	return p, err
}

// AddPropertyFlag gives a command -p, which takes NAME=VALUE or NAME:TYPE=VALUE.
func AddPropertyFlag(command *cobra.Command, to *[]mq.Property) {
	command.Flags().VarP(propertyFlag(to), "property", "p", "set a string property as `NAME=VALUE`, or another type as size:int=3; may be repeated")
}

func propertyFlag(to *[]mq.Property) parsed {
	return func(text string) error {
		left, value, hasValue := strings.Cut(text, "=")
		name, typeName, typed := strings.Cut(left, ":")
		if !hasValue {
			return errors.New("give NAME=VALUE for a string, or a type too, as in size:int=3")
		}
		if result := property.CheckSettable(name); result.Failed() {
			return errors.New(result.Why)
		}
		if !typed {
			typeName = "string"
		}
		p, err := newProperty(name, typeName, value)
		*to = mq.MergeProperties(*to, p)
		return err
	}
}

// propertyRecord is a property in a record. The fields of its MQPD are there only if they are not the defaults.
type propertyRecord struct {
	Name        exact           `json:"name"`
	Type        string          `json:"type"`
	Value       json.RawMessage `json:"value"`
	Support     *int32          `json:"support,omitempty"`
	Context     int32           `json:"context,omitempty"`
	CopyOptions *int32          `json:"copyOptions,omitempty"`
}

func recordOfProperty(p *mq.Property) propertyRecord {
	r := propertyRecord{Name: exact(property.ShortName(p.Name)), Context: p.Context}
	if i := slices.IndexFunc(propertyTypes, func(t propertyType) bool { return t.kind == p.Type }); i >= 0 {
		r.Type = propertyTypes[i].name
	}
	switch {
	case p.Type == mq.MQTYPE_NULL:
	case p.Type == mq.MQTYPE_BOOLEAN:
		r.Value = strconv.AppendBool(nil, p.Int() != 0)
	case p.Type == mq.MQTYPE_STRING, p.Type == mq.MQTYPE_BYTE_STRING, property.IsFloat(p.Type) && (math.IsNaN(p.Float()) || math.IsInf(p.Float(), 0)):
		r.Value, _ = exact(p.Text()).MarshalJSON() // any text can be encoded
	default:
		r.Value = []byte(p.Text())
	}
	if p.Support != mq.MQPD_SUPPORT_OPTIONAL {
		r.Support = &p.Support
	}
	if p.CopyOptions != mq.MQCOPY_DEFAULT {
		r.CopyOptions = &p.CopyOptions
	}
	return r
}

// property takes the type from the value if none is given.
func (r *propertyRecord) property() (mq.Property, error) {
	text, implied := exact(r.Value), "float64"
	switch {
	case text == "" || text == "null":
		text, implied = "", "null"
	case text == "true" || text == "false":
		implied = "bool"
	case text[0] == '"' || text[0] == '{' || text[0] == '[':
		if err := json.Unmarshal(r.Value, &text); err != nil {
			return mq.Property{}, err
		}
		implied = "string"
	case !bytes.ContainsAny(r.Value, ".eE"):
		implied = "int64"
	}
	if r.Type != "" {
		implied = r.Type
	}
	p, err := newProperty(string(r.Name), implied, string(text))
	p.Context = r.Context
	if r.Support != nil {
		p.Support = *r.Support
	}
	if r.CopyOptions != nil {
		p.CopyOptions = *r.CopyOptions
	}
	return p, err
}
