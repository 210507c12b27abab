// Package pubsub keeps subscriptions and retained publications, and gives each subscriber its copy of a publication.
//
// No lock that the whole broker shares is held while the store is read or written. What must last across a sync is locked by key:
//
//   - A topic is locked while its retained publication changes, so memory and the store agree on which came last.
//     Outside syncpoint the lock also covers the fan-out.
//   - A pattern is read-locked from the reading of its retained publications until their copies are committed and the subscription
//     is listed. So a new subscriber gets the old publication and then the new, or only the new. Under syncpoint, though,
//     subscribers are matched at the put, so one that comes before the commit misses the new.
//   - A subscription's name is locked while it is made, changed or removed.
//
// Locks are taken in this order: subscriberLocks, subscriptionLocks, topicLocks, Subscription.altering, mu, the retained table, the catalog's.
package pubsub

import (
	"sync"
	"sync/atomic"

	"github.com/emcue-mq/emcue/engine/internal/catalog"
	"github.com/emcue-mq/emcue/engine/internal/env"
	"github.com/emcue-mq/emcue/engine/internal/message"
	"github.com/emcue-mq/emcue/engine/internal/route"
	"github.com/emcue-mq/emcue/engine/internal/selector"
	"github.com/emcue-mq/emcue/engine/internal/topic"
	"github.com/emcue-mq/emcue/internal/attr"
	"github.com/emcue-mq/emcue/internal/mq"
)

// Broker is the publish/subscribe engine of one queue manager.
type Broker struct {
	env        *env.Env
	catalog    *catalog.Catalog
	router     *route.Router
	forwarders []Forwarder
	// hierarchy is one more, which may be nil. onProxies is set with it.
	hierarchy Forwarder
	onProxies func()
	// onChange is told, with mu held, of each subscription that comes or goes.
	onChange func(s *Subscription, exists bool)

	publications, copies atomic.Int64

	// subscriberLocks has the subscribers whose subscriptions change as a set: registered addresses, and peers.
	subscriberLocks, subscriptionLocks, topicLocks lockTable

	retained   retainedTable
	publishers openPublishers
	lastUses   lastUses

	// mu guards the rest, and is held to read while a publication is matched.
	mu            sync.RWMutex
	index         topic.Index[*Subscription]
	byID          map[mq.ID]*Subscription
	byName        map[string]*Subscription
	registrations registrations
	// byStem holds the head of a list of the subscriptions that have each stem, and stems holds its keys.
	byStem map[string]*Subscription
	stems  topic.Set
	// members holds the grouped subscriptions, from when they are given room.
	members sets[membership]
	// onTemporary holds the subscriptions registered on each temporary dynamic queue.
	onTemporary sets[*catalog.Object]
	// proxies holds the subscriptions that stand for each peer.
	proxies map[peer]map[Interest]*Subscription
	// interBroker is the queue manager's own subscription, while it is listed and was not loaded from the store.
	interBroker *Subscription
	// coming counts the subscriptions that have been given room, and are not yet listed.
	coming int
}

// New returns a broker with no subscriptions. Load fills it. With no forwarders, no publication leaves the queue manager.
func New(e *env.Env, c *catalog.Catalog, router *route.Router, onChange func(s *Subscription, exists bool), forwarders ...Forwarder) *Broker {
	return &Broker{
		env: e, catalog: c, router: router, onChange: onChange, forwarders: forwarders,
		byID: map[mq.ID]*Subscription{}, byName: map[string]*Subscription{},
		retained:   retainedTable{memory: e.Memory(), places: map[string]*place{}},
		publishers: openPublishers{byTopic: map[string]map[*Publisher]uint64{}}, byStem: map[string]*Subscription{},
		registrations: newRegistrations(),
		members:       sets[membership]{}, onTemporary: sets[*catalog.Object]{}, proxies: map[peer]map[Interest]*Subscription{},
	}
}

// Subscription is one subscription.
type Subscription struct {
	ID    mq.ID
	Topic string

	// key is its lockKey.
	key      string
	pattern  *topic.Pattern
	selector *selector.Selector
	// selectorFault is set if the selector cannot be read. Only a command can make such a subscription.
	selectorFault mq.Result
	// blocked are the branches that had WILDCARD(BLOCK) when the subscription was made.
	blocked []string
	managed *catalog.Object
	// temporary is the temporary dynamic queue, if any, on which a queued command registered the subscription.
	temporary *catalog.Object

	// proxy is set if the subscription stands for those of a peer.
	proxy *proxy
	// arrivals remembers takesArrivals: twice the version of the catalog, plus 1 for yes.
	arrivals atomic.Uint64

	// These link the list in Broker.byStem.
	previousOnStem, nextOnStem *Subscription

	// deliveries counts the publications that have chosen the subscription and are still putting copies. It rises under Broker.mu.
	deliveries sync.WaitGroup
	// altering is held to read while a copy is put, and to write while terms change.
	altering sync.RWMutex

	// These change with the subscription locked and under Broker.mu, so either will do for reading them.
	terms
	holders []mq.ID // the connection of each handle that has the subscription open, oldest first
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
	// addedName is the SubName that AddName gave. The definition keeps its made-up name, on which the subscription is locked.
	addedName string
	joined    identitySet
	// program is the name of the program that made the subscription.
	program string
	expires int64
	resumed int64 // Unix nanoseconds
	// shared is set if the subscription may have several holders, and excluded is whom noLocal keeps out. Neither ever changes.
	shared   bool
	excluded message.Family

	// Worked out from the definition by derive.
	correlID           mq.ID
	identity           message.IdentityContext
	priority, subLevel int32
	requestOnly        bool
	// plain is set if a copy has just the properties of its publication.
	plain bool
}

const keptOptions = mq.MQSO_GROUP_SUB | mq.MQSO_SET_CORREL_ID | mq.MQSO_SET_IDENTITY_CONTEXT | mq.MQSO_NEW_PUBLICATIONS_ONLY

// traffic counts a publisher's publications, or the copies delivered since a subscription was made or loaded.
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

func (s *Subscription) inUse() bool { return len(s.holders) > 0 }

// sees applies WILDCARD(BLOCK) to a topic that the pattern matches.
func (s *Subscription) sees(text string) bool {
	for _, branch := range s.blocked {
		if topic.Within(text, branch) {
			return false
		}
	}
	return true
}

// cannotSelect is the answer where the selector cannot be read. IBM MQ would offer it to an extended provider, and there is none.
func (s *Subscription) cannotSelect() mq.Result {
	return mq.Failf(mq.MQRC_SELECTION_NOT_AVAILABLE, "subscription %q cannot choose its publications: %s", s.definition.Name(), s.selectorFault.Why)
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
