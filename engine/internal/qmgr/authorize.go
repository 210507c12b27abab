package qmgr

import (
	"github.com/emcue-mq/emcue/engine/internal/message"
	"github.com/emcue-mq/emcue/engine/internal/pubsub"
	"github.com/emcue-mq/emcue/engine/internal/security/guard"
	"github.com/emcue-mq/emcue/internal/admin/grant"
	"github.com/emcue-mq/emcue/internal/mq"
)

// mayPut is the authority check for a reply or report that the queue manager puts for a sender.
func (m *Manager) mayPut(sender *message.Identity, qName string) mq.Result {
	call := guard.Call{Qualifier: mq.MQRQ_OPEN_NOT_AUTHORIZED, User: sender.User, Program: m.Name(), OpenOptions: mq.MQOO_OUTPUT}
	return m.Guard.Require(&call, guard.OnObject(grant.Put, mq.MQOT_Q, qName))
}

// KeptOut implements route.Listener.
func (m *Manager) KeptOut(qName, why string) {
	need := guard.OnObject(grant.Put, mq.MQOT_Q, qName)
	need.Closed = why
	m.Guard.Require(&guard.Call{Qualifier: mq.MQRQ_OPEN_NOT_AUTHORIZED, User: "anonymous", Program: m.Name(), OpenOptions: mq.MQOO_OUTPUT}, need)
}

// AuthorizeSubscriber checks the authority to subscribe to a topic, and to have publications put on a queue.
func (m *Manager) AuthorizeSubscriber(call guard.Call, use *pubsub.Use) mq.Result {
	if result := m.Guard.Require(&call, guard.ToSubscribe(use.Action, use.Topic, use.Pattern)); result.Failed() || use.Queue == nil {
		return result
	}
	r, result := m.Router.Resolve(use.Queue.QMgrName, use.Queue.QName)
	if result.Failed() {
		return InvalidDestination(result)
	}
	defer r.Release()
	call.Qualifier, call.Topic, call.OpenOptions = mq.MQRQ_SUB_DEST_NOT_AUTHORIZED, use.Topic, mq.MQOO_OUTPUT
	if r.Remote {
		call.QMgrName = r.QMgrName
	}
	if use.Opens {
		call.OpenOptions |= mq.MQOO_INPUT_AS_Q_DEF | mq.MQOO_BROWSE
	}
	if call.SubOptions&mq.MQSO_SET_IDENTITY_CONTEXT != 0 && use.Action != mq.MQSO_RESUME {
		call.OpenOptions |= mq.MQOO_SET_IDENTITY_CONTEXT
	}
	need := guard.OnObject(guard.RightsFor(call.OpenOptions), mq.MQOT_Q, r.Guarded().Definition().Name())
	return m.Guard.RequireWithContext(&call, m.Guard.OnRoute(&call, r, need))
}

// InvalidDestination is the refusal of a subscription whose queue cannot be opened.
func InvalidDestination(cause mq.Result) mq.Result {
	return mq.Fail(mq.MQRC_INVALID_DESTINATION, "the subscription's queue cannot be opened: "+cause.Why)
}
