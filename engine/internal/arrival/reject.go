package arrival

import (
	"github.com/emcue-mq/emcue/engine/internal/env"
	"github.com/emcue-mq/emcue/engine/internal/mca"
	"github.com/emcue-mq/emcue/engine/internal/uow"
	"github.com/emcue-mq/emcue/internal/mq"
)

// Reject implements mca.Departure, and serves the receiving end too. The message becomes a dead letter or is discarded,
// and its exception report is sent. If either cannot be done, the failure has the first refusal's reason, and both causes.
func (e *End) Reject(unit *uow.Unit, t *mca.Transmission, refusal mq.Result) mq.Result {
	m, channel := e.manager, e.peer.Definition.Name()
	discardedBecause := ""
	if t.MD.Report&mq.MQRO_DISCARD_MSG != 0 {
		discardedBecause = "it has MQRO_DISCARD_MSG"
	} else if result := e.deadLetter(unit, t, refusal.Reason); result.Failed() {
		if !t.Fast {
			return mq.Failf(refusal.Reason, "%s. It cannot be a dead letter either: %s", refusal.Why, result.Why)
		}
		discardedBecause = "it is not persistent, the channel has NPMSPEED(FAST), and it cannot be a dead letter: " + result.Why
	}
	// With MQRO_DISCARD_MSG the report may be the only copy.
	if !m.Router.ReportException(unit, t.Message, refusal.Reason) && !t.Fast {
		return mq.Failf(refusal.Reason, "%s. Its exception report can reach neither queue %s of %s nor a dead-letter queue",
			refusal.Why, t.MD.ReplyToQ.String(), t.MD.ReplyToQMgr.String())
	}
	if discardedBecause == "" {
		m.Log.DeadLetterOnChannel(channel, t.QName, refusal)
	} else {
		m.Env.NoteDiscard(env.Message, t.QName, mq.Failf(refusal.Reason, "%s. It was on channel %s, and %s", refusal.Why, channel, discardedBecause))
	}
	return mq.OK
}

func (e *End) deadLetter(unit *uow.Unit, t *mca.Transmission, reason int32) mq.Result {
	if e.peer.Definition.Int(mq.MQIA_USE_DEAD_LETTER_Q) == mq.MQUSEDLQ_NO {
		return mq.Fail(reason, "the channel has USEDLQ(NO)")
	}
	r, result := e.manager.Router.ResolveDeadLetterQueue()
	if result.Failed() {
		return result
	}
	defer r.Release()
	if r.Local != nil && mca.Empties(e.peer.Definition, r.Local.Definition().Name()) { // it would come round again, behind one more header each time
		return mq.Fail(reason, "DEADQ leads back to this channel's transmission queue; give ALTER QMGR DEADQ a local queue")
	}
	if result := e.authorizeDeadLetter(r); result.Failed() {
		return result
	}
	letter := e.manager.Router.Letter(reason, t.QMgrName, t.QName)
	letter.PutApplType, letter.PutApplName = mq.MQAT_UNIX, e.program()
	return r.DeliverDeadLetter(unit, t.Message, letter)
}
