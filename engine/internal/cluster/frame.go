package cluster

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"net"
	"strings"

	"github.com/emcue-mq/emcue/engine/internal/message"
	"github.com/emcue-mq/emcue/engine/internal/store"
	"github.com/emcue-mq/emcue/internal/format/property"
	"github.com/emcue-mq/emcue/internal/mq"
)

const (
	// A batch closes once it has maxBatchMessages, or fullBatchBytes.
	maxBatchMessages = 1000
	fullBatchBytes   = 384 << 10
	// maxBatchBytes has room for the longest message, were it all properties.
	maxBatchBytes = 256 << 20
	// frameOverhead is more than a frame needs besides its part of the batch.
	frameOverhead = 256
	maxNumber     = 1 << 62
	maxUserLength = 2 * mq.MQ_MAX_USER_ID_LENGTH
)

var errNoName = errors.New("it is from no queue manager's name")

// heading identifies a batch. It stays the same however often the batch is sent. One with no messages only says which number is next.
type heading struct {
	fromQMID, toQMID string
	// Numbers run on from one start to the next, but a restored queue manager would use them again. An epoch is never used again.
	epoch        int64
	first, count int64
}

func (h *heading) end() int64 { return h.first + h.count }

// frame is a part of a batch. A restart loses the non-persistent messages, so the parts of different attempts do not fit together.
type frame struct {
	heading
	attempt, offset, total int64
	data                   []byte
}

const (
	tagFromQMID store.Tag = iota + 1
	tagToQMID
	tagEpoch
	tagFirst
	tagCount
	tagAttempt
	tagOffset
	tagTotal
	tagData
)

func (h *heading) appendTo(b store.Builder) store.Builder {
	return b.Text(tagFromQMID, h.fromQMID).Text(tagToQMID, h.toQMID).Int(tagEpoch, h.epoch).Int(tagFirst, h.first).Int(tagCount, h.count)
}

func (h *heading) fields() fields {
	return fields{tagFromQMID: &h.fromQMID, tagToQMID: &h.toQMID, tagEpoch: &h.epoch, tagFirst: &h.first, tagCount: &h.count}
}

func (f *frame) encode() []byte {
	return f.appendTo(envelope(frameOverhead+len(f.data))).Int(tagAttempt, f.attempt).Int(tagOffset, f.offset).Int(tagTotal, f.total).Bytes(tagData, f.data)
}

func decodeFrame(data []byte) (*frame, error) {
	f := &frame{}
	wanted := f.fields()
	wanted[tagAttempt], wanted[tagOffset], wanted[tagTotal], wanted[tagData] = &f.attempt, &f.offset, &f.total, &f.data
	if err := wanted.open(data); err != nil {
		return nil, err
	}
	if f.epoch == 0 || f.first < 1 || f.first > maxNumber || f.count < 0 || f.count > maxBatchMessages || len(f.fromQMID) > mq.MQ_Q_MGR_IDENTIFIER_LENGTH ||
		f.total < 0 || f.total > maxBatchBytes || f.offset < 0 || f.offset > f.total-int64(len(f.data)) {
		return nil, errors.New("its numbers are out of range")
	}
	return f, nil
}

// A batch is, for each message, a record and then the body, each behind its length as a uvarint. These are the record's fields.
const (
	tagIndex store.Tag = iota + 1 // within the batch's numbers
	tagScope
	tagMD
	tagExpires
	tagUser
	tagOrigin
	tagProperty // repeated
	tagHome     // the user's member, unless that is the sender
)

// appendMessage does not copy the body.
func appendMessage(parts net.Buffers, index int64, m *message.Message) net.Buffers {
	home, user := "", m.Sender.User
	if m.Sender.UID == message.ClusterUID { // or it would get what the next member has granted to this one's user of that name
		home, user, _ = strings.Cut(user, memberSeparator)
	}
	b := make(store.Builder, 0, 512).Int(tagIndex, index).Int(tagScope, int64(m.Scope)).Bytes(tagMD, m.MD.Bytes()).
		Int(tagExpires, m.Expires).Text(tagUser, user).Int(tagOrigin, int64(m.Origin))
	if home != "" {
		b = b.Text(tagHome, home)
	}
	for i := range m.Properties {
		b = b.Bytes(tagProperty, message.EncodeProperty(&m.Properties[i]))
	}
	return append(parts, binary.AppendUvarint(nil, uint64(len(b))), binary.AppendUvarint(b, uint64(len(m.Body.Data))), m.Body.Data)
}

// incoming is a message out of a batch.
type incoming struct {
	*message.Message
	index      int64
	home, user string
	// fault is set if the message cannot be used.
	fault error
}

func decodeBatch(data []byte, count int64) (messages []incoming, err error) {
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
		in := decodeMessage(description, body)
		if in.index <= last || in.index >= count {
			return nil, errors.New("its messages are out of order")
		}
		last, messages = in.index, append(messages, in)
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

func decodeMessage(description, body []byte) incoming {
	m := &message.Message{Body: &message.Body{Data: body}}
	in := incoming{Message: m}
	in.fault = store.ReadFields(description, func(tag store.Tag, f store.Field) error {
		switch tag {
		case tagIndex:
			in.index = f.Int()
		case tagScope:
			m.Scope = message.Scope(f.Int())
		case tagMD:
			m.DecodeMD(f)
		case tagExpires:
			m.Expires = f.Int()
		case tagUser:
			in.user = string(f)
		case tagHome:
			in.home = string(f)
		case tagOrigin:
			m.Origin = message.Origin(f.Int())
		case tagProperty:
			return m.DecodeProperty(f)
		}
		return nil
	})
	switch {
	case in.fault != nil:
		in.fault = errors.New("a message is cut short")
	case len(in.user) > maxUserLength || in.home != "" && !mq.ValidName(in.home) || m.Origin > message.Generated || len(body) > maxBodyLength:
		in.fault = errors.New("a message's user, origin or length is out of range")
	default:
		in.fault = checkMessage(m)
	}
	return in
}

// maxBodyLength has room for the headers of a transmitted dead letter.
const maxBodyLength = 100<<20 + 4096

// checkMessage refuses what no put could have made, and the rest of the queue manager therefore trusts never to see.
func checkMessage(m *message.Message) error {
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

// Everything that members exchange is a version byte and then a record, and is kept for ever. A reader skips the fields that it does not know,
// so a later release adds fields freely. It may send a higher version, or a new kind of message, only to a member whose card says that it reads it.
const protocolVersion = 1

func envelope(capacity int) store.Builder {
	return append(make(store.Builder, 0, capacity), protocolVersion)
}

// fields says where each field of a record goes: to an *int64, *bool, *string or *[]byte, or to a func(store.Field) error.
type fields map[store.Tag]any

func (wanted fields) read(data []byte) error {
	var refused error
	err := store.ReadFields(data, func(tag store.Tag, f store.Field) error {
		switch to := wanted[tag].(type) {
		case *int64:
			*to = f.Int()
		case *bool:
			*to = f.Int() != 0
		case *string:
			*to = string(f)
		case *[]byte:
			*to = f
		case func(store.Field) error:
			refused = to(f)
		}
		return refused
	})
	if err != nil && refused == nil {
		return errors.New("it is cut short")
	}
	return err
}

func (wanted fields) open(data []byte) error {
	switch {
	case len(data) == 0:
		return errors.New("it is empty")
	case data[0] != protocolVersion:
		return fmt.Errorf("it has version %d, and this release reads version %d", data[0], protocolVersion)
	}
	return wanted.read(data[1:])
}

func oneIf(on bool) int64 {
	if on {
		return 1
	}
	return 0
}
