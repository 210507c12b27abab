package queue

import (
	"cmp"
	"slices"
)

// Settle ends the puts and gets of a unit of work. All their queues are locked together, so whoever
// sees one result can see them all. Waiting gets are served before the locks are released.
func Settle(puts, gets []*Entry, commit bool) { Handoff{}.Settle(puts, gets, commit) }

// Settle is the package's Settle, for a unit of work that has made the promise. The zero Handoff is none.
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
	defer unlockAll(queues)
	if Checked {
		checkUnsettled(puts, gets)
	}
	var shown arrivals
	for _, e := range puts {
		e.queue.settlePut(e, commit, &shown)
	}
	for _, e := range gets {
		e.queue.inFlight--
		e.state = gone
		if commit {
			e.hold(-1)
		} else {
			e.queue.show(e, &shown)
		}
	}
	if h.request != nil {
		h.complete()
	}
	if shown.count == 0 {
		return
	}
	for _, q := range queues {
		q.serveWaiters(shown.only())
	}
	// Only now, so that a waiting get need not read back what has just been written.
	for _, entries := range [...][]*Entry{puts, gets} {
		for _, e := range entries {
			if e.state == available && e.Record != nil {
				e.shed(e.queue.allowance(e.queue.env.Memory.Roomy))
			}
		}
	}
}

func unlockAll(queues []*Queue) {
	var after afterwards
	woken := after.few[:0]
	for _, q := range queues {
		woken = q.release(woken, &after)
	}
	after.finish(queues[0].env, woken)
}

// arrivals counts the entries that one settlement made available.
type arrivals struct {
	count int
	last  *Entry
}

func (a *arrivals) only() *Entry {
	if a.count == 1 {
		return a.last
	}
	return nil
}

func (q *Queue) settlePut(e *Entry, commit bool, shown *arrivals) {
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
		q.show(e, shown)
	} else {
		e.hold(-1)
	}
}

func (q *Queue) show(e *Entry, shown *arrivals) {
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
	shown.count++
	shown.last = e
}
