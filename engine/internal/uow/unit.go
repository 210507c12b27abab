// Package uow makes changes atomic and durable. Every put and get goes through a Unit, even outside
// syncpoint, so there is one rule: write one batch, wait for its sync, and only then let anyone see the change.
//
// Every write is charged to one ledger of disk space, and ends in one of three ways. It is durable. Or it is refused,
// and then nothing has changed and the queue manager goes on. Or the store has failed, and the queue manager stops.
// A batch that only deletes is never refused, and a put is refused when it is made, if that can be known.
package uow

import (
	"cmp"

	"github.com/emcue-mq/emcue/engine/internal/queue"
	"github.com/emcue-mq/emcue/engine/internal/store"
	"github.com/emcue-mq/emcue/internal/mq"
)

// Participant is a change other than a put or get that commits with a unit of work.
type Participant interface {
	// Messages returns how many messages the change counts as.
	Messages() int
	// Prepare adds the change to the batch.
	Prepare(batch *store.Batch)
	// Finish follows every commit or backout. A backout does not call Prepare, but a refused commit does,
	// and Finish must then Release what Prepare has held.
	Finish(committed bool)
}

// Unit is a unit of work. It belongs to one caller at a time, and is empty again once it ends.
type Unit struct {
	// BeforeSync, if set, is called before each wait for the store.
	BeforeSync func()
	// Retry, if set, is called when a commit has been refused. It may wait, and reports whether to try again.
	Retry func(refusal mq.Result) bool

	journal      *Journal
	owner        *queue.Owner
	puts, gets   []*queue.Entry
	participants []Participant
	callbacks    []callback
	batch        store.Batch
	handoff      queue.Handoff
	charges      []charge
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

// Active reports whether the unit has anything to commit.
func (u *Unit) Active() bool { return u.Messages()+len(u.participants) > 0 }

// Put reserves a place for e, to be seen once the unit commits.
func (u *Unit) Put(q *queue.Queue, e *queue.Entry, rank uint8, maxDepth int) mq.Result {
	stored, charges := e.Persistent() && u.journal.Durable(), len(u.charges)
	if stored && q.Durable() {
		if result := u.chargePut(q, e.Message); result.Failed() {
			return result
		}
	}
	if result := q.Reserve(e, rank, maxDepth, u.owner); result.Failed() {
		u.endCharges(charges, false)
		return result
	}
	if u.puts = append(u.puts, e); stored {
		u.staged, u.memory = u.staged+e.Stage(), q.Memory()
	}
	return mq.OK
}

// Got adds an entry that has been taken from its queue.
func (u *Unit) Got(e *queue.Entry) {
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
	if u.puts = u.puts[:since]; since == 0 {
		u.unstage()
	}
	u.undoCharges(since)
	u.runCallbacks(since, false)
}

// Commit makes the work durable and then visible. If it is Refused the work is undone, but no backout count is raised.
func (u *Unit) Commit() mq.Result {
	for _, p := range u.participants {
		p.Prepare(&u.batch)
	}
	if u.journal.Durable() {
		u.addMessages()
	}
	result := u.writeCommit()
	for Refused(result) && u.Retry != nil && u.Retry(result) {
		result = u.writeCommit()
	}
	if !result.Failed() {
		result = u.storeIfGetterLeft()
	}
	if result.Failed() {
		u.forgetPutRecords()
	} else {
		u.releaseGets()
	}
	u.finish(!result.Failed())
	return result
}

// CommitGets is Commit for gets that must not be undone, in a unit with no participants.
// If it is Refused, only the puts have been undone.
func (u *Unit) CommitGets() mq.Result {
	var refusal mq.Result
	u.Retry = func(result mq.Result) bool {
		u.forgetPutRecords()
		u.UndoPuts(0)
		refusal, u.batch = result, store.Batch{}
		u.addMessages() // which now only deletes
		return true
	}
	defer func() { u.Retry = nil }()
	return cmp.Or(u.Commit(), refusal)
}

func (u *Unit) forgetPutRecords() {
	for _, e := range u.puts {
		if e.Record != nil {
			u.journal.forgetRecord(e)
		}
	}
}

func (u *Unit) releaseGets() {
	for _, e := range u.gets {
		if e.Record != nil {
			u.journal.ledger.repay(removalCost(e, e.SoleRecord || u.journal.Release(e.Record)))
		}
	}
}

func mustStore(e *queue.Entry) bool { return e.Persistent() && e.Queue().Durable() && !e.Withdrawn() }

func (u *Unit) addMessages() {
	for _, e := range u.puts {
		if mustStore(e) && !u.handOff(e) {
			u.journal.addMessage(&u.batch, e)
		}
	}
	for _, e := range u.gets {
		if e.Record == nil {
			continue
		}
		u.batch.Delete(store.Messages, store.Key(e.ID()))
		if e.SoleRecord {
			u.batch.DroppedBodies = append(u.batch.DroppedBodies, e.Record.ID)
		}
	}
}

func (u *Unit) unstage() {
	if u.staged != 0 {
		u.memory.Unstage(u.staged)
		u.staged = 0
	}
}

func (u *Unit) finish(committed bool) {
	u.unstage()
	u.endCharges(0, committed)
	u.draining = u.draining && len(u.gets) > 0
	if queue.Checked {
		u.checkEnd(committed)
	}
	u.handoff.Settle(u.puts, u.gets, committed)
	u.handoff = queue.Handoff{}
	for _, p := range u.participants {
		p.Finish(committed)
	}
	u.runCallbacks(0, committed)
	u.puts, u.gets, u.participants, u.charges = emptied(u.puts), emptied(u.gets), emptied(u.participants), emptied(u.charges)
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
