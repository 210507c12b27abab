package session

import (
	"github.com/emcue-mq/emcue/engine/internal/queue"
	"github.com/emcue-mq/emcue/engine/internal/uow"
	"github.com/emcue-mq/emcue/internal/format/header"
	"github.com/emcue-mq/emcue/internal/link"
	"github.com/emcue-mq/emcue/internal/mq"
	"github.com/emcue-mq/emcue/internal/unsettled"
)

const (
	groupFlags   = mq.MQMF_MSG_IN_GROUP | mq.MQMF_LAST_MSG_IN_GROUP
	segmentFlags = mq.MQMF_SEGMENT | mq.MQMF_LAST_SEGMENT

	// maxPlace is the highest MsgSeqNumber and Offset.
	maxPlace = 999_999_999
)

// place gives a put its GroupId, MsgSeqNumber and Offset. A warning is for the caller to return once the put is done.
func (s *Session) place(h *handle, call *link.PutCall) mq.Result {
	md, q := &call.MD, &h.putting
	grouped, segment := md.MsgFlags&groupFlags != 0, md.MsgFlags&segmentFlags != 0
	logical := call.PMO.Options&mq.MQPMO_LOGICAL_ORDER != 0
	switch {
	case logical && md.Version < mq.MQMD_VERSION_2:
		return mq.Fail(mq.MQRC_WRONG_MD_VERSION, "MQPMO_LOGICAL_ORDER needs an MQMD of version 2")
	case (grouped || segment) && h.publisher != nil:
		return mq.CheckPublishable(md.MsgFlags)
	case logical && q.unfinished():
		sameMessage := segment && grouped == (q.flags&groupFlags != 0) && (md.MsgFlags^q.flags)&mq.MQMF_LAST_MSG_IN_GROUP == 0
		if mq.MoreSegments(q.flags) && !sameMessage || !mq.MoreSegments(q.flags) && !grouped {
			return q.incomplete(mq.MQCC_FAILED)
		}
		if result := q.checkSyncpoint(call.PMO.Options&mq.MQPMO_SYNCPOINT != 0); result.Failed() {
			return result
		}
		md.GroupID, md.MsgSeqNumber, md.Offset = q.groupID, q.seqNumber, q.offset
		return checkPlace(md, call.Body)
	}
	if logical || !grouped {
		md.MsgSeqNumber = 1
	}
	if logical || !segment {
		md.Offset = 0
	}
	if !grouped && !segment && md.MsgFlags&mq.MQMF_SEGMENTATION_ALLOWED == 0 {
		md.GroupID = mq.ID{}
	} else if logical || md.GroupID == (mq.ID{}) {
		md.GroupID = s.env.IDs.Next()
	}
	if result := checkPlace(md, call.Body); result.Failed() || logical || !q.unfinished() {
		return result
	}
	_, byDefault := h.putDefaults()
	if q.logical && (grouped || segment) && q.persistent != (persistenceOf(md, byDefault) == mq.MQPER_PERSISTENT) {
		return mq.Warn(errMixedPersistence.Reason, errMixedPersistence.Why)
	}
	return q.left(md.MsgFlags, call.PMO.Options&mq.MQPMO_SYNCPOINT != 0)
}

var errMixedPersistence = mq.Fail(mq.MQRC_INCONSISTENT_PERSISTENCE, "the parts of a group or message must all be persistent, or none")

var errSeqNumber = mq.Failf(mq.MQRC_MSG_SEQ_NUMBER_ERROR, "MsgSeqNumber must be 1 to %d", maxPlace)

func validSeqNumber(number int32) bool { return number >= 1 && number <= maxPlace }

func checkPlace(md *mq.MD, data []byte) mq.Result {
	length, ownLength := len(data), len(data)
	if md.MsgFlags&segmentFlags != 0 {
		ownLength -= header.Length(header.Of(md), data)
	}
	switch segment := md.MsgFlags&segmentFlags != 0; {
	case !validSeqNumber(md.MsgSeqNumber):
		return errSeqNumber
	case md.Offset < 0 || int(md.Offset)+length > maxPlace:
		return mq.Failf(mq.MQRC_OFFSET_ERROR, "a segment must lie between Offset 0 and %d", maxPlace)
	case segment && md.MsgType == mq.MQMT_REPORT && (int(md.OriginalLength) < ownLength || md.OriginalLength == 0 && mq.MoreSegments(md.MsgFlags)):
		return mq.Fail(mq.MQRC_ORIGINAL_LENGTH_ERROR, "a report on a segment needs that segment's length in OriginalLength, and no more data than that")
	case md.MsgType != mq.MQMT_REPORT && ownLength == 0 && mq.MoreSegments(md.MsgFlags):
		return mq.Fail(mq.MQRC_SEGMENT_LENGTH_ZERO, "only the last segment can be empty, or hold nothing but headers")
	}
	return mq.OK
}

// completeFlags makes a stored descriptor say in full what its put may have left implied.
func completeFlags(md *mq.MD, length int) {
	if md.MsgFlags&groupFlags != 0 {
		md.MsgFlags |= mq.MQMF_MSG_IN_GROUP
	}
	segment := md.MsgFlags&segmentFlags != 0
	if segment {
		md.MsgFlags |= mq.MQMF_SEGMENT
	}
	if !segment {
		md.OriginalLength = mq.MQOL_UNDEFINED
	} else if md.MsgType != mq.MQMT_REPORT {
		md.OriginalLength = int32(length)
	}
}

// deliverInParts puts a message, as several segments if it allows that and is too long for its queue.
func (s *Session) deliverInParts(h *handle, unit *uow.Unit, whole *queue.Entry, call *link.PutCall) mq.Result {
	segments := h.route.Segments(whole.Message, call.Body)
	if segments == nil {
		whole.SetData(call.KeepBody())
		h.completeHeaders(whole.Message)
		return h.choose(whole.Message).DeliverOrStage(unit, whole)
	}
	besideUnit := unit == s.immediate && s.unit.Active()
	if besideUnit && whole.Persistent() {
		return mq.Fail(mq.MQRC_UOW_NOT_AVAILABLE, "segmenting a persistent message needs a unit of work, and one is in progress; use MQPMO_SYNCPOINT")
	}
	h.completeHeaders(segments[0].Message)
	result := h.choose(segments[0].Message).DeliverSegments(unit, segments)
	if besideUnit && !result.Failed() {
		s.report(unsettled.SegmentingBesideUnit, h)
	}
	return result
}
