package mca

import (
	"bufio"
	"errors"
	"io"
	"net"
	"os"
	"sync"
	"sync/atomic"
	"time"

	"github.com/emcue-mq/emcue/engine/internal/queue"
	"github.com/emcue-mq/emcue/internal/host/panics"
	"github.com/emcue-mq/emcue/internal/protocol"
)

const (
	// helloPatience is how long an end waits for a greeting, a hello or its answer.
	helloPatience = 30 * time.Second
	// partingPatience is how long an end waits for the other to read its last frame.
	partingPatience = time.Second
	// A message that finds the memory budget spent waits for roomPatience, since programs may be about to free some.
	roomPatience = 5 * time.Second
	roomPoll     = 20 * time.Millisecond
	bufferLength = 64 << 10
	// readAhead is how many frames may wait for the conversation.
	readAhead = 64
)

// wire carries frames. Once it runs, a goroutine always reads, so that a peer's end is noticed whatever the conversation is waiting for.
type wire struct {
	conn net.Conn
	in   io.Reader
	// silence is how long a read may wait, or 0.
	silence time.Duration
	// maxMessage is the longest message frame, and is 0 unless this end receives.
	maxMessage int
	memory     *queue.Memory

	writing sync.Mutex
	out     *bufio.Writer

	// frames is nil until the wire runs, and is closed after the last frame.
	frames chan frame
	// asked is called when the peer asks this end to quiesce.
	asked func()
	// gone is closed once the connection is, and why then says what ended it.
	gone    chan struct{}
	why     *Ending
	closing sync.Once

	lastHeard, lastSent                                  atomic.Int64 // Unix nanoseconds
	bytesSent, bytesReceived, framesSent, framesReceived atomic.Int64
}

type frame struct {
	protocol.Header
	payload []byte
	// room is a message's share of the memory budget, and is otherwise nil.
	room *queue.Buffers
}

func (f *frame) free() {
	if f.room != nil {
		f.room.Idle(0)
	}
}

// newWire has only a small buffer, since the peer has not been admitted.
func newWire(conn net.Conn, memory *queue.Memory) *wire {
	return &wire{conn: conn, in: conn, out: bufio.NewWriterSize(conn, 1<<10), memory: memory, gone: make(chan struct{})}
}

// cut closes the connection without a word. The first reason stays. Any goroutine may call it.
func (w *wire) cut(why *Ending) {
	w.closing.Do(func() {
		w.why = why
		close(w.gone)
		_ = w.conn.SetDeadline(time.Now()) // or TLS might wait to say goodbye
		_ = w.conn.Close()
	})
}

func (w *wire) isGone() bool { return isClosed(w.gone) }

func isClosed(signal <-chan struct{}) bool {
	select {
	case <-signal:
		return true
	default:
		return false
	}
}

// part tells the peer why the conversation ends, if it can still hear, and closes the connection.
func (w *wire) part(why *Ending) {
	timer := time.AfterFunc(partingPatience, panics.GuardEngine(func() { w.cut(why) }))
	defer timer.Stop()
	if w.isGone() || w.send(endFrame, why.encode()) != nil || w.frames == nil {
		w.cut(why)
	}
	if w.frames != nil { // the peer closes first, since a close with unread data would reset the connection and lose the last frame
		for f := range w.frames {
			f.free()
		}
	}
}

// run starts the reading, and the heartbeats if their interval is not 0.
func (w *wire) run(heartbeat time.Duration, maxMessage int, asked func()) {
	_ = w.conn.SetDeadline(time.Time{})
	w.silence, w.maxMessage, w.asked = heartbeat+min(heartbeat, time.Minute), maxMessage, asked
	w.in, w.out = bufio.NewReaderSize(w, bufferLength), bufio.NewWriterSize(w.conn, bufferLength)
	w.frames = make(chan frame, readAhead)
	go panics.GuardEngine(w.keepReading)()
	if heartbeat > 0 {
		go panics.GuardEngine(func() { w.keepBeating(heartbeat) })()
	}
}

// Read measures silence between bytes and not frames, so that a long message may take as long as it needs.
func (w *wire) Read(p []byte) (int, error) {
	if w.silence > 0 {
		_ = w.conn.SetReadDeadline(time.Now().Add(w.silence))
	}
	n, err := w.conn.Read(p)
	w.lastHeard.Store(time.Now().UnixNano())
	return n, err
}

func (w *wire) keepReading() {
	defer close(w.frames)
	for {
		f, why := w.read()
		switch {
		case why != nil && (why.Remote || why.Cause == Broken || why.Cause == Silent):
			w.cut(why)
			return
		case why != nil:
			w.refuse(why)
			return
		case f.Verb == heartbeatFrame:
		case f.Verb == quiesceFrame:
			w.asked()
		default:
			select {
			case w.frames <- f:
			case <-w.gone:
				f.free()
				return
			}
		}
	}
}

// refuse is part for the reading goroutine.
func (w *wire) refuse(why *Ending) {
	timer := time.AfterFunc(partingPatience, panics.GuardEngine(func() { w.cut(why) }))
	defer timer.Stop()
	go panics.GuardEngine(func() { _ = w.send(endFrame, why.encode()) })()
	_, _ = io.Copy(io.Discard, w.in)
	w.cut(why)
}

func (w *wire) keepBeating(interval time.Duration) {
	for {
		select {
		case <-w.gone:
			return
		case <-time.After(interval - time.Since(time.Unix(0, w.lastSent.Load()))):
		}
		if time.Since(time.Unix(0, w.lastSent.Load())) >= interval && w.send(heartbeatFrame, nil) != nil {
			return
		}
	}
}

// read returns the next frame, or the peer's ending.
func (w *wire) read() (f frame, _ *Ending) {
	var header [protocol.HeaderLength]byte
	if _, err := io.ReadFull(w.in, header[:]); err != nil {
		return f, w.broken(err)
	}
	f.Header = protocol.ParseHeader(header[:])
	limit := maxControlPayload
	if f.Verb == messageFrame {
		limit, f.room = w.maxMessage, w.memory.NewBuffers()
	}
	if f.Kind != protocol.KindCall || int64(f.Length) > int64(limit) {
		return f, garbled("a frame of kind %d with the code %d and %d bytes", f.Kind, f.Verb, f.Length)
	}
	if why := w.readPayload(&f); why != nil {
		f.free()
		return f, why
	}
	w.bytesReceived.Add(protocol.HeaderLength + int64(f.Length))
	w.framesReceived.Add(1)
	if f.Verb == endFrame {
		return f, decodeEnding(f.payload)
	}
	return f, nil
}

// readPayload takes memory as the bytes come, and not on the header's word.
func (w *wire) readPayload(f *frame) *Ending {
	for have := 0; have < int(f.Length); have = len(f.payload) {
		more := min(int(f.Length)-have, max(7*have, bufferLength))
		if why := w.awaitRoom(f.room, more); why != nil {
			return why
		}
		f.payload = append(make([]byte, 0, have+more), f.payload...)[:have+more]
		if _, err := io.ReadFull(w.in, f.payload[have:]); err != nil {
			return w.broken(err)
		}
	}
	return nil
}

func (w *wire) awaitRoom(room *queue.Buffers, bytes int) *Ending {
	for waited := time.Duration(0); room != nil; waited += roomPoll {
		result := room.Receive(bytes)
		if !result.Failed() {
			break
		}
		if waited >= roomPatience {
			return failed(NoRoom, "", result)
		}
		select {
		case <-w.gone:
			return w.why
		case <-time.After(roomPoll):
		}
	}
	return nil
}

var errClosed = ending(Broken, "the other end closed the connection")

func (w *wire) broken(err error) *Ending {
	switch {
	case errors.Is(err, os.ErrDeadlineExceeded) && w.silence > 0:
		return ending(Silent, "the other end has sent nothing for %v, not even a heartbeat", w.silence)
	case errors.Is(err, os.ErrDeadlineExceeded):
		return ending(Silent, "the other end did not answer within %v", helloPatience)
	case errors.Is(err, io.EOF), errors.Is(err, io.ErrUnexpectedEOF):
		return errClosed
	}
	return ending(Broken, "%v", err)
}

// next waits for a frame of a wire that runs.
func (w *wire) next() (frame, *Ending) {
	f, open := <-w.frames
	if !open {
		<-w.gone
		return f, w.why
	}
	return f, nil
}

// expect waits for a frame that carries a mark.
func (w *wire) expect(code protocol.Code) (mark, *Ending) {
	f, why := w.next()
	if why != nil {
		return mark{}, why
	}
	return f.mark(code)
}

func (f *frame) mark(code protocol.Code) (mark, *Ending) {
	f.free()
	if f.Verb != code {
		return mark{}, garbled("the frame %d in place of %d", f.Verb, code)
	}
	m, err := decodeMark(f.payload)
	if err != nil {
		return m, garbled("the frame %d, and %v", code, err)
	}
	return m, nil
}

// write adds a frame to those that the next flush sends.
func (w *wire) write(code protocol.Code, flags uint8, payload ...[]byte) *Ending {
	w.writing.Lock()
	defer w.writing.Unlock()
	length := lengthOf(payload)
	_, err := w.out.Write(protocol.Header{Length: uint32(length), Kind: protocol.KindCall, Flags: flags, Verb: code}.AppendTo(nil))
	for _, part := range payload {
		_, err = w.out.Write(part) // an earlier error is repeated
	}
	w.bytesSent.Add(protocol.HeaderLength + int64(length))
	w.framesSent.Add(1)
	return w.unwritten(err)
}

func lengthOf(parts [][]byte) (length int) {
	for _, part := range parts {
		length += len(part)
	}
	return length
}

func (w *wire) flush() *Ending {
	w.writing.Lock()
	defer w.writing.Unlock()
	if w.out.Buffered() > 0 {
		w.lastSent.Store(time.Now().UnixNano())
	}
	return w.unwritten(w.out.Flush())
}

func (w *wire) send(code protocol.Code, payload []byte) *Ending {
	if why := w.write(code, 0, payload); why != nil {
		return why
	}
	return w.flush()
}

// unwritten ends the wire after a failed write. It prefers the reason that the peer may have sent before it closed.
func (w *wire) unwritten(err error) *Ending {
	if err == nil {
		return nil
	}
	if w.frames != nil {
		select {
		case <-w.gone:
		case <-time.After(partingPatience):
		}
	}
	w.cut(w.broken(err))
	return w.why
}
