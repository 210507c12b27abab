package queue

import (
	"time"

	"github.com/emcue-mq/emcue/engine/internal/message"
	"github.com/emcue-mq/emcue/internal/mq"
)

// activity is what a queue remembers of its traffic.
type activity struct {
	monitored func() bool

	// Since the statistics were last reset.
	since                 time.Time
	puts, gets, highDepth int

	// While monitored. The clock is read only then.
	lastPut, lastGet  time.Time
	recent, longerRun time.Duration
}

func (q *Queue) notePut(e *Entry) {
	a := &q.activity
	a.puts++
	countIn(&q.traffic.Put, e)
	a.highDepth = max(a.highDepth, q.depth)
	if a.monitored() {
		a.lastPut = q.env.Now()
		e.arrived = a.lastPut.UnixNano()
	}
}

func (q *Queue) noteGet(e *Entry) {
	a := &q.activity
	a.gets++
	countIn(&q.traffic.Got, e)
	if !a.monitored() {
		return
	}
	a.lastGet = q.env.Now()
	if e.arrived == 0 {
		return
	}
	waited := time.Duration(a.lastGet.UnixNano() - e.arrived)
	if a.longerRun == 0 {
		a.recent, a.longerRun = waited, waited
	}
	a.recent += (waited - a.recent) / 8
	a.longerRun += (waited - a.longerRun) / 64
}

// Timing is what monitoring has seen. What it has not seen is zero.
type Timing struct {
	LastPut, LastGet time.Time
	// Recent and LongerRun are moving averages of the time that messages spend on the queue.
	Recent, LongerRun time.Duration
	OldestAge         time.Duration
}

// Timing returns what monitoring has seen.
func (q *Queue) Timing() Timing {
	t, stored := q.timingInMemory()
	if len(stored) > 0 { // a failure ends the queue manager
		q.peek(stored, nil, func(_ Stored, m *message.Message) { t.OldestAge = max(t.OldestAge, q.age(&m.MD)) })
	}
	return t
}

// timingInMemory also returns the entries that may be the oldest, and whose ages only the store knows.
func (q *Queue) timingInMemory() (t Timing, stored []Stored) {
	q.mu.Lock()
	defer q.mu.Unlock()
	a := &q.activity
	t = Timing{LastPut: a.lastPut, LastGet: a.lastGet, Recent: a.recent, LongerRun: a.longerRun}
	for rank := range uint8(MaxRank + 1) {
		switch e := q.available.all.after(byPosition, newPosition(rank, 0)); {
		case e == nil || e.position.rank() != rank:
		case e.arrived != 0:
			t.OldestAge = max(t.OldestAge, q.env.Now().Sub(time.Unix(0, e.arrived)))
		case e.form == paged:
			stored = append(stored, e.Stored())
		default:
			t.OldestAge = max(t.OldestAge, q.age(&e.MD))
		}
	}
	return t, stored
}

// age is for a message that came before monitoring began, or before a restart. It is 0 if the context does not say.
func (q *Queue) age(md *mq.MD) time.Duration {
	put, err := time.Parse("20060102150405", string(md.PutDate[:])+string(md.PutTime[:6]))
	if err != nil {
		return 0
	}
	return q.env.Now().Sub(put)
}

// Statistics counts a queue's traffic over an interval. Uncommitted work is included.
type Statistics struct {
	Interval              time.Duration
	Puts, Gets, HighDepth int
}

// ResetStatistics returns the counts since it was last called, and starts them again.
func (q *Queue) ResetStatistics() Statistics {
	q.mu.Lock()
	defer q.mu.Unlock()
	a, now := &q.activity, q.env.Now()
	s := Statistics{now.Sub(a.since), a.puts, a.gets, a.highDepth}
	a.since, a.puts, a.gets, a.highDepth = now, 0, 0, q.depth
	return s
}

// Totals returns the counts since the queue manager started, whatever has been reset.
func (q *Queue) Totals() (puts, gets int) {
	q.mu.Lock()
	defer q.mu.Unlock()
	return int(q.traffic.Put.Messages()), int(q.traffic.Got.Messages())
}
