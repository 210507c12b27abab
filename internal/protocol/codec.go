package protocol

import (
	"encoding/binary"
	"errors"
)

var errOverLimit = errors.New("a length or count is beyond the protocol's limits")

// codec moves fields between structures and a payload, in either direction, so that one function describes both.
//
// Numbers and fixed-width fields stand as they are. Text, bytes and structures follow their 4-byte length, and lists
// their 4-byte count. A later release may append fields to a payload or a structure: a decoder gives
// missing trailing fields their zero value, and ignores extra ones.
type codec struct {
	decoding bool
	// reply selects a call's outputs instead of its inputs.
	reply bool
	// buf is the frame so far, or what remains to be decoded of the current structure.
	buf []byte
	err error
}

// startFrame begins to encode, in the buffer of the last frame.
func (c *codec) startFrame(h Header) {
	*c = codec{reply: h.Kind == KindReply, buf: h.AppendTo(c.buf[:0])}
}

// finishFrame returns the frame, which is valid until the next startFrame.
func (c *codec) finishFrame(limit int) ([]byte, error) {
	frame := c.buf
	if cap(frame) > MaxKeptBuffer {
		c.buf = nil
	}
	c.require(len(frame)-HeaderLength <= limit)
	binary.LittleEndian.PutUint32(frame, uint32(len(frame)-HeaderLength))
	return frame, c.err
}

// startPayload begins to decode. Decoded byte slices point into the payload.
func (c *codec) startPayload(kind Kind, payload []byte) {
	*c = codec{decoding: true, reply: kind == KindReply, buf: payload}
}

func (c *codec) finishPayload() error {
	c.buf = nil
	return c.err
}

func (c *codec) require(ok bool) {
	if !ok && c.err == nil {
		c.err = errOverLimit
	}
}

// trailing reports whether to go on to fields that a later release appended. They are sent only if some are set,
// so that a call which does without them has the bytes that it always had.
func (c *codec) trailing(set bool) bool { return c.decoding || set }

// take consumes n bytes. A payload may end between fields, but not within one.
func (c *codec) take(n uint32) []byte {
	if n == 0 {
		return nil
	}
	if uint64(n) > uint64(len(c.buf)) {
		c.buf, c.err = nil, ErrMalformed
		return nil
	}
	taken := c.buf[:n:n]
	c.buf = c.buf[n:]
	return taken
}

func (c *codec) fixed(field []byte) {
	switch {
	case !c.decoding:
		c.buf = append(c.buf, field...)
	case len(c.buf) == 0:
		clear(field)
	default:
		copy(field, c.take(uint32(len(field))))
	}
}

func (c *codec) uint32(v *uint32) {
	switch {
	case !c.decoding:
		c.buf = binary.LittleEndian.AppendUint32(c.buf, *v)
	case len(c.buf) >= 4:
		*v, c.buf = binary.LittleEndian.Uint32(c.buf), c.buf[4:]
	case len(c.buf) == 0:
		*v = 0
	default:
		*v, c.buf, c.err = 0, nil, ErrMalformed
	}
}

func (c *codec) int32(values ...*int32) {
	for _, v := range values {
		bits := uint32(*v)
		c.uint32(&bits)
		if c.decoding {
			*v = int32(bits)
		}
	}
}

// size is an int32 that cannot be negative.
func (c *codec) size(v *int32) {
	c.int32(v)
	c.require(*v >= 0)
}

func (c *codec) int64(v *int64) {
	var b [8]byte
	binary.LittleEndian.PutUint64(b[:], uint64(*v))
	c.fixed(b[:])
	*v = int64(binary.LittleEndian.Uint64(b[:]))
}

func (c *codec) byte(values ...*byte) {
	for _, v := range values {
		b := [1]byte{*v}
		c.fixed(b[:])
		*v = b[0]
	}
}

func (c *codec) bool(v *bool) {
	var b byte
	if *v {
		b = 1
	}
	c.byte(&b)
	*v = b != 0
}

// length writes n, or reads what stands in its place.
func (c *codec) length(n int) uint32 {
	length := uint32(n)
	c.uint32(&length)
	return length
}

func (c *codec) bytes(v *[]byte) {
	if n := c.length(len(*v)); c.decoding {
		*v = c.take(n)
	} else {
		c.buf = append(c.buf, *v...)
	}
}

// text allocates only when the decoded text differs from what the field already holds.
func (c *codec) text(values ...*string) {
	for _, v := range values {
		if n := c.length(len(*v)); !c.decoding {
			c.buf = append(c.buf, *v...)
		} else if b := c.take(n); string(b) != *v {
			*v = string(b)
		}
	}
}

// enclosing is what end needs to return to the fields around a structure.
type enclosing struct {
	start int    // when encoding
	rest  []byte // when decoding
}

// begin opens a structure. Use it as `defer c.end(c.begin())`.
func (c *codec) begin() enclosing {
	n := c.length(0)
	if !c.decoding {
		return enclosing{start: len(c.buf)}
	}
	structure := c.take(n)
	outer := enclosing{rest: c.buf}
	c.buf = structure
	return outer
}

func (c *codec) end(outer enclosing) {
	if c.decoding {
		c.buf = outer.rest
		return
	}
	binary.LittleEndian.PutUint32(c.buf[outer.start-4:], uint32(len(c.buf)-outer.start))
}

// list carries at most limit elements, each of at least four bytes.
func list[T any](c *codec, v *[]T, limit uint32, element func(*codec, *T)) {
	n := c.length(len(*v))
	c.require(n <= limit)
	if c.err != nil {
		return
	}
	if c.decoding {
		if int(n) > len(c.buf)/4 {
			c.err = ErrMalformed
			return
		}
		*v = nil
		if n > 0 {
			*v = make([]T, n)
		}
	}
	for i := range *v {
		element(c, &(*v)[i])
	}
}

// optional carries a byte that says whether the structure follows. It decodes into the one at *v, if any.
func optional[T any](c *codec, v **T, fields func(*codec, *T)) {
	present := *v != nil
	c.bool(&present)
	if !present {
		*v = nil
		return
	}
	if *v == nil {
		*v = new(T)
	}
	fields(c, *v)
}
