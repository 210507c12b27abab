package dial

import (
	"io"
	"os"
	"runtime"
	"sync/atomic"
	"syscall"
	"time"

	"github.com/emcue-mq/emcue/internal/host/panics"
	"github.com/emcue-mq/emcue/internal/link"
	"github.com/emcue-mq/emcue/internal/transport/spin"
)

// Host is the process that a client lives in. A Go program and a C program differ in how they may block.
type Host interface {
	// Getenv reads the environment as it is now.
	Getenv(name string) string
	// Socket takes over a connected, blocking, close-on-exec socket. One goroutine may write while another
	// reads, and Close ends a blocked read. A write to a closed peer returns an error and raises no signal.
	Socket(fd int) (io.ReadWriteCloser, error)
	// NewParker returns a Parker for one waiting call at a time.
	NewParker() link.Parker
	// Yield lets other work have the core for a moment.
	Yield()
}

// GoHost is the Host of a Go program: waits park the goroutine, not its thread.
type GoHost struct{}

// Getenv implements Host.
func (GoHost) Getenv(name string) string { return os.Getenv(name) }

// Socket implements Host.
func (GoHost) Socket(fd int) (io.ReadWriteCloser, error) {
	if err := syscall.SetNonblock(fd, true); err != nil {
		_ = syscall.Close(fd) // the first error is the one to report
		return nil, err
	}
	return os.NewFile(uintptr(fd), "queue manager socket"), nil
}

// NewParker implements Host.
func (GoHost) NewParker() link.Parker { return link.NewParker() }

// Yield implements Host. The answer may depend on another goroutine, as well as on another process.
func (GoHost) Yield() {
	runtime.Gosched()
	spin.YieldThread()
}

// Await runs work on another goroutine and waits through the host, so that a C program still gets its signals.
// It also returns if work panics.
func Await(host Host, work func()) {
	var done atomic.Bool
	parker := host.NewParker()
	finish := func() {
		done.Store(true)
		parker.Unpark()
	}
	go panics.Guard(func() {
		work()
		finish()
	}, finish)()
	for !done.Load() {
		parker.Park(time.Time{})
	}
}
