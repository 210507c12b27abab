package queue

import (
	"github.com/emcue-mq/emcue/internal/mq"
	"github.com/emcue-mq/emcue/internal/wire"
)

// Buffers counts the long frames of one connection from another process. It implements wire.Budget.
type Buffers struct {
	memory  *Memory
	held    int64
	sending bool
}

// NewBuffers returns a count for one connection.
func (m *Memory) NewBuffers() *Buffers { return &Buffers{memory: m} }

func (b *Buffers) set(bytes int64) {
	if bytes != b.held {
		b.memory.other.Add(bytes - b.held)
		b.held = bytes
	}
}

// Receive implements wire.Budget. The count comes before the check, so that two connections cannot both take the last room.
func (b *Buffers) Receive(bytes int) mq.Result {
	before := b.held
	if b.set(before + int64(bytes)); b.memory.fits(0, forShallow) {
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

// Writing implements wire.Budget.
func (b *Buffers) Writing(bytes int) { b.set(int64(bytes)) }

// Idle implements wire.Budget.
func (b *Buffers) Idle(bytes int) (spare bool) {
	b.set(int64(bytes))
	b.stopSending()
	return bytes == 0 || b.memory.fits(0, forBacklogs/2)
}

// send makes room to read a message from the store and copy it into a reply. b may be nil.
// One connection at a time always may, so that consumers can free memory however short it is.
func (b *Buffers) send(first *Entry, later []*Entry) mq.Result {
	if b == nil {
		return mq.OK
	}
	length := first.length()
	for _, e := range later {
		length += e.length()
	}
	if length <= wire.ShortFrame {
		return mq.OK
	}
	before, m := b.held, b.memory
	if first.form == paged || len(first.Properties) > 0 || later != nil { // the data is copied once more
		length *= 2
	}
	b.stopSending()
	b.set(before + length)
	if b.sending = true; m.senders.Add(1) == 1 || m.fits(0, forGets) {
		return mq.OK
	}
	b.stopSending()
	b.set(before)
	return m.Refusal(mq.MQRC_STORAGE_NOT_AVAILABLE, "the message is still on the queue; get it once other programs have received theirs")
}

func (e *Entry) length() int64 {
	if e.form == paged {
		return int64(e.Record.Length)
	}
	return int64(len(e.Body.Data))
}
