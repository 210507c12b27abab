package commandserver

import (
	"slices"
	"time"

	"github.com/emcue-mq/emcue/engine/internal/env"
	"github.com/emcue-mq/emcue/engine/internal/queue"
	"github.com/emcue-mq/emcue/engine/internal/route"
	"github.com/emcue-mq/emcue/engine/internal/uow"
	"github.com/emcue-mq/emcue/internal/mq"
)

const (
	// replyPatience is how long replies wait for a full queue from which nothing is read.
	replyPatience = 10 * time.Second
	// These bound what waits, as does half the memory budget. Beyond them, the queue that has been stuck longest loses its replies.
	maxHeldBytes = 256 << 20
	maxBacklogs  = 256
	// replyBytes is about what a reply takes besides its body.
	replyBytes = 700
)

// outbox holds the command server's replies while their queues are full, so that a slow reader delays nobody else.
type outbox struct {
	env      *env.Env
	router   *route.Router
	backlogs []*backlog
	// bytes is the length of the replies' bodies, and counted is what the budget has been told of.
	replies, bytes int
	counted        int64
}

// backlog is the replies for one queue, in order.
type backlog struct {
	qmgrName, qName string
	replies         []*queue.Entry
	moved           time.Time // when it began or last shrank
	refusal         mq.Result
}

func (o *outbox) empty() bool { return len(o.backlogs) == 0 }

func (o *outbox) add(qmgrName, qName string, reply *queue.Entry) {
	at := slices.IndexFunc(o.backlogs, func(b *backlog) bool { return b.qmgrName == qmgrName && b.qName == qName })
	if at < 0 {
		at = len(o.backlogs)
		o.backlogs = append(o.backlogs, &backlog{qmgrName: qmgrName, qName: qName, moved: o.env.Now()})
	}
	o.backlogs[at].replies = append(o.backlogs[at].replies, reply)
	o.replies++
	o.bytes += len(reply.Body.Data)
}

func (o *outbox) held() int64 { return int64(o.bytes + o.replies*replyBytes) }

func (o *outbox) count(bytes int64) {
	o.env.Memory().Work(bytes - o.counted)
	o.counted = bytes
}

// makeRoom precedes a command, so that one command's replies can always wait, however many they are.
func (o *outbox) makeRoom(unit *uow.Unit) {
	for o.held() > min(maxHeldBytes, o.env.Memory().Limit/2) {
		o.abandonOldest(unit)
	}
}

func (o *outbox) abandonOldest(unit *uow.Unit) {
	o.count(0) // their dead letters may have the room
	for b := o.backlogs[0]; len(b.replies) > 0; {
		o.giveUp(unit, b)
	}
	o.backlogs = slices.Delete(o.backlogs, 0, 1)
}

// flush puts every reply that has room, as part of a unit of work.
func (o *outbox) flush(unit *uow.Unit) {
	o.count(0) // or replies that wait could keep themselves off their queues
	if o.empty() {
		return
	}
	now := o.env.Now()
	for _, b := range o.backlogs {
		o.deliver(unit, b, now)
	}
	o.backlogs = slices.DeleteFunc(o.backlogs, func(b *backlog) bool { return len(b.replies) == 0 })
	slices.SortStableFunc(o.backlogs, func(a, b *backlog) int { return a.moved.Compare(b.moved) })
	for !o.empty() && (len(o.backlogs) > maxBacklogs || now.Sub(o.backlogs[0].moved) >= replyPatience) {
		o.abandonOldest(unit)
	}
	o.count(o.held())
}

func (o *outbox) deliver(unit *uow.Unit, b *backlog, now time.Time) {
	r, resolved := o.router.Resolve(b.qmgrName, b.qName)
	if !resolved.Failed() {
		defer r.Release()
	}
	for ; len(b.replies) > 0; b.moved = now {
		result := resolved
		if !result.Failed() {
			result = r.Deliver(unit, b.replies[0])
		}
		b.refusal = result
		switch {
		case result.Reason == mq.MQRC_Q_FULL, result.Reason == mq.MQRC_Q_SPACE_NOT_AVAILABLE:
			return
		case result.Failed():
			o.giveUp(unit, b)
		default:
			o.pop(b)
		}
	}
}

// giveUp ends the wait of the first reply.
func (o *outbox) giveUp(unit *uow.Unit, b *backlog) {
	o.router.Undelivered(unit, env.Reply, o.pop(b).Message, b.refusal, b.qmgrName, b.qName)
}

func (o *outbox) pop(b *backlog) *queue.Entry {
	reply := b.replies[0]
	b.replies[0], b.replies = nil, b.replies[1:]
	o.replies--
	o.bytes -= len(reply.Body.Data)
	return reply
}
