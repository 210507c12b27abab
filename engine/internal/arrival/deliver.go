package arrival

import (
	"time"

	"github.com/emcue-mq/emcue/engine/internal/mca"
	"github.com/emcue-mq/emcue/engine/internal/message"
	"github.com/emcue-mq/emcue/engine/internal/observe/event"
	"github.com/emcue-mq/emcue/engine/internal/queue"
	"github.com/emcue-mq/emcue/engine/internal/route"
	"github.com/emcue-mq/emcue/engine/internal/uow"
	"github.com/emcue-mq/emcue/internal/mq"
)

// Deliver implements mca.Arrival.
func (e *End) Deliver(d *mca.Delivery, t *mca.Transmission) mq.Result {
	t.Sender, t.Hops, t.MD.BackoutCount = e.identity.Passing(t.Sender), route.NextHop(t.Hops), 0
	if t.Origin == message.Published { // it is for no subscription here, and must not have the freedoms of one that is
		t.Origin = message.Put
	}
	channel := e.peer.Definition
	for retries := channel.Int(mq.MQIACH_MR_COUNT); ; retries-- {
		result := e.put(d.Unit, t)
		if !result.Failed() {
			return mq.OK
		}
		e.manager.Events.CallFailed(result.Reason, event.Caller{Program: e.program(), Channel: channel.Name(), Address: e.address()},
			event.Target{Type: mq.MQOT_Q, Name: t.QName, QMgrName: t.QMgrName})
		if retries == 0 || !isTransient(result.Reason) {
			return e.Reject(d.Unit, t, result)
		}
		if !d.Pause(time.Duration(channel.Int(mq.MQIACH_MR_INTERVAL)) * time.Millisecond) {
			return result
		}
	}
}

// isTransient is true of the reasons for which IBM MQ tries a message again.
func isTransient(reason int32) bool {
	return reason == mq.MQRC_Q_FULL || reason == mq.MQRC_PUT_INHIBITED || reason == mq.MQRC_PAGESET_FULL
}

// put makes one attempt. If it fails, it has changed neither the unit nor the message.
func (e *End) put(unit *uow.Unit, t *mca.Transmission) mq.Result {
	whole, result := e.manager.Router.Resolve(t.QMgrName, t.QName)
	if result.Failed() {
		return result
	}
	defer whole.Release()
	r := e.gateway.Choose(whole, t.Message)
	sender, result := e.authorize(r, t.Message)
	if !result.Failed() {
		result = mq.CheckSupported(&t.MD, r.Remote)
	}
	if result.Failed() {
		return result
	}
	entry := queue.NewEntry()
	entry.CopyFrom(t.Message)
	entry.Sender = sender
	if r.Topic != "" {
		entry.Body = &message.Body{Data: t.Body.Data}
		return e.manager.Broker.PublishThrough(r, unit, entry.Message)
	}
	if segments := r.Segments(entry.Message, t.Body.Data); segments != nil {
		return r.DeliverSegments(unit, segments)
	}
	entry.SetData(t.Body.Data)
	return r.DeliverAndReport(unit, entry)
}
