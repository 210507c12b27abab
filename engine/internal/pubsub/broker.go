// Package pubsub keeps subscriptions and retained publications, and gives each subscriber its copy of a publication.
package pubsub

import (
	"bytes"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/emcue-mq/emcue/engine/internal/catalog"
	"github.com/emcue-mq/emcue/engine/internal/message"
	"github.com/emcue-mq/emcue/engine/internal/route"
	"github.com/emcue-mq/emcue/engine/internal/selector"
	"github.com/emcue-mq/emcue/engine/internal/topic"
	"github.com/emcue-mq/emcue/internal/attr"
	"github.com/emcue-mq/emcue/internal/mq"
)

// Broker is the publish/subscribe engine of one queue manager.
// Its locks are taken in the order catalog.Changes, retainedMu, mu.
type Broker struct {
	catalog *catalog.Catalog
	// OnChange is told, with mu held, of each subscription that comes or goes.
	OnChange func(s *Subscription, exists bool)

	publications, copies atomic.Int64

	// mu is held to read while a publication is matched and its copies reserved. A writer also holds catalog.Changes.
	mu     sync.RWMutex
	index  topic.Index[*Subscription]
	byID   map[mq.ID]*Subscription
	byName map[string]*Subscription
	// onTemporary holds the subscriptions registered on each temporary dynamic queue. It is guarded by catalog.Changes.
	onTemporary map[*catalog.Object][]*Subscription

	// proxies holds, by member, the subscriptions that stand for other members of the cluster. It is guarded by catalog.Changes.
	proxies map[string]map[Interest]*Subscription

	// retainedMu is held across the sync of a retained publication, so that memory and the
	// store agree on which came last, and a new subscriber gets either the old one and the new, or the new.
	// Under syncpoint, though, subscribers are matched at the put, so one that comes before the commit misses the new.
	retainedMu sync.Mutex
	retained   map[string]*message.Message
}

// New returns a broker with no subscriptions. Load fills it.
func New(c *catalog.Catalog) *Broker {
	return &Broker{
		OnChange: func(*Subscription, bool) {},
		catalog:  c, byID: map[mq.ID]*Subscription{}, byName: map[string]*Subscription{},
		retained: map[string]*message.Message{}, onTemporary: map[*catalog.Object][]*Subscription{},
	}
}

// Subscription is one subscription.
type Subscription struct {
	ID    mq.ID
	Topic string

	pattern  *topic.Pattern
	selector *selector.Selector
	// blocked are the branches that had WILDCARD(BLOCK) when the subscription was made.
	blocked []string
	managed *catalog.Object
	// temporary is the temporary dynamic queue, if any, on which a queued command registered the subscription.
	temporary *catalog.Object

	// proxy is set if the subscription stands for those of another member of the cluster.
	proxy *proxy
	// scope remembers takesArrivals: twice the version of the catalog, plus 1 for yes.
	scope atomic.Uint64

	// These change under Broker.mu.
	terms
	holder  mq.ID // the connection that has the subscription open, if any
	removed bool

	destination atomic.Pointer[route.Route]
	traffic     traffic
	// bytes is what the subscription counts for in memory.
	bytes int64
}

// terms are the alterable part of a subscription.
type terms struct {
	definition *attr.Object
	// options holds the MQSO_ bits that no attribute stands for.
	options int32
	// registration holds MQREGO_ bits, and is zero unless a queued command made the subscription.
	registration int32
	// program is the name of the program that made the subscription.
	program string
	expires int64
	resumed int64 // Unix nanoseconds

	// Worked out from the definition by derive.
	correlID           mq.ID
	identity           message.IdentityContext
	priority, subLevel int32
	requestOnly        bool
	// plain is set if a copy has just the properties of its publication.
	plain bool
}

const keptOptions = mq.MQSO_GROUP_SUB | mq.MQSO_SET_CORREL_ID | mq.MQSO_SET_IDENTITY_CONTEXT | mq.MQSO_NEW_PUBLICATIONS_ONLY

// traffic counts a publisher's publications, or the copies delivered since a subscription was made or resumed.
type traffic struct{ copies, last atomic.Int64 }

func (t *traffic) count(now int64) {
	t.copies.Add(1)
	t.last.Store(now)
}

func (t *terms) derive() {
	d := t.definition
	t.correlID = mq.ID(d.Bytes(mq.MQBACF_DESTINATION_CORREL_ID))
	mq.Pad(t.identity.User[:], d.Text(mq.MQCACF_SUB_USER_ID))
	mq.Pad(t.identity.ApplData[:], d.Text(mq.MQCACF_APPL_IDENTITY_DATA))
	t.identity.AccountingToken = [32]byte(d.Bytes(mq.MQBACF_ACCOUNTING_TOKEN))
	t.priority, t.subLevel = d.Int(mq.MQIACF_PUB_PRIORITY), d.Int(mq.MQIACF_SUB_LEVEL)
	t.requestOnly = d.Int(mq.MQIACF_REQUEST_ONLY) == mq.MQRU_PUBLISH_ON_REQUEST
	t.plain = d.Text(mq.MQCACF_SUB_USER_DATA) == "" && d.Int(mq.MQIACF_PUBSUB_PROPERTIES) == mq.MQPSPROP_MSGPROP
}

func (t *terms) durable() bool {
	return t.definition.Int(mq.MQIACF_DURABLE_SUBSCRIPTION) == mq.MQSUB_DURABLE_YES
}

func (t *terms) onRequest() bool { return t.requestOnly }

func (t *terms) level() int32 { return t.subLevel }

// sees applies WILDCARD(BLOCK) to a topic that the pattern matches.
func (s *Subscription) sees(text string) bool {
	for _, branch := range s.blocked {
		if topic.Within(text, branch) {
			return false
		}
	}
	return true
}

// Subscriptions returns every subscription that has not expired, oldest first.
func (b *Broker) Subscriptions() []Status {
	b.mu.RLock()
	defer b.mu.RUnlock()
	found := make([]Status, 0, len(b.byID))
	for _, s := range b.byID {
		if !message.Passed(s.expires, b.catalog.Now) {
			found = append(found, s.status())
		}
	}
	slices.SortFunc(found, byAge)
	return found
}

// Matching returns the subscriptions that cover a topic, oldest first.
func (b *Broker) Matching(text string) (found []Status) {
	b.mu.RLock()
	defer b.mu.RUnlock()
	for _, s := range b.index.Match(nil, text) {
		if s.sees(text) && !message.Passed(s.expires, b.catalog.Now) {
			found = append(found, s.status())
		}
	}
	slices.SortFunc(found, byAge)
	return found
}

func byAge(a, b Status) int { return bytes.Compare(a.ID[:], b.ID[:]) }

// Status is a subscription at one moment.
type Status struct {
	ID mq.ID
	// Definition has TOPICSTR as it was given, and Topic is the full string.
	Definition *attr.Object
	Topic      string
	// Stem is the part of Topic before its first wildcard.
	Stem string
	// Options holds the MQSO_ options that no attribute stands for.
	Options int32
	Program string
	// Holder is the connection that has the subscription open, or zero.
	Holder mq.ID
	Copies int64
	// Resumed and LastCopy are in Unix nanoseconds, or 0.
	Resumed, LastCopy int64
}

func (s *Subscription) status() Status {
	return Status{s.ID, s.definition, s.Topic, s.pattern.Stem(), s.options, s.program, s.holder, s.traffic.copies.Load(), s.resumed, s.traffic.last.Load()}
}

// Find returns a subscription by name or id. If both are given, both must match.
func (b *Broker) Find(name string, id mq.ID) (Status, bool) {
	b.mu.RLock()
	defer b.mu.RUnlock()
	if s := b.find(name, id); s != nil && !message.Passed(s.expires, b.catalog.Now) {
		return s.status(), true
	}
	return Status{}, false
}

// find needs mu or catalog.Changes.
func (b *Broker) find(name string, id mq.ID) *Subscription {
	if id == (mq.ID{}) {
		return b.byName[name]
	}
	if s := b.byID[id]; s != nil && (name == "" || name == s.definition.Name()) {
		return s
	}
	return nil
}

func (b *Broker) insert(s *Subscription) {
	b.mu.Lock()
	defer b.mu.Unlock()
	s.bytes = s.estimate()
	b.catalog.Memory().Fix(s.bytes)
	b.index.Add(s.pattern, s)
	b.byID[s.ID] = s
	b.changed(s, true)
	if name := s.definition.Name(); name != "" {
		b.byName[name] = s
	}
}

// CheckEnabled refuses publish/subscribe while PSMODE turns it off.
func (b *Broker) CheckEnabled() mq.Result {
	if b.catalog.QMgr().Int(mq.MQIA_PUBSUB_MODE) == mq.MQPSM_DISABLED {
		return mq.Fail(mq.MQRC_PUBSUB_INHIBITED, "the queue manager has PSMODE(DISABLED); alter it to PSMODE(ENABLED)")
	}
	return mq.OK
}

// checkSystemQueue refuses with reason while an administrator has disabled one of the queues on which
// IBM MQ keeps its own state. emcue keeps nothing on them, but honours their switches.
func (b *Broker) checkSystemQueue(name string, inhibit int32, held int, reason int32) mq.Result {
	o := b.catalog.Find(attr.ClassQueue, name)
	if o == nil || o.Definition().Int(inhibit) != 0 {
		return mq.Failf(reason, "%s is missing or disabled", name)
	}
	if inhibit == mq.MQIA_INHIBIT_PUT && held >= int(o.Definition().Int(mq.MQIA_MAX_Q_DEPTH)) {
		return mq.Failf(reason, "%s is full; raise its MAXDEPTH", name)
	}
	return mq.OK
}

// Pattern returns the subscription's parsed topic string.
func (s *Subscription) Pattern() *topic.Pattern { return s.pattern }

// Published counts the publications since the start, and the copies of them that were put for subscribers.
func (b *Broker) Published() (publications, copies int64) {
	return b.publications.Load(), b.copies.Load()
}
