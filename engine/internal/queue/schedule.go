package queue

import (
	"cmp"
	"container/heap"
	"slices"

	"github.com/emcue-mq/emcue/engine/internal/message"
)

// This file is the schedule, which keeps a queue's delayed messages in order of due time, and then of put.
//
// Invariants:
//
//   - A delayed message is added whenever it becomes available: at its commit, at a backout, and at a restart.
//   - A slot names a position and not an entry. So a slot keeps no message in memory, and need not be found when its message is got.
//     Such slots, and repeated ones, are dropped when they come first or grow many.

// Ticket names a delayed message for as long as it is on its queue.
type Ticket struct {
	queue    uint64
	position position
}

type slot struct {
	due      int64
	position position
}

func compareSlots(a, b slot) int {
	return cmp.Or(cmp.Compare(a.due, b.due), cmp.Compare(a.position.id(), b.position.id()))
}

// schedule implements heap.Interface.
type schedule []slot

func (s schedule) Len() int           { return len(s) }
func (s schedule) Less(i, j int) bool { return compareSlots(s[i], s[j]) < 0 }
func (s schedule) Swap(i, j int)      { s[i], s[j] = s[j], s[i] }
func (s *schedule) Push(last any)     { *s = append(*s, last.(slot)) }

func (s *schedule) Pop() any {
	last := (*s)[len(*s)-1]
	if *s = (*s)[:len(*s)-1]; len(*s) == 0 {
		*s = nil
	}
	return last
}

// spareSlots keeps a short schedule from being tidied often.
const spareSlots = 64

// addToSchedule follows any entry's becoming available, and reports whether it is now the first that is due.
// delay is its message's, and is needed only the first time.
func (q *Queue) addToSchedule(e *Entry, delay *message.Delay) (first bool) {
	if delay != nil {
		if q.dues == nil {
			q.dues = map[position]int64{}
		}
		q.dues[e.position] = delay.Due
	}
	due, delayed := q.dues[e.position]
	if !delayed {
		return false
	}
	if len(q.schedule) > 2*q.depth+spareSlots {
		q.schedule = slices.DeleteFunc(q.schedule, func(s slot) bool { return q.available.all.at(s.position) == nil })
		slices.SortFunc(q.schedule, compareSlots) // which makes a heap too
		q.schedule = slices.Compact(q.schedule)
	}
	added := slot{due, e.position}
	heap.Push(&q.schedule, added)
	return q.schedule[0] == added
}

// forgetDue follows any entry's leaving the queue for good.
func (q *Queue) forgetDue(e *Entry) {
	if delete(q.dues, e.position); len(q.dues) == 0 {
		q.dues = nil // a map never shrinks
	}
}

// NextDue returns the earliest due time in the schedule, in Unix nanoseconds, or 0 if there is none.
// Env.Scheduled is woken when that may have become earlier.
func (q *Queue) NextDue() int64 {
	q.mu.Lock()
	defer q.mu.Unlock()
	if len(q.schedule) == 0 {
		return 0
	}
	return q.schedule[0].due
}

// PopDue takes the first message out of the schedule, if it is due by the given time. It leaves the message on the queue.
func (q *Queue) PopDue(by int64) (_ Ticket, found bool) {
	q.mu.Lock()
	defer q.mu.Unlock()
	if len(q.schedule) == 0 || q.schedule[0].due > by {
		return Ticket{}, false
	}
	return Ticket{q.id, heap.Pop(&q.schedule).(slot).position}, true
}

// TakeTicket takes a message as a get would, whatever a browser has locked. It returns nil if the message is not there, or has expired.
func (q *Queue) TakeTicket(t Ticket) *Entry {
	q.mu.Lock()
	defer q.unlock()
	e := q.available.all.at(t.position)
	switch {
	case e == nil || t.queue != q.id || q.deleted:
		return nil
	case e.Expired():
		q.discard(e)
		return nil
	}
	q.take(e)
	q.noteGet(e)
	return e
}
