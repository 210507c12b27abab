package queue

import (
	"slices"

	"github.com/emcue-mq/emcue/internal/mq"
)

// Waker wakes the thread of a waiting request.
type Waker interface{ Unpark() }

// precedence orders waiters: gets that name an identifier, then other gets, then browsers.
func (r *Request) precedence() int {
	switch {
	case r.Options&BrowseOptions != 0:
		return 2
	case r.Match.MsgID == mq.ID{} && r.Match.CorrelID == mq.ID{}:
		return 1
	}
	return 0
}

func (q *Queue) addWaiter(request *Request) {
	at := len(q.waiters)
	for at > 0 && q.waiters[at-1].precedence() > request.precedence() {
		at--
	}
	q.waiters = slices.Insert(q.waiters, at, request)
	request.waiting.Store(true)
}

// serveWaiters hands messages to waiting requests. only, if not nil, is the one entry that is new to them.
// A request that needs more than one pass is woken with nothing, to make them on its own thread.
func (q *Queue) serveWaiters(only *Entry) {
	for i := 0; i < len(q.waiters) && q.available.all.first != nil; {
		request := q.waiters[i]
		var e *Entry
		if only == nil || q.mayServe(only, request) {
			request.search.beginPass()
			e = q.find(request)
		}
		if e == nil && request.search.concluded() {
			i++
			continue
		}
		q.waiters = slices.Delete(q.waiters, i, i+1)
		if e != nil {
			q.offer(request, e) // if this fails, the request finds out when it looks again
		}
		taken := request.Taken
		q.wake(request)
		if taken && e == only {
			return
		}
	}
}

// wake ends a wait. The request's owner may reuse it from here on.
func (q *Queue) wake(request *Request) {
	q.woken = append(q.woken, request.Waker)
	request.waiting.Store(false)
}

// Interrupt ends every wait with nothing found, so that each caller checks again whether it may get.
func (q *Queue) Interrupt() {
	q.mu.Lock()
	defer q.unlock()
	q.interruptWaiters()
}

func (q *Queue) interruptWaiters() {
	for _, request := range q.waiters {
		q.wake(request)
	}
	q.waiters = nil
}

// Waiting reports whether the request is still waiting.
func (r *Request) Waiting() bool { return r.waiting.Load() }

// StopWaiting ends the wait. The request may have been served just before.
func (r *Request) StopWaiting() {
	if !r.waiting.Load() {
		return
	}
	q := r.reader.queue
	q.mu.Lock()
	defer q.mu.Unlock()
	if r.inHandoff { // its message has not been stored, so it may not leave without it
		q.mu.Unlock()
		r.handoff.Lock()
		defer r.handoff.Unlock()
		q.mu.Lock()
	}
	q.waiters = slices.DeleteFunc(q.waiters, func(other *Request) bool { return other == r })
	r.waiting.Store(false)
}
