package shared

import (
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
	"time"
)

const (
	// longTurn is how often a poller is checked for a turn that is holding up the others.
	longTurn = 2 * time.Millisecond
	// Every choreInterval, a poller rests the connections that have had no turn since the last, and lets Go's scheduler run.
	choreInterval = 500 * time.Microsecond
)

// poller gives busy connections their turns, on one goroutine at a time and with no scheduler between them.
// That goroutine runs only while there is work, and is replaced if a turn is slow.
type poller struct {
	mu       sync.Mutex
	arrivals []*Server
	staffed  bool
	guard    *time.Timer
	guarding bool
	lastSeen uint64

	arrived atomic.Bool
	// turn is the connection that is running. Whoever clears it owns the fields below.
	turn  atomic.Pointer[Server]
	turns atomic.Uint64

	busy    []*Server
	spinner spinner
	idling  record
	chores  uint64
	choreAt time.Duration
}

var (
	// Half the cores are left for the programs themselves.
	pollers    = sync.OnceValue(func() []poller { return make([]poller, max(1, runtime.GOMAXPROCS(0)/2)) })
	lastPoller atomic.Uint32
)

func choosePoller() *poller {
	all := pollers()
	return &all[int(lastPoller.Add(1))%len(all)]
}

// add takes a connection whose watched flag the caller has set.
func (p *poller) add(s *Server) {
	if p.enqueue(s) {
		go p.run()
	}
}

// enqueue reports whether the caller must see to it that the poller runs.
func (p *poller) enqueue(s *Server) (vacant bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.arrivals = append(p.arrivals, s)
	p.arrived.Store(true)
	vacant, p.staffed = !p.staffed, true
	if !p.guarding {
		if p.guarding = true; p.guard == nil {
			p.guard = time.AfterFunc(longTurn, p.check)
		} else {
			p.guard.Reset(longTurn)
		}
	}
	return vacant
}

// check leaves behind a turn that was already running at the last check.
func (p *poller) check() {
	s, turns := p.turn.Load(), p.turns.Load()
	p.mu.Lock()
	stuck := turns == p.lastSeen
	if p.lastSeen, p.guarding = turns, p.staffed; p.guarding {
		p.guard.Reset(longTurn)
	}
	p.mu.Unlock()
	if stuck && s != nil {
		p.leaveBehind(s)
	}
}

// leaveBehind lets s finish its turn on the goroutine that it has, and finds the others a new one.
func (p *poller) leaveBehind(s *Server) {
	if !p.turn.CompareAndSwap(s, nil) {
		return
	}
	p.drop(s)
	if len(p.busy) > 0 || !p.resign() {
		go p.run()
	}
}

func (p *poller) drop(s *Server) {
	i := slices.Index(p.busy, s)
	p.busy = slices.Delete(p.busy, i, i+1)
}

// resign leaves the poller without a goroutine, unless a connection has arrived.
func (p *poller) resign() bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.staffed = len(p.arrivals) > 0
	return !p.staffed
}

func (p *poller) run() {
	for {
		worked, inCharge := p.pass()
		if !inCharge {
			return
		}
		if now() >= p.choreAt {
			p.doChores()
		}
		if worked || len(p.busy) > 0 && p.spinner.spin(&p.idling, YieldThread, p.anyDue) {
			continue
		}
		if p.busy = slices.DeleteFunc(p.busy, (*Server).rest); len(p.busy) == 0 && p.resign() {
			return
		}
	}
}

func (p *poller) anyDue() bool { return p.arrived.Load() || slices.ContainsFunc(p.busy, (*Server).due) }

// pass gives a turn to each connection that is due one.
func (p *poller) pass() (worked, inCharge bool) {
	p.admitArrivals()
	for i := 0; i < len(p.busy); i++ {
		s := p.busy[i]
		if !s.due() {
			continue
		}
		worked, s.lastTurn = true, p.chores
		p.turns.Add(1)
		p.turn.Store(s)
		var alive bool
		s.needs, alive = s.resume()
		inCharge := p.turn.CompareAndSwap(s, nil)
		if !alive {
			if inCharge {
				p.drop(s)
			}
			close(s.finished)
		}
		if !inCharge {
			return true, alive && p.enqueue(s)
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
	for _, s := range p.arrivals {
		s.memory.mine.asleep.Store(0)
		s.lastTurn = p.chores
	}
	p.busy = append(p.busy, p.arrivals...)
	clear(p.arrivals)
	p.arrivals = p.arrivals[:0]
	p.arrived.Store(false)
}

func (p *poller) doChores() {
	p.busy = slices.DeleteFunc(p.busy, func(s *Server) bool { return s.lastTurn != p.chores && s.rest() })
	p.chores++
	if runtime.GOMAXPROCS(0) == 1 { // otherwise other goroutines have somewhere to run, and this would only wake a thread
		runtime.Gosched()
	}
	p.choreAt = now() + choreInterval
}
