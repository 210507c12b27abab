package session

import (
	"github.com/emcue-mq/emcue/engine/internal/message"
	"github.com/emcue-mq/emcue/engine/internal/route"
	"github.com/emcue-mq/emcue/internal/mq"
)

// This file says which instance of a cluster queue a handle uses.

// resolve keeps a handle that can read or change a queue to the local instance, for its puts too.
func (s *Session) resolve(h *handle, od *mq.OD) (*route.Route, mq.Result) {
	if h.options&(readOptions|mq.MQOO_SET) != 0 {
		return s.router.ResolveHere(od.ObjectQMgrName, od.ObjectName)
	}
	return s.router.Resolve(od.ObjectQMgrName, od.ObjectName)
}

// bind returns the route that takes r's place, even if it fails.
func (h *handle) bind(r *route.Route) (*route.Route, mq.Result) {
	switch {
	case h.options&mq.MQOO_OUTPUT == 0:
		return r, mq.OK
	case h.openedBy == byPut1:
		return r.Bind(mq.MQOO_BIND_NOT_FIXED)
	}
	return r.Bind(h.options)
}

// leadTo sets the names that puts and gets report.
func (h *handle) leadTo(r *route.Route) {
	h.destination = r
	h.qName, h.qmgrName, h.localName = mq.NewName(r.QName), mq.NewName(r.QMgrName), mq.NewName(r.Local.Definition().Name())
}

// choose returns the destination of a message. That of a delayed one is chosen when it is due.
func (h *handle) choose(m *message.Message) *route.Route {
	switch {
	case !h.route.Undecided() || m.Delay != nil:
		return h.route
	case h.openedBy == byPut1:
		h.leadTo(h.route.Choose(m))
	default:
		h.leadTo(h.affinity.Choose(h.route, m))
	}
	return h.destination
}
