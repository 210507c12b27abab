package link

import "time"

// Parker puts the thread that is making a call to sleep, in whatever way suits its transport and host.
type Parker interface {
	// Park returns after an Unpark, at the deadline (if it is not zero), or for no reason.
	// It returns false once the client has gone.
	Park(deadline time.Time) bool
	// Unpark ends the current Park, or else the next one. Any goroutine may call it, at any time, and it never blocks.
	Unpark()
}

// NewParker returns a Parker that puts a goroutine to sleep, and not its thread.
func NewParker() Parker { return make(channelParker, 1) }

type channelParker chan struct{}

func (p channelParker) Park(deadline time.Time) bool {
	if deadline.IsZero() {
		<-p
		return true
	}
	timer := time.NewTimer(time.Until(deadline))
	defer timer.Stop()
	select {
	case <-p:
	case <-timer.C:
	}
	return true
}

func (p channelParker) Unpark() {
	select {
	case p <- struct{}{}:
	default:
	}
}
