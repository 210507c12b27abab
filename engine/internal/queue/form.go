package queue

import (
	"github.com/emcue-mq/emcue/engine/internal/message"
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
		e.Message, e.form = e.unshared(new(message.Message)), own
	}
}

func (e *Entry) unshared(m *message.Message) *message.Message {
	m.CopyFrom(e.Message)
	m.MD.MsgID, m.MD.CorrelID = e.msgID, e.correlID
	return m
}

// Encode returns the stored form of an entry that has a Record, and has not been paged.
func (e *Entry) Encode() []byte {
	if e.form == shared {
		return e.unshared(new(message.Message)).Encode(e.Place(), e.Record)
	}
	return e.Message.Encode(e.Place(), e.Record)
}

// Read returns the entry's message, from the store if need be. It fails only if the store does, which ends the queue manager.
func (e *Entry) Read() (*message.Message, mq.Result) { return e.read(always) }

func always(*mq.MD) bool { return true }
func never(*mq.MD) bool  { return false }

// read may leave out the body unless needsBody says otherwise.
func (e *Entry) read(needsBody func(*mq.MD) bool) (*message.Message, mq.Result) {
	switch e.form {
	case shared:
		return e.unshared(new(message.Message)), mq.OK
	case paged:
		return e.queue.env.Read(e, needsBody)
	}
	return e.Message, mq.OK
}

// Expired reports whether the message's time is up.
func (e *Entry) Expired() bool { return message.Passed(e.expires, e.queue.env.Now) }

// noteFields copies out what a search needs, from an entry that is not paged.
func (e *Entry) noteFields() {
	if e.expires = e.Expires; e.form == own {
		e.msgID, e.correlID = e.MD.MsgID, e.MD.CorrelID
	}
}

// Paged reports whether the message has left memory.
func (e *Entry) Paged() bool { return e.form == paged }

// CountBackout raises the BackoutCount of an entry that was got. If the message is stored, it returns the new stored form.
// m is used only for a paged entry, and is then what its record holds.
func (e *Entry) CountBackout(m *message.Message) (record []byte) {
	if e.form == shared {
		e.become(e.unshared(new(message.Message)), own)
	}
	if e.form == own {
		m = e.Message
	}
	if m.MD.BackoutCount = min(m.MD.BackoutCount, 1<<31-2) + 1; e.Record == nil {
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
func (e *Entry) Shed() { e.shed(e.queue.env.Memory.Roomy) }

func (e *Entry) shed(roomy int64) {
	if e.Record != nil && e.form != paged && e.queue.env.Memory.Used() > roomy {
		e.become(standIn(e.Message), paged)
	}
}

func standIn(m *message.Message) *message.Message {
	md := &m.MD
	if md.MsgFlags == 0 && md.GroupID == (mq.ID{}) && md.MsgSeqNumber == 1 && md.Offset == 0 && md.Report&mq.MQRO_EXPIRATION == 0 {
		return ordinary
	}
	return &message.Message{MD: *md}
}
