package transfer

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"net"

	"github.com/emcue-mq/emcue/engine/internal/message"
	"github.com/emcue-mq/emcue/engine/internal/store"
	"github.com/emcue-mq/emcue/internal/format/header"
	"github.com/emcue-mq/emcue/internal/format/property"
	"github.com/emcue-mq/emcue/internal/mq"
)

const (
	maxUserLength = 2 * mq.MQ_MAX_USER_ID_LENGTH
	// maxBodyLength has room for the headers of a transmitted dead letter.
	maxBodyLength = 100<<20 + 4096
)

// Envelope is a message on its way to another queue manager.
// Of its Sender only Anonymous travels, and on arrival Sender is nil without that.
type Envelope struct {
	*message.Message
	// Index counts from the batch's first number.
	Index int64
	// User put the message. Home is that user's member of the cluster, unless that is the sender.
	Home, User string
	// QMgrName and QName are set if the message's MQXQH has been taken off.
	QMgrName, QName string
	// Fault is set on one that has arrived and cannot be used.
	Fault error
}

// An envelope is a record and then the body, each behind its length as a uvarint. These are the record's fields.
const (
	tagIndex store.Tag = iota + 1
	tagScope
	tagMD
	tagExpires
	tagUser
	tagOrigin
	tagProperty // repeated
	tagHome
	tagQMgrName
	tagQName
	tagHops
	tagAnonymous
)

// AppendTo does not copy the body.
func (e *Envelope) AppendTo(parts net.Buffers) net.Buffers {
	b := make(store.Builder, 0, 512).Int(tagIndex, e.Index).Int(tagScope, int64(e.Scope)).Bytes(tagMD, e.MD.Bytes()).
		Int(tagExpires, e.Expires).Text(tagUser, e.User).Int(tagOrigin, int64(e.Origin))
	if e.Home != "" {
		b = b.Text(tagHome, e.Home)
	}
	for i := range e.Properties {
		b = b.Bytes(tagProperty, message.EncodeProperty(&e.Properties[i]))
	}
	if e.QMgrName != "" || e.QName != "" {
		b = b.Text(tagQMgrName, e.QMgrName).Text(tagQName, e.QName)
	}
	if e.Hops != 0 {
		b = b.Int(tagHops, int64(e.Hops))
	}
	if e.Sender != nil && e.Sender.Anonymous != "" {
		b = b.Text(tagAnonymous, e.Sender.Anonymous)
	}
	return append(parts, binary.AppendUvarint(nil, uint64(len(b))), binary.AppendUvarint(b, uint64(len(e.Body.Data))), e.Body.Data)
}

// Decode reads envelopes whose indexes rise, and are below count.
func Decode(data []byte, count int64) (messages []Envelope, err error) {
	whole := len(data)
	for last := int64(-1); len(data) > 0; {
		var description, body []byte
		description, data, err = cutPart(data)
		if err == nil {
			body, data, err = cutPart(data)
		}
		if err != nil {
			return nil, err
		}
		if len(body) < whole-whole/8 { // or one message that stays would keep the whole batch in memory
			body = bytes.Clone(body)
		}
		in := decodeOne(description, body)
		if in.Index <= last || in.Index >= count {
			return nil, errors.New("its messages are out of order")
		}
		last, messages = in.Index, append(messages, in)
	}
	return messages, nil
}

func cutPart(data []byte) (part, rest []byte, err error) {
	length, size := binary.Uvarint(data)
	if size <= 0 || length > uint64(len(data)-size) {
		return nil, nil, errors.New("it is cut short")
	}
	end := size + int(length)
	return data[size:end:end], data[end:], nil
}

func decodeOne(description, body []byte) Envelope {
	m := &message.Message{Body: &message.Body{Data: body}}
	in := Envelope{Message: m}
	in.Fault = store.ReadFields(description, func(tag store.Tag, f store.Field) error {
		switch tag {
		case tagIndex:
			in.Index = f.Int()
		case tagScope:
			m.Scope = message.Scope(f.Int())
		case tagMD:
			m.DecodeMD(f)
		case tagExpires:
			m.Expires = f.Int()
		case tagUser:
			in.User = string(f)
		case tagHome:
			in.Home = string(f)
		case tagOrigin:
			m.Origin = message.Origin(f.Int())
		case tagProperty:
			return m.DecodeProperty(f)
		case tagQMgrName:
			in.QMgrName = string(f)
		case tagQName:
			in.QName = string(f)
		case tagHops:
			m.Hops = uint8(f.Int())
		case tagAnonymous:
			m.Sender = &message.Identity{Anonymous: string(f[:min(len(f), maxUserLength)])}
		}
		return nil
	})
	switch {
	case in.Fault != nil:
		in.Fault = errors.New("a message is cut short")
	case len(in.User) > maxUserLength || in.Home != "" && !mq.ValidName(in.Home) || m.Origin > message.Generated || len(body) > maxBodyLength:
		in.Fault = errors.New("a message's user, origin or length is out of range")
	case len(in.QMgrName) > mq.MQ_Q_MGR_NAME_LENGTH || len(in.QName) > mq.MQ_Q_NAME_LENGTH:
		in.Fault = errors.New("a message's address is too long")
	default:
		in.Fault = Check(m)
	}
	return in
}

// Check refuses what no put could have made, and the rest of the queue manager therefore trusts never to see.
func Check(m *message.Message) error {
	if md := &m.MD; md.Bytes() == nil || md.Priority < 0 || md.Persistence != mq.MQPER_PERSISTENT && md.Persistence != mq.MQPER_NOT_PERSISTENT {
		return errors.New("a message has no proper descriptor")
	}
	for _, p := range m.Properties {
		if size, result := property.Size(p.Type); result.Failed() || size != property.AnyLength && size != len(p.Value) || p.Name == "" {
			return fmt.Errorf("a message has a property of type %d and length %d, or with no name", p.Type, len(p.Value))
		}
	}
	return nil
}

// Unwrap returns the message behind an MQXQH, and its address. m is nil if there is no proper MQXQH.
func Unwrap(outer *message.Message) (m *message.Message, qmgrName, qName string) {
	md, data, found := header.Transmitted(&outer.MD, outer.Body.Data)
	if !found {
		return nil, "", ""
	}
	m = new(message.Message)
	m.CopyFrom(outer)
	m.MD, m.Scope, m.Body = md, message.ScopeAll, &message.Body{Data: data}
	qName, qmgrName = header.TransmittedTo(outer.Body.Data)
	return m, qmgrName, qName
}
