package pubsub

import (
	"slices"

	"github.com/emcue-mq/emcue/engine/internal/catalog"
	"github.com/emcue-mq/emcue/engine/internal/message"
	"github.com/emcue-mq/emcue/engine/internal/selector"
	"github.com/emcue-mq/emcue/engine/internal/topic"
	"github.com/emcue-mq/emcue/engine/internal/uow"
	"github.com/emcue-mq/emcue/internal/attr"
	"github.com/emcue-mq/emcue/internal/mq"
)

// Publisher is a topic that one connection has open for output.
type Publisher struct {
	Topic string
	// Except, if set, is a registered subscriber that gets no copy.
	Except *Address
	// Batched leaves every commit to the caller, who must then retain nothing.
	Batched bool

	broker     *Broker
	connection mq.ID
	properties []mq.Property
	governing  *attr.Object
	version    uint64
	// forwarders are those that carry the topic.
	forwarders []Forwarder
	// nested is set if the caller may be delivering another publication. An alteration may be waiting for that, so this must not wait for one.
	nested bool
	// arrival is set for a publication from a peer.
	arrival *Arrival
	matched []*Subscription // reused while it is short
	traffic traffic
	open    bool
}

// NewPublisher opens a topic for output.
func (b *Broker) NewPublisher(connection mq.ID, text string) (*Publisher, mq.Result) {
	if result := b.CheckEnabled(); result.Failed() {
		return nil, result
	}
	if topic.Within(text, catalog.AdminBranch) {
		return nil, mq.Failf(mq.MQRC_ADMIN_TOPIC_STRING_ERROR, "only the queue manager publishes under %s", catalog.AdminBranch)
	}
	return &Publisher{Topic: text, broker: b, connection: connection, properties: topicProperties(text)}, mq.OK
}

// OwnPublisher opens one of the topics on which only the queue manager publishes.
func (b *Broker) OwnPublisher(text string) *Publisher {
	return &Publisher{Topic: text, broker: b, properties: topicProperties(text)}
}

// Activity returns how many publications have been put, and when the last was, in Unix nanoseconds. Any goroutine may ask.
func (p *Publisher) Activity() (count, last int64) {
	return p.traffic.copies.Load(), p.traffic.last.Load()
}

// Attributes returns the topic's resolved attributes.
func (p *Publisher) Attributes() *attr.Object {
	c := p.broker.catalog
	if version := c.Version(); p.governing == nil || p.version != version {
		p.governing, p.version = c.ResolveTopic(p.Topic), version
		p.forwarders = p.broker.forwardersOf(p.Topic, p.governing)
	}
	return p.governing
}

// CheckEnabled refuses a publication that the queue manager's or the topic's settings forbid.
func (p *Publisher) CheckEnabled() mq.Result {
	if result := p.broker.CheckEnabled(); result.Failed() {
		return result
	}
	if governing := p.Attributes(); governing.Int(mq.MQIA_INHIBIT_PUB) == mq.MQTA_PUB_INHIBITED {
		return mq.Failf(mq.MQRC_PUT_INHIBITED, "topic %s has or inherits PUB(DISABLED)", governing.Name())
	}
	return mq.OK
}

// Publish gives each matching subscription a copy of m, which has a body that can be shared. If the unit is not
// a program's own, Publish also commits it. Either all the copies that must be delivered are, or none is.
func (p *Publisher) Publish(unit *uow.Unit, m *message.Message, pmo *mq.PMO) mq.Result {
	b, governing := p.broker, p.Attributes()
	if result := p.CheckEnabled(); result.Failed() {
		return result
	}
	pmo = takePublishersProperties(m, pmo)
	m.Origin, m.Properties = message.Published, mq.MergeProperties(m.Properties, p.properties...)
	m.Scope = message.ScopeAll
	if pmo.Options&mq.MQPMO_SCOPE_QMGR != 0 {
		m.Scope = message.ScopeQMgr
	}
	m.CapExpiry(governing.Int(mq.MQIA_CAP_EXPIRY), b.env.Now)

	retain, immediate := pmo.Options&mq.MQPMO_RETAIN != 0, unit.Owner() == nil && !p.Batched
	if retain && m.Delay != nil {
		return errDelayedRetained
	}
	if retain {
		if immediate {
			defer b.topicLocks.lock(unit.BeforeSync, p.Topic)()
		}
		if result := b.retained.reserve(p.Topic, m, b.checkRoomToRetain); result.Failed() {
			return result
		}
		if result := unit.ChargeRetained(p.Topic, m); result.Failed() {
			b.retained.release(p.Topic, m)
			return result
		}
	}
	level, missed, result := p.fanOut(unit, m, pmo)
	if retain && result.Failed() {
		unit.RefundRetained(m)
	}
	if retain && (result.Failed() || level > 1) { // an intercepted publication is retained when it is published again
		b.retained.release(p.Topic, m)
	} else if retain {
		b.retain(unit, p.Topic, m)
	}
	if immediate && !result.Failed() {
		result = unit.Commit()
	}
	if result.Failed() {
		return result
	}
	b.noteMissed(missed)
	p.traffic.count(b.env.Now().UnixNano())
	b.publications.Add(1)
	if level < 0 && pmo.Options&mq.MQPMO_WARN_IF_NO_SUBS_MATCHED != 0 {
		return mq.Warn(mq.MQRC_NO_SUBS_MATCHED, "no subscription matches the topic")
	}
	return mq.OK
}

// fanOut returns the SubLevel that got the publication, or -1, and the copies that the delivery policy let it give up.
func (p *Publisher) fanOut(unit *uow.Unit, m *message.Message, pmo *mq.PMO) (level int32, missed []miss, result mq.Result) {
	chosen, level := p.beginDelivery(m, pmo)
	defer p.endDelivery(chosen)
	if result = p.checkRoomInUnit(unit, chosen, m, pmo.Options&mq.MQPMO_RETAIN != 0); result.Failed() {
		return level, nil, result
	}
	origin := p.broker.router.QMgrOrigin() // only now, since selectors see the publisher's own
	origin.ApplType = mq.MQAT_QMGR_PUBLISH
	origin.Apply(&m.MD)
	delay := m.Delay
	if level > 1 {
		published := m // which must not change, as its memory may have been counted
		m = new(message.Message)
		m.CopyFrom(published)
		m.Properties = mq.MergeProperties(m.Properties, interceptorProperties(pmo.Options, level)...)
	}
	if delay != nil {
		return level, nil, p.stageAll(unit, chosen, m, delay.Due)
	}
	missed, result = p.deliverAll(unit, chosen, m, pmo.Options)
	return level, missed, result
}

// checkRoomInUnit applies MAXUMSGS to a program's publication. Outside syncpoint, it counts
// what must be delivered all together: everything if the publication is retained, and otherwise the required copies.
func (p *Publisher) checkRoomInUnit(unit *uow.Unit, chosen []*Subscription, m *message.Message, retain bool) mq.Result {
	limit, count := int(p.broker.catalog.QMgr().Int(mq.MQIA_MAX_UNCOMMITTED_MSGS)), len(chosen)
	if retain {
		count++
	}
	refusal := unit.CheckRoom(count, limit)
	if !refusal.Failed() || p.connection == (mq.ID{}) {
		return mq.OK
	}
	if retain || unit.Owner() != nil {
		return refusal
	}
	policy, required := p.policy(m), 0
	p.eachSubscriber(chosen, func(s *Subscription) mq.Result {
		if s.required(policy) {
			required++
		}
		return mq.OK
	})
	return unit.CheckRoom(required, limit)
}

// policy returns the topic's PMSGDLV or NPMSGDLV, whichever applies.
func (p *Publisher) policy(m *message.Message) int32 {
	if m.Persistent() {
		return p.governing.Int(mq.MQIA_PM_DELIVERY)
	}
	return p.governing.Int(mq.MQIA_NPM_DELIVERY)
}

// deliverAll puts a copy for each subscriber, and one for each peer. If it fails, it has put none.
func (p *Publisher) deliverAll(unit *uow.Unit, chosen []*Subscription, m *message.Message, options int32) (missed []miss, result mq.Result) {
	b, policy, scope := p.broker, p.policy(m), message.OutboundPublication
	if options&mq.MQPMO_RETAIN != 0 {
		scope = message.OutboundRetained
	}
	start, now, copies := unit.Savepoint(), b.env.Now().UnixNano(), copier{publication: m}
	if p.arrival != nil {
		scope, copies.publication = p.arrival.Scope, withoutTrail(m)
	}
	var forwarded []*proxy
	result = p.eachSubscriber(chosen, func(s *Subscription) (refusal mq.Result) {
		switch {
		case s.selectorFault.Failed() && p.arrival == nil:
			return s.cannotSelect()
		case s.selectorFault.Failed():
			refusal = s.cannotSelect()
		case s.proxy == nil:
			refusal = b.deliver(unit, s, &copies, p.governing, now)
		case !slices.Contains(forwarded, s.proxy):
			forwarded = append(forwarded, s.proxy)
			refusal = s.forward(unit, m, scope, now)
		}
		switch {
		case !refusal.Failed():
		case !s.required(policy), discardable(m):
			missed = append(missed, s.missed(refusal))
		case p.arrival != nil: // it is too late to refuse the publication
			e := copies.copyFor(b, s, nil)
			e.Own()
			return p.arrival.ForceDeadLetter(e.Message, refusal, s.queueName())
		default:
			return mq.Failf(mq.MQRC_PUBLICATION_FAILURE, "subscription %q (%X) cannot take the publication, and the topic's delivery policy requires it: %s",
				s.definition.Name(), s.ID, refusal.Why)
		}
		return mq.OK
	})
	if result.Failed() {
		unit.UndoPuts(start)
	}
	return missed, result
}

// required reports whether a delivery policy insists that the subscription gets its copy.
func (s *Subscription) required(policy int32) bool {
	return policy == mq.MQDLV_ALL || policy == mq.MQDLV_ALL_DUR && s.durable()
}

// choose keeps the matching subscriptions that get a copy: those at the highest level that the
// publication reaches, and of each group only the most significant.
func (p *Publisher) choose(matched []*Subscription, m *message.Message, pmo *mq.PMO) (chosen []*Subscription, level int32) {
	level, chosen = -1, matched[:0]
	grouped, view := false, &selector.View{Message: m}
	for _, s := range matched {
		at := s.subLevel
		if at < level || p.excludes(s, view, pmo) != Included {
			continue
		}
		if at > level {
			level, chosen = at, chosen[:0]
		}
		chosen = append(chosen, s)
		grouped = grouped || s.grouped()
	}
	if grouped {
		chosen = oneForEachGroup(chosen)
	}
	return chosen, level
}

// excludes says what keeps a publication from a matching subscription, whatever the others are.
func (p *Publisher) excludes(s *Subscription, view *selector.View, pmo *mq.PMO) Exclusion {
	switch m := view.Message; {
	case message.Passed(s.expires, p.broker.env.Now):
		return Expired
	case pmo.Options&mq.MQPMO_NOT_OWN_SUBS != 0 && slices.Contains(s.holders, p.connection), p.Except != nil && s.registeredAt(p.Except), s.isLocal(m):
		return PublishersOwn
	case s.subLevel > pmo.PubLevel:
		return AbovePubLevel
	case s.requestOnly:
		return OnRequestOnly
	case !s.sees(p.Topic):
		return WildcardBlocked
	case (s.proxy != nil || p.arrival != nil) && !p.inScope(s, m):
		return OutOfScope
	case !s.selector.Selects(view):
		return NotSelected
	}
	return Included
}
