package pebblestore

import (
	"context"
	"errors"
	"sync"
	"time"
)

const (
	// The store is quiet if fewer than quietBatches batches delete something in quietPeriod.
	quietPeriod  = time.Second
	quietBatches = 100
	// Tables may take twice the size of what they hold, and toleratedWaste more, unless the disk is short.
	toleratedWaste = 1 << 20
	// keysPerDeletion bounds the work of measuring: that many keys may be read for each that was deleted.
	keysPerDeletion = 16
	// Each attempt to compact adds a sublevel, and only success takes them away. Pebble stops all writes at 100,
	// so from crowdedSublevels on, half of the keys must have been deleted before the next.
	crowdedSublevels = 32
)

// reclaimer gives back the disk space of what has been deleted. Pebble compacts only as more is written,
// so a drained queue would keep its space until the next traffic. While nothing is deleted it has no timer.
type reclaimer struct {
	store  *pebbleStore
	closed context.Context
	cancel context.CancelFunc

	mu    sync.Mutex
	timer *time.Timer // nil unless a look is due
	// batches counts since the timer was set, and deletions since the store was measured.
	batches, deletions int
	measuredKeys       int
	// gaveWay is set if the last attempt had no room. abandon ends the one in progress, if any.
	gaveWay bool
	abandon context.CancelCauseFunc

	working sync.Mutex
}

func newReclaimer(s *pebbleStore) *reclaimer {
	r := &reclaimer{store: s}
	r.closed, r.cancel = context.WithCancel(context.Background())
	return r
}

// deleted is told how many records and chunks a batch deletes.
func (r *reclaimer) deleted(keys int) {
	if keys == 0 {
		return
	}
	r.store.gate.hasten()
	r.mu.Lock()
	defer r.mu.Unlock()
	r.batches++
	r.deletions += keys
	r.schedule()
}

func (r *reclaimer) look() {
	r.working.Lock()
	defer r.working.Unlock()
	if r.closed.Err() != nil {
		return
	}
	var crowded bool
	if r.store.fuse.guard(func() error {
		crowded = r.store.db.Metrics().Levels[0].Sublevels >= crowdedSublevels
		return nil
	}) != nil || !r.due(r.store.short(), crowded) {
		return
	}
	err := r.compactIfWasteful() // any other failure has blown the fuse, so the next call reports it
	r.mu.Lock()
	defer r.mu.Unlock()
	r.gaveWay = errors.Is(err, errGaveWay)
}

// compactionGaveWay ends an attempt that is out of date. Pebble puts its own compactions first, so one that keeps giving way
// holds the attempt up, and only a new attempt shows it what has been deleted since.
func (r *reclaimer) compactionGaveWay() {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.abandon != nil && r.deletions > 0 {
		r.abandon(errGaveWay)
	}
}

func (r *reclaimer) beginAttempt() (context.Context, context.CancelCauseFunc) {
	r.mu.Lock()
	defer r.mu.Unlock()
	attempt, abandon := context.WithCancelCause(r.closed)
	r.abandon = abandon
	return attempt, abandon
}

func (r *reclaimer) schedule() {
	if r.timer == nil {
		r.timer = time.AfterFunc(quietPeriod, r.look)
	}
}

// due does not wait for quiet if the disk is short.
func (r *reclaimer) due(short, crowded bool) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	busy := r.batches >= quietBatches && !short
	r.batches = 0
	if busy {
		r.timer.Reset(quietPeriod)
		return false
	}
	r.timer = nil
	if crowded && r.gaveWay && r.deletions*2 < r.measuredKeys || !r.gaveWay && r.deletions*keysPerDeletion < r.measuredKeys {
		return false
	}
	r.deletions, r.measuredKeys = 0, 0
	return true
}

func (r *reclaimer) compactIfWasteful() error {
	s := r.store
	tables, err := s.tablesSize()
	if err != nil || tables <= toleratedWaste {
		return err
	}
	if held, err := r.measure(); err != nil || tables <= 2*held+toleratedWaste && !s.short() {
		return err
	}
	attempt, end := r.beginAttempt()
	defer end(nil)
	if err := s.fuse.guard(func() error {
		const inPieces = true // so that closing waits for only one
		err := s.db.Compact(attempt, []byte{0}, []byte{0xFF}, inPieces)
		if errors.Is(err, errGaveWay) {
			end(err)
		}
		if attempt.Err() != nil {
			return nil
		}
		return err
	}); err != nil {
		return err
	}
	return context.Cause(attempt)
}

// measure returns about how many bytes the store holds, without reading any body.
func (r *reclaimer) measure() (held uint64, err error) {
	const keyOverhead = 32
	s, keys := r.store, 0
	count := func(bytes uint64) error {
		held += bytes + keyOverhead
		keys++
		return r.closed.Err()
	}
	err = s.scanBodyKeys(s.db, lengthPrefix, func(_, length uint64) error { return count(length) })
	if err == nil {
		err = s.scan(s.db, []byte{recordPrefix}, func(key, value []byte) error { return count(uint64(len(key) + len(value))) })
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	r.measuredKeys = keys
	return held, err
}

// close returns once the reclaimer has stopped using the store.
func (r *reclaimer) close() {
	r.cancel()
	r.working.Lock()
	defer r.working.Unlock()
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.timer != nil {
		r.timer.Stop()
	}
}
