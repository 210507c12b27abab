package route

import (
	"slices"

	"github.com/emcue-mq/emcue/engine/internal/message"
	"github.com/emcue-mq/emcue/internal/mq"
)

// maxBindings is how many of the latest a Gateway is sure to remember.
const maxBindings = 1000

// Gateway is the instances of cluster queues to which one conversation of a channel has bound its messages.
// It stands for the handles that IBM's channels keep open, but holds no object, and takes groups that are interleaved.
type Gateway struct {
	// Each gives the member, which is blank for a local instance. latest becomes earlier when it is full.
	latest, earlier map[binding]string
}

// binding is for one group or, with no group, for every message.
type binding struct {
	name  string
	group mq.ID
}

// Choose is r.Choose, except that it chooses the same instance again if DEFBIND asks, for as long as that takes messages.
func (g *Gateway) Choose(r *Route, m *message.Message) *Route {
	if !r.Undecided() {
		return r
	}
	key := binding{name: r.spread.name}
	if !r.bindsThroughout() {
		if !r.keepsTogether(m) || m.MD.GroupID == (mq.ID{}) {
			return r.Choose(m)
		}
		key.group = m.MD.GroupID
	}
	to := g.again(r, key)
	if to == nil {
		to = r.choose(true)
	}
	if _, known := g.latest[key]; g.latest == nil || !known && len(g.latest) == maxBindings {
		g.earlier, g.latest = g.latest, map[binding]string{}
	}
	if !to.choice.refusal.Failed() {
		g.latest[key] = to.choice.member
	}
	return to
}

// bindsThroughout needs DEFBIND(OPEN) on the queue as well as on any alias, since scripts often leave a gateway's alias at its default.
func (r *Route) bindsThroughout() bool {
	return r.Binding() == mq.MQBND_BIND_ON_OPEN && r.steps[r.spread.at].object.Definition().Int(mq.MQIA_DEF_BIND) == mq.MQBND_BIND_ON_OPEN
}

// again returns the route to the instance that was chosen before, or nil.
func (g *Gateway) again(r *Route, key binding) *Route {
	member, bound := g.latest[key]
	if !bound {
		member, bound = g.earlier[key]
	}
	instances, _ := r.candidates()
	at := slices.IndexFunc(instances, func(i Instance) bool { return !i.PutDisabled && (i.Local && member == "" || i.Member == member) })
	if !bound || at < 0 {
		return nil
	}
	return r.towards(&instances[at], true)
}
