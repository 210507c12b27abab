package queue

import (
	"fmt"
	"sync/atomic"
	"unsafe"

	"github.com/emcue-mq/emcue/engine/internal/message"
	"github.com/emcue-mq/emcue/internal/mq"
)

// Memory counts the bytes that programs make a queue manager keep, and says when there is no room for more.
type Memory struct {
	// Limit is the total past which puts are refused, or 0 for none.
	Limit int64
	// Source says where the limit comes from, for refusals.
	Source string
	// Roomy is the count of messages' bytes past which stored ones leave memory as they arrive.
	// So the front of a queue, which is wanted first, stays.
	Roomy int64

	// used counts messages, and other all the rest, which includes fixed.
	used, other, fixed atomic.Int64
	// senders counts the connections with a long message on its way out.
	senders atomic.Int32
}

// Used returns the bytes of messages: on queues, in units of work, and retained.
func (m *Memory) Used() int64 { return m.used.Load() }

// Total returns all that counts towards the limit.
func (m *Memory) Total() int64 { return m.used.Load() + m.other.Load() }

// A tier is how far the total may go, in 32nds of the limit. Each can go on when those below it have been refused.
type tier int64

const (
	forBacklogs tier = 32
	// forShallow is for a queue that is keeping up, so that one backlog neither slows nor stops the others.
	forShallow  tier = 40
	forCommands tier = 41
	forFixed    tier = 42
	forGets     tier = 48
)

const (
	shallowDepth = 16
	entryBytes   = int64(unsafe.Sizeof(Entry{}))
)

func (t tier) of(limit int64) int64 { return limit / int64(forBacklogs) * int64(t) }

func (m *Memory) fits(bytes int64, t tier) bool {
	return m.Limit == 0 || m.Total()+bytes <= t.of(m.Limit)
}

func (q *Queue) tier() tier {
	if q.depth <= shallowDepth {
		return forShallow
	}
	return forBacklogs
}

func (q *Queue) allowance(limit int64) int64 { return q.tier().of(limit) }

// Refusal says that the memory is used up, and what to do.
func (m *Memory) Refusal(reason int32, advice string) mq.Result {
	return mq.Fail(reason, fmt.Sprintf("the queue manager's memory budget of %d MB is used up: messages take %d MB, "+
		"objects, subscriptions and connections %d MB, and calls in progress %d MB; %s, or raise %s",
		m.Limit>>20, m.Used()>>20, m.fixed.Load()>>20, (m.other.Load()-m.fixed.Load())>>20, advice, m.Source))
}

func (m *Memory) noSpace() mq.Result {
	return m.Refusal(mq.MQRC_Q_SPACE_NOT_AVAILABLE, "get or commit some messages, make them persistent")
}

// hold counts an entry's memory, or with -1 stops.
func (e *Entry) hold(delta int32) {
	bytes := entryBytes * int64(delta)
	if e.Message != ordinary {
		bytes += e.Hold(delta)
	}
	e.queue.env.Memory.used.Add(bytes)
}

// admit counts a new entry's memory, if there is room.
func (q *Queue) admit(e *Entry) mq.Result {
	memory := &q.env.Memory
	if e.hold(1); memory.fits(0, q.tier()) || administrative(e.Message) && memory.fits(0, forCommands) {
		return mq.OK
	}
	e.hold(-1)
	return memory.noSpace()
}

// administrative is true of PCF commands and their replies, with which an administrator makes room.
func administrative(m *message.Message) bool { return mq.IsFormat(&m.MD.Format, mq.MQFMT_ADMIN) }

// Stage counts what a commit will need to write the entry: its record, the store's batch, and that batch's growth.
// Unstage takes the sum of what it returns.
func (e *Entry) Stage() (bytes int64) {
	const recordBytes, copies = 512, 3
	bytes = copies * (recordBytes + e.PropertiesBytes())
	e.queue.env.Memory.other.Add(bytes)
	return bytes
}

// Unstage undoes Stage.
func (m *Memory) Unstage(bytes int64) { m.other.Add(-bytes) }

// Memory returns the count to which the queue adds.
func (q *Queue) Memory() *Memory { return &q.env.Memory }

// Retain counts a retained publication, or with -1 stops. kept may be nil.
func (m *Memory) Retain(kept *message.Message, delta int32) {
	if kept != nil {
		m.used.Add(kept.Hold(delta))
	}
}

// RoomToRetain reports whether retained publications may grow by so many bytes.
func (m *Memory) RoomToRetain(bytes int64) bool {
	return m.fits(max(bytes, 0), forBacklogs) || bytes <= 0 && m.fits(0, forShallow)
}

// Fix counts an object, subscription or connection, or with a negative count stops.
func (m *Memory) Fix(bytes int64) {
	m.fixed.Add(bytes)
	m.other.Add(bytes)
}

// RoomToFix reports whether there is room for one more of those. Messages never take the first part of it.
func (m *Memory) RoomToFix(bytes int64) bool {
	const alwaysShare = 16
	fixed := m.fixed.Load() + bytes
	return m.Limit == 0 || fixed <= m.Limit/alwaysShare || fixed <= m.Limit && m.fits(bytes, forFixed)
}
