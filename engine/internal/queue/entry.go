package queue

import (
	"encoding/binary"

	"github.com/emcue-mq/emcue/engine/internal/message"
	"github.com/emcue-mq/emcue/internal/mq"
)

// MaxRank is the highest priority at which a message is queued.
const MaxRank = 9

// Entry is a message's place on a queue. It is small, because a deep queue is little else.
//
// Message is the entry's own from NewEntry until the put is settled, and again once a get has found it.
// At other times, and in entries from NewCopy, TakeAll, Request.Joined and Env.Discard, only Read gives the true message.
type Entry struct {
	*message.Message
	// Record is set while the store has a record of the message. It belongs to whoever holds the entry.
	Record *message.StoredBody

	queue    *Queue
	position position
	owner    *Owner // the unit of work that put it and has not ended
	browsing *browsing
	arrived  int64 // Unix nanoseconds, if the queue was monitored

	// What a search needs, whatever the form.
	msgID, correlID mq.ID
	expires         int64
	links           [orderings]links

	ranksBefore rankSet // those on the queue when it was put
	// shows counts the times that the entry has become available, and may wrap around.
	shows uint16
	state state
	form  form
	// SoleRecord is set if no other record can ever name the stored body.
	SoleRecord bool
	// bulk says what is long in a message that has been paged.
	bulk bulk
}

// NewEntry returns an entry with an empty message.
func NewEntry() *Entry { return &Entry{Message: new(message.Message)} }

// NewUnstored is NewEntry in one allocation, for a message that will never leave memory.
func NewUnstored() *Entry {
	both := new(struct {
		entry   Entry
		message message.Message
	})
	both.entry.Message = &both.message
	return &both.entry
}

type state uint8

const (
	reserved  state = iota // put, and counted in the depth, but not committed
	available              // in the queue's set
	taken                  // got, but not committed
	removed                // got and written, but not settled
	withdrawn              // put and then got by one unit of work
	gone
)

// position sorts entries in delivery order: the inverse of the rank in the top byte, then the id.
type position uint64

const idBits = 56

func newPosition(rank uint8, id uint64) position {
	return position(uint64(MaxRank-min(rank, MaxRank))<<idBits | id)
}

func (p position) rank() uint8 { return MaxRank - uint8(p>>idBits) }

func (p position) id() uint64 { return uint64(p) & (1<<idBits - 1) }

// ID is unique in the queue manager, and rises in order of arrival.
func (e *Entry) ID() uint64 { return e.position.id() }

// Queue returns the queue that the entry was put to.
func (e *Entry) Queue() *Queue { return e.queue }

// Place returns what the store must remember to put the entry back.
func (e *Entry) Place() message.Place {
	return message.Place{QueueID: e.queue.id, Rank: e.position.rank()}
}

// Withdrawn reports whether the unit of work that put the entry has also got it. Only that unit may ask.
func (e *Entry) Withdrawn() bool { return e.state == withdrawn }

// Token returns the entry's MsgToken.
func (e *Entry) Token() (token [16]byte) {
	binary.BigEndian.PutUint64(token[:], e.queue.id)
	binary.BigEndian.PutUint64(token[8:], uint64(e.position))
	return token
}

// Owner stands for a unit of work, which alone can see the messages that it has put.
type Owner struct{ _ byte } // not empty, so that each has its own address

// MarkRemoved says of an entry that was taken that its removal is durable, although it has not been settled.
// It then no longer counts as uncommitted work, so it cannot keep its queue from being cleared or deleted.
func (e *Entry) MarkRemoved() {
	e.queue.mu.Lock()
	defer e.queue.mu.Unlock()
	e.state = removed
	e.queue.inFlight--
}
