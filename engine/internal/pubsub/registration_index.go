package pubsub

import (
	"fmt"
	"slices"

	"github.com/emcue-mq/emcue/engine/internal/message"
	"github.com/emcue-mq/emcue/internal/mq"
)

// This file finds and locks the subscriptions that a queued command refers to.

// registrations indexes the subscriptions that queued commands made. It is guarded by Broker.mu.
type registrations struct {
	byAddress sets[Address]
	byKey     sets[registrationKey]
}

// registrationKey is what identifies a registration without its name.
type registrationKey struct {
	Address
	topicObject, topic, filter string
}

func (t *terms) registrationKey() registrationKey {
	d := t.definition
	return registrationKey{t.address(), d.Text(mq.MQCA_TOPIC_NAME), d.Text(mq.MQCA_TOPIC_STRING), d.Text(mq.MQCACF_SUB_SELECTOR)}
}

func (x registrations) add(s *Subscription) {
	if s.registration != 0 {
		x.byAddress.add(s.address(), s)
		x.byKey.add(s.registrationKey(), s)
	}
}

func (x registrations) remove(s *Subscription) {
	if s.registration != 0 {
		x.byAddress.remove(s.address(), s)
		x.byKey.remove(s.registrationKey(), s)
	}
}

// lockSubscriber keeps other commands from registering or deregistering anything for a subscriber.
func (b *Broker) lockSubscriber(a *Address) (unlock func()) {
	return b.subscriberLocks.lock(nil, fmt.Sprint(*a))
}

// lockRegistered locks the subscriptions that a command refers to, and any other names. It returns the former, oldest first.
func (b *Broker) lockRegistered(r *Registration, names ...string) (found []*Subscription, unlock func()) {
	found = b.candidatesFor(r)
	for _, s := range found {
		names = append(names, s.key)
	}
	unlock = b.subscriptionLocks.lock(nil, names...)
	return slices.DeleteFunc(found, func(s *Subscription) bool {
		return s.removed || message.Passed(s.expires, b.env.Now) || !r.refersTo(s)
	}), unlock
}

func (b *Broker) candidatesFor(r *Registration) []*Subscription {
	b.mu.RLock()
	defer b.mu.RUnlock()
	switch {
	case r.Name != "":
		if s := b.byName[r.Name]; s != nil {
			return []*Subscription{s}
		}
		return nil
	case r.Options&mq.MQREGO_DEREGISTER_ALL != 0:
		return b.registrations.byAddress.oldestFirst(r.Address)
	}
	return b.registrations.byKey.oldestFirst(registrationKey{r.Address, r.TopicObject, r.Topic, r.Filter})
}

func (r *Registration) refersTo(s *Subscription) bool {
	if r.Name != "" {
		return s.registration != 0 && (r.Topic == "" || r.covers(s, true))
	}
	return s.registeredAt(&r.Address) && r.covers(s, r.Options&mq.MQREGO_DEREGISTER_ALL != 0)
}
