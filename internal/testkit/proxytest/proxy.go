// Package proxytest is a loopback proxy for tests, which cuts connections at chosen or random bytes.
package proxytest

import (
	"io"
	"math/rand/v2"
	"net"
	"sync"
	"testing"

	"github.com/emcue-mq/emcue/internal/testkit"
)

// Direction is one of a connection's two streams.
type Direction int

// The directions.
const (
	ToServer Direction = iota
	ToClient
)

// Proxy forwards connections until its test ends.
type Proxy struct {
	listener net.Listener
	running  sync.WaitGroup

	mu     sync.Mutex
	target string
	pairs  map[*pair]bool
	cuts   int
	// random gives each new connection a cut within its first span bytes, unless span is 0.
	random *rand.Rand
	span   int
}

// pair is a client's connection and the server's. The proxy's mu guards the rest.
type pair struct {
	client, server net.Conn
	// allowed is how many more bytes may pass each way, or -1.
	allowed [2]int
	// lingers leaves the server's side open after a cut, so that the server does not notice.
	lingers, cut bool
	// afterReply turns the next bytes to the client into a cut of what the client sends next.
	afterReply bool
	then       func()
}

// Start forwards to target, a HOST:PORT on loopback.
func Start(t testing.TB, target string) *Proxy {
	t.Helper()
	listener := testkit.Value(net.Listen("tcp", "127.0.0.1:0"))(t)
	p := &Proxy{listener: listener, target: target, pairs: map[*pair]bool{}}
	var accepting sync.WaitGroup
	accepting.Go(p.accept)
	t.Cleanup(func() {
		_ = listener.Close()
		accepting.Wait()
		p.CutNow()
		p.running.Wait()
	})
	return p
}

// Port is where clients connect, on 127.0.0.1.
func (p *Proxy) Port() int { return p.listener.Addr().(*net.TCPAddr).Port }

// Forward changes the target of new connections. While it is blank they are closed at once.
func (p *Proxy) Forward(target string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.target = target
}

// CutAtRandom cuts each connection, open or to come, within span bytes in one direction. A span of 0 stops that.
func (p *Proxy) CutAtRandom(seed uint64, span int) {
	p.mu.Lock()
	p.random, p.span = rand.New(rand.NewPCG(seed, 0)), span
	p.mu.Unlock()
	p.each(p.doom)
}

func (p *Proxy) doom(c *pair) {
	c.allowed = [2]int{-1, -1}
	if p.span > 0 {
		c.allowed[p.random.IntN(2)], c.lingers = p.random.IntN(p.span), p.random.IntN(3) == 0
	}
}

// CutNext cuts each open connection instead of passing its next bytes in one direction, and leaves the server's side open.
// then, if not nil, runs just before the client's side is closed.
func (p *Proxy) CutNext(direction Direction, then func()) {
	p.each(func(c *pair) { c.allowed[direction], c.lingers, c.then = 0, true, then })
}

// CutAfterReply is CutNext towards the server, but only once some bytes have gone to the client.
func (p *Proxy) CutAfterReply(then func()) {
	p.each(func(c *pair) { c.afterReply, c.lingers, c.then = true, true, then })
}

// CutNow closes both sides of each open connection.
func (p *Proxy) CutNow() { p.each((*pair).close) }

// Cuts counts the cuts that fell on a byte, which leaves out those of CutNow.
func (p *Proxy) Cuts() int {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.cuts
}

func (p *Proxy) each(do func(*pair)) {
	p.mu.Lock()
	defer p.mu.Unlock()
	for c := range p.pairs {
		do(c)
	}
}

func (c *pair) close() {
	_ = c.client.Close()
	_ = c.server.Close()
}

func (p *Proxy) accept() {
	for {
		client, err := p.listener.Accept()
		if err != nil {
			return
		}
		p.join(client)
	}
}

func (p *Proxy) join(client net.Conn) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.target == "" {
		_ = client.Close()
		return
	}
	server, err := net.Dial("tcp", p.target)
	if err != nil {
		_ = client.Close()
		return
	}
	c := &pair{client: client, server: server}
	p.doom(c)
	p.pairs[c] = true
	p.running.Go(func() {
		if lingers := p.pass(c, ToServer, client, server); !lingers {
			_ = server.Close()
		}
	})
	p.running.Go(func() {
		if lingers := p.pass(c, ToClient, server, client); lingers {
			_, _ = io.Copy(io.Discard, server)
		}
		c.close()
		p.mu.Lock()
		defer p.mu.Unlock()
		delete(p.pairs, c)
	})
}

// pass copies one stream until it ends, and reports whether the server's side is to stay open.
func (p *Proxy) pass(c *pair, direction Direction, from, to net.Conn) (lingers bool) {
	buffer := make([]byte, 16<<10)
	for {
		n, err := from.Read(buffer)
		p.mu.Lock()
		if c.afterReply && direction == ToClient {
			c.afterReply, c.allowed[ToServer] = false, 0
		}
		allowed, then := c.allowed[direction], c.then
		cutting := !c.cut && allowed >= 0 && n > allowed
		if cutting {
			n, c.cut = allowed, true
			p.cuts++
		} else if allowed >= 0 {
			c.allowed[direction] = max(0, allowed-n)
		}
		cut, lingers := c.cut, c.cut && c.lingers
		p.mu.Unlock()
		if !cut || cutting {
			_, _ = to.Write(buffer[:n]) // the other stream's read finds a closed peer
		}
		if cutting {
			if then != nil {
				then()
			}
			_ = c.client.Close()
		}
		if cut || err != nil {
			return lingers
		}
	}
}
