package uow

import (
	"github.com/emcue-mq/emcue/engine/internal/message"
	"github.com/emcue-mq/emcue/engine/internal/queue"
	"github.com/emcue-mq/emcue/engine/internal/store"
	"github.com/emcue-mq/emcue/internal/mq"
)

// A full disk stops the queue manager, and then nobody can get the messages that fill it. So puts are refused a little earlier.

const (
	// recordBytes is about what a message takes on disk besides its body.
	recordBytes = 512
	// A message is on disk twice for a while: in the log, and in a table.
	diskCopies = 2
	// measureEvery is the most bytes that are let in on one measurement of the disk.
	measureEvery = 4 << 20
)

// unwritten is the disk space that a unit's puts will need.
type unwritten struct {
	bytes int64
	// lastBody is counted once, however many copies of a publication share it.
	lastBody *message.Body
}

// claimSpace returns what the unit will need with one more put, unless the disk is too full for it.
func (u *Unit) claimSpace(q *queue.Queue, e *queue.Entry) (claimed unwritten, result mq.Result) {
	j := u.journal
	if j.gauge == nil || !e.Persistent() || !q.Lasting() {
		return u.unwritten, mq.OK
	}
	bytes := int64(recordBytes)
	if e.Body != u.unwritten.lastBody {
		bytes += int64(len(e.Body.Data))
	}
	bytes *= diskCopies
	claimed = unwritten{u.unwritten.bytes + bytes, e.Body}
	if j.credit.Add(-bytes) < 0 {
		return claimed, j.measure(q, claimed.bytes)
	}
	return claimed, mq.OK
}

func (j *Journal) measure(q *queue.Queue, needed int64) mq.Result {
	space, known := j.gauge.Space()
	if !known {
		space = store.Space{Free: needed + measureEvery}
	}
	spare := space.Free - space.Reserve - needed
	j.credit.Store(min(spare, measureEvery))
	// An empty queue may use the reserve, so that a program which drains the backlog can still reply.
	if spare >= 0 || needed <= space.Free && q.Status().Depth == 0 {
		return mq.OK
	}
	return mq.Failf(mq.MQRC_Q_SPACE_NOT_AVAILABLE, "the store's disk is nearly full: it has %d MB free, the store keeps %d MB in reserve, "+
		"and the unit of work needs %d KB; get some messages, or free some space on that disk", space.Free>>20, space.Reserve>>20, needed>>10)
}
