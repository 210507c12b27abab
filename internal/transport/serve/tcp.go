package serve

import (
	"bytes"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"net"
	"net/netip"
	"slices"
	"time"

	"github.com/emcue-mq/emcue/internal/link"
	"github.com/emcue-mq/emcue/internal/protocol"
	"github.com/emcue-mq/emcue/internal/transport"
)

// handshakeTimeout is how long a peer on the network has for its TLS handshake, greeting and first frame together.
const handshakeTimeout = 10 * time.Second

// Gate is what a TCP server asks of its queue manager before the engine sees a peer. Any field may be nil.
type Gate struct {
	// Blocks is asked before anything is read, on the goroutine that accepts.
	Blocks func(from netip.AddrPort) bool
	// TLS is called for each peer that starts a TLS handshake.
	TLS func(hello *tls.ClientHelloInfo) (*tls.Config, error)
	// Rejected is told of a peer that never reached the engine. why is a *TLSError, a *protocol.ForeignProtocolError,
	// os.ErrDeadlineExceeded for a slow peer, or something else. A peer that hangs up without a byte, as a health check does, is not reported.
	Rejected func(from netip.AddrPort, why error)
	// Channel takes over a peer whose first frame has ChannelVerb, and so is another queue manager. The connection yields that frame again.
	Channel     func(net.Conn, *link.NetworkPeer)
	ChannelVerb protocol.Code
}

// TLSError is a failed TLS handshake.
type TLSError struct{ Err error }

func (e *TLSError) Error() string { return "the TLS handshake failed: " + e.Err.Error() }
func (e *TLSError) Unwrap() error { return e.Err }

// ListenTCP serves engine at a host and port, with and without TLS, until Close.
func ListenTCP(address string, engine link.Engine, gate Gate) (*Server, error) {
	return listenTCPWith(timeouts{connect: handshakeTimeout, lastReply: lastReplyTimeout}, address, engine, gate)
}

func listenTCPWith(timeouts timeouts, address string, engine link.Engine, gate Gate) (*Server, error) {
	listener, err := net.Listen("tcp", address)
	if err != nil {
		return nil, err
	}
	return (&Server{engine: engine, timeouts: timeouts, listener: listener, gate: &gate}).start(), nil
}

// Address returns where a TCP server listens, with the port that was chosen for port 0.
func (s *Server) Address() netip.AddrPort { return addressOf(s.listener.Addr()) }

func addressOf(address net.Addr) netip.AddrPort {
	a := address.(*net.TCPAddr).AddrPort()
	return netip.AddrPortFrom(a.Addr().Unmap(), a.Port())
}

func (g *Gate) meet(conn *net.TCPConn) (*session, link.Peer) {
	peer := &link.NetworkPeer{Address: addressOf(conn.RemoteAddr()), LocalAddress: addressOf(conn.LocalAddr())}
	if g.Blocks != nil && g.Blocks(peer.Address) {
		return nil, link.Peer{}
	}
	s := newSession(conn)
	s.network = &networkEnd{gate: g, peer: peer, meter: transport.NewMeter(s.conn, &peer.Traffic)}
	s.setStream(s.network.meter)
	return s, link.Peer{UID: -1, Network: peer}
}

// networkEnd is what a session has besides, when its client came through a listener.
type networkEnd struct {
	gate  *Gate
	peer  *link.NetworkPeer
	meter *transport.Meter
}

const tlsHandshakeRecord = 0x16

// secure runs a TLS handshake, if that is how the peer begins.
func (n *networkEnd) secure(s *session) error {
	first, err := s.reader.Peek(1)
	if err != nil || first[0] != tlsHandshakeRecord {
		return err
	}
	// Choosing within the handshake sends the client an alert if there is nothing to choose.
	config := &tls.Config{GetConfigForClient: func(hello *tls.ClientHelloInfo) (*tls.Config, error) {
		if n.gate.TLS == nil {
			return nil, errors.New("this listener has no TLS")
		}
		return n.gate.TLS(hello)
	}}
	conn := tls.Server(transport.Layered{Conn: s.conn, From: io.MultiReader(bytes.NewReader(first), n.meter), To: n.meter}, config)
	if err := conn.Handshake(); err != nil {
		return &TLSError{err}
	}
	state := conn.ConnectionState()
	n.peer.TLS = &state
	s.setStream(conn)
	return nil
}

// handOver gives a message channel its connection, and reports whether it was one.
func (n *networkEnd) handOver(s *session, first protocol.Header, payload []byte) bool {
	if n.gate.Channel == nil || first.Verb != n.gate.ChannelVerb {
		return false
	}
	waiting, _ := s.reader.Peek(0) // it reads nothing
	from := io.MultiReader(bytes.NewReader(slices.Concat(first.AppendTo(nil), payload, waiting)), s.reader.Source)
	n.gate.Channel(transport.Layered{Conn: s.conn.Conn, From: from, To: s.writer.Stream}, n.peer)
	return true
}

func (n *networkEnd) reject(why error) {
	if errors.Is(why, net.ErrClosed) {
		why = fmt.Errorf("it was the oldest of %d peers that had not said who they are, or of fewer if ulimit -n or the cap on memory is low", maxUnauthenticated)
	}
	hungUp := errors.Is(why, io.EOF) || transport.IsReset(why)
	if n.gate.Rejected != nil && (!hungUp || n.peer.Traffic.BytesReceived.Load() > 0) {
		n.gate.Rejected(n.peer.Address, why)
	}
}

func countCall(t *link.Traffic, answered bool) {
	t.Calls.Add(1)
	t.FramesReceived.Add(1)
	if answered {
		t.FramesSent.Add(1)
	}
	t.LastCall.Store(time.Now().UnixNano())
}
