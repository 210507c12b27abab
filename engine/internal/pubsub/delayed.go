package pubsub

import (
	"slices"

	"github.com/emcue-mq/emcue/engine/internal/message"
	"github.com/emcue-mq/emcue/engine/internal/queue"
	"github.com/emcue-mq/emcue/engine/internal/uow"
	"github.com/emcue-mq/emcue/internal/mq"
)

// This file is delayed publications. JMS gives one only to the subscriptions that exist when it is sent,
// so those are chosen at the put, and each one's copy waits on the staging queue.

var errDelayedRetained = mq.Fail(mq.MQRC_OPTIONS_ERROR,
	"a publication with a delivery delay cannot be retained, since a new subscriber would get it early; leave out one of the two")

// stageAll puts a copy on the staging queue for each subscriber and each peer. If it fails, it has put none.
func (p *Publisher) stageAll(unit *uow.Unit, chosen []*Subscription, m *message.Message, due int64) mq.Result {
	b, start, copies := p.broker, unit.Savepoint(), copier{publication: m}
	var forwarded []*proxy
	result := p.eachSubscriber(chosen, func(s *Subscription) mq.Result {
		var e *queue.Entry
		var to message.Target
		switch {
		case s.selectorFault.Failed():
			return s.cannotSelect()
		case s.proxy == nil:
			r, _ := b.routeOf(s) // its queue need not exist until the copy is due
			e, to.Subscription = copies.copyFor(b, s, r), s.ID
			e.Own()
		case slices.Contains(forwarded, s.proxy):
			return mq.OK
		default:
			forwarded = append(forwarded, s.proxy)
			e, to.Peer = queue.NewEntry(), s.proxy.name
			e.CopyFrom(m)
		}
		e.Delay = &message.Delay{Due: due, To: to}
		return b.router.Stage(unit, e)
	})
	if result.Failed() {
		unit.UndoPuts(start)
	}
	return result
}

// Refusal says that a queue has not taken a message.
type Refusal struct {
	mq.Result
	By Destination
	// NoDeadLetter is set for a publication whose topic has USEDLQ(NO).
	NoDeadLetter bool
}

// DeliverDue adds to a unit a staged copy whose time has come. If its subscription has gone, so does the copy.
func (b *Broker) DeliverDue(unit *uow.Unit, e *queue.Entry, to *message.Target) (refusal Refusal) {
	s := b.beginDueDelivery(to, e.Message)
	if s == nil {
		return Refusal{}
	}
	defer s.deliveries.Done()
	s.altering.RLock()
	defer s.altering.RUnlock()
	if now := b.env.Now().UnixNano(); s.proxy != nil {
		refusal.Result, refusal.By.QName = s.forward(unit, e.Message, message.OutboundPublication, now), s.proxy.qName
	} else {
		r, result := b.routeOf(s)
		if r != nil {
			result = b.putCopy(unit, s, r, e, now)
		}
		refusal.Result, refusal.By = result, s.queueName()
	}
	if refusal.Failed() {
		refusal.NoDeadLetter = b.catalog.ResolveTopic(TopicOf(e.Message)).Int(mq.MQIA_USE_DEAD_LETTER_Q) != mq.MQUSEDLQ_YES
	}
	return refusal
}

// beginDueDelivery returns the target's subscription, or one of its peer's, and holds up its removal. It returns nil if there is none.
func (b *Broker) beginDueDelivery(to *message.Target, m *message.Message) *Subscription {
	b.mu.RLock()
	defer b.mu.RUnlock()
	s := b.byID[to.Subscription]
	for _, via := range b.forwarders {
		for _, s = range b.proxies[peer{via, to.Peer}] {
			break
		}
	}
	for _, relative := range b.proxies[peer{b.hierarchy, to.Peer}] {
		if b.goesTo(relative.proxy, m) {
			s = relative
		}
		break
	}
	if s == nil || message.Passed(s.expires, b.env.Now) {
		return nil
	}
	s.deliveries.Add(1)
	return s
}
