package queue

import (
	"github.com/emcue-mq/emcue/engine/internal/message"
	"github.com/emcue-mq/emcue/engine/internal/selector"
	"github.com/emcue-mq/emcue/internal/mq"
)

// form says what an entry's Message is. In every form it has the message's true persistence, group fields and expiry report options.
type form uint8

const (
	// own is the message itself.
	own form = iota
	// shared is the message but for its MsgId and CorrelId. Other copies of a publication point to it too.
	shared
	// paged is a descriptor with no body or properties. The message is in the store.
	paged
	// bodiless is a stored message without its body. Only an entry that is taken has it, so that a backout need read nothing.
	bodiless
)

// ordinary stands in for each paged message that is in no group and asks for no expiry report.
var ordinary = &message.Message{MD: mq.MD{Persistence: mq.MQPER_PERSISTENT, MsgSeqNumber: 1}}

// NewCopy returns an entry for a message that differs from template only in its identifiers. template must not change again.
func NewCopy(template *message.Message, msgID, correlID *mq.ID) *Entry {
	return &Entry{Message: template, form: shared, msgID: *msgID, correlID: *correlID}
}

// Own gives an entry that is not on a queue a message that its holder may change.
func (e *Entry) Own() {
	if e.form == shared {
		e.Message, e.form = e.copyOfMessage(), own
	}
}

// copyOfMessage is for an entry that is not paged.
func (e *Entry) copyOfMessage() *message.Message {
	m := new(message.Message)
	m.CopyFrom(e.Message)
	m.MD.MsgID, m.MD.CorrelID, m.Delay = e.msgID, e.correlID, e.Delay
	return m
}

// Encode returns the stored form of an entry that has a Record, and has not been paged.
func (e *Entry) Encode() []byte { return e.resident().Encode(e.Place(), e.Record) }

// Read returns the message of an entry that the caller holds, from the store if need be.
// It fails only if the store does, which ends the queue manager.
func (e *Entry) Read() (m *message.Message, result mq.Result) {
	if e.InMemory() {
		return e.resident(), mq.OK
	}
	result = e.queue.env.Read(Reading{Messages: []Stored{e.Stored()}, NeedsBody: always, Visit: func(_ Stored, read *message.Message) { m = read }})
	return m, result
}

func always(*mq.MD) bool { return true }

// resident returns the message of an entry that is not paged.
func (e *Entry) resident() *message.Message {
	if e.form == shared {
		return e.copyOfMessage()
	}
	return e.Message
}

// Length returns the length of the message's data, in any form.
func (e *Entry) Length() int {
	switch {
	case !e.InMemory():
		return int(e.Record.Length)
	case e.Body == nil:
		return 0
	}
	return len(e.Body.Data)
}

// Expired reports whether the message's time is up.
func (e *Entry) Expired() bool { return message.Passed(e.expires, e.queue.env.Now) }

// noteFields copies out what a search needs, from an entry that is not paged.
func (e *Entry) noteFields() {
	e.expires = e.Expires
	if e.form == own {
		e.msgID, e.correlID = e.MD.MsgID, e.MD.CorrelID
	}
}

// InMemory reports whether the whole message is.
func (e *Entry) InMemory() bool { return e.form == own || e.form == shared }

// Paged reports whether even the descriptor has left memory.
func (e *Entry) Paged() bool { return e.form == paged }

// CountBackout raises the BackoutCount of an entry that was got. If the message is stored, it returns the new stored form.
// m is used only for a paged entry, and is then what its record holds.
func (e *Entry) CountBackout(m *message.Message) (record []byte) {
	if e.form == shared {
		e.become(e.copyOfMessage(), own)
	}
	if e.form != paged {
		m = e.Message
	}
	m.MD.BackoutCount = min(m.MD.BackoutCount, 1<<31-2) + 1
	if e.Record == nil {
		return nil
	}
	return m.Encode(e.Place(), e.Record)
}

func (e *Entry) become(m *message.Message, f form) {
	e.hold(-1)
	e.Message, e.form = m, f
	e.hold(1)
}

// Shed lets go of a stored message that has been delivered, if memory is short. Its unit of work may be a long one.
func (e *Entry) Shed() {
	memory := &e.queue.env.Memory
	if e.Record != nil && e.form == own && memory.Used() > memory.Roomy && e.PropertiesBytes() <= longBytes && memory.fits(0, wholeBudget/4) {
		m := e.copyOfMessage()
		m.Body = nil
		e.become(m, bodiless)
		return
	}
	e.shed(memory.Roomy)
}

func (e *Entry) shed(roomy int64) {
	if e.Record != nil && e.form != paged && e.queue.env.Memory.Used() > roomy {
		e.become(e.standIn(), paged)
	}
}

// bulk has a bit for each part of a paged message that takes much memory to read.
type bulk uint8

const (
	longRecord bulk = 1 << iota
	// longHeaded is a long body that starts with headers, which a selector reads.
	longHeaded

	longBytes = 16 << 10
)

// standIn notes what must be known of a message once it is paged, and returns what takes its place.
func (e *Entry) standIn() *message.Message {
	md := &e.MD
	if e.PropertiesBytes() > longBytes {
		e.bulk |= longRecord
	}
	if e.Record.Length > longBytes && selector.NeedsBody(md) {
		e.bulk |= longHeaded
	}
	if md.MsgFlags == 0 && md.GroupID == (mq.ID{}) && md.MsgSeqNumber == 1 && md.Offset == 0 && md.Report&mq.MQRO_EXPIRATION == 0 {
		return ordinary
	}
	return &message.Message{MD: *md}
}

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
