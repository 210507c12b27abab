package mca

import (
	"cmp"
	"time"
)

// LUWID identifies a batch.
type LUWID uint64

// Position is how far a channel has got. Its fields are CHSTATUS's INDOUBT, LSTSEQNO, LSTLUWID, CURSEQNO, CURLUWID and CURMSGS.
type Position struct {
	InDoubt         bool
	LastSequence    int64
	LastLUWID       LUWID
	CurrentSequence int64
	CurrentLUWID    LUWID
	CurrentMessages int
}

// Saved is what one end of a channel remembers of one partner.
type Saved struct {
	Channel string
	Sending bool
	// XmitQ is empty at a receiving end.
	XmitQ, RemoteQMgr, ConnName string
	Position
	// ResetSequence is the number that RESET CHANNEL has given and the partner has not yet been told, or 0.
	ResetSequence int64
}

// Status is a conversation's counts at one moment.
type Status struct {
	Position
	// Substate is an MQCHSSTATE_ value.
	Substate int32
	// Paused is set during message retry.
	Paused                                                 bool
	Messages, Batches                                      int64
	BytesSent, BytesReceived, BuffersSent, BuffersReceived int64
	// LastMessage is zero until there has been one.
	LastMessage time.Time
	// These are XBATCHSZ, NETTIME and XQTIME: averages over a short and a longer run. The times are in microseconds.
	BatchSize, NetTime, QueueTime [2]int64
}

// Status returns the counts.
func (c *Conversation) Status() Status {
	c.mu.Lock()
	defer c.mu.Unlock()
	s, w := c.status, c.wire
	s.BytesSent, s.BytesReceived, s.BuffersSent, s.BuffersReceived = w.bytesSent.Load(), w.bytesReceived.Load(), w.framesSent.Load(), w.framesReceived.Load()
	return s
}

func (c *Conversation) note(change func(*Status)) {
	c.mu.Lock()
	defer c.mu.Unlock()
	change(&c.status)
}

func (c *Conversation) enter(substate int32) { c.note(func(s *Status) { s.Substate = substate }) }

// show reports a record's position.
func (c *Conversation) show(r *record) {
	saved, _ := r.read()
	c.note(func(s *Status) { s.Position = saved.position() })
}

// countMessage counts one that has been sent or received.
func (c *Conversation) countMessage(numbered bool) {
	now := c.agents.env.Now()
	c.note(func(s *Status) {
		s.Messages, s.LastMessage = s.Messages+1, now
		if numbered {
			s.CurrentMessages, s.CurrentSequence = s.CurrentMessages+1, after(s.CurrentSequence, 1, int64(c.Terms.SeqWrap))
		}
	})
}

func (s *Status) countBatch(messages int) {
	s.Batches++
	average(&s.BatchSize, int64(messages))
}

// average moves the short and the longer average towards a sample, always by at least 1.
func average(averages *[2]int64, sample int64) {
	for i, weight := range [2]int64{4, 32} {
		switch gap := sample - averages[i]; {
		case averages[i] == 0:
			averages[i] = sample
		case gap != 0:
			averages[i] += cmp.Or(gap/weight, int64(cmp.Compare(gap, 0)))
		}
	}
}
