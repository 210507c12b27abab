package session

import (
	"github.com/emcue-mq/emcue/engine/internal/uow"
	"github.com/emcue-mq/emcue/internal/link"
	"github.com/emcue-mq/emcue/internal/mq"
)

// putAndAnswer makes a put. The outcome of an asynchronous one is kept for MQSTAT, and the call succeeds.
func (s *Session) putAndAnswer(h *handle, call *link.PutCall) mq.Result {
	if h.members != nil {
		return s.putToList(h, call)
	}
	return s.answerPut(h, call, s.noteInhibited(h, s.put(h, call)))
}

// answerPut returns what the program hears of a put's result.
func (s *Session) answerPut(h *handle, call *link.PutCall, result mq.Result) mq.Result {
	options := call.PMO.Options
	if options&mq.MQPMO_SYNC_RESPONSE != 0 || result.Reason == mq.MQRC_HOBJ_ERROR || h.options&mq.MQOO_OUTPUT == 0 || result.Reason == mq.MQRC_CONNECTION_BROKEN {
		return result
	}
	defaults, persistence := h.putDefaults()
	if !call.OneWay && options&mq.MQPMO_ASYNC_RESPONSE == 0 && (call.OD != nil || defaults.Int(mq.MQIA_DEF_PUT_RESPONSE_TYPE) != mq.MQPRT_ASYNC_RESPONSE) {
		return result
	}
	if persistenceOf(&call.MD, persistence) == mq.MQPER_PERSISTENT {
		if options&mq.MQPMO_SYNCPOINT == 0 && !call.OneWay { // no later call would have to hear that it was lost
			return result
		}
		s.doomed = s.doomed || result.Failed() && options&mq.MQPMO_SYNCPOINT != 0
	}
	s.noteAsync(h, result)
	// A put in a group has outputs that only the queue manager can give. One that failed may not have given its MsgId.
	if s.onChannel() && !call.OneWay && !result.Failed() && options&mq.MQPMO_LOGICAL_ORDER == 0 && call.MD.MsgFlags == mq.MQMF_NONE {
		call.Credit = link.Credit{Puts: pipelinedPuts, FirstID: s.env.IDs.Reserve(pipelinedPuts * link.IDsPerPut)}
	}
	return mq.OK
}

// pipelinedPuts is how many asynchronous puts a client may send after one for which it waited.
const pipelinedPuts = 500

// noteUnheard keeps the result of a one-way put that was refused before it had an object.
func (s *Session) noteUnheard(call *link.PutCall, result mq.Result) {
	named := &handle{}
	if call.OD != nil {
		named.objectType, named.objectName = call.OD.ObjectType, call.OD.ObjectName
	}
	s.noteAsync(named, result)
	s.doomed = s.doomed || result.Failed() && call.PMO.Options&mq.MQPMO_SYNCPOINT != 0 && call.MD.Persistence != mq.MQPER_NOT_PERSISTENT
}

func (s *Session) noteAsync(h *handle, result mq.Result) {
	status := &s.async
	count := [...]*int32{mq.MQCC_OK: &status.PutSuccessCount, mq.MQCC_WARNING: &status.PutWarningCount, mq.MQCC_FAILED: &status.PutFailureCount}[result.CompCode]
	*count = min(*count, 1<<31-2) + 1
	if result.CompCode <= status.CompCode {
		return
	}
	status.CompCode, status.Reason, status.OpenOptions = result.CompCode, result.Reason, h.options
	status.ObjectType, status.ObjectName, status.ObjectQMgrName = h.objectType, h.objectName, h.named.QMgrName
	status.ResolvedObjectName, status.ResolvedQMgrName, status.ObjectString = h.qName.String(), h.qmgrName.String(), ""
	if h.publisher != nil {
		status.ObjectString = h.publisher.Topic
	}
}

func (s *Session) mqStat(status *mq.STS) mq.Result {
	if result := s.check(0); result.Failed() {
		return result
	}
	*status, s.async = s.async, mq.STS{}
	if status.ObjectType == 0 {
		status.ObjectType = mq.MQOT_Q
	}
	return mq.OK
}

// commit ends the program's unit of work, by backing it out if a persistent message that belongs in it was not put,
// or if the store has no room for it.
func (s *Session) commit(compCode int32) mq.Result {
	if !s.doomed {
		result := s.unit.Commit()
		s.unitEnded(result.Failed())
		if uow.Refused(result) {
			result.CompCode, result.Reason = compCode, mq.MQRC_BACKED_OUT
		}
		return result
	}
	s.unitEnded(true)
	if result := s.unit.Backout(); result.Failed() {
		return result
	}
	return mq.Result{CompCode: compCode, Reason: mq.MQRC_BACKED_OUT, Why: "an asynchronous put of a persistent message failed; MQSTAT gives its reason"}
}

func (s *Session) mqBegin(*noArgs) mq.Result {
	if result := s.check(0); result.Failed() {
		return result
	}
	if s.onChannel() {
		return mq.Fail(mq.MQRC_ENVIRONMENT_ERROR, "a client cannot call MQBEGIN; a unit of work starts by itself with the first call under syncpoint")
	}
	if s.unitBegan.Load() != 0 || s.doomed {
		return mq.Fail(mq.MQRC_UOW_IN_PROGRESS, "a unit of work is in progress; commit it or back it out first")
	}
	s.unitBegan.Store(s.env.Now().UnixNano())
	return mq.Warn(mq.MQRC_NO_EXTERNAL_PARTICIPANTS, "the unit of work has begun, and covers only this queue manager")
}
