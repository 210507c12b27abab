package uow

import (
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	"github.com/emcue-mq/emcue/engine/internal/store"
)

// purpose says how far a write may go into the store's reserve.
type purpose uint8

const (
	// These go in by an overdraft each, so that a flood of one kind does not stop the others. Removals repay them in this order.
	forReply      purpose = iota // a short message from a program that is getting stored ones
	forEmptyQueue                // a short message to a queue that has no backlog
	forDefinition                // an object, subscription, user or rule

	forBacklog      // stays out of the reserve
	forRewrite      // adds nothing that lasts, so it may go as far as the floor
	forAcknowledged // has been acknowledged already, or frees space, so it is never refused

	overdrafts = forBacklog
)

func (p purpose) isPut() bool { return p == forReply || p == forEmptyQueue || p == forBacklog }

const (
	// measureEvery is the most bytes that are granted on one measurement of the disk.
	measureEvery = 4 << 20
	// overdraftLimit is how much each overdraft may add to what the store holds.
	overdraftLimit = 2 << 20
	// Below the floor, all that is granted may take one part in so many of the free space, which is no more than gets take.
	trivialShare = 256
	// fullFor is how long a store that has refused a batch is taken to have no room for puts.
	fullFor = time.Second
)

// ledger decides whether the disk has room for a write. A full disk would stop the queue manager,
// and then nobody could get the messages that fill it.
type ledger struct {
	gauge store.Gauge // may be nil

	// These are atomic so that ending a unit of work never waits for a measurement.
	// granted has not yet been written or given up, and repaid has not yet been taken off the overdrafts.
	granted, repaid atomic.Int64

	mu sync.Mutex
	// credit is how many bytes may be granted before the disk is measured again.
	credit    int64
	overdrawn [overdrafts]int64
	// refusal is the store's own, made at refusedAt.
	refusal   error
	refusedAt time.Time
}

// grant is disk space that has been set aside.
type grant struct {
	bytes     int64
	overdrawn bool
}

// ask sets space aside, or says why not. It asks the write's purpose only if the disk is short.
func (l *ledger) ask(bytes int64, purposeOf func() purpose) (grant, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	g, err := l.decide(bytes, purposeOf)
	l.granted.Add(g.bytes)
	return g, err
}

func (l *ledger) decide(bytes int64, purposeOf func() purpose) (grant, error) {
	l.credit -= bytes
	if l.credit >= 0 {
		return grant{bytes: bytes}, nil
	}
	l.credit = 0
	if l.refusal != nil && time.Since(l.refusedAt) < fullFor && purposeOf().isPut() {
		return grant{}, l.refusal
	}
	others := l.granted.Load() // first, so that a write which ends meanwhile is counted twice and not missed
	space, known := store.Space{}, false
	if l.gauge != nil {
		space, known = l.gauge.Space()
	}
	if !known {
		space = store.Space{Free: others + bytes + measureEvery}
	}
	free := space.Free - others
	if spare := free - space.Reserve - bytes; spare >= 0 {
		l.credit, l.overdrawn = min(spare, measureEvery), [overdrafts]int64{}
		return grant{bytes: bytes}, nil
	}
	l.takeRepayments()
	fits := bytes <= free-space.Floor || others+bytes <= space.Free/trivialShare
	switch p := purposeOf(); {
	case p == forAcknowledged, p == forRewrite && fits:
		return grant{bytes: bytes}, nil
	case p < overdrafts && fits && l.overdrawn[p]+bytes <= overdraftLimit:
		l.overdrawn[p] += bytes
		return grant{bytes: bytes, overdrawn: true}, nil
	}
	return grant{}, fmt.Errorf("the store's disk is nearly full: it has %d MB free, the store keeps %d MB in reserve, "+
		"uncommitted work needs %d KB, and this write %d KB; get some messages, or free some space on that disk",
		space.Free>>20, space.Reserve>>20, others>>10, bytes>>10)
}

// end gives up a grant. If it has been written, the next measurement finds it on the disk.
func (l *ledger) end(g grant, written bool) {
	l.granted.Add(-g.bytes)
	if g.overdrawn && !written {
		l.repay(g.bytes)
	}
}

// repay counts bytes that the store no longer holds, although its disk may not show that for a while.
func (l *ledger) repay(bytes int64) { l.repaid.Add(bytes) }

func (l *ledger) takeRepayments() {
	repaid := l.repaid.Swap(0)
	for p, owed := range l.overdrawn {
		part := min(owed, repaid)
		l.overdrawn[p], repaid = owed-part, repaid-part
	}
}

// noteFull follows a batch that the store itself has refused. The next puts are refused as they are made,
// so that a report or a reply does not take the rest of its unit of work with it.
func (l *ledger) noteFull(refusal error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.credit, l.refusal, l.refusedAt = 0, refusal, time.Now()
}
