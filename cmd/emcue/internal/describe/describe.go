// Package describe decodes a message for people: its MQMD, properties, headers and PCF as named sections, and the rest
// as text or hexadecimal. It never fails: what is damaged is named, and shown as bytes.
//
// Values are the sender's text, as valid UTF-8 but otherwise unchanged. Whoever shows them must escape them.
package describe

import (
	"fmt"
	"strings"

	"github.com/emcue-mq/emcue/internal/format/header"
	"github.com/emcue-mq/emcue/internal/format/property"
	"github.com/emcue-mq/emcue/internal/mq"
)

const (
	// MaxFields is the most fields of one message that are shown, apart from those of fixed structures.
	MaxFields = 2000
	// MaxValue is the most bytes of one field that are shown.
	MaxValue = 16 << 10
)

// Message is a message, decoded.
type Message struct {
	// Sections start with the MQMD, then any properties, then the headers in their order.
	Sections []Section `json:"sections"`
	// Body is what follows the headers. A PCF message has none.
	Body *Body `json:"body,omitempty"`
	// Problems say what could not be decoded or was left out.
	Problems []string `json:"problems,omitempty"`
}

// Section is one structure.
type Section struct {
	// Name is that of the structure, such as MQDLH, or else Properties.
	Name   string  `json:"name"`
	Title  string  `json:"title"`
	Fields []Field `json:"fields"`
}

// Field is a named value, or a group of them.
type Field struct {
	Name string `json:"name"`
	// Value has numbers in decimal, bytes in hexadecimal, and text without its padding.
	Value string `json:"value"`
	// Meaning is the value's constants, the text in its bytes, or a property's type.
	Meaning string  `json:"meaning,omitempty"`
	Members []Field `json:"members,omitempty"`
}

// Input is a message as a get returns it.
type Input struct {
	MD         mq.MD
	Properties []mq.Property
	Data       []byte
	// Length is that of the whole message, if the get cut Data short.
	Length int
	// BodyLimit is the most bytes of the body to show. Zero means all.
	BodyLimit int
}

// Decode describes a message.
func Decode(in Input) Message {
	d := decoder{room: MaxFields, missing: max(0, in.Length-len(in.Data))}
	d.descriptor(in.MD)
	d.properties(in.Properties)
	if description, rest := d.headers(header.Of(&in.MD), in.Data); !d.pcf(description, rest) {
		d.Body = d.body(description, rest, in.BodyLimit)
	}
	if d.room < 0 {
		d.problem("only the first %d properties and parameters are shown", MaxFields)
	}
	return d.Message
}

// Find returns the first field of a name in the first section of a name, or the zero Field.
func (m *Message) Find(section, name string) Field {
	for _, s := range m.Sections {
		for _, f := range s.Fields {
			if s.Name == section && f.Name == name {
				return f
			}
		}
	}
	return Field{}
}

type decoder struct {
	Message
	// room is how many more fields may be shown, and missing how many bytes the get left behind.
	room, missing int
}

func (d *decoder) problem(format string, args ...any) {
	d.Problems = append(d.Problems, fmt.Sprintf(format, args...))
}

// admits reports whether there is room for one more field.
func (d *decoder) admits() bool {
	d.room--
	return d.room >= 0
}

func (d *decoder) properties(properties []mq.Property) {
	var fields []Field
	for i := 0; i < len(properties) && d.admits(); i++ {
		p := &properties[i]
		fields = append(fields, Field{Name: shown(property.ShortName(p.Name)), Value: shown(p.Text()), Meaning: typeName(p.Type)})
	}
	if fields != nil {
		d.Sections = append(d.Sections, Section{"Properties", "Properties", fields})
	}
}

func typeName(kind int32) string {
	if kind == mq.MQTYPE_INT32 { // MQTYPE_LONG shares the value
		return "int32"
	}
	return strings.ToLower(strings.ReplaceAll(strings.TrimPrefix(mq.NameOf("MQTYPE", kind), "MQTYPE_"), "_", " "))
}

// shown makes a value valid and bounded.
func shown(text string) string {
	if len(text) > MaxValue {
		text = fmt.Sprintf("%s… (%d bytes in all)", strings.ToValidUTF8(text[:MaxValue], ""), len(text))
	}
	return strings.ToValidUTF8(text, "\uFFFD")
}
