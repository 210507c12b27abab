package queue

import (
	"slices"
	"time"

	"github.com/emcue-mq/emcue/engine/internal/message"
	"github.com/emcue-mq/emcue/engine/internal/selector"
	"github.com/emcue-mq/emcue/internal/mq"
)

// A get never reads the store, or runs a selector for long, with its queue locked. It works in passes:
//
//  1. With the queue locked, it looks for its message. That nearly always ends the get.
//  2. If the answer depends on an entry that it cannot judge or deliver from memory, it lists such entries, unlocks
//     the queue, and reads them.
//  3. It locks the queue and looks again from the start, with what it has learnt.
//
// So the last pass alone decides, and a message that arrives meanwhile is never passed over for a later one.
// A message changes only when it is backed out, so what was learnt holds while Entry.shows is the same.

const (
	// testsPerPass is how many messages in memory a pass may give to a selector.
	testsPerPass = 64
	// judgeTogether is how many records are read at a time.
	judgeTogether = 256
)

type verdict uint8

const (
	unknown verdict = iota
	selected
	refused
)

func verdictOn(m *message.Message, s *selector.Selector) verdict {
	if s.Selects(&selector.View{Message: m}) {
		return selected
	}
	return refused
}

// cached is something that was found out about an entry with its queue unlocked.
type cached[T any] struct {
	value T
	shows uint16
}

// search is what one get carries from pass to pass.
type search struct {
	verdicts map[*Entry]cached[verdict]
	messages map[*Entry]cached[*message.Message]
	// What the last pass could not do without.
	unjudged, unread []*Entry

	tests int
	// readAhead is how many more entries a pass lists after the first that it cannot judge.
	readAhead int
	// horizon, if not 0, is the last id that the get considers. Fast producers could otherwise keep it from ending.
	horizon uint64
	paging  bool
	// correlated is set if a survey has found, for this pass, that each JMSCorrelationID is in its message's CorrelId.
	correlated bool
}

func (s *search) beginPass() {
	s.unjudged, s.unread, s.tests, s.correlated = s.unjudged[:0], s.unread[:0], 0, false
}

func (s *search) concluded() bool { return len(s.unjudged)+len(s.unread) == 0 }

// verdict applies a selector, which may be nil, as far as that can be done with the queue locked.
func (s *search) verdict(e *Entry, by *selector.Selector) verdict {
	if by == nil {
		return selected
	}
	if known, found := s.verdicts[e]; found && known.shows == e.shows {
		return known.value
	}
	if e.form == paged || s.tests == testsPerPass {
		return unknown
	}
	s.tests++
	return verdictOn(e.resident(), by)
}

// postpone lists an entry for judging, and reports whether the pass should look for more.
func (s *search) postpone(e *Entry) (more bool) {
	s.unjudged = append(s.unjudged, e)
	return len(s.unjudged) <= s.readAhead
}

func (s *search) beyondHorizon(e *Entry) bool { return s.horizon != 0 && e.ID() > s.horizon }

// unlocked does work with the queue unlocked.
func (q *Queue) unlocked(work func()) {
	defer q.mu.Lock()
	q.unlock()
	work()
}

// startPaging takes the queue's paging lock, to read a whole message, and reports whether the queue stayed locked.
// Without it, competing gets would all read the first message, and all but one would throw it away.
func (q *Queue) startPaging(s *search) (atOnce bool) {
	atOnce = s.paging || q.paging.TryLock()
	if !atOnce {
		q.unlocked(q.paging.Lock)
	}
	s.paging = true
	return atOnce
}

func (q *Queue) stopPaging(s *search) {
	if s.paging {
		s.paging = false
		q.paging.Unlock()
	}
}

// fetch reads the messages that the last pass wanted to deliver.
func (q *Queue) fetch(s *search) (result mq.Result) {
	if !q.startPaging(s) {
		return mq.OK // another get has probably taken them
	}
	if s.messages == nil {
		s.messages = map[*Entry]cached[*message.Message]{}
	}
	stored := make([]Stored, len(s.unread))
	for i, e := range s.unread {
		stored[i] = e.Stored()
	}
	q.unlocked(func() {
		result = q.peek(stored, always, func(at Stored, m *message.Message) {
			s.messages[at.Entry] = cached[*message.Message]{m, at.shows}
		})
	})
	return result
}

// fetched returns a paged entry's message, or nil if it must be read.
func (s *search) fetched(e *Entry) *message.Message {
	if known := s.messages[e]; known.shows == e.shows {
		return known.value
	}
	return nil
}

func (r *Request) mayWait() bool {
	return r.Waker != nil && (r.Deadline.IsZero() || time.Now().Before(r.Deadline))
}

// judge gives to the selector the entries that the last pass listed.
func (q *Queue) judge(request *Request) mq.Result {
	s := &request.search
	q.stopPaging(s)
	if s.verdicts == nil {
		s.verdicts = map[*Entry]cached[verdict]{}
	}
	if s.horizon == 0 && !request.mayWait() {
		s.horizon = q.env.Sequence.Next()
	}
	// The next pass steps over the verdicts that are kept, so reading as many again keeps the whole get linear.
	s.readAhead = max(min(2*s.readAhead+1, judgeTogether), len(s.verdicts))
	for entries := range slices.Chunk(s.unjudged, judgeTogether) {
		if result := q.judgeChunk(s, entries, request.Match.Selector); result.Failed() {
			return result
		}
	}
	return mq.OK
}

func (q *Queue) judgeChunk(s *search, entries []*Entry, by *selector.Selector) (result mq.Result) {
	var stored []Stored
	long, copies := false, map[*Entry]cached[*message.Message]{}
	for _, e := range entries {
		switch {
		case e.state != available && e.state != reserved:
		case e.form == paged:
			stored, long = append(stored, e.Stored()), long || e.bulk != 0
		default: // it is copied because whoever gets it meanwhile may raise its BackoutCount
			copies[e] = cached[*message.Message]{e.copyOfMessage(), e.shows}
		}
	}
	if long { // no budget counts these, so only one get at a time may hold one
		q.startPaging(s)
		defer q.stopPaging(s)
	}
	q.unlocked(func() {
		for e, m := range copies {
			s.verdicts[e] = cached[verdict]{verdictOn(m.value, by), m.shows}
		}
		if stored != nil {
			result = q.peek(stored, selector.NeedsBody, func(at Stored, m *message.Message) {
				s.verdicts[at.Entry] = cached[verdict]{verdictOn(m, by), at.shows}
			})
		}
	})
	return result
}
