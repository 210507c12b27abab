package queue

import (
	"cmp"
	"slices"
)

// Settle ends the puts and gets of a unit of work. All their queues are locked together, so whoever
// sees one result can see them all. Waiting gets are served before the locks are released.
func Settle(puts, gets []*Entry, commit bool) { Handoff{}.Settle(puts, gets, commit) }

// Settle is the package's Settle, for a unit of work that has begun the hand-off. The zero Handoff is none.
func (h Handoff) Settle(puts, gets []*Entry, commit bool) {
	var few [4]*Queue
	queues := few[:0]
	if h.entry != nil { // its put may have been undone since, and its get must still be let go
		queues = append(queues, h.entry.queue)
	}
	for _, entries := range [...][]*Entry{puts, gets} {
		for _, e := range entries {
			if len(queues) == 0 || queues[len(queues)-1] != e.queue {
				queues = append(queues, e.queue)
			}
		}
	}
	if len(queues) == 0 {
		return
	}
	if len(queues) > 1 {
		slices.SortFunc(queues, func(a, b *Queue) int { return cmp.Compare(a.id, b.id) })
		queues = slices.Compact(queues)
	}
	for _, q := range queues {
		q.mu.Lock()
	}
	defer unlockAll(queues...)
	if Checked {
		checkUnsettled(puts, gets)
	}
	for _, e := range puts {
		e.queue.settlePut(e, commit)
	}
	for _, e := range gets {
		if e.state == taken {
			e.queue.inFlight--
		}
		e.state = gone
		if commit {
			e.hold(-1)
			e.queue.forgetDue(e)
		} else {
			e.queue.show(e)
		}
	}
	if h.request != nil {
		h.complete()
	}
	shown := gets
	if commit {
		shown = puts
	}
	if !slices.ContainsFunc(shown, func(e *Entry) bool { return e.state == available }) {
		return
	}
	var only *Entry
	if len(shown) == 1 {
		only = shown[0]
	}
	for _, q := range queues {
		q.serveWaiters(only)
	}
	// Only now, so that a waiting get need not read back what has just been written.
	for _, e := range shown {
		if e.state == available && e.Record != nil {
			e.shed(e.queue.allowance(e.queue.env.Memory.Roomy))
		}
	}
}

func (q *Queue) settlePut(e *Entry, commit bool) {
	q.inFlight--
	wasReserved := e.state == reserved
	if own := q.unsettled[e.owner]; own != nil {
		if wasReserved {
			own.remove(e)
		}
		if own.all.root == nil {
			delete(q.unsettled, e.owner)
		}
	}
	e.owner, e.state = nil, gone
	if wasReserved {
		q.count(e, -1)
	}
	if wasReserved && commit {
		q.show(e)
	} else {
		e.hold(-1)
	}
}

func (q *Queue) show(e *Entry) {
	if e.form == bodiless {
		e.become(e.standIn(), paged)
	}
	if q.deleted {
		e.hold(-1)
		q.discarded = append(q.discarded, e)
		return
	}
	e.state = available
	e.shows++
	q.available.add(e)
	q.count(e, 1)
	q.reconsider(e)
	if q.addToSchedule(e, e.Delay) {
		q.woken = append(q.woken, q.env.Scheduled)
	}
}
