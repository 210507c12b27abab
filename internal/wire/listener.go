package wire

import (
	"bytes"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"net"
	"net/netip"
	"time"
)

// strangerTimeout is how long a peer on the network has for its TLS handshake, greeting and first frame together.
const strangerTimeout = 10 * time.Second

// Gate is what a TCP server asks of its queue manager before the engine sees a peer. Any field may be nil.
type Gate struct {
	// Blocks is asked before anything is read, on the goroutine that accepts.
	Blocks func(from netip.AddrPort) bool
	// TLS is called for each peer that starts a TLS handshake.
	TLS func(hello *tls.ClientHelloInfo) (*tls.Config, error)
	// Rejected is told of a peer that never reached the engine. why is a *TLSError, a *ForeignProtocolError,
	// os.ErrDeadlineExceeded for a slow peer, or something else. A peer that hangs up without a byte, as a health check does, is not reported.
	Rejected func(from netip.AddrPort, why error)
}

// TLSError is a failed TLS handshake.
type TLSError struct{ Err error }

func (e *TLSError) Error() string { return "the TLS handshake failed: " + e.Err.Error() }
func (e *TLSError) Unwrap() error { return e.Err }

// ListenTCP serves engine at a host and port, with and without TLS, until Close.
func ListenTCP(address string, engine Engine, gate Gate) (*Server, error) {
	return listenTCPWith(patience{connect: strangerTimeout, lastReply: lastReplyTimeout}, address, engine, gate)
}

func listenTCPWith(patience patience, address string, engine Engine, gate Gate) (*Server, error) {
	listener, err := net.Listen("tcp", address)
	if err != nil {
		return nil, err
	}
	return (&Server{engine: engine, patience: patience, listener: listener, gate: &gate}).start(), nil
}

// Address returns where a TCP server listens, with the port that was chosen for port 0.
func (s *Server) Address() netip.AddrPort { return addressOf(s.listener.Addr()) }

func addressOf(address net.Addr) netip.AddrPort {
	a := address.(*net.TCPAddr).AddrPort()
	return netip.AddrPortFrom(a.Addr().Unmap(), a.Port())
}

func (g *Gate) meet(conn *net.TCPConn) (*session, Peer) {
	peer := &NetworkPeer{Address: addressOf(conn.RemoteAddr()), LocalAddress: addressOf(conn.LocalAddr())}
	if g.Blocks != nil && g.Blocks(peer.Address) {
		return nil, Peer{}
	}
	s := newSession(conn)
	s.network = &networkEnd{gate: g, peer: peer, meter: newMeter(s.conn, &peer.Traffic)}
	s.setStream(s.network.meter)
	return s, Peer{UID: -1, Network: peer}
}

// networkEnd is what a session has besides, when its client came through a listener.
type networkEnd struct {
	gate  *Gate
	peer  *NetworkPeer
	meter *meter
}

const tlsHandshakeRecord = 0x16

// secure runs a TLS handshake, if that is how the peer begins.
func (n *networkEnd) secure(s *session) error {
	if err := s.reader.fill(1); err != nil || s.reader.buf[0] != tlsHandshakeRecord {
		return err
	}
	// Choosing within the handshake sends the client an alert if there is nothing to choose.
	config := &tls.Config{GetConfigForClient: func(hello *tls.ClientHelloInfo) (*tls.Config, error) {
		if n.gate.TLS == nil {
			return nil, errors.New("this listener has no TLS")
		}
		return n.gate.TLS(hello)
	}}
	conn := tls.Server(replayed{s.conn, io.MultiReader(bytes.NewReader(s.reader.buf), n.meter), n.meter}, config)
	if err := conn.Handshake(); err != nil {
		return &TLSError{err}
	}
	state := conn.ConnectionState()
	n.peer.TLS = &state
	s.setStream(conn)
	return nil
}

func (n *networkEnd) reject(why error) {
	if errors.Is(why, net.ErrClosed) {
		why = fmt.Errorf("it was the oldest of %d peers that had not said who they are, or of fewer if ulimit -n or the cap on memory is low", maxStrangers)
	}
	hungUp := errors.Is(why, io.EOF) || isReset(why)
	if n.gate.Rejected != nil && (!hungUp || n.peer.Traffic.BytesReceived.Load() > 0) {
		n.gate.Rejected(n.peer.Address, why)
	}
}

// replayed is a connection whose data goes by other ways, so that TLS can have the bytes that showed it to be TLS.
type replayed struct {
	net.Conn
	from io.Reader
	to   io.Writer
}

func (r replayed) Read(p []byte) (int, error)  { return r.from.Read(p) }
func (r replayed) Write(p []byte) (int, error) { return r.to.Write(p) }
