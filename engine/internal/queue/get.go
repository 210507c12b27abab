package queue

import (
	"encoding/binary"
	"sync"
	"sync/atomic"
	"time"

	"github.com/emcue-mq/emcue/engine/internal/selector"
	"github.com/emcue-mq/emcue/internal/mq"
)

// The MQGMO options that choose how a message is found.
const (
	BrowseOptions      = mq.MQGMO_BROWSE_FIRST | mq.MQGMO_BROWSE_NEXT | mq.MQGMO_BROWSE_MSG_UNDER_CURSOR
	UnderCursorOptions = mq.MQGMO_MSG_UNDER_CURSOR | mq.MQGMO_BROWSE_MSG_UNDER_CURSOR
)

// Match selects messages. A zero identifier or token matches any message.
type Match struct {
	MsgID, CorrelID, GroupID mq.ID
	Token                    [16]byte
	// Options says, with MQMO_ bits, whether these two count.
	Options           int32
	SeqNumber, Offset int32
	Selector          *selector.Selector
}

// Matches reports whether e is among the messages selected.
func (m *Match) Matches(e *Entry) bool {
	matchesID := func(want, have *mq.ID) bool { return *want == mq.ID{} || *want == *have }
	return matchesID(&m.CorrelID, &e.correlID) && matchesID(&m.MsgID, &e.msgID) &&
		matchesID(&m.GroupID, &e.MD.GroupID) &&
		(m.Token == [16]byte{} || m.Token == e.Token()) &&
		(m.Options&mq.MQMO_MATCH_MSG_SEQ_NUMBER == 0 || m.SeqNumber == e.MD.MsgSeqNumber) &&
		(m.Options&mq.MQMO_MATCH_OFFSET == 0 || m.Offset == e.MD.Offset) &&
		e.selectedBy(m.Selector)
}

func (e *Entry) selectedBy(s *selector.Selector) bool {
	if s == nil {
		return true
	}
	m, result := e.read(selector.NeedsBody)
	return !result.Failed() && s.Selects(&selector.View{Message: m})
}

// Receiver is the caller of a get.
type Receiver interface {
	// Receive is shown the message that was found, with the queue locked and perhaps on the putter's
	// thread. later holds its other segments, if they are to be joined. It returns how many of all
	// these it accepts: 0 if the message does not fit, and must stay where it is.
	Receive(e *Entry, later []*Entry) int
}

// Request is one get or browse. A connection can reuse it once the last one has ended.
type Request struct {
	// Options are MQGMO_ bits that have been checked.
	Options int32
	Match   Match
	// Owner is the caller's unit of work, if the get may take what that has put.
	Owner *Owner
	// WithinGroup is set when logical order has chosen the next part, wherever on the queue it is.
	WithinGroup bool
	// MarkInterval is how long a co-operative mark lasts.
	MarkInterval time.Duration
	// Receiver is nil for a request that only looks.
	Receiver Receiver
	// Buffers is set if the message will be copied to another process.
	Buffers *Buffers
	// Waker, if not nil, makes the request wait when it finds nothing.
	Waker Waker
	// FinalBelow is set if nothing can undo the get. A message with fewer bytes may then be promised to it.
	FinalBelow int

	// Found is the message shown to the Receiver, or nil. Taken says that it has left the queue,
	// and must be settled.
	Found *Entry
	Taken bool
	// Joined holds the later segments that were taken with it.
	Joined []*Entry

	reader  *Reader
	waiting atomic.Bool
	// keeping is held while a Promise has the request.
	promised bool
	keeping  sync.Mutex
}

var errNothingUnderCursor = mq.Fail(mq.MQRC_NO_MSG_UNDER_CURSOR,
	"the browse cursor is not on a message: nothing has been browsed, or the message has gone or is locked")

// Get looks for a message. If it succeeds with none found and the request has a Waker, the request is
// left waiting, and its outputs must not be read until Waiting returns false or StopWaiting returns.
func (r *Reader) Get(request *Request) mq.Result {
	q := r.queue
	request.reader, request.Found, request.Taken, request.Joined = r, nil, false, nil
	q.mu.Lock()
	defer q.unlock()
	if q.deleted {
		return errDeleted
	}
	if request.Options&mq.MQGMO_BROWSE_FIRST != 0 {
		r.cursor, r.scan = 0, 0
	}
	if request.Options&UnderCursorOptions != 0 {
		e := r.underCursor()
		if e == nil {
			return errNothingUnderCursor
		}
		return q.offer(request, e)
	}
	if e := q.find(request); e != nil {
		return q.offer(request, e)
	}
	if request.Options&BrowseOptions != 0 && r.unlockEntry() {
		q.serveWaiters(nil)
	}
	if request.Waker != nil {
		q.addWaiter(request)
	}
	return mq.OK
}

func (r *Reader) underCursor() *Entry {
	if r.cursor == 0 {
		return nil
	}
	q := r.queue
	e := q.available.all.after(byPosition, r.cursor-1)
	if e == nil || e.position != r.cursor || !r.canSee(e, 0) {
		return nil
	}
	if q.expired(e) {
		q.discard(e)
		return nil
	}
	return e
}

// find returns the first message for a request, among the committed ones and its own uncommitted ones.
func (q *Queue) find(request *Request) *Entry {
	var start position
	if request.Options&mq.MQGMO_BROWSE_NEXT != 0 && request.WithinGroup {
		// The next part is nearly always behind the last, so a long group is not searched from its start each time.
		if e := q.findIn(&q.available, request, request.reader.cursor); e != nil {
			return e
		}
	} else if request.Options&mq.MQGMO_BROWSE_NEXT != 0 {
		start = request.reader.scan
	}
	found := q.findIn(&q.available, request, start)
	if request.Owner == nil {
		return found
	}
	if own := q.unsettled[request.Owner]; own != nil {
		if e := q.findIn(own, request, start); e != nil && (found == nil || e.position < found.position) {
			return e
		}
	}
	return found
}

func (q *Queue) findIn(s *set, request *Request, start position) *Entry {
	token := position(binary.BigEndian.Uint64(request.Match.Token[8:]))
	if token != 0 {
		start = max(start, token-1)
	}
	var whole wholeness
	candidates, o := s.candidates(&request.Match)
	var known *rejected
	if s == &q.available && o == byPosition {
		known = request.reader.rejectedFor(request)
	}
	for e := known.skip(&s.all, candidates.after(o, start)); e != nil && (token == 0 || e.position == token); {
		next := neighbour(o, e, right)
		if request.Match.Matches(e) && request.reader.canSee(e, request.Options) {
			if expired := q.expired(e); !expired && whole.allows(q, e, request) {
				return e
			} else if expired && e.state == available {
				q.discard(e)
			}
		}
		e = known.skip(&s.all, next)
	}
	return nil
}
