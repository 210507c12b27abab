package arrival

import (
	"github.com/emcue-mq/emcue/engine/internal/message"
	"github.com/emcue-mq/emcue/engine/internal/route"
	"github.com/emcue-mq/emcue/engine/internal/security/guard"
	"github.com/emcue-mq/emcue/internal/admin/grant"
	"github.com/emcue-mq/emcue/internal/mq"
)

// This file says which authority a channel needs for each put, and whose the message then is.

const (
	// A channel keeps each message's context.
	openOptions  = mq.MQOO_OUTPUT | mq.MQOO_SET_ALL_CONTEXT
	commandQueue = "SYSTEM.ADMIN.COMMAND.QUEUE"
)

// authorize checks a put, and returns whose authority goes with the message afterwards.
func (e *End) authorize(r *route.Route, m *message.Message) (*message.Identity, mq.Result) {
	g, sender := e.manager.Guard, m.Sender
	if e.peer.Trusted {
		return sender, mq.OK
	}
	call, need := e.call(mq.MQRQ_OPEN_NOT_AUTHORIZED), guard.ToOpenQueue(openOptions, r.Guarded().Definition())
	call.OpenOptions = openOptions
	if r.Remote {
		call.QMgrName = r.QMgrName
	}
	mayBeAnybody := guard.OnQMgr(grant.AlternateUser)
	if e.peer.Definition.Int(mq.MQIACH_PUT_AUTHORITY) == mq.MQPA_CONTEXT {
		sender = asClaimed(m)
		call.OpenOptions, call.AlternateUser = openOptions|mq.MQOO_ALTERNATE_USER_AUTHORITY, sender.User
		if result := g.Require(call, mayBeAnybody); result.Failed() {
			return nil, result
		}
		if result := g.RequireWithContext(call, guard.OnObject(grant.SetAll, need.Type, need.Object)); result.Failed() {
			return nil, result
		}
		call.Alternate, need.Rights = true, need.Rights&^grant.SetAll
	} else if !r.Remote && r.QName == commandQueue && g.Decide(g.Directory.Principal(sender.User), mayBeAnybody).Allowed {
		// IBM MQ runs every command as its UserIdentifier. Here that must not give a channel more than it has.
		sender = asClaimed(m)
	}
	result := g.RequireWithContext(call, need)
	if !result.Failed() && r.Topic != "" {
		result = g.Require(call, guard.ToPublish(0, r.Topic))
	}
	return sender, result
}

// asClaimed returns a message's sender under the name in its descriptor.
func asClaimed(m *message.Message) *message.Identity {
	return &message.Identity{User: mq.Trim(m.MD.UserIdentifier[:]), UID: message.ChannelUID, Anonymous: m.Sender.Anonymous}
}

// authorizeDeadLetter asks only about the channel's own user, whatever PUTAUT says.
func (e *End) authorizeDeadLetter(r *route.Route) mq.Result {
	call := e.call(mq.MQRQ_OPEN_NOT_AUTHORIZED)
	call.OpenOptions = openOptions
	return e.manager.Guard.RequireWithContext(call, guard.ToOpenQueue(openOptions, r.Guarded().Definition()))
}
