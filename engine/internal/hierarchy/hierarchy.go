// Package hierarchy joins queue managers into a publish/subscribe tree. A queue manager knows only its relatives: its parent and its children.
//
// Relatives exchange ordinary messages, addressed to each other's inter-broker queue by queue manager name. All have one priority,
// so they arrive in the order in which they were put. A card says all that its sender wants now, so a card may be repeated or
// skipped, and each is sent again until it has been acknowledged. That is all the recovery there is.
//
// Invariants:
//
//   - A relation is stored with the proxy subscriptions that its last card asked for, in one record and one commit.
//   - Only ALTER QMGR PARENT makes a relation with a parent. The attribute alone does not.
//   - No queue manager has proxy subscriptions both as parent and as child.
//   - A publication leaves the inter-broker queue in the commit that puts its copies and passes it on.
package hierarchy

import (
	"context"
	"sync"
	"sync/atomic"
	"time"

	"github.com/emcue-mq/emcue/engine/internal/agent"
	"github.com/emcue-mq/emcue/engine/internal/catalog"
	"github.com/emcue-mq/emcue/engine/internal/message"
	"github.com/emcue-mq/emcue/engine/internal/observe/errorlog"
	"github.com/emcue-mq/emcue/engine/internal/pubsub"
	"github.com/emcue-mq/emcue/engine/internal/security/authority"
	"github.com/emcue-mq/emcue/internal/mq"
)

// The limits.
const (
	// maxLevels counts the root. It keeps the way from one leaf to another within route.MaxHops.
	maxLevels   = 16
	maxChildren = 1000
	// A queue manager that wants more topic strings than this, or longer ones, asks for everything and chooses for itself.
	maxInterests     = 50_000
	maxInterestBytes = 1 << 20
)

// Parts are what a hierarchy needs of its queue manager.
type Parts struct {
	// Conn is the hierarchy's own, and brings the environment and the router.
	*agent.Conn
	Catalog   *catalog.Catalog
	Broker    *pubsub.Broker
	Directory *authority.Directory
	Log       *errorlog.Log
	// OnProxies is told when a relative's proxy subscriptions have changed.
	OnProxies func()
}

// Hierarchy is one queue manager's place in a tree. Any goroutine may call its methods.
type Hierarchy struct {
	Parts

	// stale is set when a card may be out of date. related is set while there are relations, and parent has the name of the current one.
	stale, related atomic.Bool
	parent         atomic.Pointer[string]
	// opened holds, as keys, the transmission queues whose channels have started since the last look.
	opened sync.Map

	// mu is taken before any lock of the broker's or the catalog's.
	mu        sync.Mutex
	relations map[relative]*relation
	// last is the last number that next gave.
	last int64
}

// role is what one queue manager is to another. The values are stored and sent.
type role int64

const (
	parent role = 1
	child  role = 2
)

func (r role) opposite() role { return parent + child - r }

func (r role) String() string {
	if r == parent {
		return "parent"
	}
	return "child"
}

// relative is another queue manager, and what it is to this one.
type relative struct {
	role role
	name string
}

// state is how far a relation has come. The values are stored.
type state int64

const (
	// unannounced is a parent that has been sent nothing yet, and so need not be told of a change of mind.
	unannounced state = iota
	starting
	active
	// stopping is a former parent that has not yet acknowledged that.
	stopping
	refused
	// cancelled is a child that RESET QMGR has removed. It is remembered so that it cannot come back by itself.
	cancelled
)

// relation is what is known of a relative.
type relation struct {
	relative
	stored
	telling
}

// New returns a hierarchy with no relatives. Load fills it.
func New(parts Parts) *Hierarchy {
	h := &Hierarchy{Parts: parts, relations: map[relative]*relation{}}
	h.parent.Store(new(""))
	h.Broker.SetHierarchy(h, h.Changed)
	return h
}

// Changed follows a change to any subscription or definition. It never blocks.
func (h *Hierarchy) Changed() {
	if h.related.Load() && !h.stale.Swap(true) {
		h.Unpark()
	}
}

// InputOpened follows the opening of a queue. A channel that starts may lead to a relative that has been created again, and knows nothing.
func (h *Hierarchy) InputOpened(o *catalog.Object) {
	if h.related.Load() && o.Definition().Int(mq.MQIA_USAGE) == mq.MQUS_TRANSMISSION {
		h.opened.Store(o, true)
		h.Changed()
	}
}

// Idle reports whether there is nothing to read from relatives, and nothing new to tell them.
func (h *Hierarchy) Idle() bool {
	if !h.enabled() {
		return true
	}
	for _, in := range h.Inputs() {
		if status := in.Queue.Queue.Status(); !in.Check().Failed() && status.Depth+status.Uncommitted > 0 {
			return false
		}
	}
	h.mu.Lock()
	defer h.mu.Unlock()
	return !h.stale.Load()
}

// Run reads relatives' messages, and keeps relatives up to date, until ctx ends.
func (h *Hierarchy) Run(ctx context.Context) {
	in, out := &receiver{Hierarchy: h, unit: h.Env.Journal.Immediate(), crowded: map[*catalog.Object]time.Time{}}, &teller{Hierarchy: h}
	defer in.close()
	for ctx.Err() == nil {
		more, readAt := in.step()
		if tellAt := out.step(); !more {
			h.Wait(ctx, earlier(readAt, tellAt))
		}
	}
}

// earlier returns the first of two deadlines, where zero is never.
func earlier(x, y time.Time) time.Time {
	if x.IsZero() || !y.IsZero() && y.Before(x) {
		return y
	}
	return x
}

func (h *Hierarchy) enabled() bool {
	return h.Catalog.QMgr().Int(mq.MQIA_PUBSUB_MODE) == mq.MQPSM_ENABLED
}

// next returns a number that this queue manager has not used before, even in an earlier life. It needs mu.
func (h *Hierarchy) next() int64 {
	h.last = max(h.last+1, time.Now().UnixNano())
	return h.last
}

// currentParent returns the relation with the queue manager that PARENT names, or nil. It needs mu.
func (h *Hierarchy) currentParent() *relation { return h.relations[relative{parent, *h.parent.Load()}] }

// ancestors returns those above this queue manager that have accepted their children, nearest first. It needs mu.
func (h *Hierarchy) ancestors() []string {
	if r := h.currentParent(); r != nil && r.state == active {
		return append([]string{r.name}, r.ancestors...)
	}
	return nil
}

// owner is the sender of the hierarchy's messages.
func (h *Hierarchy) owner() *message.Identity { return h.Directory.Owner }
