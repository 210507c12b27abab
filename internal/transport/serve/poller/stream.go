package poller

import (
	"io"
	"net"
	"os"
	"syscall"
	"time"
	"unsafe"

	"golang.org/x/sys/unix"

	"github.com/emcue-mq/emcue/internal/transport/shm"
	"github.com/emcue-mq/emcue/internal/transport/spin"
)

// Read always suspends first, so that no client can keep the thread.
func (c *Conn) Read(p []byte) (int, error) {
	for {
		if c.readBy.Load() == passed {
			return 0, os.ErrDeadlineExceeded
		}
		c.suspend(shm.NeedData)
		signalled := c.signalled.Load() && c.signalled.Swap(false)
		hungUp := c.hungUp.Load() // before the look, so that a client's last bytes are not missed
		switch n, err := c.take(p, hungUp); {
		case n > 0 || err != nil:
			return n, err
		case hungUp:
			return 0, io.EOF
		case signalled && reached(c.readBy.Load()):
			return 0, os.ErrDeadlineExceeded
		}
	}
}

func (c *Conn) take(p []byte, hungUp bool) (int, error) {
	if c.memory == nil {
		return c.receive(p, hungUp)
	}
	c.silenceDoorbell()
	if !c.memory.Has(shm.NeedData) {
		return 0, nil
	}
	n, err := c.memory.Take(p)
	c.wake(shm.NeedRoom)
	return n, err
}

// receive returns nothing, and no error, if nothing has come.
func (c *Conn) receive(p []byte, hungUp bool) (int, error) {
	if !c.readable.Load() && !hungUp {
		return 0, nil
	}
	c.readable.Store(false)
	n, errno := transfer(unix.SYS_RECVFROM, c.fd, p)
	switch {
	case errno == unix.EAGAIN:
		return 0, nil
	case errno != 0:
		return 0, errno
	case n == 0:
		return 0, io.EOF
	case n == len(p): // no event will announce what is left
		c.readable.Store(true)
	}
	return n, nil
}

// transfer sends or receives without waiting, so Go's scheduler need not know.
func transfer(call uintptr, fd int, p []byte) (int, syscall.Errno) {
	spin.RaceRelease()
	n, _, errno := unix.RawSyscall6(call, uintptr(fd), uintptr(unsafe.Pointer(unsafe.SliceData(p))), uintptr(len(p)), unix.MSG_DONTWAIT|unix.MSG_NOSIGNAL, 0, 0)
	if errno != 0 {
		return 0, errno
	}
	spin.RaceAcquire()
	return int(n), 0
}

func (c *Conn) silenceDoorbell() {
	if c.readable.Load() {
		var rings [64]byte
		if _, err := c.receive(rings[:], false); err != nil {
			c.hungUp.Store(true)
		}
	}
}

// wake never waits: a client whose socket is full has rings enough.
func (c *Conn) wake(met shm.Need) {
	if c.memory.MustWake(met) {
		_, _ = transfer(unix.SYS_SENDTO, c.fd, shm.Doorbell) // a dead socket is an event too
	}
}

func (c *Conn) Write(p []byte) (sent int, err error) {
	if c.memory == nil {
		return c.send(p)
	}
	for {
		n, err := c.memory.Put(p[sent:])
		c.wake(shm.NeedData)
		sent += n
		if sent == len(p) || err != nil {
			return sent, err
		}
		c.signalled.Store(false)
		if err := c.mayWaitToWrite(); err != nil {
			return sent, err
		}
		c.suspend(shm.NeedRoom)
		c.silenceDoorbell()
	}
}

func (c *Conn) mayWaitToWrite() error {
	switch {
	case c.hungUp.Load():
		return syscall.EPIPE
	case reached(c.writeBy.Load()):
		return os.ErrDeadlineExceeded
	}
	return nil
}

func (c *Conn) send(p []byte) (sent int, err error) {
	c.open.RLock()
	defer c.open.RUnlock()
	if c.closed {
		return 0, net.ErrClosed
	}
	for sent < len(p) && err == nil {
		n, errno := transfer(unix.SYS_SENDTO, c.fd, p[sent:])
		sent += n
		if errno == unix.EAGAIN {
			err = c.awaitRoom()
		} else if errno != 0 {
			err = errno
		}
	}
	return sent, err
}

// awaitRoom blocks its goroutine instead of suspending, because a heartbeat is not written by the coroutine.
func (c *Conn) awaitRoom() error {
	if err := c.mayWaitToWrite(); err != nil {
		return err
	}
	c.Blocking()
	if err := c.events.watch(unix.EPOLL_CTL_MOD, c, input|unix.EPOLLOUT); err != nil {
		return err
	}
	var late <-chan time.Time
	if deadline := c.writeBy.Load(); deadline != none {
		late = time.After(time.Duration(deadline) - spin.Now())
	}
	select {
	case <-c.writable:
	case <-late:
	}
	return c.events.watch(unix.EPOLL_CTL_MOD, c, input)
}

func (c *Conn) wakeWriter() {
	select {
	case c.writable <- struct{}{}:
	default:
	}
}
