package session

import (
	"github.com/emcue-mq/emcue/engine/internal/catalog"
	"github.com/emcue-mq/emcue/engine/internal/queue"
	"github.com/emcue-mq/emcue/engine/internal/route"
	"github.com/emcue-mq/emcue/engine/internal/security/guard"
	"github.com/emcue-mq/emcue/engine/internal/selector"
	"github.com/emcue-mq/emcue/internal/admin/grant"
	"github.com/emcue-mq/emcue/internal/attr"
	"github.com/emcue-mq/emcue/internal/link"
	"github.com/emcue-mq/emcue/internal/mq"
)

const (
	inputOptions = mq.MQOO_INPUT_AS_Q_DEF | mq.MQOO_INPUT_SHARED | mq.MQOO_INPUT_EXCLUSIVE
	readOptions  = inputOptions | mq.MQOO_BROWSE
	bindOptions  = mq.MQOO_BIND_ON_OPEN | mq.MQOO_BIND_NOT_FIXED | mq.MQOO_BIND_ON_GROUP
	// accessOptions say what a handle is for.
	accessOptions      = readOptions | mq.MQOO_OUTPUT | mq.MQOO_INQUIRE | mq.MQOO_SET
	openContextOptions = mq.MQOO_PASS_IDENTITY_CONTEXT | mq.MQOO_PASS_ALL_CONTEXT | mq.MQOO_SET_IDENTITY_CONTEXT | mq.MQOO_SET_ALL_CONTEXT
)

var openOptions = mq.OptionRules{
	Prefix: "MQOO",
	OneOf: []int32{
		inputOptions,
		bindOptions,
		mq.MQOO_READ_AHEAD | mq.MQOO_NO_READ_AHEAD,
	},
	Others: accessOptions | openContextOptions | mq.MQOO_SAVE_ALL_CONTEXT | mq.MQOO_ALTERNATE_USER_AUTHORITY |
		mq.MQOO_FAIL_IF_QUIESCING | mq.MQOO_RESOLVE_NAMES | mq.MQOO_CO_OP | mq.MQOO_RESOLVE_LOCAL_Q | mq.MQOO_NO_MULTICAST,
	Required: accessOptions | bindOptions,
	Needs: []mq.Need{
		{Any: mq.MQOO_SAVE_ALL_CONTEXT, OneOf: inputOptions},
		{Any: openContextOptions | mq.MQOO_NO_MULTICAST, OneOf: mq.MQOO_OUTPUT},
		{Any: mq.MQOO_CO_OP, OneOf: mq.MQOO_BROWSE},
	},
}

func (s *Session) mqOpen(call *link.OpenCall) mq.Result {
	if result := s.check(call.Options); result.Failed() {
		return result
	}
	if result := openOptions.Check(call.Options); result.Failed() {
		return result
	}
	h, result := s.open(&call.OD, call.Options, byOpen)
	if !result.Failed() {
		call.Handle = s.add(h)
		s.reportOpen(h)
	}
	return result
}

// opener is the verb that opens an object.
type opener uint8

const (
	byOpen opener = iota // the only one that can open a model queue
	byPut1
	byList
	bySubscribe // which makes authority checks of its own
)

func (s *Session) open(od *mq.OD, options int32, by opener) (*handle, mq.Result) {
	if result := s.checkRoomForHandles(1); result.Failed() {
		return nil, result
	}
	if od.RecsPresent < 0 || od.RecsPresent > mq.MaxListLength || od.RecsPresent > 0 && od.ObjectType != mq.MQOT_Q {
		return nil, mq.Failf(mq.MQRC_RECS_PRESENT_ERROR, "RecsPresent must be 0, or the number of queues in a distribution list, at most %d", mq.MaxListLength)
	}
	if !selector.Blank(od.SelectionString.Text) && (od.ObjectType != mq.MQOT_Q || options&readOptions == 0) {
		return nil, mq.Fail(mq.MQRC_SELECTOR_INVALID_FOR_TYPE, "only a queue that is opened for input or browse takes a SelectionString")
	}
	if od.RecsPresent > 0 {
		return s.openList(od, options, by)
	}
	h := &handle{options: options, openedBy: by, caller: s.caller(mq.MQRQ_OPEN_NOT_AUTHORIZED)}
	h.caller.OpenOptions, h.caller.QMgrName = options, od.ObjectQMgrName
	if result := s.assume(&h.caller, options&mq.MQOO_ALTERNATE_USER_AUTHORITY != 0, od.AlternateUserID); result.Failed() {
		return nil, result
	}
	od.ResolvedQName, od.ResolvedQMgrName, od.ResObjectString.Text, od.ResolvedType = "", "", "", od.ObjectType
	od.KnownDestCount, od.UnknownDestCount, od.InvalidDestCount = 0, 0, 0
	result := s.prepareOpen(h, od)
	if !result.Failed() {
		result = s.openObject(h, od)
	}
	if result.Failed() {
		s.release(h)
		s.openFailed(od, result)
		return nil, result
	}
	h.objectType, h.objectName = od.ObjectType, od.ObjectName
	return h, result
}

// prepareOpen compiles the selector and checks that there is memory for the handle, before a dynamic queue is made.
func (s *Session) prepareOpen(h *handle, od *mq.OD) (result mq.Result) {
	if h.selector, result = selector.Compile(od.SelectionString.Text); !result.Failed() {
		result = h.selector.CheckUse(s.forJMS())
	}
	if result.Failed() || h.openedBy != byOpen {
		return result
	}
	return s.checkMemoryForHandles(plainHandleBytes + h.selector.Bytes() + topicCopies*int64(len(od.ObjectString.Text)))
}

func (s *Session) openObject(h *handle, od *mq.OD) mq.Result {
	switch od.ObjectType {
	case mq.MQOT_Q:
		return s.openQueue(h, od)
	case mq.MQOT_TOPIC:
		return s.openTopic(h, od)
	case mq.MQOT_Q_MGR, mq.MQOT_NAMELIST, mq.MQOT_PROCESS:
		return s.openForInquiry(h, od)
	}
	return mq.Failf(mq.MQRC_OBJECT_TYPE_ERROR, "ObjectType %d cannot be opened", od.ObjectType)
}

// allowOnly refuses the kinds of access that a type of object does not have.
func allowOnly(options, allowed int32, what string) mq.Result {
	if refused := options & accessOptions &^ allowed; refused != 0 {
		return mq.Failf(mq.MQRC_OPTION_NOT_VALID_FOR_TYPE, "%s cannot be opened with %s", what, mq.NameOf("MQOO", refused&-refused))
	}
	return mq.OK
}

func (s *Session) isLocal(qmgrName string) bool { return qmgrName == "" || qmgrName == s.env.Name }

var inquiryKinds = map[int32]attr.Kind{mq.MQOT_Q_MGR: attr.QMgr, mq.MQOT_NAMELIST: attr.Namelist, mq.MQOT_PROCESS: attr.Process}

func (s *Session) openForInquiry(h *handle, od *mq.OD) mq.Result {
	if result := allowOnly(h.options, mq.MQOO_INQUIRE, "this type of object"); result.Failed() {
		return result
	}
	if !s.isLocal(od.ObjectQMgrName) {
		return mq.Fail(mq.MQRC_OPTION_NOT_VALID_FOR_TYPE, "only a queue can be opened on another queue manager; leave ObjectQMgrName blank")
	}
	kind, name := inquiryKinds[od.ObjectType], od.ObjectName
	if kind == attr.QMgr && name == "" {
		name = s.env.Name
	}
	h.object = s.catalog.Use(kind.Class(), name)
	if h.object == nil {
		return catalog.Unknown(kind.String(), name)
	}
	return s.guard.Require(&h.caller, guard.OnObject(grant.Inquire, od.ObjectType, name))
}

func (s *Session) openTopic(h *handle, od *mq.OD) mq.Result {
	if result := allowOnly(h.options, mq.MQOO_OUTPUT, "a topic"); result.Failed() {
		return result
	}
	if !s.isLocal(od.ObjectQMgrName) {
		return mq.Fail(mq.MQRC_OBJECT_Q_MGR_NAME_ERROR, "a topic is opened on the local queue manager; leave ObjectQMgrName blank")
	}
	text, result := s.catalog.FullTopic(od.ObjectName, od.ObjectString.Text)
	if result.Failed() {
		return result
	}
	return s.openPublisher(h, od, text)
}

func (s *Session) openPublisher(h *handle, od *mq.OD, text string) (result mq.Result) {
	od.ResObjectString.Text, od.ResolvedType = text, mq.MQOT_TOPIC
	h.qName, h.qmgrName = mq.NewName(""), mq.NewName("")
	if h.options&mq.MQOO_OUTPUT == 0 {
		return mq.OK
	}
	if h.publisher, result = s.broker.NewPublisher(s.id, text); result.Failed() {
		return result
	}
	if h.options&mq.MQOO_RESOLVE_LOCAL_TOPIC != 0 {
		od.ResolvedQName = h.publisher.Attributes().Name()
	}
	return s.authorizePublisher(h, text)
}

func (s *Session) openQueue(h *handle, od *mq.OD) mq.Result {
	r, result := s.resolve(h, od)
	if result.Failed() {
		return result
	}
	if result = s.authorizeQueue(h, r); result.Failed() {
		r.Release()
		return result
	}
	if model := r.First().Definition(); r.Local == nil && r.Topic == "" {
		r.Release()
		if r.ThroughQMgrAlias() {
			return mq.Failf(mq.MQRC_Q_TYPE_ERROR, "%s is a model queue, which cannot be opened through a queue manager alias", od.ObjectName)
		}
		if h.openedBy != byOpen || model.Kind() != attr.QModel {
			return mq.Failf(mq.MQRC_Q_TYPE_ERROR, "%s is a model queue, which only MQOPEN can use", od.ObjectName)
		}
		created, result := s.catalog.CreateDynamic(model, od.DynamicQName, s.guard.Directory.Principal(s.identity.User))
		if result.Failed() {
			return result
		}
		r, h.created = s.router.To(created), true
		od.ObjectName, od.ObjectQMgrName = r.QName, r.QMgrName
	}
	r, result = h.bind(r)
	h.route, h.named.QName, h.named.QMgrName = r, od.ObjectName, od.ObjectQMgrName
	h.countOutput(1)
	if result.Failed() {
		return result
	}
	if r.Topic != "" {
		if result = allowOnly(h.options, accessOptions&^readOptions, r.PutOnly()); result.Failed() {
			return result
		}
		return s.openPublisher(h, od, r.Topic)
	}
	if result = h.checkRemoteAccess(od); result.Failed() {
		return result
	}
	h.leadTo(r)
	switch {
	case h.options&(readOptions|mq.MQOO_OUTPUT) == 0:
	case h.options&mq.MQOO_RESOLVE_LOCAL_Q != 0:
		od.ResolvedQName, od.ResolvedQMgrName = r.Local.Definition().Name(), s.env.Name
	default:
		od.ResolvedQName, od.ResolvedQMgrName = r.QName, r.QMgrName
	}
	od.KnownDestCount, od.UnknownDestCount = destinationCounts(r)
	if h.options&readOptions != 0 {
		h.reader, result = r.Local.Queue.Open(accessOf(h.options, r.Local.Definition()))
		if !result.Failed() && h.reader.CameFirst() {
			s.service.manager.InputOpened(r.Local)
		}
	}
	return result
}

func (h *handle) checkRemoteAccess(od *mq.OD) mq.Result {
	switch {
	case h.route.ThroughQMgrAlias() && h.openedBy != bySubscribe:
		return allowOnly(h.options, mq.MQOO_OUTPUT, "a queue that is reached through a queue manager alias")
	case !h.route.Remote:
		return mq.OK
	case h.route.NamesClusterQueue():
		return allowOnly(h.options, mq.MQOO_OUTPUT|mq.MQOO_INQUIRE, "a cluster queue on another queue manager")
	case h.route.First().Definition().Name() != od.ObjectName: // there is no local definition to inquire about
		return allowOnly(h.options, mq.MQOO_OUTPUT, "a queue on another queue manager")
	}
	return allowOnly(h.options, accessOptions&^readOptions, h.route.PutOnly())
}

// destinationCounts returns how many local and remote queues a route reaches.
func destinationCounts(r *route.Route) (known, unknown int32) {
	if r.Remote {
		return 0, 1
	}
	return 1, 0
}

func accessOf(options int32, definition *attr.Object) queue.Access {
	exclusive := options&mq.MQOO_INPUT_EXCLUSIVE != 0 || definition.Int(mq.MQIA_SHAREABILITY) == mq.MQQA_NOT_SHAREABLE ||
		options&mq.MQOO_INPUT_AS_Q_DEF != 0 && definition.Int(mq.MQIA_DEF_INPUT_OPEN_OPTION) == mq.MQOO_INPUT_EXCLUSIVE
	return queue.Access{Input: options&inputOptions != 0, Exclusive: exclusive, CoOp: options&mq.MQOO_CO_OP != 0}
}
