// Package selector compiles selection strings, which choose messages by their properties and descriptors.
package selector

import (
	"strings"

	"github.com/emcue-mq/emcue/engine/internal/message"
	"github.com/emcue-mq/emcue/internal/format/header"
	"github.com/emcue-mq/emcue/internal/format/property"
	"github.com/emcue-mq/emcue/internal/format/rfh2"
	"github.com/emcue-mq/emcue/internal/mq"
)

// Selector is a compiled selection string. It is safe for concurrent use, and nil selects every message.
type Selector struct {
	evaluate evaluator
	bytes    int64
	key      Key
	// constant is set if it names no property, and mistyped if it compares a condition with a number or a string.
	constant, mistyped bool
}

// Blank reports whether a selection string stands for no selector.
func Blank(text string) bool { return strings.TrimSpace(beforeNUL(text)) == "" }

func beforeNUL(text string) string {
	text, _, _ = strings.Cut(text, "\x00")
	return text
}

// Compile reads a selection string. A blank one gives nil.
func Compile(text string) (*Selector, mq.Result) {
	if Blank(text) {
		return nil, mq.OK
	}
	compiled, err := parse(beforeNUL(text))
	if err != nil {
		return nil, mq.Failf(mq.MQRC_SELECTOR_SYNTAX_ERROR, "the selector is not valid: %v", err)
	}
	return compiled, mq.OK
}

// CheckUse makes the checks in which the MQI and JMS differ. It is apart from Compile, so that a stored selector still loads.
func (s *Selector) CheckUse(forJMS bool) mq.Result {
	switch {
	case s == nil:
	case forJMS && s.mistyped:
		return mq.Fail(mq.MQRC_SELECTOR_SYNTAX_ERROR,
			"the selector is not valid: it compares a condition with a number or a string; TRUE and FALSE cannot name properties")
	case !forJMS && s.constant && s.evaluate(nil) == truth(false):
		return mq.Fail(mq.MQRC_SELECTOR_ALWAYS_FALSE, "the selector names no property and is false, so it could never select a message")
	}
	return mq.OK
}

// Bytes returns about how much memory the selector keeps, which can be hundreds of times its text.
func (s *Selector) Bytes() int64 {
	if s == nil {
		return 0
	}
	return s.bytes
}

// Selects reports whether the selector is true of a message. Unknown is not true.
func (s *Selector) Selects(v *View) bool { return s == nil || s.evaluate(v) == truth(true) }

// NeedsBody reports whether a selector may look at the body of a message, for the properties in its headers.
func NeedsBody(md *mq.MD) bool { return header.Starts(&md.Format) }

// View is a message as selectors see it. It reads the message's headers once, when first asked for a property.
type View struct {
	Message *message.Message

	properties []mq.Property
	described  header.Description
	read       bool
}

func (v *View) readHeaders() {
	if v.read {
		return
	}
	m := v.Message
	v.properties, v.described, v.read = m.Properties, header.Of(&m.MD), true
	if NeedsBody(&m.MD) {
		opened, _ := rfh2.Open(v.described, m.Body.Data) // what cannot be read is absent
		inHeaders, _ := opened.Properties()
		v.properties = mq.MergeProperties(inHeaders, m.Properties...)
		v.described, _ = opened.Content()
	}
}

// content describes the data that follows the headers.
func (v *View) content() *header.Description {
	v.readHeaders()
	return &v.described
}

func (v *View) find(fullNames []string) (mq.Property, bool) {
	if !strings.HasPrefix(fullNames[0], property.DescriptorFolder) {
		v.readHeaders()
	}
	return property.Find(&v.Message.MD, v.properties, fullNames)
}

// identifier returns the evaluator of a property's name.
func identifier(name string) evaluator {
	if derived := ibmProperties[name]; derived != nil {
		return derived
	}
	if field, inDescriptor := strings.CutPrefix(name, descriptorPrefix); inDescriptor {
		name = property.DescriptorFolder + field
	}
	fullNames, asJMS := property.FullNames(name), jmsForms[name]
	return func(v *View) value {
		p, found := v.find(fullNames)
		if !found {
			return value{}
		}
		inDescriptor := strings.HasPrefix(p.Name, property.DescriptorFolder)
		if inDescriptor && asJMS != nil {
			return asJMS(v.Message, &p)
		}
		return valueOf(&p, inDescriptor)
	}
}

func valueOf(p *mq.Property, padded bool) value {
	switch p.Type {
	case mq.MQTYPE_NULL:
		return value{}
	case mq.MQTYPE_BOOLEAN:
		return truth(p.Int() != 0)
	case mq.MQTYPE_BYTE_STRING:
		return value{kind: byteString, text: string(p.Value)}
	case mq.MQTYPE_FLOAT32, mq.MQTYPE_FLOAT64:
		return value{kind: approximate, real: p.Float(), single: p.Type == mq.MQTYPE_FLOAT32}
	case mq.MQTYPE_STRING:
		if padded {
			return text(mq.Trim(p.Value))
		}
		return text(string(p.Value))
	}
	return integer(p.Int())
}
