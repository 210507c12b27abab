package route

import (
	"github.com/emcue-mq/emcue/engine/internal/message"
	"github.com/emcue-mq/emcue/engine/internal/route/workload"
	"github.com/emcue-mq/emcue/internal/mq"
)

// This file says how long a choice of instance lasts: for a handle, a group or one message.

// Bind applies the MQOO_BIND_ option of a handle, and returns the route that takes r's place. With MQOO_BIND_ON_OPEN it makes the choice.
func (r *Route) Bind(options int32) (*Route, mq.Result) {
	r.bindOptions = options
	if !r.Undecided() || r.Binding() != mq.MQBND_BIND_ON_OPEN {
		return r, mq.OK
	}
	to := r.choose(true)
	if !to.choice.refusal.Failed() {
		return to, mq.OK
	}
	if r.spread.local { // its puts are refused instead, as any local queue's are
		return r.towards(&Instance{Candidate: workload.Candidate{Local: true}}, true), mq.OK
	}
	return r, to.choice.refusal
}

// Binding returns the MQBND_ value in force: that of Bind's option, or else the DEFBIND of the first object.
func (r *Route) Binding() int32 {
	switch {
	case r.bindOptions&mq.MQOO_BIND_ON_OPEN != 0:
		return mq.MQBND_BIND_ON_OPEN
	case r.bindOptions&mq.MQOO_BIND_NOT_FIXED != 0:
		return mq.MQBND_BIND_NOT_FIXED
	case r.bindOptions&mq.MQOO_BIND_ON_GROUP != 0:
		return mq.MQBND_BIND_ON_GROUP
	}
	return r.steps[0].object.Definition().Int(mq.MQIA_DEF_BIND)
}

// keepsTogether reports whether a message is a part of something that must reach one instance. Segments are useless apart, whatever the binding.
func (r *Route) keepsTogether(m *message.Message) bool {
	const (
		segment = mq.MQMF_SEGMENT | mq.MQMF_LAST_SEGMENT
		grouped = mq.MQMF_MSG_IN_GROUP | mq.MQMF_LAST_MSG_IN_GROUP
	)
	return m.MD.MsgFlags&segment != 0 || m.MD.MsgFlags&grouped != 0 && r.Binding() != mq.MQBND_BIND_NOT_FIXED
}

// Affinity is the instance that a handle has chosen for the group that it is putting.
type Affinity struct {
	group mq.ID
	to    *Route
}

// Choose is r.Choose, except that the parts of a group go where its first went.
func (a *Affinity) Choose(r *Route, m *message.Message) *Route {
	if !r.Undecided() || !r.keepsTogether(m) {
		return r.Choose(m)
	}
	if a.to == nil || a.group != m.MD.GroupID || a.to.choice.refusal.Failed() {
		a.group, a.to = m.MD.GroupID, r.choose(true)
	}
	return a.to
}
