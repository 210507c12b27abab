// Package uow makes changes atomic and durable. Every put and get goes through a Unit, even outside
// syncpoint, so there is one rule: write one batch, wait for its sync, and only then let anyone see the change.
package uow

import (
	"github.com/emcue-mq/emcue/engine/internal/queue"
	"github.com/emcue-mq/emcue/engine/internal/record"
	"github.com/emcue-mq/emcue/engine/internal/store"
	"github.com/emcue-mq/emcue/internal/mq"
)

// Participant is a change other than a put or get that commits with a unit of work.
type Participant interface {
	// Messages returns how many messages the change counts as.
	Messages() int
	// Prepare adds the change to the batch.
	Prepare(batch *store.Batch)
	// Finish follows every commit or backout. A backout does not call Prepare.
	Finish(committed bool)
}

// Unit is a unit of work. It belongs to one caller at a time, and is empty again once it ends.
type Unit struct {
	// BeforeSync, if set, is called before each wait for the store.
	BeforeSync func()

	journal      *Journal
	owner        *queue.Owner
	puts, gets   []*queue.Entry
	participants []Participant
	sequels      []sequel
	batch        store.Batch
	unwritten    unwritten
	promise      queue.Promise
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
	claimed, result := u.claimSpace(q, e)
	if !result.Failed() {
		result = q.Reserve(e, rank, maxDepth, u.owner)
	}
	if !result.Failed() {
		u.unwritten = claimed
		if u.puts = append(u.puts, e); e.Persistent() && u.journal.Durable() {
			u.staged, u.memory = u.staged+e.Stage(), q.Memory()
		}
	}
	return result
}

// Got adds an entry that has been taken from its queue.
func (u *Unit) Got(e *queue.Entry) {
	if !e.Withdrawn() { // else it is among the puts, and the two cancel out
		u.gets = append(u.gets, e)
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
		u.unwritten = unwritten{}
	}
	u.runSequels(since, false)
}

// Commit makes the work durable and then visible. It fails only if the store does, which ends the queue manager.
func (u *Unit) Commit() mq.Result {
	for _, p := range u.participants {
		p.Prepare(&u.batch)
	}
	if u.journal.Durable() {
		u.addMessages()
	}
	result := u.apply()
	if !result.Failed() {
		for _, e := range u.gets {
			if e.Record != nil && !e.SoleRecord {
				u.journal.Release(e.Record)
			}
		}
	}
	u.finish(!result.Failed())
	return result
}

func (u *Unit) apply() mq.Result {
	if u.BeforeSync != nil && u.journal.Durable() && !u.batch.Empty() {
		u.BeforeSync()
	}
	return u.journal.Apply(&u.batch)
}

func mustStore(e *queue.Entry) bool { return e.Persistent() && e.Queue().Lasting() && !e.Withdrawn() }

func (u *Unit) addMessages() {
	for _, e := range u.puts {
		if mustStore(e) && !u.promised(e) {
			u.journal.Write(&u.batch, e)
		}
	}
	for _, e := range u.gets {
		if e.Record == nil {
			continue
		}
		u.batch.Delete(store.Messages, record.Key(e.ID()))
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
	u.promise.Settle(u.puts, u.gets, committed)
	u.promise = queue.Promise{}
	for _, p := range u.participants {
		p.Finish(committed)
	}
	u.runSequels(0, committed)
	u.unwritten = unwritten{}
	u.puts, u.gets, u.participants = emptied(u.puts), emptied(u.gets), emptied(u.participants)
	u.batch = store.Batch{Records: emptied(u.batch.Records), Bodies: emptied(u.batch.Bodies), DroppedBodies: emptied(u.batch.DroppedBodies)}
}

// emptied keeps a small slice for reuse, and lets go of what it pointed to.
func emptied[T any](s []T) []T {
	const worthKeeping = 1024
	if cap(s) > worthKeeping {
		return nil
	}
	clear(s)
	return s[:0]
}

// Write adds records to a unit that is about to commit.
func (u *Unit) Write(add func(batch *store.Batch)) { add(&u.batch) }
