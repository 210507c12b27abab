package route

import (
	"math"

	"github.com/emcue-mq/emcue/engine/internal/catalog"
	"github.com/emcue-mq/emcue/engine/internal/message"
	"github.com/emcue-mq/emcue/engine/internal/queue"
	"github.com/emcue-mq/emcue/engine/internal/uow"
	"github.com/emcue-mq/emcue/internal/attr"
	"github.com/emcue-mq/emcue/internal/format/header"
	"github.com/emcue-mq/emcue/internal/mq"
)

// lastResortQueue takes what comes from the cluster and can go nowhere else, since its sender has long been told that it was accepted.
const lastResortQueue = "SYSTEM.DEAD.LETTER.QUEUE"

func (r *Route) putForMember(unit *uow.Unit, e *queue.Entry) mq.Result {
	if result := r.router.CheckLength(r, header.Of(&e.MD), e.Body.Data, 0); result.Failed() {
		return result
	}
	// Release f6293f0 reads the count of hops only here, where it is otherwise 0 until a message has been got.
	counted := withNewBody(e.Message)
	counted.MD.BackoutCount = int32(e.Hops)
	e = r.forTransmission(counted)
	e.MD.BackoutCount = 0
	e.Scope = message.OutboundPut
	key := catalog.MemberKey
	if r.choice != nil && r.choice.unbound {
		key = catalog.UnboundKey
	}
	return r.router.Transmit(unit, r.Local, e, r.QMgrName, key(r.QMgrName))
}

// Transmit puts an outbound message on the cluster's transmission queue, where priority plays no part so that order is kept.
func (t *Router) Transmit(unit *uow.Unit, xmitq *catalog.Object, e *queue.Entry, member string, key mq.ID) mq.Result {
	definition := xmitq.Definition()
	if definition.Int(mq.MQIA_INHIBIT_PUT) != 0 {
		return mq.Failf(mq.MQRC_PUT_INHIBITED, "%s has PUT(DISABLED); alter it to PUT(ENABLED)", definition.Name())
	}
	// What waits for a member that is away must leave memory for everything else.
	if memory := t.env.Memory(); (!e.Persistent() || !t.env.Journal.Durable()) && memory.Limit > 0 && memory.Total() > memory.Limit/2 && !t.members.Running(member) {
		return mq.Failf(mq.MQRC_Q_SPACE_NOT_AVAILABLE, "member %s is away, and half of the memory budget is in use; "+
			"start it, forget it with RESET CLUSTER, or make the messages persistent", member)
	}
	e.MD.CorrelID = key
	return unit.Put(xmitq.Queue, e, 0, int(definition.Int(mq.MQIA_MAX_Q_DEPTH)))
}

// ForceDeadLetter puts a dead letter on SYSTEM.DEAD.LETTER.QUEUE, whatever that queue's limits.
func (t *Router) ForceDeadLetter(unit *uow.Unit, original *message.Message, reason int32, qmgrName, qName string) mq.Result {
	o := t.catalog.Find(attr.ClassQueue, lastResortQueue)
	if o == nil || o.Queue == nil {
		return mq.Failf(mq.MQRC_UNKNOWN_OBJECT_NAME, "DEADQ cannot take it, and there is no local queue %s; define one", lastResortQueue)
	}
	e := t.asDeadLetter(original, reason, qmgrName, qName)
	return unit.Put(o.Queue, e, uint8(min(e.MD.Priority, queue.MaxRank)), math.MaxInt32)
}
