package store

import "errors"

// Snapshot is a store's content at one moment. One goroutine uses it at a time. A visit may take any time,
// and its slices are valid only while it lasts. The memory that a snapshot needs does not grow with the store.
type Snapshot interface {
	// Size returns the bytes in all records' keys and values, and in all bodies.
	Size() (int64, error)
	// Tables returns, in order, those that hold a record, whether or not this release knows them.
	Tables() ([]Table, error)
	// Load visits a table's records in key order.
	Load(table Table, visit func(key, value []byte) error) error
	// Bodies visits every body in the order of their ids. One that is not whole is ErrDamaged.
	Bodies(visit func(Body) error) error
	Close() error
}

// WithReader returns b with the function that Read calls.
func WithReader(b *Backend, read func() (Snapshot, error)) *Backend {
	return &Backend{open: b.open, read: read}
}

// Read returns a snapshot of the backend's store without creating or changing anything.
// It may fail while the store is open, and Open may fail until the snapshot is closed.
func Read(b *Backend) (Snapshot, error) {
	if b.read == nil {
		return nil, errors.New("this kind of store can be read only by its queue manager")
	}
	return b.read()
}
