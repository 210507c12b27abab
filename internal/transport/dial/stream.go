package dial

import (
	"cmp"
	"context"
	"errors"
	"io"
	"sync/atomic"

	"golang.org/x/sys/unix"

	"github.com/emcue-mq/emcue/internal/host/panics"
	"github.com/emcue-mq/emcue/internal/link"
	"github.com/emcue-mq/emcue/internal/protocol"
	"github.com/emcue-mq/emcue/internal/transport"
)

var errHungUp = errors.New("the queue manager closed it")

// streamCarrier is the client's carrier on a byte stream.
type streamCarrier struct {
	socket  io.Closer
	reader  protocol.Reader
	writer  transport.FrameWriter
	monitor atomic.Pointer[transport.Monitor]
	// spinner is set if the stream spins before it sleeps.
	spinner interface{ Expect(kind int) }
	// deliberate is set by NoticeEnded.
	deliberate bool
}

// newStreamCarrier moves frames on stream, which is the socket itself or a layer on it.
func newStreamCarrier(stream io.ReadWriter, socket io.Closer) *streamCarrier {
	s := &streamCarrier{socket: socket, reader: protocol.Reader{Source: stream}, writer: transport.FrameWriter{Stream: stream}}
	s.spinner, _ = socket.(interface{ Expect(kind int) })
	return s
}

// greet exchanges greetings. sent says that ours has already gone.
func (s *streamCarrier) greet(sent bool) error {
	if !sent {
		if err := s.writer.Send(protocol.Greeting()); err != nil {
			// A peer that has hung up may have said why.
			_, reason := s.reader.TakeGreeting()
			return cmp.Or(reason, err)
		}
	}
	greeting, err := s.reader.TakeGreeting()
	if err != nil {
		return err
	}
	return protocol.CheckGreeting(greeting)
}

func (s *streamCarrier) send(frame []byte) error {
	err := s.writer.Send(frame)
	if transport.IsReset(err) {
		s.drain()
		return errHungUp
	}
	return err
}

func (s *streamCarrier) exchange(ctx context.Context, frame []byte) ([]byte, error) {
	call := protocol.ParseHeader(frame)
	if err := s.send(frame); err != nil {
		return nil, err
	}
	if call.Flags&protocol.FlagCancellable != 0 {
		defer s.cancelWith(ctx, call)()
	}
	if s.spinner != nil {
		s.spinner.Expect(int(call.Verb))
	}
	h, payload, err := s.nextReply()
	if err == nil && h.ID != call.ID {
		return nil, protocol.ErrMalformed
	}
	return payload, err
}

func (s *streamCarrier) nextReply() (protocol.Header, []byte, error) {
	for {
		h, payload, err := s.reader.Next(link.MaxPayload)
		switch {
		case errors.Is(err, io.EOF):
			return h, nil, errHungUp
		case err != nil || h.Kind == protocol.KindReply:
			return h, payload, err
		case h.Kind != protocol.KindNotice:
			return h, nil, protocol.ErrMalformed
		case h.Verb == protocol.Code(link.NoticeEnded):
			s.deliberate = true
		}
	}
}

// drain reads the queue manager's last notices.
func (s *streamCarrier) drain() {
	_, _, _ = s.nextReply() // no reply is due, so this returns at the end of the stream
}

// hungUp reports whether the queue manager has closed its end of the socket fd, and if so reads its last notices.
func (s *streamCarrier) hungUp(fd int) bool {
	if ready, err := unix.Poll([]unix.PollFd{{Fd: int32(fd), Events: unix.POLLRDHUP}}, 0); err != nil || ready == 0 {
		return false
	}
	s.drain()
	return true
}

// cancelWith sends a cancel frame when ctx ends. Once stop returns, no such write can mix with the next call's.
func (s *streamCarrier) cancelWith(ctx context.Context, call protocol.Header) (stop func()) {
	written := make(chan struct{})
	prevent := context.AfterFunc(ctx, panics.Guard(func() {
		defer close(written)
		// If the stream is broken, the read of the reply says so.
		_ = s.writer.Send(protocol.Header{Kind: protocol.KindCancel, Verb: call.Verb, ID: call.ID}.AppendTo(nil))
	}, s.close))
	return func() {
		if !prevent() {
			<-written
		}
	}
}

func (s *streamCarrier) close() {
	s.monitor.Load().Stop()
	_ = s.socket.Close() // nothing is waiting to be written
}
