package mca

import (
	"cmp"
	"time"

	"github.com/emcue-mq/emcue/engine/internal/message"
	"github.com/emcue-mq/emcue/engine/internal/queue"
	"github.com/emcue-mq/emcue/engine/internal/transfer"
	"github.com/emcue-mq/emcue/internal/mq"
)

// transmit sends a message that has been taken as part of a batch, or disposes of it.
func (s *sender) transmit(b *outgoing, e *queue.Entry) *Ending {
	t, refusal := s.unwrap(e.Message)
	prepared := *t
	if !refusal.Failed() {
		refusal = s.departure.Prepare(&prepared)
	}
	var payload [][]byte
	if !refusal.Failed() {
		payload, refusal = s.encode(&prepared)
	}
	if refusal.Failed() {
		return s.reject(e, t, refusal)
	}
	var flags uint8
	switch {
	case t.Fast && s.channel.Int(mq.MQIACH_BATCH_INTERVAL) > 0:
		flags = flagFast | flagOvertakes
	case t.Fast:
		flags = flagFast
	}
	s.enter(mq.MQCHSSTATE_SENDING)
	if why := s.wire.write(messageFrame, flags, payload...); why != nil {
		s.from.Input.GiveBack(e)
		return why
	}
	if b.messages == 0 {
		s.noteQueueTime(&e.MD)
	}
	b.messages, b.bytes = b.messages+1, b.bytes+int64(lengthOf(payload))
	s.countMessage(!t.Fast)
	if !t.Fast {
		b.items = append(b.items, transfer.Item{Index: int64(len(b.items)), Entry: e})
		e.Shed()
		return nil
	}
	unit := s.agents.env.Journal.Immediate()
	s.from.Input.Remove(unit, e)
	if result := unit.Commit(); result.Failed() {
		return unstored(result)
	}
	return nil
}

// noteQueueTime samples XQTIME from the time in a descriptor, which counts in hundredths of a second.
func (s *sender) noteQueueTime(md *mq.MD) {
	if put, err := time.Parse("20060102150405.00", string(md.PutDate[:])+string(md.PutTime[:6])+"."+string(md.PutTime[6:])); err == nil {
		waited := max(0, s.agents.env.Now().Sub(put).Microseconds())
		s.note(func(status *Status) { average(&status.QueueTime, waited) })
	}
}

// unwrap takes off the MQXQH. If it fails, it returns the whole message.
func (s *sender) unwrap(outer *message.Message) (*Transmission, mq.Result) {
	m, qmgrName, qName := transfer.Unwrap(outer)
	if m != nil {
		// A program that makes its own MQXQH may leave these to their defaults.
		if m.MD.Priority == mq.MQPRI_PRIORITY_AS_Q_DEF {
			m.MD.Priority = outer.MD.Priority
		}
		if m.MD.Persistence == mq.MQPER_PERSISTENCE_AS_Q_DEF {
			m.MD.Persistence = outer.MD.Persistence
		}
	}
	fast := s.Terms.Fast && !outer.Persistent()
	if m == nil || transfer.Check(m) != nil {
		whole, name := new(message.Message), s.from.Input.Name
		whole.CopyFrom(outer)
		return &Transmission{Message: whole, QName: name, Fast: fast},
			mq.Failf(mq.MQFB_XMIT_Q_MSG_ERROR, "a message on %s has no proper MQXQH; put it to a remote queue, and not straight to the transmission queue", name)
	}
	return &Transmission{m, qmgrName, qName, fast && !m.Persistent()}, mq.OK
}

// encode returns the payload of a message frame, unless it is too long for the channel.
func (s *sender) encode(t *Transmission) ([][]byte, mq.Result) {
	m := new(message.Message)
	m.CopyFrom(t.Message)
	if m.Expires != 0 { // the time that is left travels, since the two clocks may differ
		m.Expires = max(1, m.Expires-s.agents.env.Now().UnixNano())
	}
	payload := (&transfer.Envelope{Message: m, QMgrName: t.QMgrName, QName: t.QName}).AppendTo(nil)
	if length := len(m.Body.Data) + m.PropertiesLength(); length > int(s.Terms.MaxMsgLength) || lengthOf(payload) > s.Terms.maxFrame() {
		return nil, mq.Failf(mq.MQRC_MSG_TOO_BIG_FOR_CHANNEL, "a message has %d bytes, and the channel's two ends have agreed on MAXMSGL(%d); raise it at both",
			length, s.Terms.MaxMsgLength)
	}
	return payload, mq.OK
}

// reject commits by itself, so that a batch in doubt is nothing but messages on the transmission queue.
func (s *sender) reject(e *queue.Entry, t *Transmission, refusal mq.Result) *Ending {
	unit := s.agents.env.Journal.Immediate()
	if result := s.departure.Reject(unit, t, refusal); result.Failed() {
		unit.Cancel()
		s.from.Input.GiveBack(e)
		return failed(Undeliverable, cmp.Or(t.QName, s.from.Input.Name), result)
	}
	s.from.Input.Remove(unit, e)
	if result := unit.Commit(); result.Failed() {
		return unstored(result)
	}
	return nil
}
