package session

import (
	"cmp"

	"github.com/emcue-mq/emcue/engine/internal/message"
	"github.com/emcue-mq/emcue/engine/internal/pubsub"
	"github.com/emcue-mq/emcue/engine/internal/qmgr"
	"github.com/emcue-mq/emcue/engine/internal/security/guard"
	"github.com/emcue-mq/emcue/internal/link"
	"github.com/emcue-mq/emcue/internal/mq"
	"github.com/emcue-mq/emcue/internal/unsettled"
)

func (s *Session) mqSubscribe(call *link.SubscribeCall) mq.Result {
	if result := s.check(call.SD.Options); result.Failed() {
		return result
	}
	if result := pubsub.CheckSD(&call.SD); result.Failed() {
		return result
	}
	caller := s.caller(mq.MQRQ_SUB_NOT_AUTHORIZED)
	caller.SubOptions = call.SD.Options
	if result := s.assume(&caller, call.SD.Options&mq.MQSO_ALTERNATE_USER_AUTHORITY != 0, call.SD.AlternateUserID); result.Failed() {
		return result
	}
	var opened *handle
	created := false
	who := pubsub.Subscriber{Connection: s.id, Identity: s.identity, Program: s.program, Family: s.family()}
	if caller.Alternate && caller.AlternateUser != "" {
		who.Identity = &message.Identity{User: caller.AlternateUser, UID: s.identity.UID}
	}
	who.Authorize = func(use *pubsub.Use) mq.Result {
		created = use.Action == mq.MQSO_CREATE
		return s.service.manager.AuthorizeSubscriber(caller, use)
	}
	who.MaySubscribe = func(to *pubsub.Subscription) bool {
		return s.guard.Decide(s.guard.Directory.Principal(who.Identity.User), guard.ToSubscribe(mq.MQSO_CREATE, to.Topic, to.Pattern())).Allowed
	}
	who.OpenQueue = func(d pubsub.Destination, managed bool) (result mq.Result) {
		opened, result = s.openDestination(d, managed)
		return result
	}
	if call.SD.Unsubscribe {
		call.Destination = mq.MQHO_NONE
		return s.broker.Unsubscribe(&who, &call.SD)
	}
	newHandles := 2
	// A managed subscription's Hobj is only an output, and programs often leave it unset.
	if call.SD.Options&mq.MQSO_MANAGED == 0 && call.Destination != mq.MQHO_NONE {
		var result mq.Result
		if who.Provided, result = s.providedQueue(call.Destination); result.Failed() {
			return result
		}
		newHandles, who.Temporary = 1, !s.handles[call.Destination].route.Local.Queue.Durable()
	}
	if result := s.checkRoomForHandles(newHandles); result.Failed() {
		return result
	}
	if result := s.checkMemoryForHandles(int64(newHandles) * plainHandleBytes); result.Failed() {
		return result
	}
	options := call.SD.Options // a resume overwrites them
	subscription, result := s.broker.Subscribe(&who, &call.SD)
	if result.Failed() {
		if opened != nil {
			s.release(opened)
		}
		return result
	}
	// A client that reconnects asks for the id that a queue manager made, which is none of its program's doing.
	restored := s.reconnectable && string(call.SD.SubCorrelID[:4]) == "AMQ "
	if both := int32(mq.MQSO_MANAGED | mq.MQSO_SET_CORREL_ID); options&both == both && !restored {
		unsettled.ManagedCorrelID.Report(s.env.Name, s.program, subscription.Topic)
	}
	if opened != nil {
		opened.subscribedTo = subscription.Topic
		call.Destination = s.add(opened)
	}
	call.Subscription = s.add(&handle{
		subscription: subscription, objectType: mq.MQOT_TOPIC, objectName: call.SD.ObjectName, caller: caller, created: created,
		subscribedTo: subscription.Topic,
	})
	return result
}

func (s *Session) providedQueue(number mq.Hobj) (*pubsub.Destination, mq.Result) {
	h := s.handles[number]
	if h == nil || h.route == nil || h.route.Local == nil || h.fromSubscribe {
		return nil, mq.Fail(mq.MQRC_HOBJ_ERROR, "Hobj must be MQHO_NONE, or a queue that this connection opened with MQOPEN")
	}
	if result := h.route.Check(0); result.Failed() {
		return nil, result
	}
	if !h.route.Remote && h.options&readOptions == 0 || h.route.Remote && h.options&mq.MQOO_OUTPUT == 0 {
		return nil, mq.Fail(mq.MQRC_HOBJ_ERROR, "a subscriber's queue must be open for input or browse or, if it is remote, for output")
	}
	return &pubsub.Destination{QName: h.named.QName, QMgrName: cmp.Or(h.named.QMgrName, s.env.Name)}, mq.OK
}

func (s *Session) openDestination(d pubsub.Destination, managed bool) (*handle, mq.Result) {
	options := int32(mq.MQOO_INPUT_AS_Q_DEF | mq.MQOO_BROWSE)
	if managed {
		options = mq.MQOO_INPUT_SHARED | mq.MQOO_BROWSE | mq.MQOO_INQUIRE
	}
	h, result := s.open(&mq.OD{ObjectType: mq.MQOT_Q, ObjectName: d.QName, ObjectQMgrName: d.QMgrName}, options, bySubscribe)
	if !result.Failed() {
		h.fromSubscribe = managed
	} else if result.Reason != mq.MQRC_OBJECT_IN_USE {
		result = qmgr.InvalidDestination(result)
	}
	return h, result
}

var requestOptions = mq.OptionRules{Prefix: "MQSRO", Others: mq.MQSRO_FAIL_IF_QUIESCING}

func (s *Session) mqRequestPublications(call *link.RequestPublicationsCall) mq.Result {
	h, result := s.use(call.Subscription, call.Options)
	switch {
	case result.Failed():
		return result
	case h.subscription == nil:
		return errUnknownHobj
	case call.Action != mq.MQSR_ACTION_PUBLICATION:
		return mq.Fail(mq.MQRC_ACTION_ERROR, "Action must be MQSR_ACTION_PUBLICATION")
	}
	if result = requestOptions.Check(call.Options); result.Failed() {
		return result
	}
	count, result := s.broker.RequestRetained(h.subscription)
	call.NumPubs = int32(count)
	return result
}
