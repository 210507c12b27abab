package route

import (
	"github.com/emcue-mq/emcue/engine/internal/catalog"
	"github.com/emcue-mq/emcue/engine/internal/message"
	"github.com/emcue-mq/emcue/engine/internal/queue"
	"github.com/emcue-mq/emcue/engine/internal/uow"
	"github.com/emcue-mq/emcue/internal/attr"
	"github.com/emcue-mq/emcue/internal/format/header"
	"github.com/emcue-mq/emcue/internal/mq"
)

// CheckLength applies the queue's limit to the data of a message, if the route ends at one, and then the queue manager's.
// r may be nil.
func CheckLength(c *catalog.Catalog, r *Route, length int) mq.Result {
	if r != nil && r.Local != nil && !r.Clustered {
		if limit := r.Local.Definition().Int(mq.MQIA_MAX_MSG_LENGTH); length > int(limit) {
			return mq.Failf(mq.MQRC_MSG_TOO_BIG_FOR_Q, "the message is longer than the MAXMSGL of %s, %d bytes", r.Local.Definition().Name(), limit)
		}
	}
	if limit := c.QMgr().Int(mq.MQIA_MAX_MSG_LENGTH); length > int(limit) {
		return mq.Failf(mq.MQRC_MSG_TOO_BIG_FOR_Q_MGR, "the message is longer than the queue manager's MAXMSGL, %d bytes", limit)
	}
	return mq.OK
}

// Room returns the most data that the route's queue takes in one message.
func (r *Route) Room() int {
	room := int(min(r.Local.Definition().Int(mq.MQIA_MAX_MSG_LENGTH), r.catalog.QMgr().Int(mq.MQIA_MAX_MSG_LENGTH)))
	if r.Remote {
		room -= mq.MQXQH_LENGTH_1 + mq.MQMDE_LENGTH_2
	}
	return room
}

// Deliver puts a message on the route's queue, and on its STREAMQ, as part of a unit of work. If it fails, e's message is its own, and unchanged.
func (r *Route) Deliver(unit *uow.Unit, e *queue.Entry) mq.Result {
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
			r.catalog.NoteDiscard(catalog.Duplicate, streamQueue, copied)
		}
	}
	if result.Failed() {
		e.Own()
		e.MD.Expiry, e.Expires = expiry, expires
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
	for _, s := range r.steps {
		if limit := s.object.Definition().Int(mq.MQIA_CAP_EXPIRY); limit > 0 {
			e.Own()
			e.CapExpiry(limit, r.catalog.Now)
		}
	}
	isEvent := e.Origin == message.Generated && string(e.MD.Format[:]) == mq.MQFMT_EVENT
	if r.Clustered {
		return r.putForMember(unit, e)
	}
	if r.Remote {
		e = r.forTransmission(e)
	}
	if result := CheckLength(r.catalog, r, len(e.Body.Data)); result.Failed() {
		return result
	}
	definition := r.Local.Definition()
	// A subscriber does not choose its publications' persistence, so they are let in.
	if e.Persistent() && !r.Local.Queue.Durable() && e.Origin != message.Published {
		return mq.Failf(mq.MQRC_PERSISTENT_NOT_ALLOWED,
			"%s is a temporary dynamic queue; put a non-persistent message, or use a model with DEFTYPE(PERMDYN)", definition.Name())
	}
	priority := e.MD.Priority
	if definition.Int(mq.MQIA_MSG_DELIVERY_SEQUENCE) == mq.MQMDS_FIFO {
		priority = definition.Int(mq.MQIA_DEF_PRIORITY)
	}
	result := unit.Put(r.Local.Queue, e, uint8(min(priority, queue.MaxRank)), int(definition.Int(mq.MQIA_MAX_Q_DEPTH)))
	if !result.Failed() {
		r.catalog.Triggers.Arrived(r.Local, unit, e)
	}
	switch {
	case isEvent: // one event never causes another
	case !result.Failed():
		r.catalog.NoteDepth(r.Local, mq.MQRC_Q_DEPTH_HIGH)
	case result.Reason == mq.MQRC_Q_FULL:
		r.catalog.NoteDepth(r.Local, mq.MQRC_Q_FULL)
	}
	return result
}

// withNewBody returns a copy of a message for the caller to give a header.
func withNewBody(original *message.Message) *queue.Entry {
	e := queue.NewEntry()
	e.CopyFrom(original)
	e.Scope = message.ScopeAll
	return e
}

// QMgrOrigin returns the origin context of a message that the queue manager makes now.
func QMgrOrigin(c *catalog.Catalog) message.OriginContext {
	origin := message.NewContext("", mq.MQAT_QMGR, c.Name).Origin
	origin.Stamp(c.Now())
	return origin
}

func (r *Route) forTransmission(original *queue.Entry) *queue.Entry {
	c := r.catalog
	e := withNewBody(original.Message)
	e.SetData(header.PrependTransmission(&e.MD, original.Body.Data, r.QName, r.QMgrName, c.QMgr().Int(mq.MQIA_CODED_CHAR_SET_ID)))
	e.MD.SetExtension(mq.NoExtension)
	e.MD.CorrelID, e.MD.MsgID = e.MD.MsgID, c.IDs.Next()
	e.MD.Report &^= mq.MQRO_ACCEPT_UNSUP_IF_XMIT_MASK // arrival and delivery are reported from the far end
	origin := QMgrOrigin(c)
	origin.Apply(&e.MD)
	return e
}

// DeadLetter puts a message that could not reach qName to the dead-letter queue, behind an MQDLH that gives the reason.
func DeadLetter(c *catalog.Catalog, unit *uow.Unit, original *message.Message, reason int32, qmgrName, qName string) mq.Result {
	name := c.QMgr().Text(mq.MQCA_DEAD_LETTER_Q_NAME)
	if name == "" {
		return mq.Fail(mq.MQRC_UNKNOWN_OBJECT_NAME, "the queue manager has no DEADQ; name one with ALTER QMGR DEADQ")
	}
	r, result := Resolve(c, "", name)
	if result.Failed() {
		return result
	}
	defer r.Release()
	return r.Deliver(unit, asDeadLetter(c, original, reason, qmgrName, qName))
}

func asDeadLetter(c *catalog.Catalog, original *message.Message, reason int32, qmgrName, qName string) *queue.Entry {
	if qmgrName == "" {
		qmgrName = c.Name
	}
	origin := QMgrOrigin(c)
	letter := header.DeadLetter{
		Reason: reason, QName: qName, QMgrName: qmgrName,
		PutApplType: origin.ApplType, PutApplName: c.Name, Date: origin.Date, Time: origin.Time,
	}
	e := withNewBody(original)
	e.SetData(letter.Prepend(&e.MD, original.Body.Data, c.QMgr().Int(mq.MQIA_CODED_CHAR_SET_ID)))
	return e
}

// Send delivers a message from the queue manager to a named queue or, failing that, treats it as Undelivered.
// It reports whether either queue took it.
func Send(c *catalog.Catalog, unit *uow.Unit, kind catalog.DiscardKind, e *queue.Entry, qmgrName, qName string) bool {
	r, result := Resolve(c, qmgrName, qName)
	if !result.Failed() {
		result = r.Deliver(unit, e)
		r.Release()
	}
	return !result.Failed() || Undelivered(c, unit, kind, e.Message, result, qmgrName, qName)
}

// Undelivered puts a message that qName has refused on the dead-letter queue, and reports whether it could.
// If not, or if the message asks to be discarded, that is counted and logged.
func Undelivered(c *catalog.Catalog, unit *uow.Unit, kind catalog.DiscardKind, m *message.Message, refusal mq.Result, qmgrName, qName string) bool {
	if m.MD.Report&mq.MQRO_DISCARD_MSG != 0 {
		refusal.Why += ". It has MQRO_DISCARD_MSG, so it is not a dead letter"
	} else if result := DeadLetter(c, unit, m, refusal.Reason, qmgrName, qName); result.Failed() {
		refusal.Why += ". It cannot be a dead letter either: " + result.Why
	} else {
		return true
	}
	c.NoteDiscard(kind, qName, refusal)
	return false
}
