package route

import (
	"slices"

	"github.com/emcue-mq/emcue/engine/internal/env"
	"github.com/emcue-mq/emcue/engine/internal/message"
	"github.com/emcue-mq/emcue/engine/internal/uow"
	"github.com/emcue-mq/emcue/internal/format/header"
	"github.com/emcue-mq/emcue/internal/mq"
)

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

// Asked reports whether a message asks for this report.
func (o *Occasion) Asked(m *message.Message) bool { return m.MD.Report&o.asked != 0 }

// Report adds the report on a message to a unit of work, if the message asks for it. One that can reach neither
// its queue nor the dead-letter queue is discarded, as in IBM MQ.
func (t *Router) Report(o *Occasion, unit *uow.Unit, m *message.Message) {
	if o.Asked(m) {
		t.report(o, unit, m, 0)
	}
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
	if result := t.CheckReply(e.Sender, qmgrName, qName); result.Failed() {
		return t.Undelivered(unit, env.Report, e.Message, result, qmgrName, qName)
	}
	return t.Send(unit, env.Report, e, qmgrName, qName)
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
