package serve

import (
	"github.com/emcue-mq/emcue/internal/host/capacity"
	"github.com/emcue-mq/emcue/internal/link"
)

// countReply precedes the write of a reply, which a stopped client can hold up for ever.
func (s *session) countReply(reply []byte) {
	if r := &s.reader; len(reply) > link.ShortFrame && r.Budget != nil {
		r.Budget.Writing(counted(r.Held()) + cap(reply))
	}
}

// countIdle follows each call.
func (s *session) countIdle() {
	r, d := &s.reader, &s.dispatcher
	if r.Budget == nil {
		return
	}
	remembered := 0
	if d.resumable != nil {
		remembered = counted(cap(d.resumable.reply))
	}
	if !r.Budget.Idle(counted(r.Held()) + max(counted(d.coder.Held()), remembered)) {
		r.Shrink()
		d.coder.Shrink()
		r.Budget.Idle(counted(r.Held()) + remembered)
	}
}

func counted(size int) int {
	if size <= link.ShortFrame {
		return 0
	}
	return size
}

// memoryShare divides the most memory that the process may use, and returns that or most, whichever is less.
func memoryShare(divisor, most int) int {
	limit, err := capacity.Memory()
	if err != nil { // a queue manager does not start with such a setting
		return most
	}
	return int(min(limit.Bytes/int64(divisor), int64(most)))
}
