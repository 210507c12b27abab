package shared

import (
	"io"
	"os"
	"sync"
	"sync/atomic"
	"time"
)

// Kinds is how many kinds of wait a client tells apart.
const Kinds = 32

var doorbell = []byte{0}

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

	reading, writing spinner
	replies          [Kinds]record
	expected         *record
	room             record
}

// NewClient takes over memory and its socket. yield lets other work use the core for a moment.
func NewClient(memory *Memory, socket io.ReadWriteCloser, yield func()) *Client {
	c := &Client{memory: memory, socket: socket, yield: yield}
	c.Expect(0)
	return c
}

// Expect says what kind of answer the next reads wait for, since some kinds come quickly and others do not.
func (c *Client) Expect(kind int) { c.expected = &c.replies[kind%Kinds] }

func (c *Client) Read(p []byte) (int, error) {
	c.inUse.RLock()
	defer c.inUse.RUnlock()
	if err := c.await(needData, &c.reading, c.expected); err != nil {
		return 0, err
	}
	if c.closed.Load() { // what has come is the server's answer to that
		return 0, os.ErrClosed
	}
	n, err := c.memory.take(p)
	if c.memory.mustWake(needRoom) {
		_, _ = c.socket.Write(doorbell) // the next wait finds a dead socket
	}
	return n, err
}

func (c *Client) Write(p []byte) (sent int, err error) {
	c.inUse.RLock()
	defer c.inUse.RUnlock()
	for sent < len(p) && err == nil {
		if err = c.await(needRoom, &c.writing, &c.room); err != nil {
			break
		}
		var n int
		n, err = c.memory.put(p[sent:])
		if sent += n; c.memory.mustWake(needData) {
			_, _ = c.socket.Write(doorbell) // the next wait finds a dead socket
		}
	}
	return sent, err
}

func (c *Client) await(n need, s *spinner, r *record) error {
	if c.closed.Load() {
		return os.ErrClosed
	}
	m := c.memory
	if m.has(n) || s.spin(r, c.yield, func() bool { return m.has(n) }) {
		return nil
	}
	for !m.has(n) {
		// The server's last bytes outlive its socket.
		if err := c.sleep(n); err != nil && !m.has(n) {
			return err
		}
	}
	return nil
}

func (c *Client) sleep(n need) error {
	if !c.sleeper.TryLock() { // only a cancel frame behind a call that fills the ring comes here
		time.Sleep(time.Millisecond)
		return nil
	}
	defer c.sleeper.Unlock()
	m := c.memory
	m.mine.asleep.Store(n)
	defer m.mine.asleep.Store(0)
	if m.has(n) {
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
