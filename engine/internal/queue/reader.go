package queue

import (
	"slices"
	"time"

	"github.com/emcue-mq/emcue/internal/mq"
)

// Access is how a handle has a queue open.
type Access struct {
	Input, Exclusive bool
	// CoOp makes the handle one of those that share browse marks.
	CoOp bool
}

// Reader is a handle's view of a queue: its input rights, browse cursor and lock.
type Reader struct {
	queue  *Queue
	access Access
	first  bool

	// cursor is on the last message browsed. scan is where the next browse goes on from, which in logical order
	// stays at the start of the group. 0 is before every message.
	cursor, scan position
	// locked is the message that the reader has locked, with the segments that were joined to it.
	locked []*Entry
	closed bool
	// searching is set during a get, which may unlock the queue.
	searching bool
	// What gets have passed over, without and with MQGMO_UNMARKED_BROWSE_MSG.
	unselected, marked *rejected
}

type readers struct {
	inputs    int
	exclusive bool
	coOps     int
	// coOpGeneration rises when the last co-operating handle closes, which ends all their marks.
	coOpGeneration int
	rejected       []*rejected
}

// browsing is what browsers have done to an entry. Few entries have it.
type browsing struct {
	lockedBy       *Reader
	markedBy       []*Reader
	coOpGeneration int
	coOpUntil      time.Time
}

// Open returns a new reader, unless its input would break another's exclusive use.
func (q *Queue) Open(access Access) (*Reader, mq.Result) {
	q.mu.Lock()
	defer q.mu.Unlock()
	if access.Input {
		if q.readers.exclusive {
			return nil, mq.Fail(mq.MQRC_OBJECT_IN_USE,
				"the queue is open for exclusive input; to share it, set SHARE and DEFSOPT(SHARED) or open it with MQOO_INPUT_SHARED")
		}
		if access.Exclusive && q.readers.inputs > 0 {
			return nil, mq.Fail(mq.MQRC_OBJECT_IN_USE, "the queue is already open for input, so it cannot be opened exclusively")
		}
		q.readers.inputs++
		q.readers.exclusive = access.Exclusive
	}
	if access.CoOp {
		q.readers.coOps++
	}
	return &Reader{queue: q, access: access, first: access.Input && q.readers.inputs == 1}, mq.OK
}

// Close gives up the reader's rights and lock.
func (r *Reader) Close() {
	q := r.queue
	q.mu.Lock()
	defer q.unlock()
	r.closed, r.unselected, r.marked = true, nil, nil // marks on messages can outlast it
	q.readers.rejected = slices.DeleteFunc(q.readers.rejected, func(known *rejected) bool { return known.reader == r })
	if r.access.Input {
		q.readers.inputs--
		q.readers.exclusive = false
	}
	if r.access.CoOp {
		q.readers.coOps--
		if q.readers.coOps == 0 {
			q.readers.coOpGeneration++
		}
	}
	if r.unlockEntry() {
		q.serveWaiters(nil)
	}
}

// Unlock releases the message that the reader has locked, and reports whether there was one.
func (r *Reader) Unlock() bool {
	r.queue.mu.Lock()
	defer r.queue.unlock()
	wasLocked := r.unlockEntry()
	r.queue.serveWaiters(nil)
	return wasLocked
}

func (r *Reader) unlockEntry() (unlocked bool) {
	for _, e := range r.locked {
		if e.browsing != nil && e.browsing.lockedBy == r {
			e.browsing.lockedBy, unlocked = nil, true
		}
	}
	r.locked = nil
	return unlocked
}

func (e *Entry) browsingState() *browsing {
	if e.browsing == nil {
		e.browsing = &browsing{}
	}
	return e.browsing
}

// canSee applies other handles' locks, and this one's marks if it asks for unmarked messages.
func (r *Reader) canSee(e *Entry, options int32) bool {
	b := e.browsing
	if b == nil {
		return true
	}
	if b.lockedBy != nil && b.lockedBy != r {
		return false
	}
	if options&mq.MQGMO_UNMARKED_BROWSE_MSG == 0 {
		return true
	}
	marked, _ := r.markOn(e)
	return !marked
}

// markOn reports whether an entry is marked for this reader, and when that wears off: never, if the time is zero.
func (r *Reader) markOn(e *Entry) (marked bool, until time.Time) {
	b := e.browsing
	if b == nil || slices.Contains(b.markedBy, r) {
		return b != nil, time.Time{}
	}
	return r.access.CoOp && b.coOpGeneration == r.queue.readers.coOpGeneration && r.queue.env.Now().Before(b.coOpUntil), b.coOpUntil
}

const markOptions = mq.MQGMO_LOCK | mq.MQGMO_MARK_BROWSE_HANDLE | mq.MQGMO_UNMARK_BROWSE_HANDLE |
	mq.MQGMO_MARK_BROWSE_CO_OP | mq.MQGMO_UNMARK_BROWSE_CO_OP

// browsed moves the cursor to e and applies the request's lock and mark options. A lock covers the joined segments too.
func (r *Reader) browsed(e *Entry, joined []*Entry, request *Request) {
	r.cursor = e.position
	if !request.WithinGroup && request.Options&UnderCursorOptions == 0 {
		r.scan = e.position
	}
	options := request.Options
	if options&markOptions == 0 {
		return
	}
	b := e.browsingState()
	e.countMarks(-1)
	defer e.countMarks(1)
	if options&mq.MQGMO_LOCK != 0 {
		r.locked = append([]*Entry{e}, joined...)
		for _, part := range r.locked {
			part.browsingState().lockedBy = r
		}
	}
	if options&(mq.MQGMO_MARK_BROWSE_HANDLE|mq.MQGMO_UNMARK_BROWSE_HANDLE) != 0 {
		b.markedBy = slices.DeleteFunc(b.markedBy, func(other *Reader) bool { return other == r || other.closed })
	}
	switch {
	case options&mq.MQGMO_MARK_BROWSE_HANDLE != 0:
		b.markedBy = append(b.markedBy, r)
	case options&mq.MQGMO_MARK_BROWSE_CO_OP != 0:
		b.coOpGeneration, b.coOpUntil = r.queue.readers.coOpGeneration, r.queue.env.Now().Add(request.MarkInterval)
	case options&mq.MQGMO_UNMARK_BROWSE_CO_OP != 0:
		b.coOpUntil = time.Time{}
	}
	r.queue.reconsider(e)
}

// Exclusive reports whether the reader has the queue to itself for input.
func (r *Reader) Exclusive() bool { return r.access.Input && r.access.Exclusive }
