package route

import (
	"github.com/emcue-mq/emcue/engine/internal/message"
	"github.com/emcue-mq/emcue/engine/internal/queue"
	"github.com/emcue-mq/emcue/engine/internal/uow"
	"github.com/emcue-mq/emcue/internal/mq"
)

// unstreamedReports would reach a sender that knows nothing of the duplicate.
const unstreamedReports = mq.MQRO_ACTIVITY | mq.MQRO_EXPIRATION_WITH_FULL_DATA | mq.MQRO_EXCEPTION_WITH_FULL_DATA |
	mq.MQRO_COA_WITH_FULL_DATA | mq.MQRO_COD_WITH_FULL_DATA

// stream puts a duplicate of a message on a STREAMQ. The duplicate is not streamed again, so there are no loops.
func (r *Route) stream(unit *uow.Unit, original *queue.Entry, name string) mq.Result {
	target, result := r.router.Resolve("", name)
	if result.Failed() {
		return result
	}
	defer target.Release()
	e := withNewBody(original.Message)
	e.SetData(original.Body.Data)
	e.Origin = message.Generated // its sender did not address it to this queue
	e.MD.Expiry, e.Expires = mq.MQEI_UNLIMITED, 0
	e.MD.Report &^= unstreamedReports
	return target.Choose(e.Message).put(unit, e)
}
