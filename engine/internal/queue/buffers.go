package queue

import (
	"github.com/emcue-mq/emcue/internal/format/convert"
	"github.com/emcue-mq/emcue/internal/mq"
)

// uncountedBytes is the longest message that needs no room in Buffers. It is the longest frame that the transport does not report.
const uncountedBytes = 32 << 10

// Buffers counts the long frames of one connection from another process. It implements link.Budget.
type Buffers struct {
	memory *Memory
	held   int64
	// outgoing is the part of held that is for a reply which has not been made yet.
	outgoing int64
	sending  bool
}

// NewBuffers returns a count for one connection.
func (m *Memory) NewBuffers() *Buffers { return &Buffers{memory: m} }

func (b *Buffers) set(bytes int64) {
	b.outgoing = 0
	if bytes != b.held {
		b.memory.other.Add(bytes - b.held)
		b.held = bytes
	}
}

// Receive implements link.Budget. The count comes before the check, so that two connections cannot both take the last room.
func (b *Buffers) Receive(bytes int) mq.Result {
	before := b.held
	b.set(before + int64(bytes))
	if b.memory.fits(0, forPuts) {
		return mq.OK
	}
	b.set(before)
	return b.memory.noSpace()
}

func (b *Buffers) stopSending() {
	if b.sending {
		b.sending = false
		b.memory.senders.Add(-1)
	}
}

// Writing implements link.Budget.
func (b *Buffers) Writing(bytes int) { b.set(int64(bytes)) }

// Idle implements link.Budget.
func (b *Buffers) Idle(bytes int) (spare bool) {
	b.set(int64(bytes))
	b.stopSending()
	return bytes == 0 || b.memory.fits(0, wholeBudget/2)
}

// send makes room to read a message from the store, convert it and copy it into a reply, in place of any room that the get made earlier.
// One connection at a time always may, so that consumers can free memory however short it is. b may be nil.
func (b *Buffers) send(first *Entry, later []*Entry, joined, converted bool) mq.Result {
	if b == nil {
		return mq.OK
	}
	b.cancelSend()
	length := int64(first.Length())
	for _, e := range later {
		length += int64(e.Length())
	}
	if length <= uncountedBytes {
		return mq.OK
	}
	copies := int64(1)
	if converted { // as converted, and again in the reply
		copies = 2 * convert.MaxGrowth
	}
	if first.form == paged || len(first.Properties) > 0 || joined { // the data is copied once more
		copies++
	}
	length *= copies
	m := b.memory
	b.set(b.held + length)
	b.outgoing, b.sending = length, true
	if m.senders.Add(1) == 1 || m.fits(0, forGets) {
		return mq.OK
	}
	b.cancelSend()
	return m.Refusal(mq.MQRC_STORAGE_NOT_AVAILABLE, "the message is still on the queue; get it once other programs have received theirs")
}

// cancelSend undoes send. b may be nil.
func (b *Buffers) cancelSend() {
	if b != nil && b.sending {
		b.stopSending()
		b.set(b.held - b.outgoing)
	}
}
