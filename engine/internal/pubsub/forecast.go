package pubsub

import (
	"bytes"
	"slices"

	"github.com/emcue-mq/emcue/engine/internal/message"
	"github.com/emcue-mq/emcue/engine/internal/selector"
	"github.com/emcue-mq/emcue/engine/internal/topic"
	"github.com/emcue-mq/emcue/internal/mq"
)

// This file says who would get a publication, by the steps of a real one.

// Exclusion is why a subscription whose pattern matches a publication gets no copy.
type Exclusion uint8

// The exclusions. The last two depend on other subscriptions.
const (
	Included Exclusion = iota
	Expired
	PublishersOwn
	AbovePubLevel
	OnRequestOnly
	WildcardBlocked
	OutOfScope
	NotSelected
	Intercepted
	GroupServed
)

// Prospect is what a publication would mean for one subscription.
type Prospect struct {
	Status
	Exclusion Exclusion
	// Branch is the one that has WILDCARD(BLOCK), if that is the exclusion.
	Branch string
	// Required says that the publication fails unless its copy is delivered, or becomes a dead letter.
	Required bool
	// Fault is set if the subscription's selector cannot be read.
	Fault mq.Result
	// Peer is the queue manager that a proxy subscription stands for, and Cluster the name under which it shares the topic.
	Peer, Cluster string
	// Relative says that Peer is a parent or a child.
	Relative bool
}

// Forecast returns the prospects, oldest first, of the subscriptions that match m's topic. It delivers nothing, and adds the topic's properties to m.
// arrival, which needs only its peer, is nil unless m has come from one.
func (p *Publisher) Forecast(m *message.Message, pubLevel int32, arrival *Arrival) (prospects []Prospect) {
	b, governing, pmo := p.broker, p.Attributes(), &mq.PMO{PubLevel: pubLevel}
	fromPeer := arrival != nil
	if fromPeer {
		p.arrival, pmo.PubLevel = arrival, 1
		b.markArrival(m, arrival) // which cannot be a loop, since m has no trail yet
	}
	m.Properties = mq.MergeProperties(m.Properties, p.properties...)
	b.mu.RLock()
	defer b.mu.RUnlock()
	matched, view := b.index.Match(nil, p.Topic), &selector.View{Message: m}
	chosen, level := p.choose(slices.Clone(matched), m, pmo)
	served := make(map[*Subscription]bool, len(chosen))
	for _, s := range chosen {
		served[s] = true
	}
	for _, s := range matched {
		prospect := Prospect{Status: s.status(), Exclusion: p.excludes(s, view, pmo), Required: s.required(p.policy(m)), Fault: s.selectorFault}
		switch {
		case prospect.Exclusion == Expired:
			continue
		case fromPeer && governing.Int(mq.MQIA_SUB_SCOPE) != mq.MQSCOPE_ALL:
			prospect.Exclusion = OutOfScope
		case prospect.Exclusion == WildcardBlocked:
			prospect.Branch = s.blocked[slices.IndexFunc(s.blocked, func(branch string) bool { return topic.Within(p.Topic, branch) })]
		case prospect.Exclusion != Included, served[s]:
		case s.subLevel < level:
			prospect.Exclusion = Intercepted
		default:
			prospect.Exclusion = GroupServed
		}
		if s.proxy != nil {
			prospect.Peer, prospect.Cluster, prospect.Relative = s.proxy.name, s.proxy.via.SharedIn(p.Topic), b.isRelative(s)
		}
		prospects = append(prospects, prospect)
	}
	slices.SortFunc(prospects, func(x, y Prospect) int { return bytes.Compare(x.ID[:], y.ID[:]) })
	return prospects
}
