package session

import (
	"github.com/emcue-mq/emcue/engine/internal/catalog"
	"github.com/emcue-mq/emcue/engine/internal/message"
	"github.com/emcue-mq/emcue/engine/internal/pubsub"
	"github.com/emcue-mq/emcue/engine/internal/queue"
	"github.com/emcue-mq/emcue/engine/internal/route"
	"github.com/emcue-mq/emcue/engine/internal/security/guard"
	"github.com/emcue-mq/emcue/engine/internal/selector"
	"github.com/emcue-mq/emcue/internal/admin/grant"
	"github.com/emcue-mq/emcue/internal/attr"
	"github.com/emcue-mq/emcue/internal/link"
	"github.com/emcue-mq/emcue/internal/mq"
)

// handle is an open object or subscription.
type handle struct {
	// session is set once the handle has been added to it, and bytes is what the handle then counts for in memory.
	session *Session
	bytes   int64

	options int32
	// objectType and objectName are as the program gave them.
	objectType int32
	objectName string
	openedBy   opener
	// caller is whose authority the handle was opened with.
	caller guard.Call

	// route is set for a queue, and reader too if it is open for input or browse.
	route    *route.Route
	reader   *queue.Reader
	selector *selector.Selector
	// destination is the route that the last put took, which differs only if the cluster had a choice.
	destination *route.Route
	affinity    route.Affinity
	// named is the queue as the program named it.
	named pubsub.Destination
	// publisher is set for a topic, or an alias of one, that is open for output.
	publisher *pubsub.Publisher
	// object is set for anything else that MQINQ can be asked about.
	object       *catalog.Object
	subscription *pubsub.Subscription
	// subscribedTo is the topic string of the MQSUB that made the handle.
	subscribedTo string
	// members is set for a distribution list.
	members []*handle

	// created is set if this open made the dynamic queue or the subscription, and fromSubscribe if MQSUB opened a managed queue.
	created, fromSubscribe bool
	// saved is the context of the last message got, with MQOO_SAVE_ALL_CONTEXT.
	saved           *message.Context
	savedProperties []mq.Property
	// unsaved says why savedProperties lacks those of the message, if it does.
	unsaved mq.Result

	putting, getting, browsing sequence
	browsed, browsesLogically  bool

	// The names that puts and gets report.
	qName, qmgrName, localName mq.Name
}

var errUnknownHobj = mq.Fail(mq.MQRC_HOBJ_ERROR,
	"the handle is not one that this call can use: it is closed, belongs to another connection, or is for another kind of object")

// use begins a call on a handle.
func (s *Session) use(number mq.Hobj, options int32) (*handle, mq.Result) {
	if result := s.check(options); result.Failed() {
		return nil, result
	}
	if h := s.handles[number]; h != nil {
		return h, mq.OK
	}
	return nil, errUnknownHobj
}

func (s *Session) checkRoomForHandles(count int) mq.Result {
	if limit := s.catalog.QMgr().Int(mq.MQIA_MAX_HANDLES); len(s.handles)+s.listed+count > int(limit) {
		return mq.Failf(mq.MQRC_HANDLE_NOT_AVAILABLE, "the connection has MAXHANDS handles, %d; close some, or raise MAXHANDS", limit)
	}
	return mq.OK
}

// add gives a handle its number.
func (s *Session) add(h *handle) mq.Hobj {
	h.session = s
	h.count(h.estimate())
	if h.publisher != nil {
		h.publisher.Open()
	}
	if h.ownsTemporary() {
		if s.temporaries == nil {
			s.temporaries = map[*catalog.Object]bool{}
		}
		s.temporaries[h.route.Local] = true
	}
	s.handlesMu.Lock()
	defer s.handlesMu.Unlock()
	return mq.AddHandle(s.handles, &s.lastHandle, h)
}

const (
	deleteOptions       = mq.MQCO_DELETE | mq.MQCO_DELETE_PURGE
	subscriptionOptions = mq.MQCO_KEEP_SUB | mq.MQCO_REMOVE_SUB
)

// MQCO_QUIESCE is about messages read ahead, and there are none.
var closeOptions = mq.OptionRules{Prefix: "MQCO", OneOf: []int32{deleteOptions | subscriptionOptions}, Others: mq.MQCO_QUIESCE}

func (s *Session) mqClose(call *link.CloseCall) mq.Result {
	h, result := s.use(call.Handle, 0)
	if result.Failed() {
		return result
	}
	if result = closeOptions.Check(call.Options); result.Failed() {
		return result
	}
	return s.close(call.Handle, h, call.Options)
}

func (s *Session) close(number mq.Hobj, h *handle, options int32) (result mq.Result) {
	switch {
	case h.subscription != nil && options&deleteOptions == 0:
		if result = s.authorizeRemoval(h, options); !result.Failed() {
			result = s.broker.Close(h.subscription, s.id, options)
		}
	case options&subscriptionOptions != 0:
		result = mq.Fail(mq.MQRC_OPTION_NOT_VALID_FOR_TYPE, "MQCO_KEEP_SUB and MQCO_REMOVE_SUB need the Hsub of a subscription")
	case h.created && h.route != nil && !h.route.Local.Queue.Durable():
		result = s.broker.DeleteTemporary(h.route.Local)
	case options&deleteOptions != 0:
		result = s.deleteOnClose(h, options)
	}
	if !result.Failed() {
		s.handlesMu.Lock()
		delete(s.handles, number)
		s.handlesMu.Unlock()
		s.release(h)
		result = s.endSequences(h)
	}
	return result
}

func (s *Session) deleteOnClose(h *handle, options int32) mq.Result {
	if h.route == nil || h.route.First().Definition().Kind() != attr.QLocal || h.route.Remote ||
		h.route.Local.Managed() || !catalog.Permanent(h.route.Local.Definition()) {
		return mq.Fail(mq.MQRC_OPTION_NOT_VALID_FOR_TYPE,
			"MQCLOSE can only delete a permanent dynamic queue, or a temporary one through the handle that made it")
	}
	if !h.created {
		if result := s.authorizeClose(h, guard.OnObject(grant.Delete, mq.MQOT_Q, h.route.QName)); result.Failed() {
			return result
		}
	}
	if options&mq.MQCO_DELETE_PURGE != 0 {
		return s.catalog.DeleteDynamic(h.route.Local, queue.IfCommitted)
	}
	return s.catalog.DeleteDynamic(h.route.Local, queue.IfEmpty)
}

// release gives up everything that an open took.
func (s *Session) release(h *handle) {
	h.count(0)
	if h.selector != nil { // the last get may have left it there
		s.request.Match.Selector, s.receiver.expected = nil, nil
	}
	if h.publisher != nil {
		h.publisher.Close()
	}
	if h.ownsTemporary() {
		delete(s.temporaries, h.route.Local)
	}
	if h.members != nil {
		s.releaseList(h)
	}
	if h.reader != nil {
		h.reader.Close()
		if h.options&inputOptions != 0 {
			s.service.manager.InputClosed(h.route.Local)
		}
	}
	if h.object != nil {
		s.catalog.Release(h.object)
	}
	if h.route != nil {
		h.countOutput(-1)
		h.route.Release()
	}
}

func (h *handle) countOutput(delta int32) {
	if h.options&mq.MQOO_OUTPUT != 0 && h.route.Local != nil {
		h.route.Local.CountOutput(delta)
	}
}
