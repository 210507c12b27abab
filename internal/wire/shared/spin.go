package shared

import (
	"time"

	"golang.org/x/sys/unix"
)

// Waking a thread costs several times what a call does, so an end that waits first looks again and again,
// giving up its core between looks. That pays unless the answer is slow, or the core goes to a thread that keeps it.
const (
	// maxLooks bounds the processor time of one spin, however long other threads make it last.
	maxLooks = 100
	// maxSkipped bounds how many waits go straight to sleep after spins that failed.
	maxSkipped = 64

	// A yield that lasts longer than lostTurn went to a thread that does not yield back.
	lostTurn = time.Millisecond
	// Lost turns may take one part in lossShare of the time, and lossBurst at once.
	lossShare = 32
	lossBurst = 12 * time.Millisecond
)

var epoch = time.Now()

// now reads the monotonic clock.
func now() time.Duration { return time.Since(epoch) }

// YieldThread lets the kernel run another thread on this core.
func YieldThread() { _, _, _ = unix.RawSyscall(unix.SYS_SCHED_YIELD, 0, 0, 0) }

// record is how spins for one kind of wait have fared.
type record struct{ skip, penalty int }

// spinner decides when spinning pays. It belongs to one goroutine at a time.
type spinner struct {
	// repaidAt is when the time lost to other threads will have been made up.
	repaidAt time.Duration
}

// spin reports whether ready became true without sleeping.
func (s *spinner) spin(r *record, yield func(), ready func() bool) bool {
	before := now()
	if s.repaidAt-before > lossBurst*lossShare {
		return false
	}
	if r.skip > 0 {
		r.skip--
		return false
	}
	for range maxLooks {
		yield()
		after := now()
		lost := after-before > lostTurn
		if lost {
			s.repaidAt = max(s.repaidAt, after) + min(after-before, lossBurst)*lossShare
		}
		if ready() {
			r.penalty /= 2
			return true
		}
		if before = after; lost {
			return false
		}
	}
	r.skip, r.penalty = r.penalty, min(2*r.penalty+1, maxSkipped)
	return false
}
