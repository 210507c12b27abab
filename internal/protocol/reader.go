package protocol

import (
	"errors"
	"io"

	"github.com/emcue-mq/emcue/internal/link"
	"github.com/emcue-mq/emcue/internal/mq"
)

// InitialBuffer is the size of the first read from a stream.
const InitialBuffer = 4 << 10

// Reader cuts a stream into frames. After an error, such as a deadline, it carries on where it was.
type Reader struct {
	Source io.Reader
	// buf[start:] has been read from the source and not yet returned.
	buf   []byte
	start int
	// Pinned keeps the last payload intact while more is read.
	Pinned bool
	// Budget is set in a server once the client is admitted.
	Budget   link.Budget
	skipping skipping
}

// Next returns a frame whose payload is valid until the next read that is not pinned.
func (r *Reader) Next(limit int) (Header, []byte, error) {
	if r.skipping.left > 0 {
		return r.skip()
	}
	if err := r.fill(HeaderLength); err != nil {
		return Header{}, nil, err
	}
	h := ParseHeader(r.buf[r.start:])
	if uint64(h.Length) > uint64(limit) {
		return h, nil, ErrMalformed
	}
	length := HeaderLength + int(h.Length)
	if length > link.ShortFrame && length > cap(r.buf) && r.Budget != nil {
		if err := r.makeRoomFor(h); err != nil {
			return h, nil, err
		} else if r.skipping.left > 0 {
			return r.skip()
		}
	}
	frame, err := r.take(length)
	if err != nil {
		return h, nil, err
	}
	return h, frame[HeaderLength:], nil
}

func (r *Reader) take(n int) ([]byte, error) {
	if err := r.fill(n); err != nil {
		return nil, err
	}
	taken := r.buf[r.start : r.start+n]
	r.start += n
	if cap(r.buf) > MaxKeptBuffer {
		r.Shrink()
	}
	return taken, nil
}

// fill reads until n bytes are waiting.
func (r *Reader) fill(n int) error {
	for len(r.buf)-r.start < n {
		r.makeRoom(n)
		count, err := r.Source.Read(r.buf[len(r.buf):cap(r.buf)])
		r.buf = r.buf[:len(r.buf)+max(count, 0)]
		if err != nil && count <= 0 {
			return err
		}
	}
	return nil
}

// makeRoom at most doubles what has arrived, so that a claimed length alone costs no memory.
func (r *Reader) makeRoom(wanted int) {
	waiting := r.buf[r.start:]
	if r.start > 0 && !r.Pinned {
		r.buf, r.start = r.buf[:copy(r.buf, waiting)], 0
	} else if len(r.buf) == cap(r.buf) {
		size := max(InitialBuffer, min(2*len(waiting), wanted))
		r.buf, r.start = append(make([]byte, 0, size), waiting...), 0
	}
}

// ErrSkipped comes with the start of a frame for which there was no room. The rest has been read and dropped.
var ErrSkipped = errors.New("there is no room for a frame")

// skipping is a refused frame that is still arriving.
type skipping struct {
	header  Header
	start   []byte
	left    int
	refusal mq.Result
}

// makeRoomFor asks the budget before the buffer grows for the long frame whose header is next.
func (r *Reader) makeRoomFor(h Header) error {
	length := HeaderLength + int(h.Length)
	result := r.Budget.Receive(length)
	if !result.Failed() {
		r.buf, r.start = append(make([]byte, 0, length), r.buf[r.start:]...), 0
		return nil
	}
	start, err := r.take(link.ShortFrame)
	if err == nil {
		r.skipping = skipping{h, append([]byte(nil), start[HeaderLength:]...), length - link.ShortFrame, result}
	}
	return err
}

func (r *Reader) skip() (Header, []byte, error) {
	for s := &r.skipping; s.left > 0; {
		n := min(s.left, link.ShortFrame)
		if _, err := r.take(n); err != nil {
			return s.header, nil, err
		}
		s.left -= n
	}
	return r.skipping.header, r.skipping.start, ErrSkipped
}

// Refusal says why the frame that came with ErrSkipped had no room.
func (r *Reader) Refusal() mq.Result { return r.skipping.refusal }

// Peek reads until n bytes are waiting, and returns all that are.
func (r *Reader) Peek(n int) ([]byte, error) {
	err := r.fill(n)
	return r.buf[r.start:], err
}

// Preload gives a new reader the first bytes of its stream, which were read in another way.
func (r *Reader) Preload(first []byte) { r.buf = first }

// Held is the size of the reader's buffer.
func (r *Reader) Held() int { return cap(r.buf) }

// Shrink lets go of all but the bytes that are waiting.
func (r *Reader) Shrink() { r.buf, r.start = append([]byte(nil), r.buf[r.start:]...), 0 }
