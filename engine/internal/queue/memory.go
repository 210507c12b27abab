package queue

import (
	"sync/atomic"
	"unsafe"

	"github.com/emcue-mq/emcue/internal/mq"
)

// Memory counts the bytes that messages on queues, and in units of work, keep in memory.
type Memory struct {
	// Limit is the count past which puts are refused, or 0 for none.
	Limit int64
	// Roomy is the count past which stored messages leave memory as they arrive. So the front of a queue, which is wanted first, stays.
	Roomy int64
	used  atomic.Int64
}

// Used returns the count.
func (m *Memory) Used() int64 { return m.used.Load() }

const (
	// A queue of at most shallowDepth messages is keeping up. It gets a further part in shallowShare of each limit,
	// so that one backlog neither slows nor stops the others.
	shallowDepth = 16
	shallowShare = 4

	entryBytes = int64(unsafe.Sizeof(Entry{}))
)

func (q *Queue) allowance(limit int64) int64 {
	if q.depth <= shallowDepth {
		return limit + limit/shallowShare
	}
	return limit
}

// hold counts an entry's memory, or with -1 stops.
func (e *Entry) hold(delta int32) (used int64) {
	bytes := entryBytes * int64(delta)
	if e.Message != ordinary {
		bytes += e.Message.Hold(delta)
	}
	return e.queue.env.Memory.used.Add(bytes)
}

// admit counts a new entry's memory, if there is room.
func (q *Queue) admit(e *Entry) mq.Result {
	memory := &q.env.Memory
	if used := e.hold(1); memory.Limit == 0 || used <= q.allowance(memory.Limit) {
		return mq.OK
	}
	e.hold(-1)
	return mq.Failf(mq.MQRC_Q_SPACE_NOT_AVAILABLE, "messages take all the %d MB of memory that the queue manager allows them; "+
		"get or commit some, make them persistent, or give it more memory (see docs/limits.md)", memory.Limit>>20)
}
