package queue

import (
	"encoding/binary"
	"sync"
	"sync/atomic"
	"time"

	"github.com/emcue-mq/emcue/engine/internal/message"
	"github.com/emcue-mq/emcue/engine/internal/selector"
	"github.com/emcue-mq/emcue/internal/format/convert"
	"github.com/emcue-mq/emcue/internal/format/header"
	"github.com/emcue-mq/emcue/internal/mq"
)

// The MQGMO options that choose how a message is found.
const (
	BrowseOptions      = mq.MQGMO_BROWSE_FIRST | mq.MQGMO_BROWSE_NEXT | mq.MQGMO_BROWSE_MSG_UNDER_CURSOR
	UnderCursorOptions = mq.MQGMO_MSG_UNDER_CURSOR | mq.MQGMO_BROWSE_MSG_UNDER_CURSOR
)

// Match selects messages by their identifiers and, unless Selector is nil, by their properties.
type Match struct {
	mq.Match
	Selector *selector.Selector
}

// Matches reports whether e has the fields that are asked for. It does not apply the selector.
func (m *Match) Matches(e *Entry) bool { return m.Selects(&e.msgID, &e.correlID, &e.MD, e.Token()) }

// Receiver is the caller of a get.
type Receiver interface {
	// Receive is shown the message that was found, with the queue locked and perhaps on the putter's
	// thread. later holds its other segments, if they are to be joined. It returns how many of all
	// these it accepts: 0 if the message does not fit, and must stay where it is.
	Receive(e *Entry, later []*Entry) int
}

// Joiner is the caller of a get with MQGMO_COMPLETE_MSG.
type Joiner interface {
	// Needs returns how many of the later segments Receive must be shown whole. Of the rest it may use only
	// the descriptors and lengths.
	Needs(first *Entry, later []*Entry) int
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
	// Receiver is nil for a request that only looks. With MQGMO_COMPLETE_MSG it must be a Joiner too.
	Receiver Receiver
	// Buffers is set if the message will be copied to another process.
	Buffers *Buffers
	// ConvertTo is set if the message will be converted first, for which Buffers needs room too.
	ConvertTo convert.Target
	// Waker, if not nil, makes the request wait when it finds nothing.
	Waker Waker
	// Deadline, if not zero, is when its caller stops waiting. A search that lasts until then ends without a wait.
	Deadline time.Time
	// HandoffBelow is set if nothing can undo the get. A message with fewer bytes may then be handed to it.
	HandoffBelow int

	// Found is the message shown to the Receiver, or nil. Taken says that it has left the queue,
	// and must be settled.
	Found *Entry
	Taken bool
	// Joined holds the later segments that were taken with it.
	Joined []*Entry

	reader  *Reader
	search  search
	waiting atomic.Bool
	// inHandoff is set, and handoff is held, while a Handoff has the request.
	inHandoff bool
	handoff   sync.Mutex
}

var errNothingUnderCursor = mq.Fail(mq.MQRC_NO_MSG_UNDER_CURSOR,
	"the browse cursor is not on a message: nothing has been browsed, or the message has gone or is locked")

// Get looks for a message. If it succeeds with none found and the request has a Waker, the request is
// left waiting, and its outputs must not be read until Waiting returns false or StopWaiting returns.
// A wait can end with nothing found, and the caller then looks again.
func (r *Reader) Get(request *Request) mq.Result {
	q, s := r.queue, &request.search
	request.reader, request.Found, request.Taken, request.Joined = r, nil, false, nil
	q.mu.Lock()
	defer q.unlock()
	r.searching = true
	defer r.endSearch(s)
	for {
		s.beginPass()
		if result := q.survey(request); result.Failed() {
			return result
		}
		result := r.look(request)
		switch {
		case result.Failed() || s.concluded():
			return result
		case len(q.discarded) > 0: // their reports may take long, so other gets must not be left waiting for this one's paging lock
			q.stopPaging(s)
			q.unlocked(func() {})
		case len(s.unjudged) > 0:
			result = q.judge(request)
		default:
			result = q.fetch(s)
		}
		if result.Failed() {
			return result
		}
	}
}

func (r *Reader) endSearch(s *search) {
	r.queue.stopPaging(s)
	r.searching, *s = false, search{}
}

// look is one pass of a get.
func (r *Reader) look(request *Request) mq.Result {
	q := r.queue
	if q.deleted {
		return errDeleted
	}
	if result := q.roomToMark(request.Options); result.Failed() {
		return result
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
	request.Buffers.cancelSend() // an earlier pass may have found a message that has gone
	if !request.search.concluded() {
		return mq.OK
	}
	if request.Options&BrowseOptions != 0 && r.unlockEntry() {
		q.serveWaiters(nil)
	}
	if request.Waker != nil && request.search.horizon == 0 { // one that waits must have seen everything
		q.addWaiter(request)
	}
	return mq.OK
}

func (r *Reader) underCursor() *Entry {
	if r.cursor == 0 {
		return nil
	}
	q := r.queue
	e := q.available.all.at(r.cursor)
	if e == nil || !r.canSee(e, 0) {
		return nil
	}
	if q.expired(e) {
		q.discard(e)
		return nil
	}
	return e
}

// find returns the first message for a request, among the committed ones and its own uncommitted ones.
// It returns nil, and lists them in the request's search, if that depends on entries that it cannot judge.
func (q *Queue) find(request *Request) *Entry {
	var start position
	if request.Options&mq.MQGMO_BROWSE_NEXT != 0 && request.WithinGroup {
		// The next part is nearly always behind the last, so a long group is not searched from its start each time.
		if e := q.findIn(&q.available, request, request.reader.cursor); e != nil || !request.search.concluded() {
			return e
		}
	} else if request.Options&mq.MQGMO_BROWSE_NEXT != 0 {
		start = request.reader.scan
	}
	found := q.findIn(&q.available, request, start)
	if request.Owner == nil || !request.search.concluded() {
		return found
	}
	if own := q.unsettled[request.Owner]; own != nil {
		e := q.findIn(own, request, start)
		if !request.search.concluded() || e != nil && (found == nil || e.position < found.position) {
			return e
		}
	}
	return found
}

func (q *Queue) findIn(in *set, request *Request, start position) *Entry {
	token := position(binary.BigEndian.Uint64(request.Match.Token[8:]))
	if token != 0 {
		start = max(start, token-1)
	}
	var whole wholeness
	candidates, o := in.candidates(q.lookup(in, request))
	var known *rejected
	if in == &q.available && o == byPosition {
		known = request.reader.rejectedFor(request)
	}
	s := &request.search
	var next *Entry
	for e := known.skip(&in.all, candidates.after(o, start), s); e != nil && (token == 0 || e.position == token); e = known.skip(&in.all, next, s) {
		next = neighbour(o, e, right)
		wanted := request.Match.Matches(e) && request.reader.canSee(e, request.Options)
		// A record of refusals needs the verdict on an entry that this get does not want, too.
		if !wanted && known == nil || s.beyondHorizon(e) {
			continue
		}
		switch v := s.verdict(e, request.Match.Selector); {
		case v == unknown:
			if !s.postpone(e) {
				return nil
			}
		case v == refused || !wanted:
		case !s.concluded():
			return nil
		case q.expired(e):
			if e.state == available {
				q.discard(e)
			}
		case whole.allows(q, e, request):
			return e
		}
	}
	return nil
}

// offer shows e to the request's caller, and takes or browses it if it fits.
// If a part of it must first be read from the store, it only lists that in the request's search.
func (q *Queue) offer(request *Request, e *Entry) mq.Result {
	if request.Receiver == nil {
		request.Found = e
		return mq.OK
	}
	s, later := &request.search, q.laterSegments(e, request)
	if e.form == paged && s.fetched(e) == nil {
		clear(s.messages) // they are of a message that another get has taken
	}
	var few [1]loan
	loans, needed := s.lend(few[:0], e), later[:0]
	if later != nil && s.concluded() {
		needed = later[:request.Receiver.(Joiner).Needs(e, later)]
		for _, segment := range needed {
			loans = s.lend(loans, segment)
		}
	}
	converted := request.ConvertTo != convert.Target{} && s.concluded() && convert.Changes(header.Of(&e.MD), e.Body.Data, request.ConvertTo)
	result, freed := request.Buffers.send(e, needed, later != nil, converted), false
	if !result.Failed() && s.concluded() {
		request.Found = e
		freed = q.accept(request, e, later, request.Receiver.Receive(e, later))
	}
	endLoans(loans)
	if freed {
		q.serveWaiters(nil)
	}
	return result
}

// loan is the form that an entry had before it was given its own message, for a get to look at.
type loan struct {
	entry   *Entry
	message *message.Message
	form    form
}

func (s *search) lend(loans []loan, e *Entry) []loan {
	var m *message.Message
	switch e.form {
	case own:
		return loans
	case shared:
		m = e.resident()
	case paged:
		m = s.fetched(e)
	}
	if m == nil {
		s.unread = append(s.unread, e)
		return loans
	}
	loans = append(loans, loan{e, e.Message, e.form})
	e.become(m, own)
	return loans
}

// endLoans makes small again the entries that stay on their queue.
func endLoans(loans []loan) {
	for _, l := range loans {
		if l.entry.state == available {
			l.entry.become(l.message, l.form)
		}
	}
}

// accept takes or browses as many of a message's segments as its receiver has accepted.
// It reports whether that has freed a message for others.
func (q *Queue) accept(request *Request, e *Entry, later []*Entry, accepted int) (freed bool) {
	if accepted == 0 {
		return false
	}
	if request.Options&BrowseOptions == 0 {
		q.take(e)
		q.noteGet(e)
		request.Taken, request.Joined = true, later[:accepted-1]
		for _, segment := range request.Joined {
			q.take(segment)
			q.noteGet(segment)
		}
		return false
	}
	unlocked := request.reader.unlockEntry()
	request.reader.browsed(e, later[:accepted-1], request)
	// A request that was waiting holds no lock and unmarks nothing, so this cannot recur.
	return !request.waiting.Load() && (unlocked || request.Options&mq.MQGMO_UNMARK_BROWSE_CO_OP != 0)
}
