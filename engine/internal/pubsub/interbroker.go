package pubsub

import (
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/emcue-mq/emcue/internal/attr"
	"github.com/emcue-mq/emcue/internal/mq"
)

// This file makes the subscription that every IBM queue manager has for itself, and that monitors and scripts expect to find.
// It follows from the queue manager's name, so it is made at each start, and stored only if a command alters it.

// AdminStream names the topic object, and the branch, on which brokers describe themselves.
const AdminStream = "SYSTEM.BROKER.ADMIN.STREAM"

var interBrokerCorrelID = mq.ID{'A', 'M', 'Q', 'Y', 1, 1}

func (b *Broker) streamSupport() string {
	return fmt.Sprintf("MQ/%-*s/StreamSupport", mq.MQ_Q_MGR_NAME_LENGTH, b.env.Name)
}

func (b *Broker) interBrokerName() string {
	return fmt.Sprintf("%s %s %X %s %s", b.env.Name, InterBrokerQueue, interBrokerCorrelID[:], AdminStream, b.streamSupport())
}

// FullName returns the name that a command means. The blanks that pad the inter-broker subscription's need not be counted.
func (b *Broker) FullName(name string) string {
	if strings.HasSuffix(name, "/StreamSupport") && slices.Equal(strings.Fields(name), strings.Fields(b.interBrokerName())) && b.lookup(name, mq.ID{}) == nil {
		return b.interBrokerName()
	}
	return name
}

// AddInterBroker makes the subscription, unless one has its name.
func (b *Broker) AddInterBroker(owner string) {
	name, sum := b.interBrokerName(), sha256.Sum256([]byte(InterBrokerQueue+b.catalog.QMgr().Text(mq.MQCA_Q_MGR_IDENTIFIER)))
	s := &Subscription{ID: b.env.IDs.Numbered(binary.BigEndian.Uint64(sum[:])), Topic: AdminStream + "/" + b.streamSupport(), key: name}
	s.options, s.resumed = mq.MQSO_SET_CORREL_ID, b.env.Now().UnixNano()
	s.definition = attr.New(attr.Sub, name).With(
		attr.Bytes(mq.MQBACF_SUB_ID, s.ID[:]), attr.Text(mq.MQCA_TOPIC_NAME, AdminStream), attr.Text(mq.MQCA_TOPIC_STRING, b.streamSupport()),
		attr.Text(mq.MQCACF_DESTINATION, InterBrokerQueue), attr.Text(mq.MQCACF_DESTINATION_Q_MGR, b.env.Name),
		attr.Bytes(mq.MQBACF_DESTINATION_CORREL_ID, interBrokerCorrelID[:]), attr.Text(mq.MQCACF_SUB_USER_ID, owner),
		attr.Int(mq.MQIACF_SUB_TYPE, mq.MQSUBTYPE_API), attr.Int(mq.MQIACF_DURABLE_SUBSCRIPTION, mq.MQSUB_DURABLE_YES),
		attr.Int(mq.MQIACF_PUBSUB_PROPERTIES, mq.MQPSPROP_COMPAT), attr.Int(mq.MQIACF_WILDCARD_SCHEMA, mq.MQWS_CHAR),
		attr.Int(mq.MQIACF_VARIABLE_USER_ID, mq.MQVU_FIXED_USER),
	).Created(b.created())
	if s.parse().Failed() { // the character scheme takes a % in the queue manager's name for an escape
		s.definition = s.definition.With(attr.Int(mq.MQIACF_WILDCARD_SCHEMA, mq.MQWS_TOPIC))
		s.parse()
	}
	s.derive()
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.byName[name] == nil {
		b.list(s)
		b.interBroker = s
	}
}

// created returns when the queue manager was, so that the subscription looks the same after each start.
func (b *Broker) created() time.Time {
	d := b.catalog.QMgr()
	at, err := time.ParseInLocation(time.DateOnly+"15.04.05", d.Text(mq.MQCA_CREATION_DATE)+d.Text(mq.MQCA_CREATION_TIME), time.Local)
	if err != nil {
		return b.env.Now()
	}
	return at
}

// WithInterBroker is Subscriptions with the queue manager's own, which IBM's commands show and emcue's reports do not.
func (b *Broker) WithInterBroker() []Status {
	all := b.Subscriptions()
	b.mu.RLock()
	defer b.mu.RUnlock()
	if b.interBroker != nil {
		all = slices.Insert(all, 0, b.interBroker.status())
	}
	return all
}
