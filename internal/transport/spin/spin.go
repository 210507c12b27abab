// Package spin lets one end wait for the other without Go's scheduler.
//
// Waking a thread costs several times what a call does, so an end that waits first looks again and again,
// giving up its core between looks. That pays unless the answer is slow, or the core goes to a thread that keeps it.
//
// Such an end reads shared memory or makes raw system calls, so the race detector does not see that what is received
// was sent earlier, and would report races in programs that synchronise by messages. RaceRelease and RaceAcquire tell it.
package spin

import (
	"time"

	"golang.org/x/sys/unix"
)

const (
	// maxLooks bounds the processor time of one spin, however long other threads make it last.
	maxLooks = 100
	// maxSkipped bounds how many waits go straight to sleep after spins that failed.
	maxSkipped = 64

	// A yield that lasts longer than longYield went to a thread that does not yield back.
	longYield = 1500 * time.Microsecond
	// Each spin that succeeds earns what a sleep would have cost, and long yields are paid from that.
	// So a collection or a flush is forgiven, and a neighbour that is always busy is not.
	earning   = 100 * time.Microsecond
	maxCredit = 30 * time.Millisecond
	maxLoss   = 5 * time.Millisecond
	// Spinning that is in debt pauses, for twice as long each time, until it has earned its full credit again.
	minPause = 32 * time.Millisecond
	maxPause = 32 * minPause
)

var epoch = time.Now()

// Now reads the monotonic clock.
func Now() time.Duration { return time.Since(epoch) }

// On returns a time as Now gives it.
func On(t time.Time) time.Duration { return t.Sub(epoch) }

// YieldThread lets the kernel run another thread on this core.
func YieldThread() { _, _, _ = unix.RawSyscall(unix.SYS_SCHED_YIELD, 0, 0, 0) }

// Record is how spins for one kind of wait have fared.
type Record struct{ skip, penalty int }

// Spinner belongs to one goroutine at a time.
type Spinner struct {
	spent, pause, resumeAt time.Duration
}

// Until reports whether ready became true without sleeping.
func (s *Spinner) Until(r *Record, yield func(), ready func() bool) bool {
	before := Now()
	if before < s.resumeAt {
		return false
	}
	if r.skip > 0 {
		r.skip--
		return false
	}
	for range maxLooks {
		yield()
		after := Now()
		if after-before > longYield && !s.pay(after-before, after) {
			return false
		}
		before = after
		if ready() {
			r.penalty /= 2
			s.spent = max(0, s.spent-earning)
			if s.spent == 0 {
				s.pause = 0
			}
			return true
		}
	}
	r.skip, r.penalty = r.penalty, min(2*r.penalty+1, maxSkipped)
	return false
}

// pay reports whether a long yield could be afforded.
func (s *Spinner) pay(lost, now time.Duration) bool {
	s.spent += min(lost, maxLoss)
	if s.spent <= maxCredit {
		return true
	}
	s.pause = min(max(minPause, 2*s.pause), maxPause)
	// To a thread that spins, those that sleep look like busy neighbours. So all resume together, by the wall clock.
	s.spent, s.resumeAt = maxCredit-maxLoss, now+s.pause-time.Duration(time.Now().UnixNano())%s.pause
	return false
}

// Kinds is how many kinds of wait a Waiter tells apart.
const Kinds = 32

// firstWaits is how many of a Waiter's waits sleep at once. On a busy machine each Waiter makes long yields before it learns to stop,
// which would slow a program that makes many connections, or only a few calls.
const firstWaits = 16

// Waiter spins for answers of several kinds, since some come quickly and others do not.
type Waiter struct {
	spinner Spinner
	records [Kinds]Record
	kind    int
	slept   int
}

// Expect says what kind of answer the next waits are for.
func (w *Waiter) Expect(kind int) { w.kind = kind % Kinds }

// Until reports whether ready became true without sleeping.
func (w *Waiter) Until(yield func(), ready func() bool) bool {
	if w.slept < firstWaits {
		w.slept++
		return false
	}
	return w.spinner.Until(&w.records[w.kind], yield, ready)
}
