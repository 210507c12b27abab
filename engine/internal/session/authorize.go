package session

import (
	"github.com/emcue-mq/emcue/engine/internal/route"
	"github.com/emcue-mq/emcue/engine/internal/security/guard"
	"github.com/emcue-mq/emcue/internal/admin/grant"
	"github.com/emcue-mq/emcue/internal/mq"
)

// This file says which authority each verb needs, with guard/needs.go. It is checked when a handle is made, and not at each use.

func (s *Session) caller(qualifier int32) guard.Call {
	call := guard.Call{Qualifier: qualifier, User: s.identity.User, Program: s.program, PID: s.peer.PID}
	if s.channel != nil {
		call.Channel, call.Address = s.channel.Name, s.peer.Network.Address.Addr().Unmap().String()
	}
	return call
}

func (s *Session) authorizeConnect() mq.Result {
	call := s.caller(mq.MQRQ_CONN_NOT_AUTHORIZED)
	if s.control {
		return s.guard.Require(&call, guard.Administrator)
	}
	return s.guard.Require(&call, guard.ToConnect)
}

// assume makes a call's later checks those of an alternate user, if it asks and may.
func (s *Session) assume(call *guard.Call, asks bool, user string) mq.Result {
	if !asks {
		return mq.OK
	}
	call.AlternateUser = user
	result := s.guard.Require(call, guard.OnQMgr(grant.AlternateUser))
	call.Alternate = !result.Failed()
	return result
}

func (s *Session) authorizeQueue(h *handle, r *route.Route) mq.Result {
	if h.openedBy == bySubscribe {
		return mq.OK
	}
	return s.guard.RequireWithContext(&h.caller, s.guard.OnRoute(&h.caller, r, guard.ToOpenQueue(h.options, r.Guarded().Definition())))
}

func (s *Session) authorizePublisher(h *handle, text string) mq.Result {
	var contextOptions int32
	if h.route == nil { // through an alias, context has been checked on the queue
		contextOptions = h.options & openContextOptions
	}
	return s.guard.RequireWithContext(&h.caller, guard.ToPublish(contextOptions, text))
}

func (s *Session) authorizeClose(h *handle, need guard.Need) mq.Result {
	call := h.caller
	call.Qualifier = mq.MQRQ_CLOSE_NOT_AUTHORIZED
	return s.guard.Require(&call, need)
}

// authorizeRemoval keeps a user who may only resume a subscription from removing it.
func (s *Session) authorizeRemoval(h *handle, options int32) mq.Result {
	if options&mq.MQCO_REMOVE_SUB == 0 || h.created {
		return mq.OK
	}
	return s.authorizeClose(h, guard.OnTopic(grant.Subscribe, h.subscription.Topic, h.subscription.Pattern()))
}
