package wire

import "io"

const initialBuffer = 4 << 10

// frameReader cuts a stream into frames. After an error, such as a deadline, it carries on where it was.
type frameReader struct {
	source io.Reader
	// buf[start:] has been read from the source and not yet returned.
	buf   []byte
	start int
	// pinned keeps the last payload intact while more is read.
	pinned bool
	// budget is set in a server once the client is admitted.
	budget   Budget
	skipping skipping
}

// next returns a frame whose payload is valid until the next read that is not pinned.
func (r *frameReader) next(limit int) (header, []byte, error) {
	if r.skipping.left > 0 {
		return r.skip()
	}
	if err := r.fill(headerLength); err != nil {
		return header{}, nil, err
	}
	h := parseHeader(r.buf[r.start:])
	if uint64(h.length) > uint64(limit) {
		return h, nil, errMalformed
	}
	length := headerLength + int(h.length)
	if length > ShortFrame && length > cap(r.buf) && r.budget != nil {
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
	return h, frame[headerLength:], nil
}

func (r *frameReader) take(n int) ([]byte, error) {
	if err := r.fill(n); err != nil {
		return nil, err
	}
	taken := r.buf[r.start : r.start+n]
	r.start += n
	if cap(r.buf) > maxKeptBuffer {
		r.buf, r.start = append([]byte(nil), r.buf[r.start:]...), 0
	}
	return taken, nil
}

// fill reads until n bytes are waiting.
func (r *frameReader) fill(n int) error {
	for len(r.buf)-r.start < n {
		r.makeRoom(n)
		count, err := r.source.Read(r.buf[len(r.buf):cap(r.buf)])
		r.buf = r.buf[:len(r.buf)+max(count, 0)]
		if err != nil && count <= 0 {
			return err
		}
	}
	return nil
}

// makeRoom at most doubles what has arrived, so that a claimed length alone costs no memory.
func (r *frameReader) makeRoom(wanted int) {
	waiting := r.buf[r.start:]
	if r.start > 0 && !r.pinned {
		r.buf, r.start = r.buf[:copy(r.buf, waiting)], 0
	} else if len(r.buf) == cap(r.buf) {
		size := max(initialBuffer, min(2*len(waiting), wanted))
		r.buf, r.start = append(make([]byte, 0, size), waiting...), 0
	}
}
