package guard

import (
	"github.com/emcue-mq/emcue/engine/internal/route"
	"github.com/emcue-mq/emcue/engine/internal/topic"
	"github.com/emcue-mq/emcue/internal/admin/grant"
	"github.com/emcue-mq/emcue/internal/attr"
	"github.com/emcue-mq/emcue/internal/mq"
)

// This file holds the needs that the verbs share with emcue why, which foretells them.

var openRights = [...]struct {
	options int32
	right   grant.Rights
}{
	{mq.MQOO_INPUT_AS_Q_DEF | mq.MQOO_INPUT_SHARED | mq.MQOO_INPUT_EXCLUSIVE, grant.Get},
	{mq.MQOO_BROWSE, grant.Browse}, {mq.MQOO_OUTPUT, grant.Put},
	{mq.MQOO_INQUIRE, grant.Inquire}, {mq.MQOO_SET, grant.Set},
	{mq.MQOO_PASS_IDENTITY_CONTEXT, grant.PassIdentity}, {mq.MQOO_PASS_ALL_CONTEXT, grant.PassAll},
	{mq.MQOO_SET_IDENTITY_CONTEXT, grant.SetIdentity}, {mq.MQOO_SET_ALL_CONTEXT, grant.SetAll},
}

// RightsFor returns the rights that MQOO_ options ask for.
func RightsFor(options int32) (rights grant.Rights) {
	for _, o := range openRights {
		if options&o.options != 0 {
			rights |= o.right
		}
	}
	return rights
}

// ToConnect is the need of MQCONN.
var ToConnect = OnQMgr(grant.Connect)

// ToOpenQueue is the need of an MQOPEN, given the queue that guards its route.
func ToOpenQueue(options int32, queue *attr.Object) Need {
	rights := RightsFor(options)
	if queue.Kind() == attr.QModel {
		rights |= grant.Display
	}
	if rights == 0 { // a handle with only a bind option still shows where a name leads
		rights = grant.Inquire
	}
	return OnObject(rights, mq.MQOT_Q, queue.Name())
}

// OnRoute returns need, which is on the queue that guards a route, or else the same on the route's narrower profile if the caller has that.
func (g *Guard) OnRoute(call *Call, r *route.Route, need Need) Need {
	objectType, name := r.Profile()
	if objectType == 0 {
		return need
	}
	user := call.User
	if call.Alternate {
		user = call.AlternateUser
	}
	if narrower := OnObject(need.Rights, objectType, name); g.Decide(g.Directory.Principal(user), narrower).Allowed {
		return narrower
	}
	return need
}

// ToPublish is the need of opening a topic string with some MQOO_ context options.
func ToPublish(contextOptions int32, text string) Need {
	return OnTopic(grant.Publish|RightsFor(contextOptions), text, nil)
}

// ToSubscribe is the need on its topic of an MQSUB whose action is MQSO_CREATE, MQSO_ALTER or MQSO_RESUME.
func ToSubscribe(action int32, text string, pattern *topic.Pattern) Need {
	if action == mq.MQSO_RESUME {
		return OnTopic(grant.Resume, text, pattern)
	}
	return OnTopic(grant.Subscribe, text, pattern)
}

// RequireWithContext checks a need. The rights to set context are also needed on the queue manager.
func (g *Guard) RequireWithContext(call *Call, need Need) mq.Result {
	result := g.Require(call, need)
	if setting := need.Rights & (grant.SetIdentity | grant.SetAll); setting != 0 && !result.Failed() {
		return g.Require(call, OnQMgr(setting))
	}
	return result
}
