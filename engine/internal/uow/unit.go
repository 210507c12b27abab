// Package uow makes changes atomic and durable. Every put and get goes through a Unit, even outside
// syncpoint, so there is one rule: write one batch, wait for its sync, and only then let anyone see the change.
// commit.go has the invariants, the phases and the order of locks, and handoff.go the one exception.
//
// Every write is charged to one ledger of disk space, and ends in one of three ways. It is durable. Or it is refused,
// and then nothing has changed and the queue manager goes on. Or the store has failed, and the queue manager stops.
// A batch that only deletes is never refused, and a put is refused when it is made, if that can be known.
package uow

import (
	"slices"

	"github.com/emcue-mq/emcue/engine/internal/queue"
	"github.com/emcue-mq/emcue/engine/internal/store"
	"github.com/emcue-mq/emcue/internal/mq"
)

// Participant is a change other than a put or get that commits with a unit of work.
type Participant interface {
	// Messages returns how many messages the change counts as.
	Messages() int
	// Prepare adds the change to the batch, or refuses. A refusal undoes the whole unit, and is its result.
	// The participant must not keep u, since the work may be detached from it.
	Prepare(u *Unit, batch *store.Batch) mq.Result
	// Finish is called once, however the unit ends, whether or not Prepare was. It releases whatever Prepare took.
	Finish(committed bool)
}

// Unit is a unit of work. It belongs to one caller at a time, and is empty again once it ends.
type Unit struct {
	// BeforeSync, if set, is called before each wait for the store.
	BeforeSync func()
	// Retry, if set, is called when the disk has no room for a commit. It may wait, and reports whether to try again.
	Retry func(refusal mq.Result) bool
	// Moving is set while the unit's puts replace a stored message that it will remove, so that they add nothing that lasts.
	Moving bool

	journal    *Journal
	owner      *queue.Owner
	puts, gets []*queue.Entry
	// exempt lists, in order, the puts that do not count towards MAXUMSGS.
	exempt       []Savepoint
	participants []Participant
	callbacks    []callback
	batch        store.Batch
	handoff      queue.Handoff
	phase        phase
	// onePhase is set while Commit runs all the phases.
	onePhase bool
	charges  []charge
	// draining is set from the get of a stored message until the end of a unit of work with no get.
	draining bool
	// staged is what memory has set aside for the commit.
	staged int64
	memory *queue.Memory
}

// Immediate returns a unit for work outside syncpoint, which ends within one call.
func (j *Journal) Immediate() *Unit { return &Unit{journal: j} }

// Syncpoint returns a program's own unit of work.
func (j *Journal) Syncpoint() *Unit { return &Unit{journal: j, owner: &queue.Owner{}} }

// Detach moves the work, in whatever phase it is, to a new unit that has no tie to u's caller. Its gets stay taken
// and its puts unseen until some goroutine ends it, either way. u is left empty.
func (u *Unit) Detach() *Unit {
	detached := *u
	detached.BeforeSync, detached.Retry = nil, nil
	*u = Unit{BeforeSync: u.BeforeSync, Retry: u.Retry, journal: u.journal, draining: u.draining}
	if detached.owner != nil {
		u.owner = &queue.Owner{}
	}
	if detached.phase == written { // it has no more use for these, and u would have to allocate others
		u.charges, u.batch, detached.charges, detached.batch = detached.charges, detached.batch, nil, store.Batch{}
	}
	return &detached
}

// Owner returns the identity under which the unit can see its own puts. It is nil outside syncpoint.
func (u *Unit) Owner() *queue.Owner { return u.owner }

// Messages returns how many messages the unit has put and got.
func (u *Unit) Messages() int {
	count := len(u.puts) + len(u.gets)
	for _, p := range u.participants {
		count += p.Messages()
	}
	return count
}

// Counted returns how many messages count towards MAXUMSGS, with the trigger messages that are still to be sent.
func (u *Unit) Counted() int { return u.Messages() - len(u.exempt) + len(u.callbacks) }

// Exempt keeps the puts made since a savepoint from being Counted.
func (u *Unit) Exempt(since Savepoint) {
	u.dropExempt(since)
	for put := since; put < u.Savepoint() && u.owner != nil; put++ {
		u.exempt = append(u.exempt, put)
	}
}

func (u *Unit) dropExempt(since Savepoint) {
	kept, _ := slices.BinarySearch(u.exempt, since)
	u.exempt = u.exempt[:kept]
}

// CheckRoom refuses more messages if they would take the unit past limit, which is MAXUMSGS.
func (u *Unit) CheckRoom(more, limit int) mq.Result {
	if held := u.Counted(); held+more > limit {
		return mq.Failf(mq.MQRC_SYNCPOINT_LIMIT_REACHED,
			"the unit of work has %d messages and the call adds %d, but MAXUMSGS is %d; commit sooner, or raise MAXUMSGS", held, more, limit)
	}
	return mq.OK
}

// HasPuts reports whether the unit has put any message.
func (u *Unit) HasPuts() bool { return len(u.puts) > 0 }

// Active reports whether the unit has anything to commit.
func (u *Unit) Active() bool { return u.Messages()+len(u.participants) > 0 }

// Put reserves a place for e, to be seen once the unit commits.
func (u *Unit) Put(q *queue.Queue, e *queue.Entry, rank uint8, maxDepth int) mq.Result {
	queue.Require(u.phase == open, "a prepared unit takes no more work")
	stored, charges := u.stores(e.Message), len(u.charges)
	if stored && q.Durable() {
		if result := u.chargePut(q, e.Message); result.Failed() {
			return result
		}
	}
	if result := q.Reserve(e, rank, maxDepth, u.owner); result.Failed() {
		u.endCharges(charges, false)
		return result
	}
	u.puts = append(u.puts, e)
	if stored {
		u.staged, u.memory = u.staged+e.Stage(), q.Memory()
	}
	return mq.OK
}

// Got adds an entry that has been taken from its queue.
func (u *Unit) Got(e *queue.Entry) {
	queue.Require(u.phase == open, "a prepared unit takes no more work")
	if !e.Withdrawn() { // else it is among the puts, and the two cancel out
		u.gets, u.draining = append(u.gets, e), u.draining || e.Record != nil
	}
}

// Join adds a participant.
func (u *Unit) Join(p Participant) { u.participants = append(u.participants, p) }

// Participants returns those that have joined.
func (u *Unit) Participants() []Participant { return u.participants }

// Savepoint marks the puts made so far.
type Savepoint int

// Savepoint lets a call that puts several messages undo just its own.
func (u *Unit) Savepoint() Savepoint { return Savepoint(len(u.puts)) }

// UndoPuts cancels the puts made since a savepoint.
func (u *Unit) UndoPuts(since Savepoint) {
	queue.Settle(u.puts[since:], nil, false)
	clear(u.puts[since:])
	u.puts = u.puts[:since]
	u.dropExempt(since)
	if since == 0 {
		u.unstage()
	}
	u.undoCharges(since)
	u.runCallbacks(since, false)
}

func (u *Unit) unstage() {
	if u.staged != 0 {
		u.memory.Work(-u.staged)
		u.staged = 0
	}
}

func (u *Unit) emptyBatch() {
	u.batch = store.Batch{Records: emptied(u.batch.Records), Bodies: emptied(u.batch.Bodies), DroppedBodies: emptied(u.batch.DroppedBodies)}
}

// emptied keeps a small slice for reuse, and lets go of what it pointed to.
func emptied[T any](s []T) []T {
	const worthKeeping = 128
	if cap(s) > worthKeeping {
		return nil
	}
	clear(s)
	return s[:0]
}

// AddRecords adds records to a unit that is about to commit.
func (u *Unit) AddRecords(add func(batch *store.Batch)) { add(&u.batch) }

// callback is something to do once the outcome of a put is known.
type callback struct {
	put Savepoint
	run func(committed bool)
}

// AfterPut calls run once the latest put has been committed, backed out or undone, with no queue locked. run must not use u.
// It is for sending a trigger message, so it is Counted as one.
func (u *Unit) AfterPut(run func(committed bool)) {
	u.callbacks = append(u.callbacks, callback{u.Savepoint() - 1, run})
}

func (u *Unit) runCallbacks(since Savepoint, committed bool) {
	kept := len(u.callbacks)
	for kept > 0 && u.callbacks[kept-1].put >= since {
		kept--
	}
	for _, s := range u.callbacks[kept:] {
		s.run(committed)
	}
	clear(u.callbacks[kept:])
	u.callbacks = u.callbacks[:kept]
}
