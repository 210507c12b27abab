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
	// Any other failure has blown the fuse, so the next call reports it.
	if r.due(r.store.short()) && errors.Is(r.compactIfWasteful(), errGaveWay) {
		r.retry()
	}
}

// retry makes the next look due, whatever is deleted meanwhile. The gate paces it.
func (r *reclaimer) retry() {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.measuredKeys = 0
	r.schedule()
}

func (r *reclaimer) schedule() {
	if r.timer == nil {
		r.timer = time.AfterFunc(quietPeriod, r.look)
	}
}

// due does not wait for quiet if the disk is short.
func (r *reclaimer) due(short bool) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	busy := r.batches >= quietBatches && !short
	r.batches = 0
	if busy {
		r.timer.Reset(quietPeriod)
		return false
	}
	r.timer = nil
	if r.deletions*keysPerDeletion < r.measuredKeys {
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
	var outcome error
	if err := s.fuse.guard(func() error {
		const inPieces = true // so that closing waits for only one
		if outcome = s.db.Compact(r.closed, []byte{0}, []byte{0xFF}, inPieces); r.closed.Err() != nil || errors.Is(outcome, errGaveWay) {
			return nil
		}
		return outcome
	}); err != nil {
		return err
	}
	return outcome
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
