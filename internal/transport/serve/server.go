// Package serve is the queue manager's end of a connection. It accepts clients on a Unix socket or a TCP port,
// and turns their frames into calls of an Engine.
package serve

import (
	"container/list"
	"errors"
	"net"
	"sync"
	"time"

	"github.com/emcue-mq/emcue/internal/host/panics"
	"github.com/emcue-mq/emcue/internal/link"
)

// acceptPause is the wait after a failed accept, which usually means that descriptors have run out.
const acceptPause = 20 * time.Millisecond

const lastReplyTimeout = 5 * time.Second

// maxUnauthenticated bounds the peers of one server that have connected and not yet said who they are.
// Tests lower it.
var maxUnauthenticated = 4096

// memoryPerHandshake lowers that bound under a cap on memory. It is ten times what a TLS handshake takes.
const memoryPerHandshake = 1 << 20

// timeouts says how long a server waits for its clients.
type timeouts struct {
	// connect bounds a new client's greeting and first frame.
	connect time.Duration
	// lastReply bounds the writes that follow Close.
	lastReply time.Duration
}

// Server serves an engine on a Unix socket or a TCP port.
type Server struct {
	engine   link.Engine
	timeouts timeouts
	listener net.Listener
	// file is set for a Unix socket, and gate for a port.
	file socketFile
	gate *Gate

	accepting, serving sync.WaitGroup
	closing, stopping  sync.Once
	closeErr           error

	mu       sync.Mutex
	sessions map[*session]struct{}
	// unauthenticated holds the connections whose handshake is not over, oldest first.
	unauthenticated    list.List
	maxUnauthenticated int
}

func (s *Server) start() *Server {
	s.sessions, s.maxUnauthenticated = map[*session]struct{}{}, memoryShare(memoryPerHandshake, maxUnauthenticated)
	s.accepting.Go(panics.GuardEngine(s.accept))
	return s
}

func (s *Server) accept() {
	var spare spareDescriptor
	spare.take()
	defer spare.release()
	for {
		conn, err := s.listener.Accept()
		switch {
		case errors.Is(err, net.ErrClosed):
			return
		case err != nil:
			spare.turnAway(s.listener)
		default:
			s.admit(conn)
		}
	}
}

func (s *Server) admit(conn net.Conn) {
	session, peer := s.meet(conn)
	if session == nil {
		_ = conn.Close() // nothing was written
		return
	}
	session.readUntil(time.Now().Add(s.timeouts.connect))
	s.mu.Lock()
	defer s.mu.Unlock()
	s.sessions[session] = struct{}{}
	// Turning the oldest away, and not the newest, keeps a flood of silent peers from locking anyone out.
	if s.unauthenticated.Len() >= unauthenticatedAllowed(conn, s.maxUnauthenticated) {
		_ = s.unauthenticated.Remove(s.unauthenticated.Front()).(net.Conn).Close() // its session reports it
	}
	place := s.unauthenticated.PushBack(conn)
	introduced := func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.unauthenticated.Remove(place)
	}
	s.serving.Go(panics.GuardEngine(func() {
		session.run(s.engine, peer, introduced)
		s.mu.Lock()
		defer s.mu.Unlock()
		delete(s.sessions, session)
	}))
}

// meet returns a nil session for a peer that is not to be served.
func (s *Server) meet(conn net.Conn) (*session, link.Peer) {
	if s.gate != nil {
		return s.gate.meet(conn.(*net.TCPConn))
	}
	credentials, err := peerCredentials(conn.(*net.UnixConn))
	if err != nil {
		return nil, link.Peer{}
	}
	return newSession(conn), link.Peer{UID: int(credentials.Uid), PID: int(credentials.Pid)}
}

// StopAccepting frees the address, and leaves the connections as they are.
func (s *Server) StopAccepting() {
	s.stopping.Do(func() {
		s.closeErr = s.listener.Close()
		s.accepting.Wait()
	})
}

// Wait returns once the server has stopped accepting and its last connection has ended.
func (s *Server) Wait() {
	s.accepting.Wait()
	s.serving.Wait()
}

// Close stops accepting, ends waits, gives calls in progress a few seconds to deliver their replies, and
// abandons every connection. It waits for those calls, so a Link's method must not call it.
func (s *Server) Close() error {
	s.closing.Do(func() {
		s.StopAccepting()
		deadline := time.Now().Add(s.timeouts.lastReply)
		s.mu.Lock()
		for session := range s.sessions {
			session.stop(deadline)
		}
		s.mu.Unlock()
		s.serving.Wait()
		s.closeErr = errors.Join(s.closeErr, s.file.remove())
	})
	return s.closeErr
}
