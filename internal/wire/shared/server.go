package shared

import (
	"errors"
	"io"
	"iter"
	"net"
	"os"
	"sync/atomic"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

// Server is the server's end of the stream. Read, Write and Blocking are for the function given to Serve.
// Any goroutine may set a deadline.
type Server struct {
	memory *Memory
	socket *net.UnixConn
	raw    syscall.RawConn
	poller *poller

	// Deadlines on the monotonic clock, or none, or passed.
	readBy, writeBy atomic.Int64
	// poked asks for a turn, whatever the memory says.
	poked, hungUp atomic.Bool
	// watched is set while a poller has the connection, or is about to.
	watched  atomic.Bool
	finished chan struct{}

	// These belong to whoever runs the connection.
	resume   func() (need, bool)
	suspend  func(need) bool
	needs    need
	lastTurn uint64 // the poller's pass
	alarm    *time.Timer
}

const (
	none   = 0
	passed = -1
)

// NewServer takes over memory, which Serve releases.
func NewServer(memory *Memory, socket *net.UnixConn) (*Server, error) {
	raw, err := socket.SyscallConn()
	s := &Server{memory: memory, socket: socket, raw: raw, poller: choosePoller(), needs: needData, finished: make(chan struct{})}
	s.watched.Store(true) // until Serve has something to run
	return s, err
}

// Serve runs serve as a coroutine, which takes turns with other connections' on one thread. It returns once serve has.
// The calling goroutine listens for the doorbell meanwhile.
func (s *Server) Serve(serve func()) {
	s.resume, _ = iter.Pull(func(suspend func(need) bool) {
		s.suspend = suspend
		serve()
		_ = s.socket.Close() // the last bytes are in the memory
	})
	s.poked.Store(true)
	s.poller.add(s)
	var rings [64]byte
	for {
		_, err := s.socket.Read(rings[:])
		if errors.Is(err, os.ErrDeadlineExceeded) { // left from before the memory took over
			_ = s.socket.SetReadDeadline(time.Time{}) // the next read finds a closed socket
		} else if err != nil {
			break
		}
		s.activate()
	}
	s.hungUp.Store(true)
	s.poke()
	<-s.finished
	if s.alarm != nil {
		s.alarm.Stop()
	}
	s.memory.Release()
}

// Read always gives up its turn first, so that no client can keep the thread.
func (s *Server) Read(p []byte) (int, error) {
	for {
		if s.readBy.Load() == passed {
			return 0, os.ErrDeadlineExceeded
		}
		s.suspend(needData)
		poked := s.poked.Load() && s.poked.Swap(false)
		hungUp := s.hungUp.Load() // before the look, so that a client's last bytes are not missed
		switch {
		case s.memory.has(needData):
			n, err := s.memory.take(p)
			s.wake(needRoom)
			return n, err
		case hungUp:
			return 0, io.EOF
		case poked && reached(s.readBy.Load()):
			return 0, os.ErrDeadlineExceeded
		}
	}
}

func (s *Server) Write(p []byte) (sent int, err error) {
	for {
		n, err := s.memory.put(p[sent:])
		s.wake(needData)
		if sent += n; sent == len(p) || err != nil {
			return sent, err
		}
		s.poked.Store(false)
		if s.hungUp.Load() {
			return sent, syscall.EPIPE
		}
		if reached(s.writeBy.Load()) {
			return sent, os.ErrDeadlineExceeded
		}
		s.suspend(needRoom)
	}
}

func reached(deadline int64) bool { return deadline != none && deadline <= int64(now()) }

// wake never waits: a client whose socket is full has rings enough.
func (s *Server) wake(met need) {
	if s.memory.mustWake(met) {
		_ = s.raw.Control(ring) // fails only once the socket is closed
	}
}

func ring(fd uintptr) { _ = unix.Send(int(fd), doorbell, unix.MSG_DONTWAIT|unix.MSG_NOSIGNAL) }

// SetReadDeadline is as net.Conn's, except that a deadline which has not passed takes effect at the next Read.
func (s *Server) SetReadDeadline(t time.Time) {
	deadline := onClock(t)
	if s.readBy.Store(deadline); deadline == passed {
		s.activate()
	}
}

// SetWriteDeadline is as net.Conn's.
func (s *Server) SetWriteDeadline(t time.Time) {
	s.writeBy.Store(onClock(t))
	s.poke()
}

func onClock(t time.Time) int64 {
	switch {
	case t.IsZero():
		return none
	case t.Unix() < epoch.Unix()/2: // the usual way to interrupt, told cheaply
		return passed
	}
	return max(1, int64(t.Sub(epoch)))
}

// Blocking says that the connection is about to be slow, so that others' turns do not wait for it.
func (s *Server) Blocking() { s.poller.leaveBehind(s) }

func (s *Server) poke() {
	s.poked.Store(true)
	s.activate()
}

func (s *Server) activate() {
	if !s.watched.Load() && s.watched.CompareAndSwap(false, true) {
		s.poller.add(s)
	}
}

// due reports whether a turn would get anything done.
func (s *Server) due() bool {
	return s.memory.has(s.needs) || s.needs == needData && s.readBy.Load() == passed || s.poked.Load() || s.hungUp.Load()
}

// rest hands the watch over to the doorbell and a timer, unless something has come up.
func (s *Server) rest() bool {
	deadline := s.readBy.Load()
	if s.needs == needRoom {
		deadline = s.writeBy.Load()
	}
	switch {
	case deadline > none && s.alarm == nil:
		s.alarm = time.AfterFunc(time.Duration(deadline)-now(), s.poke)
	case deadline > none:
		s.alarm.Reset(time.Duration(deadline) - now())
	case s.alarm != nil:
		s.alarm.Stop()
	}
	s.memory.mine.asleep.Store(s.needs)
	s.watched.Store(false)
	if s.due() && s.watched.CompareAndSwap(false, true) {
		s.memory.mine.asleep.Store(0)
		return false
	}
	return true
}
