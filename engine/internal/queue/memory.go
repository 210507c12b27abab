package queue

import (
	"fmt"
	"maps"
	"math"
	"sync/atomic"
	"unsafe"

	"github.com/emcue-mq/emcue/engine/internal/message"
	"github.com/emcue-mq/emcue/internal/mq"
)

// Memory counts the bytes that programs make a queue manager keep, and says when there is no room for more.
//
// No one holder may take it all: each must leave its headroom free, which grows with what it holds.
type Memory struct {
	// Limit is the budget, of which each tier is a multiple, or 0 for none.
	Limit int64
	// Source says where the limit comes from, for refusals.
	Source string
	// Roomy is the count of messages' bytes past which stored ones leave memory as they arrive.
	// So the front of a queue, which is wanted first, stays.
	Roomy int64

	// used counts messages, and other all the rest, which includes fixed.
	used, other, fixed atomic.Int64
	// retained is what retained publications would keep if they shared nothing.
	retained atomic.Int64
	// senders counts the connections with a long message on its way out, and batches those of Pace that are under way.
	senders, batches atomic.Int32
}

// Used returns the bytes of messages: on queues, in units of work, and retained.
func (m *Memory) Used() int64 { return m.used.Load() }

// Total returns all that counts towards the limit.
func (m *Memory) Total() int64 { return m.used.Load() + m.other.Load() }

// A tier is how far the total may go, in 32nds of the limit. Each can go on when those below it have been refused.
type tier int64

const (
	wholeBudget tier = 32
	// forPuts is for puts, though only a queue that is keeping up has so little headroom as to reach it.
	forPuts     tier = 40
	forCommands tier = 41
	forFixed    tier = 42
	forGets     tier = 48
)

const (
	shallowDepth = 16
	entryBytes   = int64(unsafe.Sizeof(Entry{}))
)

func (t tier) of(limit int64) int64 { return limit / int64(wholeBudget) * int64(t) }

func (m *Memory) fits(bytes int64, t tier) bool {
	return m.Limit == 0 || m.Total()+bytes <= t.of(m.Limit)
}

// headroom is what a holder of so many bytes must leave free for others. With a square root, a lone backlog can take
// 80% of the budget, and yet the room that several leave falls slowly with their number, where a ratio would halve it for each.
func (m *Memory) headroom(held int64) int64 {
	return int64(math.Sqrt(float64(max(held, 0))*float64(m.Limit)) / 2)
}

// allowance lets a queue that is keeping up stay in memory when backlogs have been paged.
func (q *Queue) allowance(roomy int64) int64 {
	if q.depth <= shallowDepth {
		return forPuts.of(roomy)
	}
	return roomy
}

// Refusal says that the memory is used up, and what to do.
func (m *Memory) Refusal(reason int32, advice string) mq.Result {
	return mq.Fail(reason, fmt.Sprintf("the queue manager's memory budget of %d MB is used up, but for what is kept for others: messages take %d MB, "+
		"objects, subscriptions, connections and handles %d MB, and calls, indexes and marks %d MB; %s, or raise %s",
		m.Limit>>20, m.Used()>>20, m.fixed.Load()>>20, (m.other.Load()-m.fixed.Load())>>20, advice, m.Source))
}

func (m *Memory) noSpace() mq.Result {
	return m.Refusal(mq.MQRC_Q_SPACE_NOT_AVAILABLE, "get or commit some messages, make them persistent")
}

// hold counts an entry's memory, or with -1 stops.
func (e *Entry) hold(delta int32) {
	bytes, unshared := entryBytes*int64(delta), entryBytes
	if e.Message != ordinary {
		bytes, unshared = bytes+e.Hold(delta), unshared+e.Bytes()
	}
	e.queue.backlog.bytes.Add(unshared * int64(delta))
	e.queue.env.Memory.used.Add(bytes)
}

// admit counts a new entry's memory, if there is room.
func (q *Queue) admit(e *Entry) mq.Result {
	memory, held := &q.env.Memory, q.backlog.bytes.Load()
	e.hold(1)
	headroom := memory.headroom(held)
	if held < e.Prepaid || memory.fits(headroom, forPuts) || administrative(e.Message) && memory.fits(headroom, forCommands) {
		if e.Prepaid != 0 { // tested first, since a publication's copies share their message
			e.Prepaid = 0 // its duplicate must find room of its own
		}
		return mq.OK
	}
	e.hold(-1)
	return memory.Refusal(mq.MQRC_Q_SPACE_NOT_AVAILABLE,
		fmt.Sprintf("this queue holds %d KB; get or commit some messages, make them persistent", held>>10))
}

// administrative is true of PCF commands and their replies, with which an administrator makes room.
func administrative(m *message.Message) bool { return mq.IsFormat(&m.MD.Format, mq.MQFMT_ADMIN) }

// Stage counts what a commit will need to write the entry: its record, the store's batch, and that batch's growth.
// Memory.Work, given the negative of what it returns, stops that.
func (e *Entry) Stage() (bytes int64) {
	const recordBytes, copies = 512, 3
	bytes = copies * (recordBytes + e.PropertiesBytes())
	e.queue.env.Memory.other.Add(bytes)
	return bytes
}

// Memory returns the count to which the queue adds.
func (q *Queue) Memory() *Memory { return &q.env.Memory }

// Retain counts a retained publication, or with -1 stops. kept may be nil.
func (m *Memory) Retain(kept *message.Message, delta int32) {
	if kept != nil {
		m.used.Add(kept.Hold(delta))
		m.retained.Add(kept.Bytes() * int64(delta))
	}
}

// RetainTopic counts the place of a retained publication in its index, or with a negative count stops.
func (m *Memory) RetainTopic(bytes int64) {
	m.used.Add(bytes)
	m.retained.Add(bytes)
}

// RoomToRetain reports whether retained publications may grow by so many bytes. Together they have the share of one queue.
func (m *Memory) RoomToRetain(bytes int64) bool {
	if bytes <= 0 {
		return m.fits(0, forPuts)
	}
	return m.fits(bytes+m.headroom(m.retained.Load()+bytes), forPuts)
}

// Fix counts an object, subscription, connection or handle, or with a negative count stops.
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

// RoomForHandles reports whether a connection whose handles take held bytes may have more. Its first few always have room.
func (m *Memory) RoomForHandles(held, bytes int64) bool {
	const always = 8 << 10
	return held+bytes <= always || m.RoomToFix(bytes+m.headroom(held+bytes))
}

// Work counts what the queue manager's own work keeps outside any queue, or with a negative count stops.
func (m *Memory) Work(bytes int64) { m.other.Add(bytes) }

// overhead is the memory that gets and browses make a queue keep beside its messages. It needs the queue's lock.
type overhead struct {
	// mostKeys is the most that each index has held, and mostEndings the same for endings and mostDues for dues, since a map never shrinks.
	mostKeys    [orderings]int
	mostEndings int
	mostDues    int
	indexBytes  int64
	markBytes   int64
}

const (
	// keyBytes is about what a key takes in an index.
	keyBytes = 80
	// freeKeys fit in the smallest map, which counts as part of the queue.
	freeKeys = 8
)

// countIndexes brings the count of the queue's maps up to date.
func (q *Queue) countIndexes() {
	counted := &q.backlog.overhead
	keys := keysKept(&q.endings, &counted.mostEndings) + keysKept(&q.dues, &counted.mostDues) // a due time and its slot take about a key
	for o := byMsgID; o < orderings; o++ {
		keys += keysKept(&q.available.indexes[o], &counted.mostKeys[o])
	}
	if q.deleted {
		keys = 0
	}
	if growth := int64(keys)*keyBytes - counted.indexBytes; growth != 0 {
		counted.indexBytes += growth
		q.backlog.bytes.Add(growth)
		q.env.Memory.other.Add(growth)
	}
}

// keysKept returns how many keys a map takes memory for. It first replaces one that is large and mostly empty.
func keysKept[K comparable, V any](m *map[K]V, most *int) int {
	switch {
	case *m == nil:
		*most = 0
	case *most > keptIndexKeys && len(*m) < *most/4:
		*m, *most = maps.Collect(maps.All(*m)), 0
	}
	*most = max(*most, len(*m))
	return max(0, *most-freeKeys)
}

// countMarks counts the marks that handles have made on an entry, or with -1 stops.
func (e *Entry) countMarks(delta int64) {
	if e.browsing == nil || cap(e.browsing.markedBy) == 0 {
		return
	}
	// A mark can outlast its handle, and be all that keeps the Reader.
	const markBytes = int64(unsafe.Sizeof(e) + unsafe.Sizeof(Reader{}))
	bytes := delta * (int64(unsafe.Sizeof(browsing{})) + markBytes*int64(cap(e.browsing.markedBy)))
	e.queue.backlog.markBytes += bytes
	e.queue.env.Memory.other.Add(bytes)
}

// roomToMark gives a queue's marks a share apart from its messages', so that a full queue can still be dispatched.
func (q *Queue) roomToMark(options int32) mq.Result {
	if memory := &q.env.Memory; options&mq.MQGMO_MARK_BROWSE_HANDLE != 0 && !memory.fits(memory.headroom(q.backlog.markBytes), forPuts) {
		return memory.Refusal(mq.MQRC_STORAGE_NOT_AVAILABLE, "get some of the marked messages, use MQGMO_MARK_BROWSE_CO_OP")
	}
	return mq.OK
}
