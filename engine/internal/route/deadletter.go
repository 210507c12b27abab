package route

import (
	"cmp"

	"github.com/emcue-mq/emcue/engine/internal/message"
	"github.com/emcue-mq/emcue/engine/internal/queue"
	"github.com/emcue-mq/emcue/engine/internal/uow"
	"github.com/emcue-mq/emcue/internal/format/header"
	"github.com/emcue-mq/emcue/internal/mq"
)

// DeadLetter puts a message that could not reach qName to the dead-letter queue, behind an MQDLH that gives the reason.
func (t *Router) DeadLetter(unit *uow.Unit, original *message.Message, reason int32, qmgrName, qName string) mq.Result {
	r, result := t.ResolveDeadLetterQueue()
	if result.Failed() {
		return result
	}
	defer r.Release()
	return r.DeliverDeadLetter(unit, original, t.Letter(reason, qmgrName, qName))
}

// ResolveDeadLetterQueue follows the queue manager's DEADQ.
func (t *Router) ResolveDeadLetterQueue() (*Route, mq.Result) {
	name := t.catalog.QMgr().Text(mq.MQCA_DEAD_LETTER_Q_NAME)
	if name == "" {
		return nil, mq.Fail(mq.MQRC_UNKNOWN_OBJECT_NAME, "the queue manager has no DEADQ; name one with ALTER QMGR DEADQ")
	}
	return t.Resolve("", name)
}

// Letter returns the MQDLH for a message that the queue manager gives up now.
func (t *Router) Letter(reason int32, qmgrName, qName string) header.DeadLetter {
	origin := t.QMgrOrigin()
	return header.DeadLetter{
		Reason: reason, QName: qName, QMgrName: cmp.Or(qmgrName, t.env.Name),
		PutApplType: origin.ApplType, PutApplName: t.env.Name, Date: origin.Date, Time: origin.Time,
	}
}

// DeliverDeadLetter is Deliver for the dead-letter queue, which takes the dead letters of an anonymous sender too.
func (r *Route) DeliverDeadLetter(unit *uow.Unit, original *message.Message, letter header.DeadLetter) mq.Result {
	e := r.router.behind(letter, original)
	return r.Choose(e.Message).deliver(unit, e)
}

func (t *Router) behind(letter header.DeadLetter, original *message.Message) *queue.Entry {
	e := withNewBody(original)
	e.SetData(letter.Prepend(&e.MD, original.Body.Data, t.catalog.QMgr().Int(mq.MQIA_CODED_CHAR_SET_ID)))
	return e
}

func (t *Router) asDeadLetter(original *message.Message, reason int32, qmgrName, qName string) *queue.Entry {
	return t.behind(t.Letter(reason, qmgrName, qName), original)
}
