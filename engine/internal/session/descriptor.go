package session

import (
	"slices"

	"github.com/emcue-mq/emcue/engine/internal/queue"
	"github.com/emcue-mq/emcue/internal/format/header"
	"github.com/emcue-mq/emcue/internal/format/pcf"
	"github.com/emcue-mq/emcue/internal/format/rfh2"
	"github.com/emcue-mq/emcue/internal/link"
	"github.com/emcue-mq/emcue/internal/mq"
)

// checkMD checks the descriptor of a put. A warning is for the caller to return once the put is done.
func checkMD(md *mq.MD, putOptions int32, body []byte, remote bool) mq.Result {
	if result := mq.CheckSupported(md, remote); result.Failed() {
		return result
	}
	noReplyTo := mq.IsBlank(md.ReplyToQ[:])
	suppressed := putOptions&mq.MQPMO_SUPPRESS_REPLYTO != 0
	switch {
	case md.MsgType < mq.MQMT_SYSTEM_FIRST || md.MsgType > mq.MQMT_APPL_LAST:
		return mq.Failf(mq.MQRC_MSG_TYPE_ERROR, "MsgType must be 1 to %d", mq.MQMT_APPL_LAST)
	case md.Expiry <= 0 && md.Expiry != mq.MQEI_UNLIMITED:
		return mq.Fail(mq.MQRC_EXPIRY_ERROR, "Expiry must be MQEI_UNLIMITED, or 1 or more tenths of a second")
	case md.Feedback < mq.MQFB_NONE || md.Feedback > mq.MQFB_APPL_LAST:
		return mq.Failf(mq.MQRC_FEEDBACK_ERROR, "Feedback must be 0 to %d", mq.MQFB_APPL_LAST)
	case md.Priority < mq.MQPRI_PRIORITY_AS_Q_DEF:
		return mq.Fail(mq.MQRC_PRIORITY_ERROR, "Priority must be MQPRI_PRIORITY_AS_Q_DEF, or 0 to 9")
	case md.Persistence < mq.MQPER_PERSISTENCE_AS_PARENT || md.Persistence > mq.MQPER_PERSISTENCE_AS_Q_DEF:
		return mq.Fail(mq.MQRC_PERSISTENCE_ERROR, "Persistence must be MQPER_PERSISTENT, MQPER_NOT_PERSISTENT or MQPER_PERSISTENCE_AS_Q_DEF")
	case noReplyTo && md.MsgType == mq.MQMT_REQUEST, (noReplyTo || suppressed) && md.Report&mq.ReportRequests != 0:
		return mq.Fail(mq.MQRC_MISSING_REPLY_TO_Q, "a request, or a message that asks for reports, needs a ReplyToQ")
	}
	if result := checkData(md, body); result.Failed() {
		return result
	}
	switch {
	case md.Priority > queue.MaxRank:
		return mq.Warn(mq.MQRC_PRIORITY_EXCEEDS_MAXIMUM, "the message is queued at priority 9, the highest")
	case md.Report&^mq.KnownReportOptions != 0:
		return mq.Warn(mq.MQRC_UNKNOWN_REPORT_OPTION, "Report holds an option that this queue manager does not know")
	}
	return mq.OK
}

// checkData checks the MQ structures that the descriptor says the data starts with.
func checkData(md *mq.MD, data []byte) mq.Result {
	description := header.Of(md)
	mq.BlankAfterNUL(description.Format[:])
	hasHeader, isReport := header.Starts(&description.Format), md.MsgType == mq.MQMT_REPORT
	if hasHeader && md.MsgFlags&(segmentFlags|mq.MQMF_SEGMENTATION_ALLOWED) != 0 {
		m, _ := rfh2.Open(description, data) // damage is for the checks below
		if result := m.CheckSegmentable(); result.Failed() {
			return result
		}
	}
	// A segment can end anywhere.
	if md.MsgFlags&segmentFlags != 0 {
		return mq.OK
	}
	if md.Version >= mq.MQMD_VERSION_2 {
		checked, result := header.Check(description, data, isReport)
		if result.Failed() {
			return result
		}
		if hasHeader {
			m, damage := rfh2.Open(description, checked.Headers)
			if _, unread := m.Content(); len(unread) > 0 { // its folders do not fit an MQRFH2
				return damage
			}
			if result = m.Check(); result.Failed() {
				return result
			}
		}
		description, data = checked.Description, checked.Content
	}
	// A report has the Format of its original, and perhaps only the start of its data.
	if !isReport && (description.Is(mq.MQFMT_ADMIN) || description.Is(mq.MQFMT_EVENT) || description.Is(mq.MQFMT_PCF)) {
		return pcf.CheckFraming(data, description.Encoding)
	}
	return mq.OK
}

// checkProperties checks those that a put takes from message handles, and applies MAXPROPL to them and to those in its data.
func (s *Session) checkProperties(call *link.PutCall) mq.Result {
	for i := range call.Properties {
		if result := rfh2.CheckProperty(&call.Properties[i]); result.Failed() {
			return result
		}
	}
	limit := int(s.catalog.QMgr().Int(mq.MQIA_MAX_PROPERTIES_LENGTH))
	if limit >= 0 && mq.PropertiesLength(call.Properties)+rfh2.PropertiesLength(header.Of(&call.MD), call.Body) > limit {
		return mq.Failf(mq.MQRC_PROPERTIES_TOO_BIG, "the properties are longer than the queue manager's MAXPROPL, %d bytes", limit)
	}
	return mq.OK
}

// userContext returns the properties that go with a message's context.
func userContext(properties []mq.Property) []mq.Property {
	return slices.DeleteFunc(slices.Clone(properties), func(p mq.Property) bool { return p.Context != mq.MQPD_USER_CONTEXT })
}
