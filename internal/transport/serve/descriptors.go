package serve

import (
	"net"
	"os"
	"syscall"
	"time"

	"github.com/emcue-mq/emcue/internal/host/capacity"
	"github.com/emcue-mq/emcue/internal/transport"
)

// fewUnauthenticated replaces maxUnauthenticated while descriptors are short.
const fewUnauthenticated = 8

// unauthenticatedAllowed keeps silent peers from taking the store's descriptors.
// The kernel gives out the lowest free one, so a high one shows that those below it are in use.
func unauthenticatedAllowed(conn net.Conn, allowed int) int {
	_ = transport.WithDescriptor(conn.(syscall.Conn), func(fd int) error { // fails only once the connection is closed
		if fd >= capacity.Sockets() {
			allowed = min(allowed, fewUnauthenticated)
		}
		return nil
	})
	return allowed
}

// spareDescriptor lets a process that has no other hang up on a client, which would else wait until it timed out.
type spareDescriptor struct{ file *os.File }

func (d *spareDescriptor) take() {
	if d.file == nil {
		d.file, _ = os.Open(os.DevNull) // tried again after the next failure
	}
}

func (d *spareDescriptor) release() {
	if d.file != nil {
		_ = d.file.Close() // nothing was written
		d.file = nil
	}
}

// turnAway follows a failed accept.
func (d *spareDescriptor) turnAway(listener net.Listener) {
	defer d.take()
	timed, ok := listener.(interface{ SetDeadline(time.Time) error })
	if d.file == nil || !ok {
		time.Sleep(acceptPause)
		return
	}
	d.release()
	// Accept fails for want of a descriptor even when nobody is waiting, and later clients may find one free.
	_ = timed.SetDeadline(time.Now().Add(acceptPause)) // these fail only once the listener is closed
	conn, err := listener.Accept()
	_ = timed.SetDeadline(time.Time{})
	if err == nil {
		_ = conn.Close() // nothing was written
	} else if !os.IsTimeout(err) {
		time.Sleep(acceptPause)
	}
}
