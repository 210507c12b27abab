package queue

import (
	"github.com/emcue-mq/emcue/engine/internal/message"
	"github.com/emcue-mq/emcue/internal/mq"
)

// Stored says where the store has a paged message. It is a copy, because the entry may be got while that is read.
type Stored struct {
	Entry    *Entry
	Body     *message.StoredBody
	SoleBody bool
	// Long is set if the message has so many properties that its record should be read alone.
	Long bool

	shows uint16
}

// Stored is for a paged entry that the caller holds, or whose queue it has locked.
func (e *Entry) Stored() Stored {
	return Stored{Entry: e, Body: e.Record, SoleBody: e.SoleRecord, Long: e.bulk&longRecord != 0, shows: e.shows}
}

// Reading asks for paged messages.
type Reading struct {
	Messages []Stored
	// NeedsBody says which are wanted with their bodies. If it is nil, none is.
	NeedsBody func(*mq.MD) bool
	// Visit is given each message, in order.
	Visit func(Stored, *message.Message)
	// Left reports whether a message has left its queue, so that the store need not have it. It is nil if the caller holds them.
	Left func(Stored) bool
}

// peek reads messages that the caller does not hold, with the queue unlocked. It may leave out those that are got meanwhile.
func (q *Queue) peek(messages []Stored, needsBody func(*mq.MD) bool, visit func(Stored, *message.Message)) mq.Result {
	return q.env.Read(Reading{Messages: messages, NeedsBody: needsBody, Visit: visit, Left: func(s Stored) bool {
		q.mu.Lock()
		defer q.mu.Unlock()
		return s.Entry.state != available || s.Entry.shows != s.shows
	}})
}
