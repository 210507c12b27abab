package hierarchy

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/emcue-mq/emcue/internal/mq"
)

// This file does what commands ask.

func (h *Hierarchy) namedParent() string {
	return strings.TrimSpace(h.Catalog.QMgr().Text(mq.MQCA_PARENT))
}

// followParent leaves any parent that PARENT does not name. It needs mu.
func (h *Hierarchy) followParent() (result mq.Result) {
	name := h.namedParent()
	h.parent.Store(&name)
	for _, r := range h.relations {
		switch {
		case r.role != parent || r.name == name || r.state == stopping:
		case r.state == unannounced || r.state == refused:
			result = cmp.Or(result, h.forget(r))
		default:
			r.telling = telling{due: true}
			result = cmp.Or(result, h.save(r, stored{state: stopping, ours: r.ours}))
		}
	}
	return result
}

// Join follows a command that has named PARENT. The parent answers later, and Statuses shows how.
func (h *Hierarchy) Join() mq.Result {
	h.mu.Lock()
	defer h.mu.Unlock()
	if result := h.followParent(); result.Failed() || *h.parent.Load() == "" {
		return result
	}
	r := h.currentParent()
	if r != nil && r.state <= active {
		r.refresh()
		h.Changed()
		return mq.OK
	}
	fresh, s := &relation{relative: relative{parent, *h.parent.Load()}, telling: telling{due: true}}, stored{ours: h.next()}
	if r != nil && r.state == stopping {
		s.state = starting
	}
	if fresh.name == h.Env.Name {
		s.state, s.why = refused, "a queue manager cannot be its own parent"
		h.Log.HierarchyRefused(h.Env.Name, h.Env.Name, s.why)
	}
	return h.save(fresh, s)
}

// ResetParent forgets a parent that cannot be told.
func (h *Hierarchy) ResetParent(name string) mq.Result {
	h.mu.Lock()
	defer h.mu.Unlock()
	if r := h.relations[relative{parent, name}]; r != nil {
		return h.forget(r)
	} else if name == h.namedParent() {
		return mq.OK
	}
	return unknown(parent, name)
}

// ResetChild removes a child, and its proxy subscriptions. If it is still running, it is refused when it is next heard from.
func (h *Hierarchy) ResetChild(name string) mq.Result {
	h.mu.Lock()
	defer h.mu.Unlock()
	r := h.relations[relative{child, name}]
	if r == nil || r.state == cancelled {
		return unknown(child, name)
	}
	return h.save(r, stored{state: cancelled, ours: r.ours, theirs: r.theirs})
}

func unknown(as role, name string) mq.Result {
	return mq.Failf(mq.MQRCCF_UNKNOWN_BROKER, "%s is not a %s of this queue manager; DISPLAY PUBSUB TYPE(ALL) lists its relatives", name, as)
}

// Refresh exchanges cards with every relative again. It reports whether there is any.
func (h *Hierarchy) Refresh() bool {
	h.mu.Lock()
	defer h.mu.Unlock()
	for _, r := range h.relations {
		r.refresh()
	}
	h.Changed()
	return len(h.relations) > 0
}

// Status is a relation at one moment.
type Status struct {
	Name string
	// Type is MQPSST_PARENT or MQPSST_CHILD, and State is one of MQPS_STATUS_.
	Type, State int32
	// Why, if it is set, says what stands in the way, and what to do.
	Why string
}

// Statuses returns the parents and then the children, each in name order.
func (h *Hierarchy) Statuses() (all []Status) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if name := h.namedParent(); name != "" && h.relations[relative{parent, name}] == nil {
		all = append(all, Status{name, mq.MQPSST_PARENT, mq.MQPS_STATUS_ERROR,
			"PARENT was stored by an earlier release, or under another name, so it has no effect; run ALTER QMGR PARENT('" + name + "') to join"})
	}
	for _, r := range slices.SortedFunc(maps.Values(h.relations), func(x, y *relation) int {
		return cmp.Or(cmp.Compare(x.role, y.role), cmp.Compare(x.name, y.name))
	}) {
		s := Status{Name: r.name, Type: mq.MQPSST_CHILD}
		if r.role == parent {
			s.Type = mq.MQPSST_PARENT
		}
		if s.State, s.Why = h.statusOf(r); r.state != cancelled {
			all = append(all, s)
		}
	}
	return all
}

func (h *Hierarchy) statusOf(r *relation) (status int32, why string) {
	_, way := h.wayTo(r.name)
	if r.isSilent() {
		why = r.silence(h.Env.Name)
	}
	switch {
	case r.state == refused:
		return mq.MQPS_STATUS_REFUSED, r.why
	case r.state == stopping:
		return mq.MQPS_STATUS_STOPPING, "it has not yet answered; if it never will, run RESET QMGR TYPE(PUBSUB) PARENT('" + r.name + "')"
	case !h.enabled():
		return mq.MQPS_STATUS_ERROR, "a hierarchy needs queued publish/subscribe; run ALTER QMGR PSMODE(ENABLED)"
	case way.Failed():
		return mq.MQPS_STATUS_ERROR, way.Why
	case r.fault.Failed() && r.faultVersion == h.Catalog.Version():
		return mq.MQPS_STATUS_ERROR, r.fault.Why
	case r.state == active:
		return mq.MQPS_STATUS_ACTIVE, why
	}
	return mq.MQPS_STATUS_STARTING, why
}
