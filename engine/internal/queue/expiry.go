package queue

import (
	"time"

	"github.com/emcue-mq/emcue/internal/mq"
)

// DiscardExpired removes the messages whose time is up.
func (q *Queue) DiscardExpired() {
	q.mu.Lock()
	defer q.unlock()
	for e := q.available.all.first; e != nil; {
		next := neighbour(byPosition, e, right)
		if q.expired(e) {
			q.discard(e)
		}
		e = next
	}
}

func (q *Queue) discard(e *Entry) {
	if !q.deleted {
		q.traffic.Expired++
	}
	q.available.remove(e)
	q.count(e, -1)
	e.countMarks(-1)
	e.state, e.browsing = gone, nil
	e.hold(-1)
	q.forgetDue(e)
	q.discarded = append(q.discarded, e)
}

// expired is false for a locked message, which its browser must be able to get.
func (q *Queue) expired(e *Entry) bool {
	return e.Expired() && (e.browsing == nil || e.browsing.lockedBy == nil)
}

// Expired is a discarded message that asked for an expiry report.
type Expired struct {
	*Entry
	// Prepaid is the report's, and is 0 if that may keep more memory than the message did.
	Prepaid int64
}

const (
	// A batch of expired messages ends at either of these, or at a share of a small budget.
	batchLength = 1000
	batchBytes  = 8 << 20
	batchShare  = 32
	// A batch that has no room looks again every batchPoll. It then goes on regardless, since it may be waiting for its own caller.
	batchPoll     = 5 * time.Millisecond
	batchPatience = 5 * time.Second
)

// Pace hands discarded entries to finish a few megabytes at a time, each batch with those of it that need an expiry report.
// So the reports of one batch have been stored and have left memory before the next is read. It takes over entries.
func (m *Memory) Pace(entries []*Entry, finish func(batch []*Entry, expired []Expired)) {
	// Those that need reports count until their batch comes, so that no put can take the memory which the reports inherit.
	due := make([]bool, len(entries))
	// The bound keeps reports that nobody reads from taking, a few at a time, what is kept for others.
	prepaid := m.Limit / 4
	for i, e := range entries {
		due[i] = e.MD.Report&mq.MQRO_EXPIRATION != 0 && e.Expired()
		if due[i] {
			m.used.Add(e.Hold(1))
			prepaid += entryBytes + e.Bytes()
		}
	}
	for len(entries) > 0 {
		count, bytes := m.nextBatch(entries, due)
		working := 2 * bytes // as read, and as written
		m.beginBatch(working)
		var expired []Expired
		for i, e := range entries[:count] {
			if !due[i] {
				continue
			}
			freed, inherited := -e.Hold(-1), prepaid
			if !e.Paged() && freed <= int64(e.Length()) { // other copies of the publication still keep its body
				inherited = 0
			}
			m.used.Add(-freed)
			expired = append(expired, Expired{e, inherited})
		}
		finish(entries[:count], expired)
		m.endBatch(working)
		clear(entries[:count])
		entries, due = entries[count:], due[count:]
	}
}

func (m *Memory) nextBatch(entries []*Entry, due []bool) (count int, bytes int64) {
	most := int64(batchBytes)
	if m.Limit > 0 {
		most = min(most, m.Limit/batchShare)
	}
	for ; count < min(len(entries), batchLength) && bytes < most; count++ {
		if due[count] {
			bytes += int64(entries[count].Length())
		}
	}
	return count, bytes
}

// beginBatch counts the memory that a batch works in. One batch at a time always has room.
func (m *Memory) beginBatch(bytes int64) {
	if bytes == 0 {
		return
	}
	for began := time.Now(); ; time.Sleep(batchPoll) {
		m.other.Add(bytes)
		if m.batches.Add(1) == 1 || m.fits(0, forPuts) || time.Since(began) > batchPatience {
			return
		}
		m.endBatch(bytes)
	}
}

func (m *Memory) endBatch(bytes int64) {
	if bytes != 0 {
		m.other.Add(-bytes)
		m.batches.Add(-1)
	}
}
