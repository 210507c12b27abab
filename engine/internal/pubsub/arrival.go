package pubsub

import (
	"bytes"
	"cmp"

	"github.com/emcue-mq/emcue/engine/internal/catalog"
	"github.com/emcue-mq/emcue/engine/internal/env"
	"github.com/emcue-mq/emcue/engine/internal/message"
	"github.com/emcue-mq/emcue/engine/internal/uow"
	"github.com/emcue-mq/emcue/internal/mq"
)

// Arrival is a publication from a peer.
type Arrival struct {
	// Message has a body that can be shared. Scope is the one that it had on its way.
	Message *message.Message
	Scope   message.Scope
	// From names the peer, which is a member of the cluster unless FromRelative is set. Except is another that must not be sent it.
	From, Except string
	FromRelative bool
	// Crowded is asked of each subscriber's queue before any gets a copy. If it says yes, Arrive does nothing and returns ErrCrowded.
	Crowded func(*catalog.Object) bool
	// ForceDeadLetter is given each copy that the topic's policy requires and that neither its queue nor DEADQ takes.
	ForceDeadLetter func(m *message.Message, refusal mq.Result, to Destination) mq.Result
	// Commit commits the unit. It is called for a retained publication, which cannot wait for others.
	Commit func() mq.Result
}

// ErrCrowded asks for Arrive to be called again.
var ErrCrowded = mq.Fail(mq.MQRC_Q_FULL, "a queue is nearly full")

// Arrive gives local subscribers their copies, and passes the publication on, as part of a unit that is not a program's.
// It is too late to refuse the publication, so one subscriber's trouble does not keep it from the others.
func (b *Broker) Arrive(unit *uow.Unit, a *Arrival) mq.Result {
	m, text := a.Message, TopicOf(a.Message)
	p := &Publisher{Topic: text, broker: b, arrival: a}
	if looping := b.markArrival(m, a); looping.Failed() {
		return a.ForceDeadLetter(withoutTrail(m), looping, Destination{QName: InterBrokerQueue})
	}
	m.CapExpiry(p.Attributes().Int(mq.MQIA_CAP_EXPIRY), b.env.Now)
	if a.Scope == message.OutboundPublication {
		return p.fanIn(unit, m)
	}
	defer b.topicLocks.lock(nil, text)()
	delivered := m
	if a.Scope == message.OutboundCatchUp {
		if have := b.Retained(text); have != nil && !supersedes(m, have) {
			return mq.OK
		}
		delivered = asRetained(m)
	}
	if result := p.fanIn(unit, delivered); result.Failed() {
		return result
	}
	if refusal := b.retained.reserve(text, m, b.checkRoomToRetain); refusal.Failed() {
		b.env.NoteDiscard(env.Publication, retainedStateQueue, refusal)
		m = nil // the old one would be out of date
	}
	b.retain(unit, text, m)
	return a.Commit()
}

// supersedes reports whether m is a later publication than the one that is retained.
func supersedes(m, retained *message.Message) bool {
	x, y := &m.MD, &retained.MD
	if order := cmp.Or(bytes.Compare(x.PutDate[:], y.PutDate[:]), bytes.Compare(x.PutTime[:], y.PutTime[:])); order != 0 {
		return order > 0
	}
	return x.MsgID != y.MsgID || !bytes.Equal(m.Body.Data, retained.Body.Data)
}

func (p *Publisher) fanIn(unit *uow.Unit, m *message.Message) mq.Result {
	b, a := p.broker, p.arrival
	if p.governing.Int(mq.MQIA_SUB_SCOPE) != mq.MQSCOPE_ALL {
		return mq.OK
	}
	chosen, _ := p.beginDelivery(m, &mq.PMO{PubLevel: 1})
	defer p.endDelivery(chosen)
	if result := p.eachSubscriber(chosen, func(s *Subscription) mq.Result {
		if r, _ := b.routeOf(s); r != nil && r.Local != nil && a.Crowded(r.Local) {
			return ErrCrowded
		}
		return mq.OK
	}); result.Failed() {
		return result
	}
	missed, result := p.deliverAll(unit, chosen, m, 0)
	if !result.Failed() {
		b.noteMissed(missed)
	}
	return result
}
