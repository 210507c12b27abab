package message

import (
	"bytes"
	"encoding/binary"
	"fmt"

	"github.com/emcue-mq/emcue/engine/internal/store"
	"github.com/emcue-mq/emcue/internal/mq"
)

// The fields of a stored message.
const (
	tagMD store.Tag = iota + 1 // a little-endian MQMD, version 2
	tagBodyID
	tagBodyLength
	tagExpires
	tagSenderUser
	tagSenderUID
	tagOrigin
	tagProperty // repeated
	tagQueueID
	tagRank
	tagScope
	tagSenderFamily
	tagSenderClientID
	tagDelay
	tagHops
	tagSenderAnonymous
)

// The fields of a stored property.
const (
	tagPropertyName store.Tag = iota + 1
	tagPropertyType
	tagPropertyValue
	tagPropertySupport
	tagPropertyContext
	tagPropertyCopyOptions
)

// Place is where a stored message belongs. It is zero for a retained publication.
type Place struct {
	QueueID uint64
	// Rank is the priority at which the message was queued.
	Rank uint8
}

// Encode returns the stored form of a message.
func (m *Message) Encode(place Place, body *StoredBody) []byte {
	b := make(store.Builder, 0, 448).
		Bytes(tagMD, m.MD.Bytes()).
		Int(tagBodyID, int64(body.ID)).Int(tagBodyLength, int64(body.Length)).
		Int(tagExpires, m.Expires).
		Text(tagSenderUser, m.Sender.User).Int(tagSenderUID, int64(m.Sender.UID)).
		Int(tagOrigin, int64(m.Origin)).
		Int(tagQueueID, int64(place.QueueID)).Int(tagRank, int64(place.Rank)).Int(tagScope, int64(m.Scope))
	// Only a retained publication has yet to meet the subscriptions with noLocal.
	if family := &m.Sender.Family; place == (Place{}) && family.ID != (mq.ID{}) {
		b = b.Bytes(tagSenderFamily, family.ID[:]).Text(tagSenderClientID, family.ClientID)
	}
	if m.Delay != nil {
		b = b.Bytes(tagDelay, m.Delay.encode())
	}
	if m.Hops != 0 {
		b = b.Int(tagHops, int64(m.Hops))
	}
	if m.Sender.Anonymous != "" {
		b = b.Text(tagSenderAnonymous, m.Sender.Anonymous)
	}
	for i := range m.Properties {
		b = b.Bytes(tagProperty, EncodeProperty(&m.Properties[i]))
	}
	return b
}

// EncodeProperty returns the form in which a property is stored, and sent to other members of a cluster.
func EncodeProperty(p *mq.Property) []byte {
	return store.Builder{}.
		Text(tagPropertyName, p.Name).Int(tagPropertyType, int64(p.Type)).Bytes(tagPropertyValue, p.Value).
		Int(tagPropertySupport, int64(p.Support)).Int(tagPropertyContext, int64(p.Context)).
		Int(tagPropertyCopyOptions, int64(p.CopyOptions))
}

// DecodeMD takes the descriptor from the bytes of a version 2 MQMD, and otherwise does nothing.
func (m *Message) DecodeMD(stored []byte) {
	if len(stored) == mq.MQMD_LENGTH_2 && binary.LittleEndian.Uint32(stored[4:]) == mq.MQMD_VERSION_2 {
		m.MD = mq.DefaultMD()
		m.MD.Version = mq.MQMD_VERSION_2
		copy(m.MD.Bytes(), stored)
	}
}

// BodyReference is how a stored message names its body.
type BodyReference struct {
	ID     uint64
	Length int
}

// Decode fills in everything but the body from a message's stored form. It keeps a Sender that is already right.
func (m *Message) Decode(stored []byte) (place Place, body BodyReference, err error) {
	var user, anonymous []byte
	var uid int
	var family Family
	err = store.ReadFields(stored, func(tag store.Tag, f store.Field) error {
		switch tag {
		case tagMD:
			m.DecodeMD(f)
		case tagBodyID:
			body.ID = uint64(f.Int())
		case tagBodyLength:
			body.Length = int(f.Int())
		case tagExpires:
			m.Expires = f.Int()
		case tagSenderUser:
			user = f
		case tagSenderUID:
			uid = int(f.Int())
		case tagSenderFamily:
			copy(family.ID[:], f)
		case tagSenderClientID:
			family.ClientID = string(f)
		case tagSenderAnonymous:
			anonymous = f
		case tagHops:
			m.Hops = uint8(f.Int())
		case tagOrigin:
			m.Origin = Origin(f.Int())
		case tagProperty:
			return m.DecodeProperty(f)
		case tagDelay:
			m.Delay = new(Delay)
			return m.Delay.decode(f)
		case tagQueueID:
			place.QueueID = uint64(f.Int())
		case tagScope:
			m.Scope = Scope(f.Int())
		case tagRank:
			place.Rank = uint8(f.Int())
		}
		return nil
	})
	if m.Sender == nil || m.Sender.User != string(user) || m.Sender.UID != uid || m.Sender.Family != family || m.Sender.Anonymous != string(anonymous) {
		m.Sender = &Identity{User: string(user), UID: uid, Family: family, Anonymous: string(anonymous)}
	}
	if err == nil && (m.MD.Bytes() == nil || body.ID == 0) {
		err = fmt.Errorf("%w: a message has lost its descriptor or body", store.ErrDamaged)
	}
	return place, body, err
}

// DecodeProperty adds a property that EncodeProperty wrote.
func (m *Message) DecodeProperty(stored []byte) error {
	var p mq.Property
	err := store.ReadFields(stored, func(tag store.Tag, f store.Field) error {
		switch tag {
		case tagPropertyName:
			p.Name = string(f)
		case tagPropertyType:
			p.Type = int32(f.Int())
		case tagPropertyValue:
			p.Value = bytes.Clone(f)
		case tagPropertySupport:
			p.Support = int32(f.Int())
		case tagPropertyContext:
			p.Context = int32(f.Int())
		case tagPropertyCopyOptions:
			p.CopyOptions = int32(f.Int())
		}
		return nil
	})
	m.Properties = append(m.Properties, p)
	return err
}
