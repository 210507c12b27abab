package pubsub

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/emcue-mq/emcue/engine/internal/message"
	"github.com/emcue-mq/emcue/engine/internal/queue"
	"github.com/emcue-mq/emcue/engine/internal/store"
	"github.com/emcue-mq/emcue/engine/internal/topic"
	"github.com/emcue-mq/emcue/engine/internal/uow"
	"github.com/emcue-mq/emcue/internal/attr"
	"github.com/emcue-mq/emcue/internal/mq"
)

// This file sends publications to other queue managers, its peers, through the proxy subscriptions that stand for what they want.

// Forwarder is one way to peers, such as a cluster. Its callers may hold any lock of the broker's.
type Forwarder interface {
	// SharedIn returns the name under which a topic is shared with the peers, such as a cluster's, or "" if it is not.
	// The catalog's version must rise when the answer changes.
	SharedIn(topic string) string
	// To returns the way to a peer, and the name of the queue on which publications wait for it.
	To(peer string) (forward Forward, qName string)
}

// Forward puts a peer's one copy of a publication, which it must not change. scope is one of the outbound ones.
type Forward func(unit *uow.Unit, m *message.Message, scope message.Scope) mq.Result

// Interest is a topic string that some of a member's subscribers have.
type Interest struct {
	Topic       string
	ByCharacter bool
}

// peer is a queue manager as one forwarder knows it.
type peer struct {
	via  Forwarder
	name string
}

// proxy is what all the proxy subscriptions of one peer share.
type proxy struct {
	peer
	forward Forward
	qName   string
}

// correlIDProperty is the last property of an outbound publication, whose own CorrelId is its member's key.
const correlIDProperty = ownFolder + "Cid"

var errProxy = mq.Fail(mq.MQRC_INVALID_SUBSCRIPTION,
	"a proxy subscription stands for subscribers on another queue manager; end those, or forget it with RESET CLUSTER or RESET QMGR TYPE(PUBSUB)")

// forwardersOf returns those that carry publications on a topic.
func (b *Broker) forwardersOf(text string, governing *attr.Object) (found []Forwarder) {
	for _, f := range b.forwarders {
		if governing.Int(mq.MQIA_PUB_SCOPE) == mq.MQSCOPE_ALL && f.SharedIn(text) != "" {
			found = append(found, f)
		}
	}
	return found
}

// takesArrivals reports whether a subscription's level and scope let it have publications from peers. It needs mu.
func (b *Broker) takesArrivals(s *Subscription) bool {
	version := b.catalog.Version()
	if known := s.arrivals.Load(); known/2 == version {
		return known%2 == 1
	}
	takes := s.subLevel <= 1 && s.definition.Int(mq.MQIACF_SUBSCRIPTION_SCOPE) == mq.MQTSCOPE_ALL &&
		b.catalog.ResolveTopic(s.pattern.Stem()).Int(mq.MQIA_SUB_SCOPE) == mq.MQSCOPE_ALL
	if takes {
		s.arrivals.Store(2*version + 1)
	} else {
		s.arrivals.Store(2 * version)
	}
	return takes
}

// inScope applies the scopes to a proxy subscription, or to a publication that has arrived.
func (p *Publisher) inScope(s *Subscription, m *message.Message) bool {
	if s.proxy != nil {
		return p.goesTo(s.proxy, m)
	}
	old := p.arrival.Scope == message.OutboundCatchUp
	return p.broker.takesArrivals(s) && (!old || s.options&mq.MQSO_NEW_PUBLICATIONS_ONLY == 0)
}

// Interests returns, in order, what this member wants from the others.
func (b *Broker) Interests() []Interest {
	c := b.catalog
	wanted, above := map[Interest]bool{}, map[string]bool{}
	for _, d := range slices.Concat(c.ClusterTopics()) {
		text := d.Text(mq.MQCA_TOPIC_STRING)
		if b.forcesProxies(text) {
			wanted[Interest{Topic: topic.Join(text, "#")}] = true
		}
		for ; !above[text]; text = text[:max(0, strings.LastIndexByte(text, '/'))] {
			above[text] = true
		}
	}
	if len(above) == 0 {
		return nil
	}
	b.addInterests(wanted, above)
	return slices.SortedFunc(maps.Keys(wanted), compareInterests)
}

func compareInterests(x, y Interest) int {
	if order := strings.Compare(x.Topic, y.Topic); order != 0 || x == y {
		return order
	} else if x.ByCharacter {
		return 1
	}
	return -1
}

// addInterests adds the topic strings of subscriptions that reach a cluster topic. above holds the levels at and above those topics.
func (b *Broker) addInterests(wanted map[Interest]bool, above map[string]bool) {
	c := b.catalog
	b.mu.RLock()
	defer b.mu.RUnlock()
	for _, s := range b.byID {
		interest := s.interest()
		if s.proxy != nil && (!b.isRelative(s) || b.byCluster(s.proxy.name, s.pattern.Stem())) { // members speak for themselves
			continue
		}
		if wanted[interest] || !b.takesArrivals(s) || message.Passed(s.expires, b.env.Now) {
			continue
		}
		if stem := s.pattern.Stem(); s.pattern.Wild() && above[stem] || c.ClusterOf(stem) != "" {
			wanted[interest] = true
		}
	}
}

// SetProxies makes a peer's proxy subscriptions match its interests, and skips any that is no pattern. via is one of the broker's forwarders.
// Unless write is nil, as it is at start-up, the peer is sent the retained publications that its new interests cover,
// in one commit with what write adds.
func (b *Broker) SetProxies(via Forwarder, name string, interests []Interest, write func(*store.Batch)) mq.Result {
	defer b.subscriberLocks.lock(nil, name)()
	member := peer{via, name}
	b.mu.RLock()
	old, now := b.proxies[member], make(map[Interest]*Subscription, len(interests))
	b.mu.RUnlock()
	shared := &proxy{peer: member}
	shared.forward, shared.qName = via.To(name)
	for _, s := range old {
		shared = s.proxy
		break
	}
	var added []*Subscription
	var patterns []*topic.Pattern
	for _, interest := range interests {
		s := cmp.Or(old[interest], now[interest])
		if s == nil {
			s = b.newProxy(shared, interest)
			if s == nil {
				continue
			}
			added, patterns = append(added, s), append(patterns, s.pattern)
		}
		now[interest] = s
	}
	if write != nil {
		defer b.topicLocks.readLock(patterns...)()
		unit := b.env.Journal.Immediate()
		missed := b.catchUp(unit, added)
		unit.AddRecords(write)
		if result := unit.Commit(); result.Failed() {
			return result
		}
		b.noteMissed(missed)
	}
	for _, s := range b.replaceProxies(member, now, added) {
		s.deliveries.Wait()
	}
	if b.onProxies != nil && (len(added) > 0 || len(now) < len(old)) {
		b.onProxies()
	}
	return mq.OK
}

// replaceProxies makes now a peer's proxies, of which added are new.
func (b *Broker) replaceProxies(member peer, now map[Interest]*Subscription, added []*Subscription) (dropped []*Subscription) {
	b.mu.Lock()
	defer b.mu.Unlock()
	for interest, s := range b.proxies[member] {
		if now[interest] == nil {
			b.unlist(s)
			dropped = append(dropped, s)
		}
	}
	for _, s := range added {
		b.list(s)
	}
	b.proxies[member] = now
	if len(now) == 0 {
		delete(b.proxies, member)
	}
	return dropped
}

func (b *Broker) newProxy(shared *proxy, interest Interest) *Subscription {
	pattern, result := topic.Parse(interest.Topic, interest.ByCharacter)
	if result.Failed() {
		return nil
	}
	scheme := int32(mq.MQWS_TOPIC)
	if interest.ByCharacter {
		scheme = mq.MQWS_CHAR
	}
	destination := "SYSTEM.INTER.QMGR.PUBS"
	if shared.via == b.hierarchy {
		destination = InterBrokerQueue
	}
	s := &Subscription{ID: b.env.IDs.Next(), Topic: interest.Topic, pattern: pattern, proxy: shared}
	name := "SYSTEM.PROXY." + shared.name + " " + cmp.Or(shared.via.SharedIn(pattern.Stem()), "*") + " " + interest.Topic
	s.definition = attr.New(attr.Sub, name[:min(len(name), mq.MQ_SUB_NAME_LENGTH)]).With(
		attr.Bytes(mq.MQBACF_SUB_ID, s.ID[:]), attr.Text(mq.MQCA_TOPIC_STRING, interest.Topic), attr.Int(mq.MQIACF_WILDCARD_SCHEMA, scheme),
		attr.Int(mq.MQIACF_SUB_TYPE, mq.MQSUBTYPE_PROXY), attr.Int(mq.MQIACF_DURABLE_SUBSCRIPTION, mq.MQSUB_DURABLE_YES),
		attr.Text(mq.MQCACF_DESTINATION, destination), attr.Text(mq.MQCACF_DESTINATION_Q_MGR, shared.name),
	).Created(b.env.Now())
	s.derive()
	s.key, s.resumed = s.definition.Name(), b.env.Now().UnixNano()
	return s
}

// catchUp sends the retained publications that new proxy subscriptions cover. One that finds no room is left out, or no interest could be learnt until there was.
func (b *Broker) catchUp(unit *uow.Unit, added []*Subscription) (missed []miss) {
	sent := map[string]bool{}
	for _, s := range added {
		for _, text := range b.retainedFor(s) {
			m := b.retained.get(text)
			if sent[text] || !b.goesTo(s.proxy, m) {
				continue
			}
			sent[text] = true
			if refusal := s.forward(unit, m, message.OutboundCatchUp, b.env.Now().UnixNano()); refusal.Failed() {
				missed = append(missed, s.missed(refusal))
			}
		}
	}
	return missed
}

// forward sends a publication to the peer that a proxy subscription stands for.
func (s *Subscription) forward(unit *uow.Unit, m *message.Message, scope message.Scope, now int64) mq.Result {
	result := s.proxy.forward(unit, m, scope)
	if !result.Failed() {
		s.traffic.count(now)
	}
	return result
}

// ForMember returns the copy of a publication that goes on the cluster's transmission queue. It shares the body.
func ForMember(m *message.Message, scope message.Scope) *queue.Entry {
	e := queue.NewEntry()
	e.CopyFrom(m)
	e.Scope, e.Properties = scope, append(slices.Clip(m.Properties), ownProperty(correlIDProperty, mq.MQTYPE_BYTE_STRING, slices.Clone(m.MD.CorrelID[:])))
	return e
}

// Outbound makes m the publication that ForMember was given, out of its copy.
func Outbound(m, forwarded *message.Message) {
	m.CopyFrom(forwarded)
	if last := len(m.Properties) - 1; last >= 0 && m.Properties[last].Name == correlIDProperty {
		copy(m.MD.CorrelID[:], m.Properties[last].Value)
		m.Properties = m.Properties[:last]
	}
}

// TopicOf returns the topic of a publication, or "".
func TopicOf(m *message.Message) string {
	if i := slices.IndexFunc(m.Properties, func(p mq.Property) bool { return p.Name == topicProperty }); i >= 0 && m.Properties[i].Type == mq.MQTYPE_STRING {
		return string(m.Properties[i].Value)
	}
	return ""
}
