package queue

import (
	"github.com/emcue-mq/emcue/engine/internal/message"
	"github.com/emcue-mq/emcue/internal/mq"
)

// offer shows e to the request's caller, and takes or browses it if it fits.
func (q *Queue) offer(request *Request, e *Entry) mq.Result {
	if request.Receiver == nil {
		request.Found = e
		return mq.OK
	}
	later := q.laterSegments(e, request)
	if result := request.Buffers.send(e, later); result.Failed() {
		return result
	}
	var few [1]loan
	loans, result := lend(few[:0], e, later)
	freed := false
	if !result.Failed() {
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

func lend(loans []loan, first *Entry, later []*Entry) ([]loan, mq.Result) {
	for i := range 1 + len(later) {
		e := first
		if i > 0 {
			e = later[i-1]
		}
		if e.form == own {
			continue
		}
		m, result := e.Read()
		if result.Failed() {
			return loans, result
		}
		loans = append(loans, loan{e, e.Message, e.form})
		e.become(m, own)
	}
	return loans, mq.OK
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
