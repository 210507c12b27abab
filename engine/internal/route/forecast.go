package route

import (
	"github.com/emcue-mq/emcue/engine/internal/message"
	"github.com/emcue-mq/emcue/engine/internal/queue"
	"github.com/emcue-mq/emcue/internal/attr"
	"github.com/emcue-mq/emcue/internal/mq"
)

// This file says what a put would meet, and puts nothing.

// Objects returns the definitions on the route, in order.
func (r *Route) Objects() (definitions []*attr.Object) {
	for _, s := range r.steps {
		definitions = append(definitions, s.object.Definition())
	}
	return definitions
}

// Shares reports whether the object at an index of Objects is one of the instances that a cluster has of a name.
func (r *Route) Shares(index int) bool { return r.spread != nil && r.spread.at == index }

// Refusal returns why no instance could be chosen, if none could.
func (r *Route) Refusal() mq.Result {
	if r.choice == nil {
		return mq.OK
	}
	return r.choice.refusal
}

// Partial returns as much of a route as there is, for a name that Resolve refuses. It holds nothing open, and cannot deliver.
func (t *Router) Partial(qmgrName, name string) *Route {
	r := &Route{router: t, QName: name}
	defer r.Release()
	r.follow(qmgrName)
	return r
}

// CheckFit refuses a message that the route's queue would not take, for its length, its persistence or want of room. Local must be set.
func (r *Route) CheckFit(m *message.Message) mq.Result {
	e := queue.NewEntry()
	e.CopyFrom(m)
	e.SetData(m.Body.Data)
	if r.Remote && !r.Clustered {
		e = r.forTransmission(e)
	}
	if result := r.checkSuits(e); result.Failed() {
		return result
	}
	return r.Local.Queue.CheckRoom(int(r.Local.Definition().Int(mq.MQIA_MAX_Q_DEPTH)))
}
