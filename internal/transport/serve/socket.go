package serve

import (
	"net"
	"sync/atomic"
	"syscall"
	"time"

	"github.com/emcue-mq/emcue/internal/protocol"
	"github.com/emcue-mq/emcue/internal/transport"
	"github.com/emcue-mq/emcue/internal/transport/serve/poller"
	"github.com/emcue-mq/emcue/internal/transport/shm"
)

// serverSocket is a session's connection. It has a goroutine of its own until its client is admitted, and then joins a poller.
type serverSocket struct {
	net.Conn
	polled atomic.Pointer[poller.Conn]
}

// joinPoller returns a connection whose Serve must follow. The stream goes through memory from now on, unless that is nil.
func (s *serverSocket) joinPoller(memory *shm.Memory) (*poller.Conn, error) {
	conn, err := poller.Adopt(s.Conn.(syscall.Conn), memory)
	if err == nil {
		s.polled.Store(conn)
		_ = s.Close() // the copy keeps the connection
	}
	return conn, err
}

// blocking lets other connections go on while this one is slow.
func (s *serverSocket) blocking() {
	if conn := s.polled.Load(); conn != nil {
		conn.Blocking()
	}
}

func (s *serverSocket) Read(p []byte) (int, error) {
	if conn := s.polled.Load(); conn != nil {
		return conn.Read(p)
	}
	return s.Conn.Read(p)
}

func (s *serverSocket) Write(p []byte) (int, error) {
	if conn := s.polled.Load(); conn != nil {
		return conn.Write(p)
	}
	return s.Conn.Write(p)
}

func (s *serverSocket) readUntil(deadline time.Time) {
	if conn := s.polled.Load(); conn != nil {
		conn.SetReadDeadline(deadline)
	} else {
		_ = s.SetReadDeadline(deadline) // fails only once the session has ended
	}
}

func (s *serverSocket) writeUntil(deadline time.Time) {
	if conn := s.polled.Load(); conn != nil {
		conn.SetWriteDeadline(deadline)
	} else {
		_ = s.SetWriteDeadline(deadline) // fails only once the session has ended
	}
}

func (s *serverSocket) hangUp() {
	_ = s.Close() // closing twice does no harm
	if conn := s.polled.Load(); conn != nil {
		conn.HangUp()
	}
}

// hungUp reports whether either end has closed the connection, even if no read has met that yet.
func (s *serverSocket) hungUp() bool {
	if conn := s.polled.Load(); conn != nil {
		return conn.HungUp()
	}
	hungUp := true // if it is closed
	_ = transport.WithDescriptor(s.Conn.(syscall.Conn), func(fd int) error {
		hungUp = poller.PeerHungUp(fd)
		return nil
	})
	return hungUp
}

// quick reports whether a call is over within microseconds, unless the engine says that it is blocking.
func quick(call protocol.Header) bool {
	const longFrame = 256 << 10
	return call.Verb != protocol.Command.Code && call.Verb != protocol.Subscribe.Code && call.Verb != protocol.Set.Code && call.Length < longFrame
}
