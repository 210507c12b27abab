package wire

import (
	"bytes"
	"errors"

	"github.com/emcue-mq/emcue/internal/mq"
)

// ShortFrame is the longest frame that a Budget does not count.
const ShortFrame = 32 << 10

// Budget counts one connection's buffers against its queue manager's memory.
type Budget interface {
	// Receive adds a frame that is about to be read, unless there is no room.
	Receive(bytes int) mq.Result
	// Writing replaces the count, before a long reply is written.
	Writing(bytes int)
	// Idle replaces the count between calls, and reports whether there is room to keep buffers of that size.
	Idle(bytes int) (spare bool)
}

// errSkipped comes with the start of a frame for which there was no room. The rest has been read and dropped.
var errSkipped = errors.New("there is no room for a frame")

// skipping is a refused frame that is still arriving.
type skipping struct {
	header  header
	start   []byte
	left    int
	refusal mq.Result
}

// makeRoomFor asks the budget before the buffer grows for the long frame whose header is next.
func (r *frameReader) makeRoomFor(h header) error {
	length := headerLength + int(h.length)
	result := r.budget.Receive(length)
	if !result.Failed() {
		r.buf, r.start = append(make([]byte, 0, length), r.buf[r.start:]...), 0
		return nil
	}
	start, err := r.take(ShortFrame)
	if err == nil {
		r.skipping = skipping{h, append([]byte(nil), start[headerLength:]...), length - ShortFrame, result}
	}
	return err
}

func (r *frameReader) skip() (header, []byte, error) {
	for s := &r.skipping; s.left > 0; {
		n := min(s.left, ShortFrame)
		if _, err := r.take(n); err != nil {
			return s.header, nil, err
		}
		s.left -= n
	}
	return r.skipping.header, r.skipping.start, errSkipped
}

// refuseSkipped answers a frame of which only the start was kept.
// The engine refuses a put, since one that gets no reply must still count against its unit of work.
func (d *dispatcher) refuseSkipped(h header, start []byte, refusal mq.Result) (reply []byte, err error) {
	d.current = h
	defer func() { d.resumable.note(h, reply) }()
	call := &PutCall{OneWay: h.kind == kindOneWay, Refusal: refusal}
	d.in.startPayload(h.kind, start)
	putDescriptorFields(&d.in, call)
	switch {
	case d.in.finishPayload() == nil && h.verb == verbPut:
		d.in.startPayload(h.kind, nil)
		return answer(d, func(c *codec, call *PutCall) {
			if c.reply {
				putFields(c, call)
			}
		}, call, d.link.Put)
	case h.kind != kindCall:
		return nil, errMalformed
	}
	return d.refuse(refusal)
}

// countReply precedes the write of a reply, which a stopped client can hold up for ever.
func (s *session) countReply(reply []byte) {
	if r := &s.reader; len(reply) > ShortFrame && r.budget != nil {
		r.budget.Writing(counted(r.buf) + cap(reply))
	}
}

// countIdle follows each call.
func (s *session) countIdle() {
	r, d := &s.reader, &s.dispatcher
	if r.budget == nil {
		return
	}
	remembered := 0
	if d.resumable != nil {
		remembered = counted(d.resumable.reply)
	}
	if !r.budget.Idle(counted(r.buf) + max(counted(d.out.buf), remembered)) {
		r.buf, r.start, d.out.buf = append([]byte(nil), r.buf[r.start:]...), 0, nil
		r.budget.Idle(counted(r.buf) + remembered)
	}
}

func counted(buffer []byte) int {
	if cap(buffer) <= ShortFrame {
		return 0
	}
	return cap(buffer)
}

// KeepBody returns the body for the engine to keep. It is a copy, unless it fills a frame that would be dropped.
func (call *PutCall) KeepBody() []byte {
	if call.frameLength > 0 && len(call.Body) >= call.frameLength-call.frameLength/64 {
		return call.Body
	}
	return bytes.Clone(call.Body)
}
