package delay

import (
	"github.com/emcue-mq/emcue/engine/internal/env"
	"github.com/emcue-mq/emcue/engine/internal/message"
	"github.com/emcue-mq/emcue/engine/internal/pubsub"
	"github.com/emcue-mq/emcue/engine/internal/queue"
	"github.com/emcue-mq/emcue/engine/internal/route"
	"github.com/emcue-mq/emcue/internal/mq"
)

// This file decides where one message goes when it is due.

// deliver puts a copy of a staged message on its queue. It checks no authority, since the put did.
func (p *Processor) deliver(m *message.Message) pubsub.Refusal {
	e, to := queue.NewEntry(), &m.Delay.To
	e.CopyFrom(m)
	if m.OwnsBody() {
		e.SetData(m.Body.Data)
	}
	if to.QName == "" {
		return p.broker.DeliverDue(p.unit, e, to)
	}
	r, result := p.conn.Router.Resolve(to.QMgrName, to.QName)
	if !result.Failed() {
		defer r.Release()
	}
	if to.TemporaryID != 0 && (r == nil || r.Local == nil || r.Local.Queue.ID() != to.TemporaryID) {
		return pubsub.Refusal{} // a temporary queue's messages end with it
	}
	if !result.Failed() {
		result = r.DeliverAndReport(p.unit, e)
	}
	return pubsub.Refusal{Result: result, By: pubsub.Destination{QMgrName: to.QMgrName, QName: to.QName}}
}

// dispose makes a dead letter of a message that its queue has refused, or discards it. It reports false if the message must stay.
func (p *Processor) dispose(m *message.Message, refusal pubsub.Refusal) bool {
	if refusal.Reason == mq.MQRC_Q_SPACE_NOT_AVAILABLE { // the queue manager is short of room, and a dead letter would take as much
		return false
	}
	router, discard := p.conn.Router, m.MD.Report&mq.MQRO_DISCARD_MSG != 0
	if discard || refusal.NoDeadLetter || router.DeadLetter(p.unit, m, refusal.Reason, refusal.By.QMgrName, refusal.By.QName).Failed() {
		if m.Persistent() && !discard {
			return false
		}
		p.conn.Env.NoteDiscard(env.Message, refusal.By.QName, refusal.Result)
	}
	router.Report(route.Exception(refusal.Reason), p.unit, m)
	return true
}
