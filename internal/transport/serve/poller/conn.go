package poller

import (
	"errors"
	"iter"
	"sync"
	"sync/atomic"
	"syscall"
	"time"

	"golang.org/x/sys/unix"

	"github.com/emcue-mq/emcue/internal/host/panics"
	"github.com/emcue-mq/emcue/internal/transport"
	"github.com/emcue-mq/emcue/internal/transport/shm"
	"github.com/emcue-mq/emcue/internal/transport/spin"
)

// Conn is the server's end of a stream, on a socket or in shared memory. Read is for the function given to Serve,
// and so is Write if the stream is in memory. Any goroutine may do the rest.
type Conn struct {
	// memory is nil if the socket carries the stream. Otherwise the socket is its doorbell.
	memory *shm.Memory
	poller *poller
	events *events
	// id names the connection in its events. A descriptor would not do: it can be reused while an event is on its way.
	id int32

	// open keeps the descriptor's number from being reused under another goroutine.
	open   sync.RWMutex
	fd     int
	closed bool

	// Deadlines on the monotonic clock, or none, or passed.
	readBy, writeBy atomic.Int64
	// signalled asks to be resumed, whatever the stream says.
	signalled, hungUp, readable atomic.Bool
	// watched is set while a poller has the connection, or is about to.
	watched  atomic.Bool
	writable chan struct{}
	finished chan struct{}

	// These belong to whoever runs the connection.
	resume    func() (shm.Need, bool)
	suspend   func(shm.Need) bool
	needs     shm.Need
	lastSweep uint64 // the poller's count of sweeps
	alarm     *time.Timer
}

const (
	none   = 0
	passed = -1
)

// Adopt takes a copy of a socket, whose original the caller should close, and its memory, if any. Serve must follow.
func Adopt(socket syscall.Conn, memory *shm.Memory) (*Conn, error) {
	fd, err := transport.Duplicate(socket)
	if err != nil {
		return nil, err
	}
	c := &Conn{
		fd: fd, memory: memory, poller: choosePoller(memory != nil), needs: shm.NeedData,
		writable: make(chan struct{}, 1), finished: make(chan struct{}),
	}
	c.watched.Store(true) // until Serve has something to run
	if err := c.poller.join(c); err != nil {
		return nil, errors.Join(err, unix.Close(c.fd))
	}
	return c, nil
}

// Serve runs serve as a coroutine, which shares a goroutine with other connections'. Then it releases the socket and the memory.
func (c *Conn) Serve(serve func()) {
	c.resume, _ = iter.Pull(func(suspend func(shm.Need) bool) {
		c.suspend = suspend
		serve()
	})
	c.signalled.Store(true)
	c.poller.add(c)
	<-c.finished
	if c.alarm != nil {
		c.alarm.Stop()
	}
	c.hungUp.Store(true)
	c.wakeWriter()
	c.open.Lock()
	defer c.open.Unlock()
	c.poller.leave(c)
	c.closed = true
	_ = unix.Close(c.fd) // the last bytes are with the kernel, or in the memory
	c.memory.Release()
}

// HangUp ends reads and writes, as if the client had died.
func (c *Conn) HangUp() {
	c.hungUp.Store(true)
	c.wakeWriter()
	c.signal()
	c.open.RLock()
	defer c.open.RUnlock()
	if !c.closed {
		_ = unix.Shutdown(c.fd, unix.SHUT_RDWR) // fails only if the client already has
	}
}

// KnownHungUp reports whether the end of the connection has been noticed.
func (c *Conn) KnownHungUp() bool { return c.hungUp.Load() }

// HungUp also asks the kernel, since the poller may be busy or asleep.
func (c *Conn) HungUp() bool {
	if c.KnownHungUp() {
		return true
	}
	c.open.RLock()
	defer c.open.RUnlock()
	return c.closed || PeerHungUp(c.fd)
}

// SetReadDeadline is as net.Conn's, except that a deadline which has not passed takes effect at the next Read.
func (c *Conn) SetReadDeadline(t time.Time) {
	deadline := onClock(t)
	c.readBy.Store(deadline)
	if deadline == passed {
		c.activate()
	}
}

// SetWriteDeadline is as net.Conn's.
func (c *Conn) SetWriteDeadline(t time.Time) {
	c.writeBy.Store(onClock(t))
	c.wakeWriter()
	c.signal()
}

func onClock(t time.Time) int64 {
	const longAgo = 1000
	switch {
	case t.IsZero():
		return none
	case t.Unix() < longAgo: // the usual way to interrupt, told cheaply
		return passed
	}
	return max(1, int64(spin.On(t)))
}

func reached(deadline int64) bool { return deadline != none && deadline <= int64(spin.Now()) }

// Blocking says that the connection is about to be slow, so that the others do not wait for it.
func (c *Conn) Blocking() { c.poller.handOff(c) }

func (c *Conn) signal() {
	c.signalled.Store(true)
	c.activate()
}

func (c *Conn) activate() {
	if c.claim() {
		c.poller.add(c)
	}
}

func (c *Conn) claim() bool { return !c.watched.Load() && c.watched.CompareAndSwap(false, true) }

// notice takes the socket's events, and reports whether the poller must now watch the connection.
func (c *Conn) notice(events uint32) bool {
	if events&hangUps != 0 {
		c.hungUp.Store(true)
	}
	if events&(hangUps|unix.EPOLLOUT) != 0 {
		c.wakeWriter()
	}
	if events&unix.EPOLLIN != 0 {
		c.readable.Store(true)
	}
	return c.claim()
}

// runnable reports whether resuming the coroutine would get anything done.
func (c *Conn) runnable() bool {
	return c.memory != nil && c.memory.Has(c.needs) || c.readable.Load() ||
		c.needs == shm.NeedData && c.readBy.Load() == passed || c.signalled.Load() || c.hungUp.Load()
}

// deactivate hands the watch over to the socket and a timer, unless something has come up.
func (c *Conn) deactivate() bool {
	deadline := c.readBy.Load()
	if c.needs == shm.NeedRoom {
		deadline = c.writeBy.Load()
	}
	switch {
	case deadline > none && c.alarm == nil:
		c.alarm = time.AfterFunc(time.Duration(deadline)-spin.Now(), panics.GuardEngine(c.signal))
	case deadline > none:
		c.alarm.Reset(time.Duration(deadline) - spin.Now())
	case c.alarm != nil:
		c.alarm.Stop()
	}
	if c.memory != nil {
		c.memory.Sleep(c.needs)
	}
	c.watched.Store(false)
	if !c.runnable() || !c.claim() {
		return true
	}
	if c.memory != nil {
		c.memory.Sleep(0)
	}
	return false
}
