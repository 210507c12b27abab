package wire

import (
	"cmp"
	"context"
	"errors"
	"io"
	"sync/atomic"
	"syscall"

	"github.com/emcue-mq/emcue/internal/host/panics"
)

var errHungUp = errors.New("the queue manager closed it")

// streamCarrier is the client's carrier on a byte stream.
type streamCarrier struct {
	socket io.Closer
	reader frameReader
	writer frameWriter
	pulse  atomic.Pointer[pulse]
	// spinner is set if the stream spins before it sleeps.
	spinner interface{ Expect(kind int) }
	// deliberate is set by NoticeEnded.
	deliberate bool
}

// newStreamCarrier moves frames on stream, which is the socket itself or a layer on it.
func newStreamCarrier(stream io.ReadWriter, socket io.Closer) *streamCarrier {
	s := &streamCarrier{socket: socket, reader: frameReader{source: stream}, writer: frameWriter{stream: stream}}
	s.spinner, _ = socket.(interface{ Expect(kind int) })
	return s
}

// greet exchanges greetings. sent says that ours has already gone.
func (s *streamCarrier) greet(sent bool) error {
	if !sent {
		if err := s.writer.write(ourVersions.greeting()); err != nil {
			// A peer that has hung up may have said why.
			_, reason := s.reader.takeGreeting()
			return cmp.Or(reason, err)
		}
	}
	greeting, err := s.reader.takeGreeting()
	if err != nil {
		return err
	}
	return checkGreeting(greeting)
}

func (s *streamCarrier) send(frame []byte) error {
	err := s.writer.write(frame)
	if isReset(err) {
		s.drain()
		return errHungUp
	}
	return err
}

func isReset(err error) bool {
	return errors.Is(err, syscall.EPIPE) || errors.Is(err, syscall.ECONNRESET)
}

func (s *streamCarrier) exchange(ctx context.Context, frame []byte) ([]byte, error) {
	call := parseHeader(frame)
	if err := s.send(frame); err != nil {
		return nil, err
	}
	if call.flags&flagCancellable != 0 {
		defer s.cancelWith(ctx, call)()
	}
	if s.spinner != nil {
		s.spinner.Expect(int(call.verb))
	}
	h, payload, err := s.nextReply()
	if err == nil && h.id != call.id {
		return nil, errMalformed
	}
	return payload, err
}

func (s *streamCarrier) nextReply() (header, []byte, error) {
	for {
		h, payload, err := s.reader.next(maxPayload)
		switch {
		case errors.Is(err, io.EOF):
			return h, nil, errHungUp
		case err != nil || h.kind == kindReply:
			return h, payload, err
		case h.kind != kindNotice:
			return h, nil, errMalformed
		case h.verb == verb(NoticeEnded):
			s.deliberate = true
		}
	}
}

// drain reads the queue manager's last notices.
func (s *streamCarrier) drain() {
	_, _, _ = s.nextReply() // no reply is due, so this returns at the end of the stream
}

// cancelWith sends a cancel frame when ctx ends. Once stop returns, no such write can mix with the next call's.
func (s *streamCarrier) cancelWith(ctx context.Context, call header) (stop func()) {
	written := make(chan struct{})
	prevent := context.AfterFunc(ctx, panics.Guard(func() {
		defer close(written)
		// If the stream is broken, the read of the reply says so.
		_ = s.writer.write(header{kind: kindCancel, verb: call.verb, id: call.id}.appendTo(nil))
	}, s.close))
	return func() {
		if !prevent() {
			<-written
		}
	}
}

func (s *streamCarrier) close() {
	s.pulse.Load().stop()
	_ = s.socket.Close() // nothing is waiting to be written
}
