package queue

import "time"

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
	q.mu.Lock()
	defer q.mu.Unlock()
	a := &q.activity
	t := Timing{LastPut: a.lastPut, LastGet: a.lastGet, Recent: a.recent, LongerRun: a.longerRun}
	now := q.env.Now()
	for rank := range uint8(MaxRank + 1) {
		e := q.available.all.after(byPosition, newPosition(rank, 0))
		if e == nil {
			continue
		}
		arrived := time.Unix(0, e.arrived)
		if e.arrived == 0 { // before monitoring began, or before a restart
			m, result := e.read(never)
			if result.Failed() {
				continue
			}
			var err error
			if arrived, err = time.Parse("20060102150405", string(m.MD.PutDate[:])+string(m.MD.PutTime[:6])); err != nil {
				continue
			}
		}
		t.OldestAge = max(t.OldestAge, now.Sub(arrived))
	}
	return t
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
