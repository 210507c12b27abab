package pubsub

import (
	"github.com/emcue-mq/emcue/engine/internal/env"
	"github.com/emcue-mq/emcue/engine/internal/message"
	"github.com/emcue-mq/emcue/engine/internal/queue"
	"github.com/emcue-mq/emcue/engine/internal/route"
	"github.com/emcue-mq/emcue/engine/internal/uow"
	"github.com/emcue-mq/emcue/internal/attr"
	"github.com/emcue-mq/emcue/internal/mq"
	"github.com/emcue-mq/emcue/internal/unsettled"
)

// This file makes and puts the copies of a publication, for the subscriptions that have been chosen.

// beginDelivery chooses the subscriptions that get a copy, and holds up their removal until endDelivery.
// The copies are put without the broker's lock, because a put can raise an event or a trigger that waits for a sync.
func (p *Publisher) beginDelivery(m *message.Message, pmo *mq.PMO) (chosen []*Subscription, level int32) {
	b := p.broker
	b.mu.RLock()
	defer b.mu.RUnlock()
	matched := b.index.Match(p.matched, p.Topic)
	chosen, level = p.choose(matched, m, pmo)
	clear(matched[len(chosen):])
	for _, s := range chosen {
		s.deliveries.Add(1)
	}
	return chosen, level
}

func (p *Publisher) endDelivery(chosen []*Subscription) {
	for _, s := range chosen {
		s.deliveries.Done()
	}
	const worthKeeping = 64 // every open handle keeps one, uncounted
	clear(chosen)
	if cap(chosen) <= worthKeeping {
		p.matched = chosen[:0]
	}
}

// eachSubscriber calls serve for each subscription, whose terms stay as they are meanwhile, until a call fails.
func (p *Publisher) eachSubscriber(chosen []*Subscription, serve func(*Subscription) mq.Result) mq.Result {
	locked := func(s *Subscription) mq.Result {
		if !p.nested {
			s.altering.RLock()
		} else if !s.altering.TryRLock() {
			return mq.Fail(mq.MQRC_SUBSCRIPTION_IN_USE, "a subscription to the topic is being altered")
		}
		defer s.altering.RUnlock()
		return serve(s)
	}
	for _, s := range chosen {
		if result := locked(s); result.Failed() {
			return result
		}
	}
	return mq.OK
}

// discardable reports whether a publisher counts a copy as delivered if it has to be discarded.
func discardable(m *message.Message) bool { return m.MD.Report&mq.MQRO_DISCARD_MSG != 0 }

// deliver puts a subscriber's copy on its queue or, if the topic and the publisher allow, on the dead-letter queue.
func (b *Broker) deliver(unit *uow.Unit, s *Subscription, copies *copier, governing *attr.Object, now int64) mq.Result {
	r, result := b.routeOf(s)
	e := copies.copyFor(b, s, r)
	if r != nil {
		result = b.putCopy(unit, s, r, e, now)
	}
	if !result.Failed() {
		if copies.publication.Persistent() && s.managed == nil && s.registration == 0 && r.Local != nil && !r.Local.Queue.Durable() {
			unsettled.PersistentCopyOnTemporaryQueue.Report(b.env.Name, s.program, s.Topic)
		}
		return result
	}
	e.Own()
	b.router.Report(route.Exception(result.Reason), unit, e.Message)
	name := s.queueName()
	if governing.Int(mq.MQIA_USE_DEAD_LETTER_Q) == mq.MQUSEDLQ_YES && !discardable(copies.publication) &&
		!b.router.DeadLetter(unit, e.Message, result.Reason, name.QMgrName, name.QName).Failed() {
		return mq.OK
	}
	return result
}

// putCopy puts a subscriber's copy on its queue.
func (b *Broker) putCopy(unit *uow.Unit, s *Subscription, r *route.Route, e *queue.Entry, now int64) mq.Result {
	if r.Topic != "" {
		return mq.Failf(mq.MQRC_ALIAS_TARGTYPE_CHANGED, "the alias %s now names a topic, so it cannot take a subscription's publications", s.queueName().QName)
	}
	r = r.Choose(e.Message)
	if r.Clustered { // the far end checks the user who chose the queue
		e.Own()
		subscriber := &message.Identity{User: s.definition.Text(mq.MQCACF_SUB_USER_ID), UID: message.NoUID}
		e.Sender = subscriber.Passing(e.Sender)
	}
	result := r.DeliverAndReport(unit, e)
	if !result.Failed() {
		s.traffic.count(now)
		b.copies.Add(1)
	}
	return result
}

// routeOf returns the way to a subscription's queue, which it does not hold open.
func (b *Broker) routeOf(s *Subscription) (*route.Route, mq.Result) {
	if r := s.destination.Load(); r != nil && (s.managed != nil && r.Check(0) == mq.OK || !r.Stale()) {
		return r, mq.OK
	}
	name := s.queueName()
	r, result := b.router.Resolve(name.QMgrName, name.QName)
	if r != nil {
		r.Release()
		s.destination.Store(r)
	}
	return r, result
}

// miss is a copy that could not be put. It counts as discarded once its publication has been accepted.
type miss struct {
	qName string
	cause mq.Result
}

func (s *Subscription) missed(cause mq.Result) miss {
	if s.proxy != nil {
		return miss{s.proxy.qName, cause}
	}
	return miss{s.queueName().QName, cause}
}

func (b *Broker) noteMissed(missed []miss) {
	for _, m := range missed {
		b.env.NoteDiscard(env.Publication, m.qName, m.cause)
	}
}

// copier makes the copies of one publication. Those that differ only in their identifiers share one message.
type copier struct {
	publication *message.Message
	// template was made for an earlier subscriber, who then had this identity, and may have been altered since.
	template *message.Message
	identity message.IdentityContext
}

// copyFor returns a subscriber's copy. r is nil if its queue cannot be found.
func (c *copier) copyFor(b *Broker, s *Subscription, r *route.Route) *queue.Entry {
	m := c.publication
	msgID, correlID, priority := b.env.IDs.Next(), &m.MD.CorrelID, m.MD.Priority
	if s.correlID != (mq.ID{}) {
		correlID = &s.correlID
	}
	if s.priority >= 0 {
		priority = s.priority
	} else if s.priority == mq.MQPRI_PRIORITY_AS_Q_DEF && r != nil {
		priority = r.First().Definition().Int(mq.MQIA_DEF_PRIORITY)
	}
	if c.template == nil || c.template.MD.Priority != priority || c.identity != s.identity {
		c.template, c.identity = new(message.Message), s.identity
		c.template.CopyFrom(m)
		c.template.MD.Priority = priority
		s.identity.Apply(&c.template.MD)
	}
	e := queue.NewCopy(c.template, &msgID, correlID)
	if s.plain && s.registration == 0 && !route.Arrival.Asked(m) {
		return e
	}
	e.Own()
	s.addProperties(e.Message)
	if s.registration != 0 {
		b.describeRegistered(s, &e.MD, r)
	}
	// A body is stored by the first unit of work to name it. If it is retained only in memory, another's copy could commit before that.
	if e.Persistent() && !m.Persistent() && !e.OwnsBody() {
		e.SetData(e.Body.Data)
	}
	return e
}
