package route

import (
	"fmt"

	"github.com/emcue-mq/emcue/engine/internal/queue"
	"github.com/emcue-mq/emcue/engine/internal/uow"
	"github.com/emcue-mq/emcue/internal/attr"
	"github.com/emcue-mq/emcue/internal/mq"
)

// This file puts delayed messages on the staging queue. Package agent/delay takes them off.

// StagingQueue holds delayed messages until they are due.
const StagingQueue = "SYSTEM.DDELAY.LOCAL.QUEUE"

// Stage puts a message that has a Delay on the staging queue, as part of a unit of work. Its sender needs no authority there.
func (t *Router) Stage(unit *uow.Unit, e *queue.Entry) mq.Result {
	o := t.catalog.Use(attr.ClassQueue, StagingQueue)
	if o == nil {
		return mq.Failf(mq.MQRC_UNKNOWN_OBJECT_NAME, "a delayed message waits on %s, which does not exist; define it as a local queue", StagingQueue)
	}
	r := t.To(o)
	defer r.Release()
	if o.Queue == nil || !o.Queue.Durable() {
		return mq.Failf(mq.MQRC_Q_TYPE_ERROR, "a delayed message waits on %s, which is not a permanent local queue; define it again as one", StagingQueue)
	}
	result := r.Deliver(unit, e)
	if result.Reason == mq.MQRC_MSG_TOO_BIG_FOR_Q {
		result.Why += fmt.Sprintf("; raise it with ALTER QLOCAL(%s) MAXMSGL(%d)", StagingQueue, mq.MaxMessageLength)
	}
	if result.Failed() {
		result.Why = "a delayed message waits on " + StagingQueue + ": " + result.Why
	}
	return result
}

// DeliverOrStage is DeliverAndReport for a message that may have a Delay. One that has is refused now if its queue could never take it.
func (r *Route) DeliverOrStage(unit *uow.Unit, e *queue.Entry) mq.Result {
	if e.Delay == nil {
		return r.DeliverAndReport(unit, e)
	}
	arriving := e
	if r.Remote && !r.Clustered {
		arriving = r.forTransmission(e)
	}
	if result := r.checkSuits(arriving); result.Failed() {
		return result
	}
	return r.router.Stage(unit, e)
}
