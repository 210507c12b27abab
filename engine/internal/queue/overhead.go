package queue

import (
	"maps"
	"unsafe"

	"github.com/emcue-mq/emcue/internal/mq"
)

// overhead is the memory that gets and browses make a queue keep beside its messages. It needs the queue's lock.
type overhead struct {
	// mostKeys is the most that each index has held, and mostEndings the same for endings, since a map never shrinks.
	mostKeys    [orderings]int
	mostEndings int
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
	keys := keysKept(&q.endings, &counted.mostEndings)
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
