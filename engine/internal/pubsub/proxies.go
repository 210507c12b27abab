package pubsub

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/emcue-mq/emcue/engine/internal/catalog"
	"github.com/emcue-mq/emcue/engine/internal/message"
	"github.com/emcue-mq/emcue/engine/internal/queue"
	"github.com/emcue-mq/emcue/engine/internal/store"
	"github.com/emcue-mq/emcue/engine/internal/topic"
	"github.com/emcue-mq/emcue/engine/internal/uow"
	"github.com/emcue-mq/emcue/internal/attr"
	"github.com/emcue-mq/emcue/internal/mq"
)

// This file holds the outward half of a cluster: what this member wants, and the proxy subscriptions that stand for what others want.

// Interest is a topic string that some of a member's subscribers have.
type Interest struct {
	Topic       string
	ByCharacter bool
}

// proxy is what all the proxy subscriptions of one member share.
type proxy struct {
	member string
	key    mq.ID
	xmitq  *catalog.Object
}

// correlIDProperty is the last property of an outbound publication, whose own CorrelId is its member's key.
const correlIDProperty = ownFolder + "Cid"

var errProxy = mq.Fail(mq.MQRC_INVALID_SUBSCRIPTION,
	"a proxy subscription stands for subscribers on another member; end those, or forget that member with RESET CLUSTER")

// leaves reports whether publications on a topic go to other members.
func (b *Broker) leaves(text string, governing *attr.Object) bool {
	return b.catalog.ClusterOf(text) != "" && governing.Int(mq.MQIA_PUB_SCOPE) == mq.MQSCOPE_ALL
}

// takesArrivals reports whether a subscription's level and scope let it have publications from other members. It needs mu.
func (b *Broker) takesArrivals(s *Subscription) bool {
	version := b.catalog.Version()
	if known := s.scope.Load(); known/2 == version {
		return known%2 == 1
	}
	takes := s.proxy == nil && s.level() <= 1 && s.definition.Int(mq.MQIACF_SUBSCRIPTION_SCOPE) == mq.MQTSCOPE_ALL &&
		b.catalog.ResolveTopic(s.pattern.Stem()).Int(mq.MQIA_SUB_SCOPE) == mq.MQSCOPE_ALL
	if takes {
		s.scope.Store(2*version + 1)
	} else {
		s.scope.Store(2 * version)
	}
	return takes
}

// inScope applies the cluster's rules to a proxy subscription, or to a publication that has arrived.
func (p *Publisher) inScope(s *Subscription, m *message.Message) bool {
	if p.arrival == nil {
		return p.leaves && m.Scope == message.ScopeAll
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
		if governing := c.ResolveTopic(text); governing.Int(mq.MQIA_PROXY_SUB) == mq.MQTA_PROXY_SUB_FORCE && governing.Int(mq.MQIA_SUB_SCOPE) == mq.MQSCOPE_ALL {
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
	return slices.SortedFunc(maps.Keys(wanted), func(x, y Interest) int {
		if order := strings.Compare(x.Topic, y.Topic); order != 0 || x == y {
			return order
		} else if x.ByCharacter {
			return 1
		}
		return -1
	})
}

// addInterests adds the topic strings of subscriptions that reach a cluster topic. above holds the levels at and above those topics.
func (b *Broker) addInterests(wanted map[Interest]bool, above map[string]bool) {
	c := b.catalog
	b.mu.RLock()
	defer b.mu.RUnlock()
	for _, s := range b.byID {
		interest := Interest{s.Topic, s.definition.Int(mq.MQIACF_WILDCARD_SCHEMA) == mq.MQWS_CHAR}
		if wanted[interest] || !b.takesArrivals(s) || message.Passed(s.expires, b.env.Now) {
			continue
		}
		if stem := s.pattern.Stem(); s.pattern.Wild() && above[stem] || c.ClusterOf(stem) != "" {
			wanted[interest] = true
		}
	}
}

// SetProxies makes a member's proxy subscriptions match its interests, and skips any that is no pattern. Unless write is nil, as it is
// at start-up, the member is sent the retained publications that its new interests cover, in one commit with what write adds.
func (b *Broker) SetProxies(member string, interests []Interest, xmitq *catalog.Object, write func(*store.Batch)) mq.Result {
	defer b.subscriberLocks.lock(nil, member)()
	b.mu.RLock()
	old, now := b.proxies[member], make(map[Interest]*Subscription, len(interests))
	b.mu.RUnlock()
	shared := &proxy{member, catalog.MemberKey(member), xmitq}
	for _, s := range old {
		shared = s.proxy
		break
	}
	var added []*Subscription
	var patterns []*topic.Pattern
	for _, interest := range interests {
		s := cmp.Or(old[interest], now[interest])
		if s == nil {
			if s = b.newProxy(shared, interest); s == nil {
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
	return mq.OK
}

// replaceProxies makes now a member's proxies, of which added are new.
func (b *Broker) replaceProxies(member string, now map[Interest]*Subscription, added []*Subscription) (dropped []*Subscription) {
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
	if b.proxies[member] = now; len(now) == 0 {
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
	s := &Subscription{ID: b.env.IDs.Next(), Topic: interest.Topic, pattern: pattern, proxy: shared}
	name := "SYSTEM.PROXY." + shared.member + " " + cmp.Or(b.catalog.ClusterOf(pattern.Stem()), "*") + " " + interest.Topic
	s.definition = attr.New(attr.Sub, name[:min(len(name), mq.MQ_SUB_NAME_LENGTH)]).With(
		attr.Bytes(mq.MQBACF_SUB_ID, s.ID[:]), attr.Text(mq.MQCA_TOPIC_STRING, interest.Topic), attr.Int(mq.MQIACF_WILDCARD_SCHEMA, scheme),
		attr.Int(mq.MQIACF_SUB_TYPE, mq.MQSUBTYPE_PROXY), attr.Int(mq.MQIACF_DURABLE_SUBSCRIPTION, mq.MQSUB_DURABLE_YES),
		attr.Text(mq.MQCACF_DESTINATION, "SYSTEM.INTER.QMGR.PUBS"), attr.Text(mq.MQCACF_DESTINATION_Q_MGR, shared.member),
	).Created(b.env.Now())
	s.derive()
	s.key, s.resumed = s.definition.Name(), b.env.Now().UnixNano()
	return s
}

// catchUp sends what was published and retained here. One that finds no room is left out, or no interest could be learnt until there was.
func (b *Broker) catchUp(unit *uow.Unit, added []*Subscription) (missed []miss) {
	sent := map[string]bool{}
	for _, s := range added {
		for _, text := range b.retainedFor(s) {
			if m := b.retained.get(text); !sent[text] && m.Scope == message.ScopeAll && b.leaves(text, b.catalog.ResolveTopic(text)) {
				sent[text] = true
				if refusal := b.forward(unit, s, m, message.OutboundCatchUp, b.env.Now().UnixNano()); refusal.Failed() {
					missed = append(missed, s.missed(refusal))
				}
			}
		}
	}
	return missed
}

func outboundScope(pmo *mq.PMO) message.Scope {
	if pmo.Options&mq.MQPMO_RETAIN != 0 {
		return message.OutboundRetained
	}
	return message.OutboundPublication
}

// forward puts the one copy of a publication that a member gets. It shares the body.
func (b *Broker) forward(unit *uow.Unit, s *Subscription, m *message.Message, scope message.Scope, now int64) mq.Result {
	e := queue.NewEntry()
	e.CopyFrom(m)
	e.Scope, e.Properties = scope, append(slices.Clip(m.Properties), ownProperty(correlIDProperty, mq.MQTYPE_BYTE_STRING, slices.Clone(m.MD.CorrelID[:])))
	result := b.router.Transmit(unit, s.proxy.xmitq, e, s.proxy.member, s.proxy.key)
	if !result.Failed() {
		s.traffic.count(now)
	}
	return result
}

// Outbound makes m the publication that forward was given, out of its copy on the transmission queue.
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
