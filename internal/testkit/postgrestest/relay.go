package postgrestest

import (
	"math"
	"net"
	"sync"
	"testing"

	"github.com/emcue-mq/emcue/internal/testkit"
)

// Relay passes loopback connections on to a server, until it is frozen. Then it holds all data and closes nothing, as a dead network does.
type Relay struct {
	Address string

	mu     sync.Mutex
	thawed *sync.Cond
	// allowance is how many more bytes may pass.
	allowance int
}

// NewRelay lasts until the test ends.
func NewRelay(t testing.TB, to string) *Relay {
	listener := testkit.Value(net.Listen("tcp", "127.0.0.1:0"))(t)
	r := &Relay{Address: listener.Addr().String(), allowance: math.MaxInt}
	r.thawed = sync.NewCond(&r.mu)
	t.Cleanup(func() {
		r.Thaw()
		testkit.Must(t, listener.Close())
	})
	go func() {
		for {
			client, err := listener.Accept()
			if err != nil {
				return
			}
			server, err := net.Dial("tcp", to)
			if err != nil {
				_ = client.Close() // which tells the client
				continue
			}
			go r.pass(client, server)
			go r.pass(server, client)
		}
	}()
	return r
}

func (r *Relay) pass(from, to net.Conn) {
	defer to.Close()
	buffer := make([]byte, 32<<10)
	for {
		n, readErr := from.Read(buffer)
		r.mu.Lock()
		for r.allowance <= 0 {
			r.thawed.Wait()
		}
		r.allowance -= n
		r.mu.Unlock()
		if _, err := to.Write(buffer[:n]); err != nil || readErr != nil {
			return
		}
	}
}

// FreezeAfter lets about so many more bytes pass.
func (r *Relay) FreezeAfter(bytes int) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.allowance = bytes
	r.thawed.Broadcast()
}

// Thaw delivers what was held, however late.
func (r *Relay) Thaw() { r.FreezeAfter(math.MaxInt) }
