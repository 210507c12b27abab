package serve

import (
	"testing"
	"time"

	"github.com/emcue-mq/emcue/internal/link"
	"github.com/emcue-mq/emcue/internal/transport"
)

// The tests that see a server from outside need these.

func ListenWithin(connect, lastReply time.Duration, socketPath string, engine link.Engine) (*Server, error) {
	return listenWith(timeouts{connect, lastReply}, socketPath, engine)
}

func ListenTCPWithin(connect time.Duration, engine link.Engine, gate Gate) (*Server, error) {
	return listenTCPWith(timeouts{connect, time.Minute}, "127.0.0.1:0", engine, gate)
}

// RememberFor changes how long ended connections are remembered. It must precede the test's servers.
func RememberFor(t *testing.T, period time.Duration) {
	before := rememberFor
	rememberFor = period
	t.Cleanup(func() { rememberFor = before })
}

// Ended returns a channel that closes once the server has finished with a connection.
func Ended(b *link.Break) <-chan struct{} {
	resumables.mu.Lock()
	defer resumables.mu.Unlock()
	return resumables.byToken[b.Token].ended
}

const MaxUnauthenticated = 50

// Tests count heartbeat intervals in milliseconds.
func init() { transport.HeartbeatUnit, maxUnauthenticated = time.Millisecond, MaxUnauthenticated }
