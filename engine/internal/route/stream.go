package route

import (
	"github.com/emcue-mq/emcue/engine/internal/message"
	"github.com/emcue-mq/emcue/engine/internal/queue"
	"github.com/emcue-mq/emcue/engine/internal/uow"
	"github.com/emcue-mq/emcue/internal/mq"
)

// This file makes the duplicates that a STREAMQ asks for.

// unstreamedReports would reach a sender that knows nothing of the duplicate.
const unstreamedReports = mq.MQRO_ACTIVITY | mq.MQRO_EXPIRATION_WITH_FULL_DATA | mq.MQRO_EXCEPTION_WITH_FULL_DATA |
	mq.MQRO_COA_WITH_FULL_DATA | mq.MQRO_COD_WITH_FULL_DATA

// stream puts a duplicate of a message on a STREAMQ. Stored definitions and aliases can form a loop, so a duplicate
// on a queue is not streamed again, and a subscriber's copy is not published again.
func (r *Route) stream(unit *uow.Unit, original *queue.Entry, name string) mq.Result {
	target, result := r.router.Resolve("", name)
	if result.Failed() {
		return result
	}
	defer target.Release()
	defer unit.Exempt(unit.Savepoint())
	if target.Topic != "" {
		return target.streamToTopic(unit, original.Message)
	}
	e := queue.NewEntry()
	duplicate(e.Message, original.Message)
	e.SetData(original.Body.Data)
	e.Origin = message.Generated // its sender did not address it to this queue
	chosen := target.Choose(e.Message)
	if result := chosen.requireOpenTo(e.Message); result.Failed() {
		return result
	}
	return chosen.put(unit, e)
}

func (r *Route) streamToTopic(unit *uow.Unit, original *message.Message) mq.Result {
	if original.Origin == message.Published {
		return mq.Fail(mq.MQRC_Q_TYPE_ERROR, "a subscriber's copy of a publication cannot be streamed to a topic")
	}
	if result := r.Check(mq.MQIA_INHIBIT_PUT); result.Failed() {
		return result
	}
	m := new(message.Message)
	duplicate(m, original)
	m.Body = &message.Body{Data: original.Body.Data}
	m.CapExpiry(r.First().Definition().CapExpiry(), r.router.env.Now)
	return r.router.listener.Streamed(r.Topic, unit, m)
}

// duplicate fills in everything but the body.
func duplicate(m, original *message.Message) {
	m.CopyFrom(original)
	m.Scope = message.ScopeAll
	m.MD.Expiry, m.Expires = mq.MQEI_UNLIMITED, 0
	m.MD.Report &^= unstreamedReports
}
