// Package store is the contract between a queue manager and whatever keeps its durable state, and the encoding of what is stored.
// A store knows records and bodies only as bytes; their meaning belongs to the packages that write them.
package store

import (
	"errors"
	"sync/atomic"
)

// FormatVersion numbers the encoding of everything in a store, the records' contents included.
// A store remembers it and refuses to open for a release that knows only older ones.
const FormatVersion = 1

// ErrDamaged is wrapped by every error that reports lost or corrupt data.
var ErrDamaged = errors.New("the store is damaged")

// Table is one kind of record. The values are part of the stored format.
type Table byte

// The tables. A store must accept any value, so that a later release can add one.
const (
	Objects       Table = 'o'
	Subscriptions Table = 's'
	Messages      Table = 'm'
	Retained      Table = 'r'
	Authorities   Table = 'a'
	Users         Table = 'u'
	ChannelRules  Table = 'c'
	Cluster       Table = 'k'
	Transfers     Table = 't'
	Relatives     Table = 'h'
)

// Store keeps records and message bodies. Every method may be called from many goroutines at once.
type Store interface {
	// Apply makes the whole batch durable, or none of it, and returns once it is. Batches applied at
	// the same time should share a sync. The store keeps no reference to the batch.
	// After an error other than ErrFull nothing is known about the batch, and the queue manager stops.
	Apply(batch *Batch) error
	// Load visits a table's records in key order. The slices are valid only during the visit.
	Load(table Table, visit func(key, value []byte) error) error
	// ReadRecord returns a record's value, which the caller then owns. A missing record is ErrDamaged.
	ReadRecord(table Table, key []byte) ([]byte, error)
	// BodyIDs visits the id of every body without reading it, so that unreferenced ones can be dropped.
	BodyIDs(visit func(id uint64) error) error
	// ReadBody returns a body, which the caller then owns. A missing body is ErrDamaged.
	ReadBody(id uint64) ([]byte, error)
	// Snapshot returns the content as it is now: every batch that Apply has returned for, and each other
	// whole or not at all. It delays no other call, however long it is kept.
	Snapshot() (Snapshot, error)
	// Close records a clean stop. Every snapshot has been closed, and no other call is in progress or follows.
	Close() error
}

// Batch is a set of changes that take effect together. Changes to one record apply in order.
type Batch struct {
	Records       []Record
	Bodies        []Body
	DroppedBodies []uint64
}

// Record sets a key's value, or deletes the key when Value is nil.
type Record struct {
	Table      Table
	Key, Value []byte
}

// Body is the data of a message, of 0 bytes to a little over 100 MB. An id is written at most once
// while its body exists.
type Body struct {
	ID   uint64
	Data []byte
}

// Set adds a record, or replaces the one with that key. value must not be nil.
func (b *Batch) Set(table Table, key, value []byte) {
	b.Records = append(b.Records, Record{table, key, value})
}

// Delete removes a record if it exists.
func (b *Batch) Delete(table Table, key []byte) {
	b.Records = append(b.Records, Record{table, key, nil})
}

// Empty reports whether applying the batch would change nothing.
func (b *Batch) Empty() bool { return len(b.Records)+len(b.Bodies)+len(b.DroppedBodies) == 0 }

// Backend is a store that has not been opened. It has no exported fields or methods, so public
// packages can pass one around without making Store part of their API.
type Backend struct {
	open func() (Store, error)
	read func() (Snapshot, error)
	// shared is set if its stores are Leased.
	shared bool
	// held is set if the last Open found another instance active, and awaited if the one before it did.
	held, awaited atomic.Bool
}

// NewBackend wraps the function that opens a store.
func NewBackend(open func() (Store, error)) *Backend { return &Backend{open: open} }

// Open opens the backend's store, creating it if need be.
func Open(b *Backend) (Store, error) {
	s, err := b.open()
	b.awaited.Store(b.held.Swap(errors.Is(err, ErrHeld)))
	return s, err
}

// WasAwaited reports whether the backend's store was opened after standing by for another instance.
func WasAwaited(b *Backend) bool { return b.awaited.Load() }
