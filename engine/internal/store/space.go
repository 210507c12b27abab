package store

import "errors"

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
