package store

import (
	"errors"
	"time"
)

var (
	// ErrHeld is wrapped by Open's error when another instance has the lease of a shared store.
	ErrHeld = errors.New("another instance is active")
	// ErrUnavailable is wrapped by an error that opening the store again later may cure.
	ErrUnavailable = errors.New("the database is unavailable")
)

// Leased is a Store that instances on several machines take turns at. It refuses the batches of one whose turn is over.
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
