package queue

import (
	"github.com/emcue-mq/emcue/engine/internal/message"
	"github.com/emcue-mq/emcue/internal/mq"
)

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
	result, freed := request.Buffers.send(e, needed, later != nil), false
	if !result.Failed() && s.concluded() {
		request.Found = e
		freed = q.accept(request, e, later, request.Receiver.Receive(e, later))
	}
	if endLoans(loans); freed {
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
