package session

import (
	"bytes"
	"time"

	"github.com/emcue-mq/emcue/engine/internal/message"
	"github.com/emcue-mq/emcue/engine/internal/pubsub"
	"github.com/emcue-mq/emcue/engine/internal/queue"
	"github.com/emcue-mq/emcue/engine/internal/route"
	"github.com/emcue-mq/emcue/engine/internal/uow"
	"github.com/emcue-mq/emcue/internal/attr"
	"github.com/emcue-mq/emcue/internal/format/header"
	"github.com/emcue-mq/emcue/internal/link"
	"github.com/emcue-mq/emcue/internal/mq"
	"github.com/emcue-mq/emcue/internal/unsettled"
)

const publishOptions = mq.MQPMO_RETAIN | mq.MQPMO_SCOPE_QMGR | mq.MQPMO_SUPPRESS_REPLYTO | mq.MQPMO_NOT_OWN_SUBS |
	mq.MQPMO_WARN_IF_NO_SUBS_MATCHED

var putOptions = mq.OptionRules{
	Prefix: "MQPMO",
	OneOf: []int32{
		mq.MQPMO_SYNCPOINT | mq.MQPMO_NO_SYNCPOINT,
		mq.MQPMO_ASYNC_RESPONSE | mq.MQPMO_SYNC_RESPONSE,
		mq.MQPMO_NO_CONTEXT | mq.MQPMO_DEFAULT_CONTEXT | openContextOptions, // the four have the same values for both verbs
	},
	Others: publishOptions | mq.MQPMO_NEW_MSG_ID | mq.MQPMO_NEW_CORREL_ID | mq.MQPMO_ALTERNATE_USER_AUTHORITY |
		mq.MQPMO_FAIL_IF_QUIESCING | mq.MQPMO_LOGICAL_ORDER | mq.MQPMO_RESOLVE_LOCAL_Q | mq.MQPMO_MD_FOR_OUTPUT_ONLY,
}

func (s *Session) mqPut(call *link.PutCall) mq.Result {
	result := s.openAndPut(call)
	if call.OneWay && result != mq.OK {
		s.noteUnheard(call, result)
	}
	return result
}

func (s *Session) openAndPut(call *link.PutCall) mq.Result {
	options := call.PMO.Options
	if call.Refusal.Failed() {
		return call.Refusal
	}
	if s.onChannel() {
		if result := link.CheckChannelLength(len(call.Body)+mq.PropertiesLength(call.Properties), s.maxLength); result.Failed() {
			return result
		}
	}
	if call.OD == nil {
		h, result := s.use(call.Handle, options)
		if result.Failed() {
			return result
		}
		if result = putOptions.Check(options); result.Failed() {
			return result
		}
		if options&mq.MQPMO_ALTERNATE_USER_AUTHORITY != 0 {
			return mq.Fail(mq.MQRC_OPTIONS_ERROR, "MQPMO_ALTERNATE_USER_AUTHORITY is only for MQPUT1; open the queue with MQOO_ALTERNATE_USER_AUTHORITY")
		}
		return s.putAndAnswer(h, call)
	}

	if result := s.check(options); result.Failed() {
		return result
	}
	if result := putOptions.Check(options); result.Failed() {
		return result
	}
	if options&mq.MQPMO_LOGICAL_ORDER != 0 {
		return mq.Fail(mq.MQRC_OPTIONS_ERROR, "MQPMO_LOGICAL_ORDER needs a handle; use MQOPEN and MQPUT")
	}
	if _, holdsNoMessages := inquiryKinds[call.OD.ObjectType]; holdsNoMessages {
		return mq.Fail(mq.MQRC_OBJECT_TYPE_ERROR, "MQPUT1 needs the ObjectType MQOT_Q or MQOT_TOPIC")
	}
	const passedToOpen = openContextOptions | mq.MQOO_FAIL_IF_QUIESCING | mq.MQOO_ALTERNATE_USER_AUTHORITY | mq.MQOO_RESOLVE_LOCAL_Q
	h, result := s.open(call.OD, mq.MQOO_OUTPUT|options&passedToOpen, byPut1)
	if result.Failed() {
		if call.Records != nil {
			call.Records.Responses = call.OD.Responses
		}
		return result
	}
	defer s.release(h)
	return s.putAndAnswer(h, call)
}

func (s *Session) put(h *handle, call *link.PutCall) mq.Result {
	pmo := &call.PMO
	if result := s.checkPut(h, call); result.Failed() {
		return result
	}
	given := call.Body
	if mq.IsFormat(&call.MD.Format, mq.MQFMT_MD_EXTENSION) {
		defer header.Of(&call.MD).Apply(&call.MD) // the caller's descriptor still describes the caller's data
		var result mq.Result
		if call.Body, result = header.TakeExtension(&call.MD, call.Body, s.catalog.QMgr().Int(mq.MQIA_CODED_CHAR_SET_ID)); result.Failed() {
			return result
		}
	}
	warning := checkMD(&call.MD, pmo.Options, call.Body, h.route != nil && h.route.Remote)
	if warning.Failed() {
		return warning
	}
	if result := checkDelay(call); result.Failed() {
		return result
	}
	if result := s.place(h, call); result.Failed() {
		return result
	} else if result != mq.OK {
		warning = result
	}
	now := s.env.Now()
	if result := s.setContext(h, call, now); result.Failed() {
		return result
	}
	if pmo.Options&mq.MQPMO_NEW_MSG_ID != 0 || call.MD.MsgID == (mq.ID{}) && (h.publisher == nil || pmo.Options&mq.MQPMO_RETAIN != 0) {
		call.MD.MsgID = s.env.IDs.Next()
	}
	if pmo.Options&mq.MQPMO_NEW_CORREL_ID != 0 {
		call.MD.CorrelID = s.env.IDs.Next()
	}
	unit := s.immediate
	if pmo.Options&mq.MQPMO_SYNCPOINT != 0 {
		unit = s.unit
	}
	pmo.ResolvedQName, pmo.ResolvedQMgrName = h.qName, h.qmgrName
	var result mq.Result
	if h.publisher != nil {
		result = s.publish(h, unit, call, now)
	} else {
		result = s.enqueue(h, unit, call, now)
	}
	s.noteUnit()
	if !result.Failed() && unsettled.Wanted() {
		s.reportPut(h, call)
		if len(call.Body) < len(given) && !header.ExtensionNamesCCSID(given) {
			s.report(unsettled.ExtensionWithoutCCSID, h)
		}
	}
	if result.CompCode != mq.MQCC_OK {
		return result
	}
	return warning
}

func (s *Session) checkPut(h *handle, call *link.PutCall) mq.Result {
	pmo := &call.PMO
	switch {
	case h.route == nil && h.publisher == nil:
		return errUnknownHobj
	case h.options&mq.MQOO_OUTPUT == 0:
		return mq.Fail(mq.MQRC_NOT_OPEN_FOR_OUTPUT, "the queue was opened without MQOO_OUTPUT")
	case pmo.RecsPresent < 0:
		return mq.Fail(mq.MQRC_RECS_PRESENT_ERROR, "RecsPresent is negative")
	case h.publisher != nil && (pmo.PubLevel < 0 || pmo.PubLevel > pubsub.MaxLevel):
		return mq.Failf(mq.MQRC_PMO_ERROR, "PubLevel must be 0 to %d", pubsub.MaxLevel)
	}
	if h.route != nil {
		if result := h.route.Check(mq.MQIA_INHIBIT_PUT); result.Failed() {
			return result
		}
	}
	result := s.checkProperties(call)
	// A message that may be segmented, or that starts with an MQMDE, is measured once it is known what goes on the queue.
	if !result.Failed() && (h.publisher != nil || call.MD.MsgFlags&mq.MQMF_SEGMENTATION_ALLOWED == 0 && !mq.IsFormat(&call.MD.Format, mq.MQFMT_MD_EXTENSION)) {
		result = s.router.CheckLength(h.route, header.Of(&call.MD), call.Body, mq.PropertiesLength(call.Properties))
	}
	if result.Failed() || pmo.Options&mq.MQPMO_SYNCPOINT == 0 {
		return result
	}
	return s.checkRoomInUnit(1)
}

func (s *Session) enqueue(h *handle, unit *uow.Unit, call *link.PutCall, now time.Time) mq.Result {
	var e *queue.Entry
	if _, byDefault := h.putDefaults(); s.env.Journal.Durable() && persistenceOf(&call.MD, byDefault) == mq.MQPER_PERSISTENT {
		e = queue.NewEntry()
	} else {
		e = queue.NewUnstored()
	}
	s.compose(e.Message, h, call, now)
	pmo := &call.PMO
	logical := pmo.Options&mq.MQPMO_LOGICAL_ORDER != 0
	if logical && h.putting.unfinished() && h.putting.persistent != e.Persistent() {
		return errMixedPersistence
	}
	if unit == s.unit && !h.route.Remote && route.Arrival.Asked(e.Message) {
		if result := s.checkRoomInUnit(withReport); result.Failed() {
			return result
		}
	}
	if result := s.deliverInParts(h, unit, e, call); result.Failed() {
		return result
	}
	s.move(&h.putting, &e.MD, e.MD.OriginalLength, logical, unit == s.unit)
	pmo.ResolvedQMgrName = h.qmgrName
	pmo.KnownDestCount, pmo.UnknownDestCount = destinationCounts(h.destination)
	pmo.InvalidDestCount = 0
	if pmo.Options&mq.MQPMO_RESOLVE_LOCAL_Q != 0 {
		pmo.ResolvedQName, pmo.ResolvedQMgrName = h.localName, mq.NewName(s.env.Name)
	}
	if unit == s.immediate {
		return unit.Commit()
	}
	return mq.OK
}

func (s *Session) publish(h *handle, unit *uow.Unit, call *link.PutCall, now time.Time) mq.Result {
	m := &message.Message{Body: &message.Body{Data: call.KeepBody()}}
	s.compose(m, h, call, now)
	m.Sender = s.publishesAs
	h.completeHeaders(m)
	if h.route != nil {
		m.CapExpiry(h.route.First().Definition().CapExpiry(), s.env.Now)
	}
	if call.PMO.Options&mq.MQPMO_SUPPRESS_REPLYTO != 0 {
		m.MD.ReplyToQ, m.MD.ReplyToQMgr = mq.NewName(""), mq.NewName("")
	}
	return h.publisher.Publish(unit, m, &call.PMO)
}

// completeHeaders changes the body of a new message, so that no get returns MQCCSI_INHERIT.
// PROPCTL(V6COMPAT) promises the sender's own header instead.
func (h *handle) completeHeaders(m *message.Message) {
	if header.Starts(&m.MD.Format) && (h.route == nil || h.route.First().Definition().Int(mq.MQIA_PROPERTY_CONTROL) != mq.MQPROP_V6COMPAT) {
		header.ResolveInherited(header.Of(&m.MD), m.Body.Data)
	}
}

// putDefaults returns the object whose defaults a put takes, and its default persistence. An alias of a topic has its own.
func (h *handle) putDefaults() (*attr.Object, int32) {
	if h.route != nil {
		first := h.route.First().Definition()
		return first, first.Int(mq.MQIA_DEF_PERSISTENCE)
	}
	topic := h.publisher.Attributes()
	return topic, topic.Int(mq.MQIA_TOPIC_DEF_PERSISTENCE)
}

func persistenceOf(md *mq.MD, byDefault int32) int32 {
	if md.Persistence == mq.MQPER_PERSISTENT || md.Persistence == mq.MQPER_NOT_PERSISTENT {
		return md.Persistence
	}
	return byDefault
}

// compose fills in everything but the body of the message that a put makes. The caller's MQMD keeps its defaults.
func (s *Session) compose(m *message.Message, h *handle, call *link.PutCall, now time.Time) {
	defaults, persistence := h.putDefaults()
	m.MD, m.Sender, m.Expires = call.MD, s.identity, message.Deadline(now, call.MD.Expiry)
	m.Delay = s.delayOf(h, call, now)
	md := &m.MD
	md.Version, md.BackoutCount = mq.MQMD_VERSION_2, 0
	if md.Priority == mq.MQPRI_PRIORITY_AS_Q_DEF {
		md.Priority = defaults.Int(mq.MQIA_DEF_PRIORITY)
	}
	md.Persistence = persistenceOf(md, persistence)
	if md.CodedCharSetID == mq.MQCCSI_Q_MGR || md.CodedCharSetID == mq.MQCCSI_INHERIT {
		md.CodedCharSetID = s.catalog.QMgr().Int(mq.MQIA_CODED_CHAR_SET_ID)
	}
	completeFlags(md, len(call.Body))
	m.Properties = message.CloneProperties(call.Properties)
	mq.BlankAfterNUL(md.Format[:])
	mq.BlankAfterNUL(md.ReplyToQ[:])
	mq.BlankAfterNUL(md.ReplyToQMgr[:])
	if mq.IsBlank(md.ReplyToQMgr[:]) {
		s.resolveReplyTo(md)
	}
}

// resolveReplyTo fills in a blank ReplyToQMgr: from a remote definition that ReplyToQ names, or else with this queue manager.
func (s *Session) resolveReplyTo(md *mq.MD) {
	mq.Pad(md.ReplyToQMgr[:], s.env.Name)
	if mq.IsBlank(md.ReplyToQ[:]) {
		return
	}
	o := s.catalog.Find(attr.ClassQueue, string(bytes.TrimRight(md.ReplyToQ[:], " ")))
	if o == nil || o.Definition().Kind() != attr.QRemote {
		return
	}
	mq.Pad(md.ReplyToQ[:], o.Definition().Text(mq.MQCA_REMOTE_Q_NAME))
	if farEnd := o.Definition().Text(mq.MQCA_REMOTE_Q_MGR_NAME); farEnd != "" {
		mq.Pad(md.ReplyToQMgr[:], farEnd)
	}
}
