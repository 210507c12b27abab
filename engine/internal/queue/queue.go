// Package queue holds the messages of one local queue: their order, who may see them, and who waits for them.
// It never writes to the store. A message is reserved or taken here first, and settled once its unit of work has ended.
//
// These hold whenever a queue is unlocked, and check.go tests them in a build with the race detector:
//
//   - The depth counts the available entries and the reserved ones. Each index holds every available entry.
//   - An entry is settled once. Until then it belongs to the unit of work that reserved or took it.
//   - A message that has left memory is in the store.
//   - No get waits beside a message that it could have.
//
// The store is never read with a queue locked: search.go says how. waiters.go says how a get waits, and gives the order of locks.
package queue

import (
	"sync"
	"time"

	"github.com/emcue-mq/emcue/engine/internal/message"
	"github.com/emcue-mq/emcue/internal/mq"
)

// Env is what all the queues of a queue manager share.
type Env struct {
	Now      func() time.Time
	Sequence *message.Sequence
	// Discard receives entries that left a queue without being got: expired, or on a deleted queue.
	// It is called with no queue locked.
	Discard func(entries []*Entry)
	// Read fetches paged messages. It is called with no queue locked, and its failure ends the queue manager.
	Read   func(Reading) mq.Result
	Memory Memory
	// Scheduled is woken when a delayed message comes first in its queue's schedule.
	Scheduled Waker

	traffic trafficSum
}

// Queue is a local queue.
type Queue struct {
	env *Env
	id  uint64
	// durable is false for a queue that will not exist after a restart.
	durable bool

	// paging is held by a get that reads a whole message from the store. It comes before mu.
	paging sync.Mutex

	mu        sync.Mutex
	available set
	unsettled map[*Owner]*set // puts under syncpoint
	waiters   []*Request      // in the order in which they are served
	depth     int             // reserved and available entries
	inFlight  int             // reserved, taken and withdrawn entries
	deleted   bool
	readers   readers
	surveyor  *Reader // made by the first survey, and never closed
	activity  activity
	backlog   backlog
	endings   map[ending]int
	traffic   traffic
	schedule  schedule
	// dues has the due time of each delayed message. An entry has no room for it, and may be paged.
	dues      map[position]int64
	unchecked int // unlocks since the invariants were checked

	// Work for unlock.
	woken     []Waker
	discarded []*Entry
}

// New returns an empty queue. Its id must differ from that of every other queue, past or present, in the store.
// monitored says whether to note the times of puts and gets, and is called with the queue locked.
func New(env *Env, id uint64, durable bool, monitored func() bool) *Queue {
	return &Queue{env: env, id: id, durable: durable, activity: activity{monitored: monitored, since: env.Now()}}
}

// ID returns the id that New was given.
func (q *Queue) ID() uint64 { return q.id }

// Durable reports whether the queue survives a restart.
func (q *Queue) Durable() bool { return q.durable }

var (
	errDeleted = mq.Fail(mq.MQRC_Q_DELETED, "the queue has been deleted; close the handle")
	errFull    = mq.Fail(mq.MQRC_Q_FULL, "the queue holds MAXDEPTH messages, uncommitted ones included; get some, or raise MAXDEPTH")
)

// CheckRoom returns what Reserve would now say of the queue's depth.
func (q *Queue) CheckRoom(maxDepth int) mq.Result {
	q.mu.Lock()
	defer q.mu.Unlock()
	return q.checkRoom(maxDepth)
}

func (q *Queue) checkRoom(maxDepth int) mq.Result {
	switch {
	case q.deleted:
		return errDeleted
	case q.depth >= maxDepth:
		return errFull
	}
	return mq.OK
}

// Reserve gives a new entry its place, unseen until it is settled. If owner is not nil, it can see the entry at once.
func (q *Queue) Reserve(e *Entry, rank uint8, maxDepth int, owner *Owner) mq.Result {
	q.mu.Lock()
	defer q.mu.Unlock()
	if result := q.checkRoom(maxDepth); result.Failed() {
		return result
	}
	e.queue = q
	if result := q.admit(e); result.Failed() {
		return result
	}
	e.owner, e.state = owner, reserved
	e.noteFields()
	e.position = newPosition(rank, q.env.Sequence.Next())
	e.ranksBefore = q.backlog.occupied
	q.count(e, 1)
	q.inFlight++
	q.notePut(e)
	if owner != nil {
		q.unsettledOf(owner).add(e)
	}
	return mq.OK
}

func (q *Queue) unsettledOf(owner *Owner) *set {
	s := q.unsettled[owner]
	if s == nil {
		if q.unsettled == nil {
			q.unsettled = map[*Owner]*set{}
		}
		s = &set{}
		q.unsettled[owner] = s
	}
	return s
}

// Restore puts back a message from the store, during start-up. If it has a record, m needs no body and is not kept.
func (q *Queue) Restore(m *message.Message, record *message.StoredBody, sole bool, id uint64, rank uint8) {
	e := &Entry{Message: m, Record: record, SoleRecord: sole, queue: q, position: newPosition(rank, id), state: available}
	e.noteFields()
	if record != nil {
		e.Message, e.form = e.standIn(), paged
	}
	e.hold(1)
	q.available.add(e)
	q.count(e, 1)
	q.activity.highDepth = q.depth
	q.addToSchedule(e, m.Delay)
}

// Status is a queue's counts at one moment.
type Status struct {
	// Depth includes uncommitted puts and leaves out uncommitted gets.
	Depth       int
	Uncommitted int
	Inputs      int
	// DataBytes is the length of the messages in Depth.
	DataBytes int64
}

// Status returns the queue's counts.
func (q *Queue) Status() Status {
	q.mu.Lock()
	defer q.mu.Unlock()
	return Status{q.depth, q.inFlight, q.readers.inputs, q.backlog.dataBytes}
}

// TakeAll takes every committed message, as a get would.
func (q *Queue) TakeAll() []*Entry {
	q.mu.Lock()
	defer q.mu.Unlock()
	entries := make([]*Entry, 0, q.depth)
	for q.available.all.first != nil {
		entries = append(entries, q.available.all.first)
		q.take(q.available.all.first)
	}
	return entries
}

// Deletion says what a deleted queue may still hold.
type Deletion uint8

// The kinds of deletion.
const (
	IfEmpty Deletion = iota
	IfCommitted
	Regardless
)

// Close refuses every further put and get, if the queue's content allows. It keeps the messages until Purge.
func (q *Queue) Close(when Deletion) mq.Result {
	q.mu.Lock()
	defer q.unlock()
	switch {
	case when != Regardless && q.inFlight > 0:
		return mq.Fail(mq.MQRC_Q_NOT_EMPTY, "the queue has uncommitted puts or gets; commit or back them out first")
	case when == IfEmpty && q.depth > 0:
		return mq.Failf(mq.MQRC_Q_NOT_EMPTY, "the queue holds %d messages; clear it, or delete it with purge", q.depth)
	}
	q.deleted = true
	q.interruptWaiters()
	return mq.OK
}

// Purge discards the messages of a closed queue, once its deletion is durable.
func (q *Queue) Purge() {
	q.mu.Lock()
	defer q.unlock()
	for q.available.all.first != nil {
		q.discard(q.available.all.first)
	}
	q.shareTraffic()
}

// take moves an entry that a get can see out of sight.
func (q *Queue) take(e *Entry) {
	q.count(e, -1)
	e.countMarks(-1)
	e.browsing = nil
	if e.state == reserved {
		q.unsettled[e.owner].remove(e)
		e.state = withdrawn
		return
	}
	q.available.remove(e)
	e.state = taken
	q.inFlight++
}

func (q *Queue) unlock() { unlockAll(q) }

// unlockAll leaves the work that could be slow, or could lock another queue, until the locks are free.
func unlockAll(queues ...*Queue) {
	var few [4]Waker
	var discarded []*Entry
	woken := few[:0]
	for _, q := range queues {
		woken, discarded = append(woken, q.woken...), append(discarded, q.discarded...)
		clear(q.woken)
		q.woken, q.discarded = q.woken[:0], nil
		q.countIndexes()
		if Checked {
			q.checkNowAndThen()
		}
		q.mu.Unlock()
	}
	for _, w := range woken {
		w.Unpark()
	}
	if discarded != nil {
		queues[0].env.Discard(discarded)
	}
}
