// Package poller serves many connections on one thread, as coroutines, with no scheduler between them.
// Handing a call from thread to thread would cost more than the call.
package poller

import (
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sys/unix"

	"github.com/emcue-mq/emcue/internal/host/capacity"
	"github.com/emcue-mq/emcue/internal/host/panics"
	"github.com/emcue-mq/emcue/internal/transport/spin"
)

const (
	// longTurn is how often a poller is checked for a turn that is holding up the others.
	longTurn = 2 * time.Millisecond
	// Every choreInterval, a poller rests the connections that have had no turn since the last, and lets Go's scheduler run.
	choreInterval = time.Millisecond
)

// poller gives connections their turns, on one goroutine at a time. That goroutine is replaced if a turn is slow,
// and ends with the last connection.
type poller struct {
	mu       sync.Mutex
	conns    map[int32]*Conn // by id
	lastID   int32
	events   *events // nil without connections
	arrivals []*Conn
	asleep   bool
	guard    *time.Timer
	guarding bool
	lastSeen uint64

	count   atomic.Int32 // of conns
	arrived atomic.Bool
	// turn is the connection that is running. Whoever clears it owns the fields below.
	turn  atomic.Pointer[Conn]
	turns atomic.Uint64

	busy    []*Conn
	spinner spin.Spinner
	idling  spin.Record
	chores  uint64
	choreAt time.Duration
}

var pollers = make([]poller, capacity.Cores)

// choosePoller keeps a few connections together, since a message between two pollers may have to wake a thread.
func choosePoller(inMemory bool) *poller {
	const few = 8
	candidates := pollers
	if inMemory {
		candidates = pollers[:capacity.SpinningCores]
	}
	best := &candidates[0]
	for i := range candidates {
		if p := &candidates[i]; best.count.Load() >= few && p.count.Load() < best.count.Load() {
			best = p
		}
	}
	return best
}

func (p *poller) join(c *Conn) (err error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.events == nil {
		if p.events, err = newEvents(); err != nil {
			return err
		}
		p.conns = map[int32]*Conn{}
		capacity.ProvideForPollers()
		go panics.GuardEngine(p.run)()
	}
	for p.lastID++; p.conns[p.lastID] != nil; { // it has wrapped round
		p.lastID++
	}
	c.id = p.lastID
	if err = p.events.watch(unix.EPOLL_CTL_ADD, c, input); err == nil {
		p.conns[c.id], c.events = c, p.events
		p.count.Add(1)
	}
	return err
}

func (p *poller) leave(c *Conn) {
	p.mu.Lock()
	defer p.mu.Unlock()
	_ = p.events.watch(unix.EPOLL_CTL_DEL, c, 0) // it was added
	if delete(p.conns, c.id); p.count.Add(-1) == 0 {
		p.rouse()
	}
}

// add takes a connection whose watched flag the caller has set.
func (p *poller) add(c *Conn) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.arrivals = append(p.arrivals, c)
	p.arrived.Store(true)
	p.rouse()
}

func (p *poller) rouse() {
	if p.asleep {
		p.asleep = false
		p.events.interrupt()
	}
}

// sleep waits for something to do. It reports false if the goroutine is to end instead.
func (p *poller) sleep() bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	switch {
	case len(p.conns) == 0:
		p.events.close()
		p.events, p.conns = nil, nil
		return false
	case len(p.arrivals) == 0:
		p.asleep = true
		p.mu.Unlock()
		p.events.sleep()
		p.mu.Lock()
		p.asleep = false
	}
	if !p.guarding {
		if p.guarding = true; p.guard == nil {
			p.guard = time.AfterFunc(longTurn, panics.GuardEngine(p.check))
		} else {
			p.guard.Reset(longTurn)
		}
	}
	return true
}

// check leaves behind a turn that was already running at the last check.
func (p *poller) check() {
	c, turns := p.turn.Load(), p.turns.Load()
	p.mu.Lock()
	stuck := turns == p.lastSeen
	if p.lastSeen, p.guarding = turns, p.events != nil && (!p.asleep || !stuck); p.guarding {
		p.guard.Reset(longTurn)
	}
	p.mu.Unlock()
	if stuck && c != nil {
		p.leaveBehind(c)
	}
}

// leaveBehind lets c finish its turn on the goroutine that it has, and finds the others a new one.
func (p *poller) leaveBehind(c *Conn) {
	if p.turn.CompareAndSwap(c, nil) {
		p.drop(c)
		go panics.GuardEngine(p.work)()
	}
}

func (p *poller) drop(c *Conn) {
	i := slices.Index(p.busy, c)
	p.busy = slices.Delete(p.busy, i, i+1)
}

func (p *poller) run() {
	if p.sleep() {
		p.work()
	}
}

func (p *poller) work() {
	for {
		p.takeEvents()
		worked, inCharge := p.pass()
		for inCharge && !worked && len(p.busy) > 0 && p.spinner.Until(&p.idling, spin.YieldThread, p.anyDue) {
			worked, inCharge = p.pass()
		}
		switch {
		case !inCharge:
			return
		case worked && spin.Now() >= p.choreAt:
			p.doChores()
		case !worked:
			if p.busy = slices.DeleteFunc(p.busy, (*Conn).rest); len(p.busy) == 0 && !p.sleep() {
				return
			}
		}
	}
}

func (p *poller) anyDue() bool {
	return p.arrived.Load() || slices.ContainsFunc(p.busy, (*Conn).due) || p.takeEvents()
}

func (p *poller) takeEvents() (some bool) {
	found := p.events.take()
	if len(found) > 0 {
		p.deliver(found)
	}
	return len(found) > 0
}

func (p *poller) deliver(found []unix.EpollEvent) {
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, event := range found {
		if c := p.conns[event.Fd]; c != nil && c.notice(event.Events) {
			p.admit(c)
		}
	}
}

// pass gives a turn to each connection that is due one.
func (p *poller) pass() (worked, inCharge bool) {
	p.admitArrivals()
	for i := 0; i < len(p.busy); i++ {
		c := p.busy[i]
		if !c.due() {
			continue
		}
		worked, c.lastTurn = true, p.chores
		p.turns.Add(1)
		p.turn.Store(c)
		var alive bool
		c.needs, alive = c.resume()
		inCharge := p.turn.CompareAndSwap(c, nil)
		switch {
		case !alive && inCharge:
			p.drop(c)
			fallthrough
		case !alive:
			close(c.finished)
		case !inCharge:
			p.add(c)
		}
		if !inCharge {
			return true, false
		}
	}
	return worked, true
}

func (p *poller) admitArrivals() {
	if !p.arrived.Load() {
		return
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, c := range p.arrivals {
		p.admit(c)
	}
	clear(p.arrivals)
	p.arrivals = p.arrivals[:0]
	p.arrived.Store(false)
}

func (p *poller) admit(c *Conn) {
	if c.memory != nil {
		c.memory.Sleep(0)
	}
	c.lastTurn = p.chores
	p.busy = append(p.busy, c)
}

func (p *poller) doChores() {
	p.busy = slices.DeleteFunc(p.busy, func(c *Conn) bool { return c.lastTurn != p.chores && c.rest() })
	p.chores++
	if !capacity.HasSpareProcessors() { // otherwise others have somewhere to run, and this would only wake a thread
		runtime.Gosched()
	}
	p.choreAt = spin.Now() + choreInterval
}
