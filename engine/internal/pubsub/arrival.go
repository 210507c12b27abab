package pubsub

import (
	"bytes"
	"cmp"

	"github.com/emcue-mq/emcue/engine/internal/catalog"
	"github.com/emcue-mq/emcue/engine/internal/message"
	"github.com/emcue-mq/emcue/engine/internal/uow"
	"github.com/emcue-mq/emcue/internal/mq"
)

// Arrival is a publication from another member of the cluster.
type Arrival struct {
	// Message has a body that can be shared. Reach is the one that it had on its way.
	Message *message.Message
	Reach   message.Reach
	// Crowded is asked of each subscriber's queue before any gets a copy. If it says yes, Arrive does nothing and returns ErrCrowded.
	Crowded func(*catalog.Object) bool
	// Keep is given each copy that the topic's policy requires and that neither its queue nor DEADQ takes.
	Keep func(m *message.Message, refusal mq.Result, to Destination) mq.Result
	// Commit commits the unit. It is called for a retained publication, which cannot wait for others.
	Commit func() mq.Result
}

// ErrCrowded asks for Arrive to be called again.
var ErrCrowded = mq.Fail(mq.MQRC_Q_FULL, "a queue is nearly full")

// Arrive gives local subscribers their copies, as part of a unit that is not a program's. It never sends one on.
// It is too late to refuse the publication, so one subscriber's trouble does not keep it from the others.
func (b *Broker) Arrive(unit *uow.Unit, a *Arrival) mq.Result {
	m, text := a.Message, TopicOf(a.Message)
	p := &Publisher{Topic: text, broker: b, arrival: a}
	m.Origin, m.Reach = message.Published, message.Confined
	m.CapExpiry(p.Attributes().Int(mq.MQIA_CAP_EXPIRY), b.catalog.Now)
	if a.Reach == message.OutboundPublication {
		return p.fanIn(unit, m)
	}
	b.retainedMu.Lock()
	defer b.retainedMu.Unlock()
	delivered := m
	if a.Reach == message.OutboundCatchUp {
		if have := b.retained[text]; have != nil && !message.Passed(have.Expires, b.catalog.Now) && !supersedes(m, have) {
			return mq.OK
		}
		delivered = asRetained(m)
	}
	if result := p.fanIn(unit, delivered); result.Failed() {
		return result
	}
	if b.checkRoomToRetain(text, m).Failed() {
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
	b.mu.RLock()
	defer b.mu.RUnlock()
	chosen, _ := p.choose(b.index.Match(nil, p.Topic), m, &mq.PMO{PubLevel: 1})
	for _, s := range chosen {
		if r, _ := b.routeOf(s); r != nil && r.Local != nil && a.Crowded(r.Local) {
			return ErrCrowded
		}
	}
	start, now, copies := unit.Savepoint(), b.catalog.Now().UnixNano(), copier{publication: m}
	for _, s := range chosen {
		refusal := b.deliver(unit, s, &copies, p.governing, now)
		if !refusal.Failed() || !s.required(p.policyFor(m)) {
			continue
		}
		e := copies.copyFor(b, s, nil)
		e.Own()
		if result := a.Keep(e.Message, refusal, s.queueName()); result.Failed() {
			unit.UndoPuts(start)
			return result
		}
	}
	return mq.OK
}
