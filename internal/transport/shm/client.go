package shm

import (
	"io"
	"os"
	"sync"
	"sync/atomic"
	"time"

	"github.com/emcue-mq/emcue/internal/transport/spin"
)

// Client is a client's end of the stream. One goroutine may write while another reads, and Close ends both.
type Client struct {
	memory *Memory
	socket io.ReadWriteCloser
	yield  func()

	closed atomic.Bool
	// inUse keeps the memory mapped.
	inUse sync.RWMutex
	// sleeper is held by the one goroutine that listens for the doorbell.
	sleeper sync.Mutex
	rings   [16]byte

	reading, writing spin.Waiter
}

// NewClient takes over memory and its socket. yield lets other work use the core for a moment.
func NewClient(memory *Memory, socket io.ReadWriteCloser, yield func()) *Client {
	return &Client{memory: memory, socket: socket, yield: yield}
}

// Expect says what kind of answer the next reads wait for, since some kinds come quickly and others do not.
func (c *Client) Expect(kind int) { c.reading.Expect(kind) }

func (c *Client) Read(p []byte) (int, error) {
	c.inUse.RLock()
	defer c.inUse.RUnlock()
	if err := c.await(NeedData, &c.reading); err != nil {
		return 0, err
	}
	if c.closed.Load() { // what has come is the server's answer to that
		return 0, os.ErrClosed
	}
	n, err := c.memory.Take(p)
	if c.memory.MustWake(NeedRoom) {
		_, _ = c.socket.Write(Doorbell) // the next wait finds a dead socket
	}
	return n, err
}

func (c *Client) Write(p []byte) (sent int, err error) {
	c.inUse.RLock()
	defer c.inUse.RUnlock()
	for sent < len(p) && err == nil {
		if err = c.await(NeedRoom, &c.writing); err != nil {
			break
		}
		var n int
		n, err = c.memory.Put(p[sent:])
		sent += n
		if c.memory.MustWake(NeedData) {
			_, _ = c.socket.Write(Doorbell) // the next wait finds a dead socket
		}
	}
	return sent, err
}

func (c *Client) await(n Need, w *spin.Waiter) error {
	if c.closed.Load() {
		return os.ErrClosed
	}
	m := c.memory
	if m.Has(n) || w.Until(c.yield, func() bool { return m.Has(n) }) {
		return nil
	}
	for !m.Has(n) {
		// The server's last bytes outlive its socket.
		if err := c.sleep(n); err != nil && !m.Has(n) {
			return err
		}
	}
	return nil
}

func (c *Client) sleep(n Need) error {
	if !c.sleeper.TryLock() { // only a cancel frame behind a call that fills the ring comes here
		time.Sleep(time.Millisecond)
		return nil
	}
	defer c.sleeper.Unlock()
	m := c.memory
	m.Sleep(n)
	defer m.Sleep(0)
	if m.Has(n) {
		return nil
	}
	_, err := c.socket.Read(c.rings[:])
	return err
}

// Close closes the socket and releases the memory.
func (c *Client) Close() error {
	if c.closed.Swap(true) {
		return os.ErrClosed
	}
	err := c.socket.Close()
	c.inUse.Lock()
	defer c.inUse.Unlock()
	c.memory.Release()
	return err
}
