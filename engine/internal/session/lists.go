package session

import (
	"slices"

	"github.com/emcue-mq/emcue/engine/internal/message"
	"github.com/emcue-mq/emcue/internal/link"
	"github.com/emcue-mq/emcue/internal/mq"
)

// openList opens each queue of a distribution list. One that cannot be opened is a nil member.
func (s *Session) openList(od *mq.OD, options int32, by opener) (*handle, mq.Result) {
	if len(od.Objects) != int(od.RecsPresent) {
		return nil, mq.Fail(mq.MQRC_OBJECT_RECORDS_ERROR, "a distribution list needs exactly one of ObjectRecPtr and ObjectRecOffset")
	}
	if od.ObjectName != "" {
		return nil, mq.Fail(mq.MQRC_OBJECT_NAME_ERROR, "a distribution list names its queues in its MQOR records; leave ObjectName blank")
	}
	if od.ObjectQMgrName != "" {
		return nil, mq.Fail(mq.MQRC_OBJECT_Q_MGR_NAME_ERROR, "a distribution list names its queue managers in its MQOR records; leave ObjectQMgrName blank")
	}
	if options&accessOptions != mq.MQOO_OUTPUT {
		return nil, mq.Fail(mq.MQRC_OPTIONS_ERROR, "a distribution list can be opened only for MQOO_OUTPUT")
	}
	if result := s.checkRoomForHandles(len(od.Objects)); result.Failed() {
		return nil, result
	}
	if result := s.checkMemoryForHandles(int64(len(od.Objects)) * plainHandleBytes); result.Failed() && by == byOpen {
		return nil, result
	}
	list := &handle{options: options, objectType: mq.MQOT_Q, members: make([]*handle, len(od.Objects))}
	results := make([]mq.Result, len(od.Objects))
	for i, object := range od.Objects {
		one := mq.OD{ObjectType: mq.MQOT_Q, ObjectName: object.ObjectName, ObjectQMgrName: object.ObjectQMgrName, AlternateUserID: od.AlternateUserID}
		list.members[i], results[i] = s.open(&one, options, byList)
		if !results[i].Failed() && list.members[i].publisher != nil {
			s.release(list.members[i])
			list.members[i], results[i] = nil, mq.Failf(mq.MQRC_ALIAS_BASE_Q_TYPE_ERROR, "%s leads to a topic, so it cannot be in a distribution list", object.ObjectName)
		}
	}
	od.KnownDestCount, od.UnknownDestCount, od.InvalidDestCount = list.tally(results)
	var result mq.Result
	if result, od.Responses = combined(results); result.Failed() {
		return nil, result
	}
	s.listed += len(list.members) - 1
	return list, result
}

func (s *Session) releaseList(list *handle) {
	s.listed -= len(list.members) - 1
	for _, member := range list.members {
		if member != nil {
			s.release(member)
		}
	}
}

// tally counts the local and remote queues for which a call succeeded, and those for which it failed.
func (h *handle) tally(results []mq.Result) (known, unknown, invalid int32) {
	for i, result := range results {
		switch {
		case result.Failed():
			invalid++
		case h.members[i].route.Remote:
			unknown++
		default:
			known++
		}
	}
	return known, unknown, invalid
}

// combined returns the result that all the queues share or, if they differ, MQRC_MULTIPLE_REASONS and each one's own.
func combined(results []mq.Result) (mq.Result, []mq.Response) {
	responses := make([]mq.Response, len(results))
	overall := mq.Fail(mq.MQRC_MULTIPLE_REASONS, "the queues of the list had different outcomes; the response records give each one's")
	for i, result := range results {
		responses[i] = mq.Response{CompCode: result.CompCode, Reason: result.Reason}
		if !result.Failed() {
			overall.CompCode = mq.MQCC_WARNING
		}
	}
	if slices.ContainsFunc(responses, func(r mq.Response) bool { return r != responses[0] }) {
		return overall, responses
	}
	return results[0], nil
}

const recordFields = mq.MQPMRF_MSG_ID | mq.MQPMRF_CORREL_ID | mq.MQPMRF_GROUP_ID | mq.MQPMRF_FEEDBACK | mq.MQPMRF_ACCOUNTING_TOKEN

func (s *Session) putToList(list *handle, call *link.PutCall) mq.Result {
	pmo := &call.PMO
	setsIdentity := pmo.Options&(mq.MQPMO_SET_IDENTITY_CONTEXT|mq.MQPMO_SET_ALL_CONTEXT) != 0
	if pmo.PutMsgRecFields&^recordFields != 0 || pmo.PutMsgRecFields&mq.MQPMRF_ACCOUNTING_TOKEN != 0 && !setsIdentity {
		return mq.Fail(mq.MQRC_PMO_RECORD_FLAGS_ERROR, "PutMsgRecFields must be MQPMRF_ flags, with MQPMRF_ACCOUNTING_TOKEN only when the put sets context")
	}
	if call.Records == nil {
		call.Records = &mq.PutRecords{}
	}
	if sharesGroup(call, len(list.members)) {
		return mq.Fail(mq.MQRC_GROUP_ID_ERROR, "the queues of a list cannot share a GroupId; use MQGI_NONE, MQPMO_LOGICAL_ORDER, or a GroupId in each MQPMR")
	}
	given := *call
	results := make([]mq.Result, len(list.members))
	for i, member := range list.members {
		if member == nil {
			results[i] = mq.Fail(mq.MQRC_OPEN_FAILED, "the queue could not be opened")
			continue
		}
		one, record := given, &mq.PutRecord{}
		if i < len(call.Records.Records) {
			record = &call.Records.Records[i]
			applyRecord(&one.MD, record, pmo.PutMsgRecFields)
		}
		results[i] = s.noteInhibited(member, s.put(member, &one))
		if !results[i].Failed() {
			record.MsgID, record.CorrelID, record.GroupID = one.MD.MsgID, one.MD.CorrelID, one.MD.GroupID
			context := message.ContextOf(&one.MD)
			context.Origin.Apply(&call.MD)
			if !setsIdentity {
				context.Identity.Apply(&call.MD)
			}
		}
	}
	pmo.KnownDestCount, pmo.UnknownDestCount, pmo.InvalidDestCount = list.tally(results)
	var result mq.Result
	result, call.Records.Responses = combined(results)
	if call.OD != nil && call.Records.Responses != nil { // for MQPUT1, a failed open is the queue's own outcome
		for i, opened := range call.OD.Responses {
			if list.members[i] == nil {
				call.Records.Responses[i] = opened
			}
		}
	}
	return result
}

// sharesGroup reports whether a put to a list would give its queues the GroupId in its descriptor.
func sharesGroup(call *link.PutCall, queues int) bool {
	inRecords := call.PMO.PutMsgRecFields&mq.MQPMRF_GROUP_ID != 0 && len(call.Records.Records) >= queues
	return call.MD.GroupID != (mq.ID{}) && call.MD.MsgFlags&mq.KnownMsgFlags != 0 && call.PMO.Options&mq.MQPMO_LOGICAL_ORDER == 0 && !inRecords
}

func applyRecord(md *mq.MD, record *mq.PutRecord, fields int32) {
	if fields&mq.MQPMRF_MSG_ID != 0 {
		md.MsgID = record.MsgID
	}
	if fields&mq.MQPMRF_CORREL_ID != 0 {
		md.CorrelID = record.CorrelID
	}
	if fields&mq.MQPMRF_GROUP_ID != 0 {
		md.GroupID = record.GroupID
	}
	if fields&mq.MQPMRF_FEEDBACK != 0 {
		md.Feedback = record.Feedback
	}
	if fields&mq.MQPMRF_ACCOUNTING_TOKEN != 0 {
		md.AccountingToken = record.AccountingToken
	}
}
