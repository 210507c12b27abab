package store

import (
	"errors"
	"sync"
	"time"
)

// This file has what a store may offer beyond Store, and what the stores share.

// ErrFull is wrapped by Apply's error if there was no room, none of the batch was kept, and the store can go on.
var ErrFull = errors.New("the store's disk is full")

// Gauge is a Store that can tell when its disk is nearly full.
type Gauge interface {
	// Space measures the disk now. known is false if it cannot be measured.
	Space() (space Space, known bool)
}

// Space is in bytes.
type Space struct {
	Free int64
	// Reserve is how much of Free the store needs to give back the space of removed messages.
	Reserve int64
	// Floor is the part of Reserve that it needs to go on writing at all.
	Floor int64
}

var (
	// ErrHeld is wrapped by Open's error when another instance has the lease of a shared store.
	ErrHeld = errors.New("another instance is active")
	// ErrUnavailable is wrapped by an error that opening the store again later may cure.
	ErrUnavailable = errors.New("the database is unavailable")
)

// Leased is a Store that instances on several machines share, one at a time. It refuses the batches of one whose lease has ended.
type Leased interface {
	// CheckLease returns nil only if no other instance can have opened the store yet. It asks nobody, and once it fails it always does.
	CheckLease() error
	// OnLoss has lost called once, as soon as CheckLease would fail, unless the store is closed first. lost must not wait.
	OnLoss(lost func(error))
	// LeaseLength is how long an instance may be silent before another takes over.
	LeaseLength() time.Duration
	// Warnings names the settings under which acknowledged batches could be lost.
	Warnings() []string
}

// AsShared marks a backend whose stores are Leased, and returns it.
func AsShared(b *Backend) *Backend {
	b.shared = true
	return b
}

// Shared reports whether the backend's stores are Leased. b may be nil.
func Shared(b *Backend) bool { return b != nil && b.shared }

// BulkReader is a Store that reads many records for less than ReadRecord would take, above all if their keys are in order.
type BulkReader interface {
	ReadRecords(table Table, keys [][]byte) ([][]byte, error)
}

// ReadRecords returns what ReadRecord would for each key.
func ReadRecords(s Store, table Table, keys [][]byte) (values [][]byte, err error) {
	if bulk, ok := s.(BulkReader); ok {
		return bulk.ReadRecords(table, keys)
	}
	values = make([][]byte, len(keys))
	for i, key := range keys {
		if values[i], err = s.ReadRecord(table, key); err != nil {
			return nil, err
		}
	}
	return values, nil
}

// ChunkCounts is for a store that splits long bodies. It has each body of more than one chunk, so that dropping a body needs no read.
// The zero value is empty, and any goroutine may use it.
type ChunkCounts struct {
	mu     sync.Mutex
	counts map[uint64]uint32
}

// Remember notes how many chunks a body has.
func (c *ChunkCounts) Remember(id uint64, count uint32) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.counts == nil {
		c.counts = map[uint64]uint32{}
	}
	c.counts[id] = count
}

// Of returns how many chunks a body has.
func (c *ChunkCounts) Of(id uint64) uint32 {
	c.mu.Lock()
	defer c.mu.Unlock()
	return max(1, c.counts[id])
}

// Forget undoes Remember.
func (c *ChunkCounts) Forget(id uint64) {
	c.mu.Lock()
	defer c.mu.Unlock()
	delete(c.counts, id)
}
