package queue

import "sync/atomic"

// rankSet has a bit for each rank.
type rankSet uint16

// backlog counts the entries in a queue's depth by rank, so that triggering never walks a queue.
type backlog struct {
	counts   [MaxRank + 1]int
	occupied rankSet
	// bytes is the memory that the queue would keep if it shared no message. It changes without the queue's lock.
	bytes atomic.Int64
	overhead
}

// count adds an entry to the depth, or with -1 takes it out.
func (q *Queue) count(e *Entry, delta int) {
	rank, b := e.Place().Rank, &q.backlog
	q.depth += delta
	q.countEndings(e, delta)
	b.counts[rank] += delta
	if b.occupied |= 1 << rank; b.counts[rank] == 0 {
		b.occupied &^= 1 << rank
	}
}

// Backlog returns how much of the depth has at least this rank, and how many handles are open for input.
func (q *Queue) Backlog(rank uint8) (messages, inputs int) {
	q.mu.Lock()
	defer q.mu.Unlock()
	for _, count := range q.backlog.counts[rank:] {
		messages += count
	}
	return messages, q.readers.inputs
}

// CameFirst reports whether the queue had nothing of at least this rank when the entry was put.
func (e *Entry) CameFirst(rank uint8) bool { return e.ranksBefore>>rank == 0 }

// CameFirst reports whether the reader is for input, and no other was when it opened.
func (r *Reader) CameFirst() bool { return r.first }
