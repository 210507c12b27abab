package selector

import (
	"encoding/hex"
	"strings"

	"github.com/emcue-mq/emcue/engine/internal/message"
	"github.com/emcue-mq/emcue/internal/mq"
)

// This file compares JMS's texts for identifiers with the fields of the descriptor, and tells a queue when an index will do.

const idPrefix = "ID:"

var idFields = map[string]func(*mq.MD) mq.ID{
	"JMSMessageID":     func(md *mq.MD) mq.ID { return md.MsgID },
	"JMSCorrelationID": func(md *mq.MD) mq.ID { return md.CorrelID },
	"JMSXGroupID":      func(md *mq.MD) mq.ID { return md.GroupID },
}

func jmsID(_ *message.Message, p *mq.Property) value {
	return nullUnless(mq.ID(p.Value) != mq.ID{}, text(idPrefix+hex.EncodeToString(p.Value)))
}

// idOf returns the field in which a JMS sender puts a text: the bytes that it spells after ID:, or else its own, cut or padded.
func idOf(text string) (id mq.ID, spelled bool) {
	digits, prefixed := strings.CutPrefix(text, idPrefix)
	if bytes, err := hex.DecodeString(digits); prefixed && err == nil && len(bytes) <= len(id) {
		copy(id[:], bytes)
		return id, true
	}
	copy(id[:], text)
	return id, false
}

// orInDescriptor widens a test of whether the header with that name has one of some texts. A text that spells
// an identifier also selects by the descriptor's field, in either case of letter and whatever an MQRFH2 says.
func orInDescriptor(test evaluator, name string, texts ...string) evaluator {
	field, ids := idFields[name], map[mq.ID]bool{}
	for _, text := range texts {
		if id, spelled := idOf(text); spelled && id != (mq.ID{}) {
			ids[id] = true
		}
	}
	if field == nil || len(ids) == 0 {
		return test
	}
	return junction(true, []evaluator{func(v *View) value { return truth(ids[field(&v.Message.MD)]) }, test})
}

// Key is an identifier that every selected message has, so that a queue can look it up. Either part may be zero.
// CorrelID holds only for messages that Miscorrelated does not select.
type Key struct{ MsgID, CorrelID mq.ID }

func keyOf(name, text string) (key Key) {
	switch name {
	case "JMSMessageID":
		key.MsgID, _ = idOf(text)
	case "JMSCorrelationID":
		key.CorrelID, _ = idOf(text)
	}
	return key
}

// Key is zero unless the whole selector compares JMSMessageID or JMSCorrelationID with a string.
func (s *Selector) Key() Key {
	if s == nil {
		return Key{}
	}
	return s.key
}

// Miscorrelated selects the messages whose JMSCorrelationID is not in their CorrelId. A JMS sender makes none,
// but a subscription gives its copies a CorrelId of its own, and an MQI program can set the two apart.
var Miscorrelated = &Selector{evaluate: func(v *View) value {
	p, found := v.find([]string{"jms.Cid"})
	id, _ := idOf(string(p.Value))
	return truth(found && p.Type == mq.MQTYPE_STRING && id != v.Message.MD.CorrelID)
}}
