package pubsub

import (
	"maps"
	"slices"
	"strings"

	"github.com/emcue-mq/emcue/engine/internal/message"
	"github.com/emcue-mq/emcue/engine/internal/route"
	"github.com/emcue-mq/emcue/engine/internal/topic"
	"github.com/emcue-mq/emcue/internal/mq"
)

// This file passes publications and interests on from one peer to others.
//
// Each member of a cluster hears from every other, so nothing goes from one member to another. A hierarchy is a tree, so what comes from
// a relative goes to all the other peers, and what comes from a member goes to the relatives. Between two relatives that are
// also members, the cluster alone carries cluster topics.

// InterBrokerQueue is where a relative's messages arrive.
const InterBrokerQueue = "SYSTEM.BROKER.INTER.BROKER.COMMUNICATIONS"

// SetHierarchy names the forwarder whose peers are relatives. It comes before Load.
// onProxies is told when any peer's proxy subscriptions have changed, and must not block.
func (b *Broker) SetHierarchy(via Forwarder, onProxies func()) {
	b.hierarchy, b.onProxies = via, onProxies
}

// isRelative reports whether a subscription is the proxy of a parent or a child.
func (b *Broker) isRelative(s *Subscription) bool {
	return s.proxy != nil && s.proxy.via == b.hierarchy
}

// cluster is a Forwarder whose peers are members.
type cluster interface {
	Forwarder
	Knows(member string) bool
	Carries(member, topic string) bool
}

// byCluster reports whether a cluster has a queue manager as a member and, if a topic is shared at all, shares it with that member.
func (b *Broker) byCluster(name, text string) bool {
	return slices.ContainsFunc(b.forwarders, func(f Forwarder) bool {
		c, is := f.(cluster)
		return is && c.Knows(name) && (c.SharedIn(text) == "" || c.Carries(name, text))
	})
}

// goesTo reports whether a publication on the publisher's topic may be sent to a peer.
func (p *Publisher) goesTo(to *proxy, m *message.Message) bool {
	trail := trailOf(m)
	switch from := trail[strings.LastIndexByte(trail, ' ')+1:]; {
	case from == to.name, p.arrival != nil && p.arrival.Except == to.name:
		return false
	case to.via != p.broker.hierarchy:
		return m.Scope == message.ScopeAll && slices.Contains(p.forwarders, to.via)
	case m.Scope != message.ScopeAll && from == "":
		return false
	}
	return p.governing.Int(mq.MQIA_PUB_SCOPE) == mq.MQSCOPE_ALL && to.via.SharedIn(p.Topic) != "" &&
		(p.forwarders == nil || !p.broker.byCluster(to.name, p.Topic))
}

// goesTo is for a publication that has no publisher any more.
func (b *Broker) goesTo(to *proxy, m *message.Message) bool {
	p := &Publisher{Topic: TopicOf(m), broker: b}
	p.Attributes()
	return p.goesTo(to, m)
}

// trailProperty names, in order and between blanks, the queue managers that a publication has come through. No subscriber sees it.
const trailProperty = ownFolder + "Trl"

func isTrail(p mq.Property) bool { return p.Name == trailProperty }

func trailOf(m *message.Message) string {
	if i := slices.IndexFunc(m.Properties, isTrail); i >= 0 {
		return string(m.Properties[i].Value)
	}
	return ""
}

// markArrival adds to a publication's trail, unless it has been here before. One from a member gets the scope that keeps it from the others.
func (b *Broker) markArrival(m *message.Message, a *Arrival) mq.Result {
	m.Origin, m.Scope = message.Published, message.ScopeQMgr
	if a.FromRelative {
		m.Scope = message.ScopeAll
	}
	names := append(strings.Fields(trailOf(m)), a.From)
	trail := strings.Join(names, " ")
	if slices.Contains(names, b.env.Name) || len(names) > route.MaxHops {
		return mq.Failf(mq.MQRC_LOOPING_PUBLICATION, "a publication on %.200q has come round again, through %.400s; "+
			"remove a PARENT, so that hierarchies and clusters leave one way between any two queue managers", TopicOf(m), trail)
	}
	m.Properties = mq.MergeProperties(m.Properties, ownProperty(trailProperty, mq.MQTYPE_STRING, []byte(trail)))
	return mq.OK
}

// withoutTrail returns a publication as subscribers get it.
func withoutTrail(m *message.Message) *message.Message {
	if !slices.ContainsFunc(m.Properties, isTrail) {
		return m
	}
	plain := new(message.Message)
	plain.CopyFrom(m)
	plain.Properties = slices.DeleteFunc(slices.Clone(m.Properties), isTrail)
	return plain
}

// Demand is what this queue manager's subscribers and peers wanted at one moment.
type Demand struct {
	broker    *Broker
	interests []Interest
	wantedBy  map[Interest]wanters
}

// wanters says who has an interest. anyway is set for this queue manager's own, and for that of two relatives.
type wanters struct {
	anyway, member bool
	relative, stem string
}

// Demand gathers the interests that relatives may hear of.
func (b *Broker) Demand() *Demand {
	d := &Demand{broker: b, wantedBy: map[Interest]wanters{}}
	for _, o := range b.catalog.TopicsMatching(everyTopic) {
		text := o.Text(mq.MQCA_TOPIC_STRING)
		if b.forcesProxies(text) && b.hierarchy.SharedIn(text) != "" {
			d.wantedBy[Interest{Topic: topic.Join(text, "#")}] = wanters{anyway: true}
		}
	}
	d.addSubscriptions()
	d.interests = slices.SortedFunc(maps.Keys(d.wantedBy), compareInterests)
	return d
}

var everyTopic, _ = topic.Parse("#", false)

func (b *Broker) forcesProxies(text string) bool {
	governing := b.catalog.ResolveTopic(text)
	return governing.Int(mq.MQIA_PROXY_SUB) == mq.MQTA_PROXY_SUB_FORCE && governing.Int(mq.MQIA_SUB_SCOPE) == mq.MQSCOPE_ALL
}

func (s *Subscription) interest() Interest {
	return Interest{s.Topic, s.definition.Int(mq.MQIACF_WILDCARD_SCHEMA) == mq.MQWS_CHAR}
}

func (d *Demand) addSubscriptions() {
	b := d.broker
	b.mu.RLock()
	defer b.mu.RUnlock()
	for _, s := range b.byID {
		if !b.takesArrivals(s) || message.Passed(s.expires, b.env.Now) || b.hierarchy.SharedIn(s.pattern.Stem()) == "" {
			continue
		}
		w := d.wantedBy[s.interest()]
		switch {
		case s.proxy == nil, b.isRelative(s) && w.relative != "":
			w.anyway = true
		case b.isRelative(s):
			w.relative = s.proxy.name
		default:
			w.member, w.stem = true, s.pattern.Stem()
		}
		d.wantedBy[s.interest()] = w
	}
}

// From returns, in order, what is wanted from a relative. That leaves out what only it could have asked for, which would never be withdrawn.
func (d *Demand) From(relative string) []Interest {
	return slices.DeleteFunc(slices.Clone(d.interests), func(interest Interest) bool {
		w := d.wantedBy[interest]
		return !w.anyway && (w.relative == "" || w.relative == relative) && (!w.member || d.broker.byCluster(relative, w.stem))
	})
}
