package web

import (
	"net"
	"net/http"
	"net/netip"
	"sync"
	"sync/atomic"
	"time"
)

const (
	maxConnections, maxConnectionsPerSource = 1000, 500
	maxHeaderBytes                          = 64 << 10
	// maxHeldBytes is what all requests together may hold in bodies and messages.
	maxHeldBytes = 512 << 20

	headerTime  = 10 * time.Second
	requestTime = 2 * time.Minute
	idleTime    = 2 * time.Minute
	// Each writePiece bytes of an answer must be taken within writeTime.
	writeTime  = 30 * time.Second
	writePiece = 256 << 10
)

// addressOf returns the IP address in HOST:PORT.
func addressOf(remote string) netip.Addr {
	address, _ := netip.ParseAddrPort(remote) // it is a TCP peer's
	return address.Addr().Unmap().WithZone("")
}

// sourceOf is what limits are counted by. One IPv6 host can have a whole /64.
func sourceOf(address netip.Addr) netip.Prefix {
	prefix, _ := address.Prefix(min(64, address.BitLen()))
	return prefix
}

// limitedListener closes a connection for which there is no room.
type limitedListener struct {
	net.Listener
	mu       sync.Mutex
	open     int
	bySource map[netip.Prefix]int
}

func limitConnections(listener net.Listener) net.Listener {
	return &limitedListener{Listener: listener, bySource: map[netip.Prefix]int{}}
}

func (l *limitedListener) Accept() (net.Conn, error) {
	for {
		conn, err := l.Listener.Accept()
		if err != nil {
			return nil, err
		}
		source := sourceOf(addressOf(conn.RemoteAddr().String()))
		counted := &countedConn{conn.(*net.TCPConn), sync.OnceFunc(func() { l.count(source, -1) })}
		if l.count(source, 1) {
			return counted, nil
		}
		_ = counted.Close() // nothing was written
	}
}

func (l *limitedListener) count(source netip.Prefix, delta int) (withinLimits bool) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.open += delta
	l.bySource[source] += delta
	if l.bySource[source] == 0 {
		delete(l.bySource, source)
	}
	return l.open <= maxConnections && l.bySource[source] <= maxConnectionsPerSource
}

type countedConn struct {
	*net.TCPConn
	release func()
}

func (c *countedConn) Close() error {
	c.release()
	return c.TCPConn.Close()
}

// patientWriter times each piece of an answer and not the whole, which may be a stream or follow a long wait.
type patientWriter struct{ http.ResponseWriter }

func (w patientWriter) extend() {
	_ = http.NewResponseController(w.ResponseWriter).SetWriteDeadline(time.Now().Add(writeTime)) // a closed connection fails the write too
}

func (w patientWriter) Write(data []byte) (written int, err error) {
	for more := true; more; more = err == nil && written < len(data) {
		w.extend()
		var n int
		n, err = w.ResponseWriter.Write(data[written:min(len(data), written+writePiece)])
		written += n
	}
	return written, err
}

func (w patientWriter) FlushError() error {
	w.extend()
	return http.NewResponseController(w.ResponseWriter).Flush()
}

func (w patientWriter) Flush() { _ = w.FlushError() } // the next write fails too

func (w patientWriter) Unwrap() http.ResponseWriter { return w.ResponseWriter }

// budget counts the bytes that requests hold.
type budget struct{ held atomic.Int64 }

func (b *budget) take(bytes int64) bool {
	if b.held.Add(bytes) > maxHeldBytes {
		b.held.Add(-bytes)
		return false
	}
	return true
}
