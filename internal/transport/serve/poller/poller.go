// Package poller serves many connections on one thread, as coroutines, with no scheduler between them.
//
// The simpler design gives each connection a goroutine. Then Go's poller wakes a thread for every frame, and a put
// wakes another for the get that it answers, and each wake costs more than the call. Here a connection's code still reads
// and writes as if it could block, but a Read suspends its coroutine, and the same thread resumes the next one.
//
// # Invariants
//
//   - A poller has one owning goroutine, which alone touches its list of active connections. While a coroutine runs,
//     poller.running names its connection, and whoever swaps that back to nil is the owner: the goroutine that resumed it,
//     or a new one that handOff starts.
//   - A connection is watched or inactive. The poller looks at a watched one in every pass, and hears of an inactive one
//     only through its socket, its timer or another goroutine. Only the goroutine that sets Conn.watched (claim) may give the
//     connection to the poller, so it is never listed twice, and two goroutines never resume one coroutine.
//   - No wake-up is lost. A waker sets its flag, and then tries to claim. deactivate asks for the doorbell and clears watched,
//     and then looks at the flags again. So one of the two sees what the other did.
//   - Socket events are edge-triggered. Conn.readable therefore stays set until a read comes back short.
//   - A coroutine is not locked to its thread when it suspends, which Go's runtime forbids.
//
// # Steps
//
// The owner repeats these, in work:
//
//  1. Take the sockets' events without waiting, and make their connections active.
//  2. Resume each active connection that is runnable, until it reads again or its ring is full (pass).
//  3. If none was runnable, spin for a while, since the next call usually follows within microseconds.
//  4. If that finds nothing, deactivate them all and sleep. Under steady load, sweep deactivates just the idle ones.
//
// A coroutine that blocks would stall the others. It calls Blocking first if it knows, and otherwise a watchdog notices within
// 2 to 4 ms. Either way handOff leaves it the goroutine that it is on, and starts a new owner. When the coroutine next suspends,
// the old goroutine gives the connection back and ends.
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
	// watchdogInterval is how often a poller is checked for a coroutine that is holding up the others.
	watchdogInterval = 2 * time.Millisecond
	// Every sweepInterval, a poller deactivates the connections that have not run since the last, and lets Go's scheduler run.
	sweepInterval = time.Millisecond
)

// poller runs its connections' coroutines, on one goroutine at a time. That goroutine is replaced if a coroutine is slow,
// and ends with the last connection.
type poller struct {
	mu          sync.Mutex
	conns       map[int32]*Conn // by id
	lastID      int32
	events      *events // nil without connections
	arrivals    []*Conn
	asleep      bool
	watchdog    *time.Timer
	watchdogSet bool
	lastSeen    uint64

	count   atomic.Int32 // of conns
	arrived atomic.Bool
	// running is the connection whose coroutine is running. Whoever clears it owns the fields below.
	running atomic.Pointer[Conn]
	resumes atomic.Uint64

	active  []*Conn
	spinner spin.Spinner
	idling  spin.Record
	sweeps  uint64
	sweepAt time.Duration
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
		p.events, err = newEvents()
		if err != nil {
			return err
		}
		p.conns = map[int32]*Conn{}
		capacity.ProvideForPollers()
		go panics.GuardEngine(p.run)()
	}
	p.lastID++
	for p.conns[p.lastID] != nil { // it has wrapped round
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
	delete(p.conns, c.id)
	if p.count.Add(-1) == 0 {
		p.wake()
	}
}

// add takes a connection whose watched flag the caller has set.
func (p *poller) add(c *Conn) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.arrivals = append(p.arrivals, c)
	p.arrived.Store(true)
	p.wake()
}

func (p *poller) wake() {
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
	if !p.watchdogSet {
		p.watchdogSet = true
		if p.watchdog == nil {
			p.watchdog = time.AfterFunc(watchdogInterval, panics.GuardEngine(p.watchdogTick))
		} else {
			p.watchdog.Reset(watchdogInterval)
		}
	}
	return true
}

// watchdogTick hands off if one coroutine has been running since the last tick.
func (p *poller) watchdogTick() {
	c, resumes := p.running.Load(), p.resumes.Load()
	p.mu.Lock()
	stuck := resumes == p.lastSeen
	p.lastSeen, p.watchdogSet = resumes, p.events != nil && (!p.asleep || !stuck)
	if p.watchdogSet {
		p.watchdog.Reset(watchdogInterval)
	}
	p.mu.Unlock()
	if stuck && c != nil {
		p.handOff(c)
	}
}

// handOff lets c run on, on the goroutine that it has, and starts a new one for the others.
func (p *poller) handOff(c *Conn) {
	if p.running.CompareAndSwap(c, nil) {
		p.drop(c)
		go panics.GuardEngine(p.work)()
	}
}

func (p *poller) drop(c *Conn) {
	i := slices.Index(p.active, c)
	p.active = slices.Delete(p.active, i, i+1)
}

func (p *poller) run() {
	if p.sleep() {
		p.work()
	}
}

func (p *poller) work() {
	for {
		p.takeEvents()
		worked, owner := p.pass()
		for owner && !worked && len(p.active) > 0 && p.spinner.Until(&p.idling, spin.YieldThread, p.anyRunnable) {
			worked, owner = p.pass()
		}
		switch {
		case !owner:
			return
		case worked && spin.Now() >= p.sweepAt:
			p.sweep()
		case !worked:
			p.active = slices.DeleteFunc(p.active, (*Conn).deactivate)
			if len(p.active) == 0 && !p.sleep() {
				return
			}
		}
	}
}

func (p *poller) anyRunnable() bool {
	return p.arrived.Load() || slices.ContainsFunc(p.active, (*Conn).runnable) || p.takeEvents()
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

// pass resumes each active connection that is runnable. owner is false if this goroutine has been replaced.
func (p *poller) pass() (worked, owner bool) {
	p.admitArrivals()
	for i := 0; i < len(p.active); i++ {
		c := p.active[i]
		if !c.runnable() {
			continue
		}
		worked, c.lastSweep = true, p.sweeps
		p.resumes.Add(1)
		p.running.Store(c)
		var alive bool
		c.needs, alive = c.resume()
		owner := p.running.CompareAndSwap(c, nil)
		switch {
		case !alive && owner:
			p.drop(c)
			fallthrough
		case !alive:
			close(c.finished)
		case !owner:
			p.add(c)
		}
		if !owner {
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
	c.lastSweep = p.sweeps
	p.active = append(p.active, c)
}

func (p *poller) sweep() {
	p.active = slices.DeleteFunc(p.active, func(c *Conn) bool { return c.lastSweep != p.sweeps && c.deactivate() })
	p.sweeps++
	if !capacity.HasSpareProcessors() { // otherwise others have somewhere to run, and this would only wake a thread
		runtime.Gosched()
	}
	p.sweepAt = spin.Now() + sweepInterval
}
