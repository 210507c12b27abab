package session

import (
	"slices"
	"time"

	"github.com/emcue-mq/emcue/engine/internal/catalog"
	"github.com/emcue-mq/emcue/engine/internal/queue"
	"github.com/emcue-mq/emcue/engine/internal/route"
	"github.com/emcue-mq/emcue/engine/internal/uow"
	"github.com/emcue-mq/emcue/internal/mq"
)

const (
	// replyPatience is how long replies wait for a full queue from which nothing is read.
	replyPatience = 10 * time.Second
	// maxHeldBytes and maxBacklogs bound what waits. Beyond them, the queue that has been stuck longest loses its replies.
	maxHeldBytes = 256 << 20
	maxBacklogs  = 256
)

// outbox holds the command server's replies while their queues are full, so that a slow reader delays nobody else.
type outbox struct {
	catalog  *catalog.Catalog
	backlogs []*backlog
	bytes    int
}

// backlog is the replies for one queue, in order.
type backlog struct {
	qmgrName, qName string
	replies         []*queue.Entry
	moved           time.Time // when it began or last shrank
}

func (o *outbox) empty() bool { return len(o.backlogs) == 0 }

func (o *outbox) add(qmgrName, qName string, reply *queue.Entry) {
	at := slices.IndexFunc(o.backlogs, func(b *backlog) bool { return b.qmgrName == qmgrName && b.qName == qName })
	if at < 0 {
		at, o.backlogs = len(o.backlogs), append(o.backlogs, &backlog{qmgrName: qmgrName, qName: qName, moved: o.catalog.Now()})
	}
	o.backlogs[at].replies = append(o.backlogs[at].replies, reply)
	o.bytes += len(reply.Body.Data)
}

// flush puts every reply that has room, as part of a unit of work.
func (o *outbox) flush(unit *uow.Unit) {
	now := o.catalog.Now()
	for _, b := range o.backlogs {
		o.deliver(unit, b, now)
	}
	o.backlogs = slices.DeleteFunc(o.backlogs, func(b *backlog) bool { return len(b.replies) == 0 })
	slices.SortStableFunc(o.backlogs, func(a, b *backlog) int { return a.moved.Compare(b.moved) })
	for !o.empty() && (o.bytes > maxHeldBytes || len(o.backlogs) > maxBacklogs || now.Sub(o.backlogs[0].moved) >= replyPatience) {
		for b := o.backlogs[0]; len(b.replies) > 0; {
			o.giveUp(unit, b, mq.MQRC_Q_FULL)
		}
		o.backlogs = slices.Delete(o.backlogs, 0, 1)
	}
}

func (o *outbox) deliver(unit *uow.Unit, b *backlog, now time.Time) {
	r, resolved := route.Resolve(o.catalog, b.qmgrName, b.qName)
	if !resolved.Failed() {
		defer r.Release()
	}
	for ; len(b.replies) > 0; b.moved = now {
		result := resolved
		if !result.Failed() {
			result = r.Deliver(unit, b.replies[0])
		}
		switch {
		case result.Reason == mq.MQRC_Q_FULL, result.Reason == mq.MQRC_Q_SPACE_NOT_AVAILABLE:
			return
		case result.Failed():
			o.giveUp(unit, b, result.Reason)
		default:
			o.pop(b)
		}
	}
}

// giveUp sends the first reply to the dead-letter queue, unless its request asked for it to be discarded.
func (o *outbox) giveUp(unit *uow.Unit, b *backlog, reason int32) {
	if reply := o.pop(b); reply.MD.Report&mq.MQRO_DISCARD_MSG == 0 {
		route.DeadLetter(o.catalog, unit, reply.Message, reason, b.qmgrName, b.qName)
	}
}

func (o *outbox) pop(b *backlog) *queue.Entry {
	reply := b.replies[0]
	b.replies[0], b.replies = nil, b.replies[1:]
	o.bytes -= len(reply.Body.Data)
	return reply
}
