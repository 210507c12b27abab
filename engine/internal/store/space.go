package store

// Gauge is a Store that can tell when its disk is nearly full.
type Gauge interface {
	// Space measures the disk now. known is false if it cannot be measured.
	Space() (space Space, known bool)
}

// Space is in bytes.
type Space struct {
	Free int64
	// Reserve is how much of Free the store needs to go on removing messages, and to start again.
	Reserve int64
}
