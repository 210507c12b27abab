package route

import (
	"github.com/emcue-mq/emcue/engine/internal/env"
	"github.com/emcue-mq/emcue/engine/internal/message"
	"github.com/emcue-mq/emcue/engine/internal/queue"
	"github.com/emcue-mq/emcue/engine/internal/uow"
	"github.com/emcue-mq/emcue/internal/attr"
	"github.com/emcue-mq/emcue/internal/format/header"
	"github.com/emcue-mq/emcue/internal/mq"
)

// Deliver chooses a destination, and puts a message on its queue and on that queue's STREAMQ, as part of a unit of work.
// If it fails, e's message is its own, and unchanged.
func (r *Route) Deliver(unit *uow.Unit, e *queue.Entry) mq.Result {
	r = r.Choose(e.Message)
	if result := r.requireOpenTo(e.Message); result.Failed() {
		return result
	}
	return r.deliver(unit, e)
}

func (r *Route) deliver(unit *uow.Unit, e *queue.Entry) mq.Result {
	start, expiry, expires := unit.Savepoint(), e.MD.Expiry, e.Expires
	var definition *attr.Object
	var streamQueue string
	if r.Local != nil && !r.Remote {
		definition = r.Local.Definition()
		streamQueue = definition.Text(mq.MQCA_STREAM_QUEUE_NAME)
	}
	if streamQueue != "" || r.Remote {
		e.Own()
	}
	result := r.put(unit, e)
	if !result.Failed() && streamQueue != "" {
		switch copied := r.stream(unit, e, streamQueue); {
		case !copied.Failed():
		case definition.Int(mq.MQIA_STREAM_QUEUE_QOS) == mq.MQST_MUST_DUP:
			unit.UndoPuts(start)
			result = copied
			result.Why = "STRMQOS(MUSTDUP) needs a duplicate on " + streamQueue + ": " + copied.Why
		default:
			r.router.env.NoteDiscard(env.Duplicate, streamQueue, copied)
		}
	}
	if result.Failed() {
		e.Own()
		e.MD.Expiry, e.Expires = expiry, expires
	}
	return result
}

// DeliverAndReport is Deliver with the report of arrival, unless that is for a far end to make.
func (r *Route) DeliverAndReport(unit *uow.Unit, e *queue.Entry) mq.Result {
	r = r.Choose(e.Message)
	result := r.Deliver(unit, e)
	if !result.Failed() && !r.Remote {
		r.router.Report(Arrival, unit, e.Message)
	}
	return result
}

func (r *Route) put(unit *uow.Unit, e *queue.Entry) mq.Result {
	if result := r.Check(mq.MQIA_INHIBIT_PUT); result.Failed() {
		return result
	}
	if r.Local == nil {
		return mq.Failf(mq.MQRC_Q_TYPE_ERROR, "%s does not lead to a queue that can hold messages", r.First().Definition().Name())
	}
	if result := r.checkHops(e.Message); result.Failed() {
		return result
	}
	for _, s := range r.steps {
		if limit := s.object.Definition().CapExpiry(); limit > 0 {
			e.Own()
			e.CapExpiry(limit, r.router.env.Now)
		}
	}
	isEvent := e.Origin == message.Generated && string(e.MD.Format[:]) == mq.MQFMT_EVENT
	if r.Clustered {
		return r.putForMember(unit, e)
	}
	if r.Remote {
		e = r.forTransmission(e)
	}
	if result := r.checkSuits(e); result.Failed() {
		return result
	}
	definition := r.Local.Definition()
	priority := e.MD.Priority
	if definition.Int(mq.MQIA_MSG_DELIVERY_SEQUENCE) == mq.MQMDS_FIFO {
		priority = definition.Int(mq.MQIA_DEF_PRIORITY)
	}
	result := unit.Put(r.Local.Queue, e, uint8(min(priority, queue.MaxRank)), int(definition.Int(mq.MQIA_MAX_Q_DEPTH)))
	if !result.Failed() {
		r.router.listener.Arrived(r.Local, unit, e)
	}
	switch {
	case isEvent: // one event never causes another
	case !result.Failed():
		r.router.listener.DepthChanged(r.Local, mq.MQRC_Q_DEPTH_HIGH)
	case result.Reason == mq.MQRC_Q_FULL:
		r.router.listener.DepthChanged(r.Local, mq.MQRC_Q_FULL)
	}
	return result
}

// checkSuits refuses a message that the route's queue would not take even if it were empty.
func (r *Route) checkSuits(e *queue.Entry) mq.Result {
	if result := r.router.CheckLength(r, header.Of(&e.MD), e.Body.Data, 0); result.Failed() {
		return result
	}
	// A subscriber does not choose its publications' persistence, so they are let in.
	if e.Persistent() && !r.Local.Queue.Durable() && e.Origin != message.Published {
		return mq.Failf(mq.MQRC_PERSISTENT_NOT_ALLOWED,
			"%s is a temporary dynamic queue; put a non-persistent message, or use a model with DEFTYPE(PERMDYN)", r.Local.Definition().Name())
	}
	return mq.OK
}

// withNewBody returns a copy of a message for the caller to give a header.
func withNewBody(original *message.Message) *queue.Entry {
	e := queue.NewEntry()
	e.CopyFrom(original)
	e.Scope = message.ScopeAll
	return e
}

// QMgrOrigin returns the origin context of a message that the queue manager makes now.
func (t *Router) QMgrOrigin() message.OriginContext {
	origin := message.NewContext("", mq.MQAT_QMGR, t.env.Name).Origin
	origin.Stamp(t.env.Now())
	return origin
}

func (r *Route) forTransmission(original *queue.Entry) *queue.Entry {
	t := r.router
	e := withNewBody(original.Message)
	e.SetData(header.PrependTransmission(&e.MD, original.Body.Data, r.QName, r.AddressedTo(), t.catalog.QMgr().Int(mq.MQIA_CODED_CHAR_SET_ID)))
	e.MD.SetExtension(mq.NoExtension)
	e.MD.CorrelID, e.MD.MsgID = e.MD.MsgID, t.env.IDs.Next()
	e.MD.Report &^= mq.MQRO_ACCEPT_UNSUP_IF_XMIT_MASK // arrival and delivery are reported from the far end
	origin := t.QMgrOrigin()
	origin.Apply(&e.MD)
	return e
}

// Send delivers a message from the queue manager to a named queue or, failing that, treats it as Undelivered.
// It reports whether either queue took it.
func (t *Router) Send(unit *uow.Unit, kind env.DiscardKind, e *queue.Entry, qmgrName, qName string) bool {
	r, result := t.Resolve(qmgrName, qName)
	if !result.Failed() {
		result = r.Deliver(unit, e)
		r.Release()
	}
	return !result.Failed() || t.Undelivered(unit, kind, e.Message, result, qmgrName, qName)
}

// Undelivered puts a message that qName has refused on the dead-letter queue, and reports whether it could.
// If not, or if the message asks to be discarded, that is counted and logged.
func (t *Router) Undelivered(unit *uow.Unit, kind env.DiscardKind, m *message.Message, refusal mq.Result, qmgrName, qName string) bool {
	if m.MD.Report&mq.MQRO_DISCARD_MSG != 0 {
		refusal.Why += ". It has MQRO_DISCARD_MSG, so it is not a dead letter"
	} else if result := t.DeadLetter(unit, m, refusal.Reason, qmgrName, qName); result.Failed() {
		refusal.Why += ". It cannot be a dead letter either: " + result.Why
	} else {
		return true
	}
	t.env.NoteDiscard(kind, qName, refusal)
	return false
}
