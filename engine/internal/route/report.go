package route

import (
	"slices"

	"github.com/emcue-mq/emcue/engine/internal/env"
	"github.com/emcue-mq/emcue/engine/internal/message"
	"github.com/emcue-mq/emcue/engine/internal/queue"
	"github.com/emcue-mq/emcue/engine/internal/uow"
	"github.com/emcue-mq/emcue/internal/format/header"
	"github.com/emcue-mq/emcue/internal/mq"
)

// This file makes the queue manager's own messages: replies and reports.

// Generate returns a new message from the queue manager, with no body or sender yet.
func (t *Router) Generate(msgType int32) *queue.Entry {
	e := queue.NewEntry()
	e.Origin, e.MD = message.Generated, mq.DefaultMD()
	md := &e.MD
	md.Version, md.MsgType, md.MsgID = mq.MQMD_VERSION_2, msgType, t.env.IDs.Next()
	md.Priority, md.Persistence = 0, mq.MQPER_NOT_PERSISTENT
	md.CodedCharSetID = t.catalog.QMgr().Int(mq.MQIA_CODED_CHAR_SET_ID)
	md.ReplyToQ, md.ReplyToQMgr = mq.NewName(""), mq.NewName(t.env.Name)
	context := message.NewContext("", 0, "")
	context.Origin = t.QMgrOrigin()
	context.Identity.Apply(md)
	context.Origin.Apply(md)
	return e
}

// Answer is Generate for a reply or report, which follows the Report options of the original.
func (t *Router) Answer(original *mq.MD, msgType int32) *queue.Entry {
	e := t.Generate(msgType)
	md := &e.MD
	md.Priority, md.Persistence = original.Priority, original.Persistence
	md.FollowReportOptions(original)
	e.Expires = message.Deadline(t.env.Now(), md.Expiry)
	context := message.ContextOf(original)
	context.Identity.Apply(md)
	return e
}

// Occasion is something that a sender can ask to be told of.
type Occasion struct{ feedback, asked, withData, withFullData int32 }

// The occasions for a report.
var (
	Arrival  = &Occasion{mq.MQFB_COA, mq.MQRO_COA, mq.MQRO_COA_WITH_DATA, mq.MQRO_COA_WITH_FULL_DATA}
	Delivery = &Occasion{mq.MQFB_COD, mq.MQRO_COD, mq.MQRO_COD_WITH_DATA, mq.MQRO_COD_WITH_FULL_DATA}
	expiry   = &Occasion{mq.MQFB_EXPIRATION, mq.MQRO_EXPIRATION, mq.MQRO_EXPIRATION_WITH_DATA, mq.MQRO_EXPIRATION_WITH_FULL_DATA}
)

// Exception is the occasion of a message that was accepted and then could not be dealt with.
func Exception(reason int32) *Occasion {
	return &Occasion{reason, mq.MQRO_EXCEPTION, mq.MQRO_EXCEPTION_WITH_DATA, mq.MQRO_EXCEPTION_WITH_FULL_DATA}
}

// reportDataLength is how much of a message, after its headers, a report "with data" holds.
const reportDataLength = 100

// Asked reports whether a message asks for this report. A dead letter has neither arrived nor been delivered.
func (o *Occasion) Asked(m *message.Message) bool {
	return m.MD.Report&o.asked != 0 && (o != Arrival && o != Delivery || !mq.IsFormat(&m.MD.Format, mq.MQFMT_DEAD_LETTER_HEADER))
}

// Report adds the report on a message to a unit of work, if the message asks for it. One that can reach neither
// its queue nor the dead-letter queue is discarded, as in IBM MQ.
func (t *Router) Report(o *Occasion, unit *uow.Unit, m *message.Message) {
	if o.Asked(m) {
		t.report(o, unit, m, 0)
	}
}

// ReportException is Report for a message that a channel could not deliver. It returns false if the report has nowhere to go.
func (t *Router) ReportException(unit *uow.Unit, m *message.Message, reason int32) bool {
	const passesDiscard = mq.MQRO_PASS_DISCARD_AND_EXPIRY | mq.MQRO_DISCARD_MSG
	o := Exception(reason)
	return !o.Asked(m) || t.report(o, unit, m, 0) || m.MD.Report&passesDiscard == passesDiscard
}

// ReportExpired is Report for an expired message that asked for one. It reports whether a queue took it.
func (t *Router) ReportExpired(unit *uow.Unit, m *message.Message, prepaid int64) bool {
	return t.report(expiry, unit, m, prepaid)
}

func (t *Router) report(o *Occasion, unit *uow.Unit, m *message.Message, prepaid int64) bool {
	original, data := m.MD, m.Body.Data
	if inner, rest, found := header.Transmitted(&original, data); found {
		original, data = inner, rest
		// The inner descriptor is data, which a sender can write with no authority to set context.
		context := message.ContextOf(&m.MD)
		context.Identity.Apply(&original)
	}
	original.Expiry = message.Remaining(m.Expires, t.env.Now)
	if o.feedback == mq.MQFB_EXPIRATION {
		original.Expiry = expiryReportLife
	}
	e := t.Answer(&original, mq.MQMT_REPORT)
	e.Sender, e.MD.Feedback, e.Prepaid = m.Sender, o.feedback, prepaid
	header.Of(&original).Apply(&e.MD)
	e.MD.SetExtension(original.Extension())
	if e.MD.OriginalLength == mq.MQOL_UNDEFINED {
		e.MD.OriginalLength = int32(len(data))
	}
	e.SetData(o.excerpt(&original, data))
	if original.Report&o.withData == o.withData {
		e.Properties = slices.DeleteFunc(slices.Clone(m.Properties), func(p mq.Property) bool {
			return !p.CopiedFor(mq.MQCOPY_REPORT)
		})
	}
	qmgrName, qName := original.ReplyToQMgr.String(), original.ReplyToQ.String()
	// The sender's authority applies, so that ReplyToQ cannot reach a queue that the sender could not.
	if result := t.CheckReply(t.reporter(o, m, qmgrName, qName), qmgrName, qName); result.Failed() {
		return t.Undelivered(unit, env.Report, e.Message, result, qmgrName, qName)
	}
	return t.Send(unit, env.Report, e, qmgrName, qName)
}

// reporter returns the user whose authority a report needs. Once a channel has delivered a message, that is the user in its
// descriptor, as in IBM MQ. The peer can write any name there, so this holds only on the way out to an ordinary queue.
func (t *Router) reporter(o *Occasion, m *message.Message, qmgrName, qName string) *message.Identity {
	if m.Sender.UID != message.ChannelUID || o != Delivery && o != expiry {
		return m.Sender
	}
	r, result := t.Resolve(qmgrName, qName)
	if result.Failed() {
		return m.Sender
	}
	defer r.Release()
	if !r.Remote || isSystem(r.QName) {
		return m.Sender
	}
	return &message.Identity{User: mq.Trim(m.MD.UserIdentifier[:]), UID: message.ChannelUID}
}

// expiryReportLife is the Expiry, one minute, that MQRO_PASS_DISCARD_AND_EXPIRY gives the report on an expired message.
const expiryReportLife = 600

func (o *Occasion) excerpt(md *mq.MD, data []byte) []byte {
	switch md.Report & o.withFullData {
	case o.withFullData:
		return data
	case o.withData:
		chain, _ := header.Split(header.Of(md), data) // a damaged header counts as data
		return slices.Clone(data[:len(data)-max(0, len(chain.Rest)-reportDataLength)])
	}
	return nil
}

// CheckReply refuses an answer to a queue that the sender may not put to. It does not mind if there is no such queue.
func (t *Router) CheckReply(sender *message.Identity, qmgrName, qName string) mq.Result {
	r, result := t.Resolve(qmgrName, qName)
	if result.Failed() {
		return mq.OK
	}
	defer r.Release()
	if r.Clustered && sender.UID == message.ClusterUID { // the far end checks its own user
		return mq.OK
	}
	return t.mayPut(sender, r.Guarded().Definition().Name())
}
