package queue

import (
	"slices"

	"github.com/emcue-mq/emcue/internal/mq"
)

// This file is the waiters: gets that have found nothing, and sleep until a message comes.
//
// Invariants:
//
//   - No get waits beside a message that it could have. Whatever can give one to a waiter, be it a commit, a backout or the end
//     of a browser's lock or mark, calls serveWaiters before it unlocks the queue. The exception is a co-operative mark that
//     wears off, for which the caller must look again from time to time.
//   - Waiters are served in order of precedence, and then of arrival. A message that is taken goes to one of them.
//   - While Request.waiting is set, the request belongs to the queue. Its owner may only call Waiting and StopWaiting.
//
// Steps:
//
//  1. Reader.Get finds nothing and, without having unlocked the queue, adds the request to the waiters. Its caller sleeps.
//  2. Whoever makes a message available runs the waiter's search, and has its Receiver fill in the reply. Waking the
//     getter to look for itself would be simpler, but another get could take the message first, and the order would be lost.
//  3. wake gives the request back. Its Waker is called once the queue is unlocked, so the getter never wakes to a held lock.
//  4. A getter that gives up first calls StopWaiting, and must then look at the request: it may just have been served.
//
// A wait can also end with nothing found: if the search needs the store (see search.go), or if Interrupt or Close
// has changed what the caller may do. The caller then looks again.
//
// A Handoff takes a waiter out of the list before its message is committed. Package uow's handoff.go explains it.
//
// Locks are taken in this order: Queue.paging, Queue.mu of each queue in order of id, and then Request.handoff
// or the lock on Env's sum of traffic. A Receiver runs with queues locked, so it must not wait, or use a queue.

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

// Handoff holds a waiting get that will take a reserved entry for good as soon as it is committed.
type Handoff struct {
	entry   *Entry
	request *Request
}

// Getter is the Waker of a request that may be handed a message.
type Getter interface {
	Waker
	// Gone reports whether the getter's connection is known to be broken. Any goroutine may call it, with no queue locked.
	Gone() bool
}

// BeginHandoff looks for such a get. If it finds one, the hand-off's Settle must follow soon.
func (e *Entry) BeginHandoff() (_ Handoff, begun bool) {
	if e.form != own || e.MD.MsgFlags != 0 || e.MD.Report&mq.MQRO_COD_WITH_FULL_DATA != 0 || e.Expired() || len(e.Body.Data) > uncountedBytes {
		return Handoff{}, false
	}
	q := e.queue
	q.mu.Lock()
	defer q.mu.Unlock()
	i := slices.IndexFunc(q.waiters, func(request *Request) bool { return q.mayServe(e, request) })
	if i < 0 || e.state != reserved {
		return Handoff{}, false
	}
	request := q.waiters[i]
	_, isGetter := request.Waker.(Getter)
	if !isGetter || len(e.Body.Data) >= request.HandoffBelow || request.Receiver.Receive(e, nil) == 0 {
		return Handoff{}, false
	}
	q.waiters = slices.Delete(q.waiters, i, i+1)
	request.inHandoff = true
	request.handoff.Lock()
	return Handoff{e, request}, true
}

// GetterLeft reports whether a hand-off has begun and its getter has gone, so that the message must be stored after all.
// The getter is still given it, and puts it back.
func (h Handoff) GetterLeft() bool { return h.request != nil && h.request.Waker.(Getter).Gone() }

// complete follows the entry's settlement, with its queue still locked.
func (h Handoff) complete() {
	q := h.entry.queue
	if h.entry.state == available {
		h.request.Found = h.entry
		q.accept(h.request, h.entry, nil, 1)
	}
	h.request.inHandoff = false
	h.request.handoff.Unlock()
	q.wake(h.request)
}
