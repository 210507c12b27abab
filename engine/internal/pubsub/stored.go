package pubsub

import (
	"fmt"
	"strings"

	"github.com/emcue-mq/emcue/engine/internal/message"
	"github.com/emcue-mq/emcue/engine/internal/store"
	"github.com/emcue-mq/emcue/engine/internal/uow"
	"github.com/emcue-mq/emcue/internal/attr"
	"github.com/emcue-mq/emcue/internal/mq"
)

// The fields of a stored subscription, whose key is its SUBID. A retained publication is a stored message under its topic.
const (
	tagDefinition store.Tag = iota + 1
	tagTopic
	tagBlocked // repeated
	tagOptions
	tagProgram
	tagExpires
	tagResumed
	tagRegistration
	tagAddedName
	tagIdentity // repeated
	tagExclusive
	tagShared
	tagExcludedClientID
)

// DefinitionTag is the field of a stored subscription that holds its attributes.
const DefinitionTag = tagDefinition

// Renamed returns a stored subscription's attributes for a queue manager that is restored under another name.
func Renamed(definition *attr.Object, from, to string) *attr.Object {
	if definition.Text(mq.MQCACF_DESTINATION_Q_MGR) == from {
		definition = definition.With(attr.Text(mq.MQCACF_DESTINATION_Q_MGR, to))
	}
	if rest, forJMS := strings.CutPrefix(definition.Name(), jmsPrefix(from, true)); forJMS {
		definition = definition.With(attr.Text(mq.MQCACF_SUB_NAME, jmsPrefix(to, true)+rest))
	}
	return definition
}

// write adds a subscription with these terms to a batch, if it is durable.
func (b *Broker) write(batch *store.Batch, s *Subscription, t *terms) {
	if !t.durable() || !b.env.Journal.Durable() {
		return
	}
	value := store.Builder{}.Bytes(tagDefinition, t.definition.Encode()).Text(tagTopic, s.Topic).
		Int(tagOptions, int64(t.options)).Text(tagProgram, t.program).Int(tagExpires, t.expires).Int(tagResumed, t.resumed).
		Int(tagRegistration, int64(t.registration))
	for _, branch := range s.blocked {
		value = value.Text(tagBlocked, branch)
	}
	if t.addedName != "" {
		value = value.Text(tagAddedName, t.addedName)
	}
	for _, identity := range t.joined.members {
		value = value.Text(tagIdentity, identity)
	}
	if t.joined.exclusive {
		value = value.Int(tagExclusive, 1)
	}
	if t.shared {
		value = value.Int(tagShared, 1)
	}
	if t.noLocal() {
		value = value.Text(tagExcludedClientID, t.excluded.ClientID)
	}
	batch.Set(store.Subscriptions, s.ID[:], value)
}

// Load reads the durable subscriptions and persistent retained publications, after the catalog has been loaded.
func (b *Broker) Load(recovery *uow.Recovery) error {
	if err := recovery.Load(store.Subscriptions, func(key, value []byte) error {
		s, err := b.decode(value)
		if err != nil {
			return fmt.Errorf("%w: subscription %X: %w", store.ErrDamaged, key, err)
		}
		b.mu.Lock()
		defer b.mu.Unlock()
		b.list(s)
		b.onChange(s, true)
		return nil
	}); err != nil {
		return err
	}
	return recovery.Load(store.Retained, func(key, value []byte) error {
		m := &message.Message{}
		_, body, err := m.Decode(value)
		if err != nil {
			return err
		}
		if err := recovery.Attach(m, body); err != nil {
			return err
		}
		text := string(key)
		b.retained.reserve(text, m, func(int64, int) mq.Result { return mq.OK }) // what a store holds is loaded, even past a limit
		b.retained.commit(text, m)
		return nil
	})
}

func (b *Broker) decode(value []byte) (*Subscription, error) {
	s := &Subscription{}
	var encoded []byte
	err := store.ReadFields(value, func(tag store.Tag, f store.Field) error {
		switch tag {
		case tagDefinition:
			encoded = f
		case tagTopic:
			s.Topic = string(f)
		case tagBlocked:
			s.blocked = append(s.blocked, string(f))
		case tagOptions:
			s.options = int32(f.Int())
		case tagProgram:
			s.program = string(f)
		case tagExpires:
			s.expires = f.Int()
		case tagRegistration:
			s.registration = int32(f.Int())
		case tagAddedName:
			s.addedName = string(f)
		case tagIdentity:
			s.joined.members = append(s.joined.members, string(f))
		case tagExclusive:
			s.joined.exclusive = f.Int() != 0
		case tagShared:
			s.shared = f.Int() != 0
		case tagExcludedClientID:
			s.excluded.ClientID = string(f)
		case tagResumed:
			s.resumed = f.Int()
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	if s.definition, err = attr.Decode(encoded); err != nil {
		return nil, err
	}
	if s.definition.Kind() != attr.Sub || s.parse().Failed() {
		return nil, fmt.Errorf("%q is not a subscription to %q", s.definition.Name(), s.Topic)
	}
	s.ID = mq.ID(s.definition.Bytes(mq.MQBACF_SUB_ID))
	s.key = lockKey(s.definition.Name(), s.ID)
	s.derive()
	if s.definition.Int(mq.MQIACF_DESTINATION_CLASS) == mq.MQDC_MANAGED {
		s.managed = b.catalog.Find(attr.ClassQueue, s.queueName().QName)
		if s.managed == nil {
			return nil, fmt.Errorf("its queue %s is missing", s.queueName().QName)
		}
	}
	return s, nil
}
