package serve

import (
	"cmp"
	"context"
	"errors"
	"io"
	"math/bits"
	"net"
	"os"
	"sync/atomic"
	"time"

	"github.com/emcue-mq/emcue/internal/link"
	"github.com/emcue-mq/emcue/internal/protocol"
	"github.com/emcue-mq/emcue/internal/transport"
	"github.com/emcue-mq/emcue/internal/transport/shm"
)

// session is the server end of one connection on a stream. Its one goroutine does all the reading and, heartbeats apart, the writing.
//
// Other goroutines get its attention by setting a flag and then moving the read deadline into the past.
// So it must look at the flags after each time that it sets that deadline, and before it reads.
type session struct {
	// conn has the deadlines. The reader and writer may go through more, such as TLS.
	conn       *serverSocket
	reader     protocol.Reader
	writer     transport.FrameWriter
	dispatcher dispatcher
	// network is nil on a Unix socket.
	network *networkEnd
	// offered is a local client's shared memory, until the stream moves to it.
	offered *shm.Memory
	// frameLimit is the longest payload that the client may send.
	frameLimit int

	// cancellable is the context of calls that the client may cancel. It is replaced only once it has been.
	cancellable context.Context
	cancel      context.CancelFunc
	// gone is set when the stream fails during a wait.
	gone bool
	// oneWayParker serves one-way calls, which have more frames behind them and so cannot wait by reading.
	oneWayParker link.Parker

	parked, unparked, stopping, inCall atomic.Bool
	// notices has a bit for each Notice that is yet to be sent.
	notices atomic.Uint32
}

// finalNotices are those after which the connection closes.
const finalNotices = 1<<link.NoticeEnded | 1<<link.NoticeReconnect

func newSession(conn net.Conn) *session {
	s := &session{conn: &serverSocket{Conn: conn}, frameLimit: link.MaxPayload, oneWayParker: link.NewParker()}
	s.setStream(s.conn)
	return s
}

func (s *session) setStream(stream io.ReadWriter) {
	s.reader, s.writer.Stream = protocol.Reader{Source: stream}, stream
}

// run serves the connection until it ends, for whatever reason. It calls introduced once the handshake is over.
func (s *session) run(engine link.Engine, peer link.Peer, introduced func()) {
	defer func() { _ = s.conn.Close() }() // every reply has been written
	defer func() { s.offered.Release() }()
	h, payload, err := s.handshake()
	introduced()
	if err != nil {
		if s.network != nil && !s.stopping.Load() {
			s.network.reject(err)
		}
		return
	}
	s.readUntil(time.Time{})
	if s.network != nil && s.network.handOver(s, h, payload) {
		return
	}
	peer.Parker, peer.Notify, peer.Blocking, peer.Buffered = s, s.notify, s.conn.blocking, true
	// In this order, so that a process which ends between the two looks is not missed.
	process := &clientProcess{pid: peer.PID}
	peer.Gone = func() bool { return process.killed() || s.conn.hungUp() }
	s.dispatcher.inMemory = s.offered != nil
	reply, channel, err := s.dispatcher.connect(engine, peer, h, payload, s.hangUp)
	if err != nil && s.network != nil {
		s.network.reject(err)
	}
	if channel != nil {
		s.frameLimit = protocol.CallLimit(channel)
		defer transport.StartMonitor(s.network.meter, transport.ServerTiming(channel), s.beat, s.hangUp).Stop()
	}
	s.gone = err != nil || !s.write(reply)
	if s.gone || s.dispatcher.link == nil {
		s.serveFrames()
	} else if conn, err := s.conn.joinPoller(s.offered); err == nil {
		s.offered = nil
		conn.Serve(s.serveFrames)
	} else { // descriptors have run out, and only a client that stays on the socket can do without
		s.gone = s.offered != nil
		s.serveFrames()
	}
}

func (s *session) serveFrames() {
	s.reader.Budget = s.dispatcher.budget
	for s.dispatcher.link != nil && s.serveFrame() {
	}
	if !s.gone {
		s.awaitLastAcknowledgement()
		s.sendNotices(s.notices.Load() & finalNotices)
	}
	s.dispatcher.end()
}

// handshake reads as far as the first frame.
func (s *session) handshake() (protocol.Header, []byte, error) {
	var err error
	if s.network != nil {
		err = s.network.secure(s)
	} else {
		err = s.receiveOffer(s.conn.Conn.(*net.UnixConn))
	}
	if err != nil {
		return protocol.Header{}, nil, err
	}
	greeting, err := s.reader.TakeGreeting()
	if err != nil {
		return protocol.Header{}, nil, err
	}
	// A client of another version is still greeted, so that it can name the mismatch.
	if err := cmp.Or(protocol.CheckGreeting(greeting), s.writer.Send(protocol.Greeting())); err != nil {
		return protocol.Header{}, nil, err
	}
	return s.reader.Next(protocol.MaxConnectPayload)
}

// beat reassures a client that is waiting. One between calls does not read, so heartbeats would only fill the socket.
func (s *session) beat() {
	if s.inCall.Load() {
		s.writer.Beat()
	}
}

// hangUp ends the session from another goroutine, as if its client had died.
func (s *session) hangUp() {
	s.stop(time.Now())
	s.conn.hangUp()
}

// serveFrame reports whether the connection goes on.
func (s *session) serveFrame() bool {
	if s.gone || s.stopping.Load() {
		return false
	}
	if s.notices.Load() != 0 {
		// A client between calls does not read, so heartbeats would only fill the socket.
		pending := s.notices.And(finalNotices)
		if !s.sendNotices(pending&^(finalNotices|1<<link.NoticeHeartbeat)) || pending&finalNotices != 0 {
			return false
		}
	}
	h, payload, err := s.reader.Next(s.frameLimit)
	skipped := errors.Is(err, protocol.ErrSkipped)
	if err != nil && !skipped {
		s.readUntil(time.Time{})
		return errors.Is(err, os.ErrDeadlineExceeded)
	}
	if h.Kind == protocol.KindCancel || h.Kind == protocol.KindNotice {
		return true // a cancel has crossed its call's reply
	}
	// A client sends no other frame until it has the last reply.
	s.dispatcher.resumable.confirm()
	if h.Kind == protocol.KindAcknowledgement {
		return true
	}
	if s.network != nil {
		countCall(&s.network.peer.Traffic, h.Kind == protocol.KindCall)
		s.inCall.Store(true) // even if it is one-way, for a call may be waiting behind many such
		defer s.inCall.Store(false)
	}
	if !quick(h) {
		s.conn.blocking()
	}
	var reply []byte
	if skipped {
		reply, err = s.dispatcher.refuseSkipped(h, payload, s.reader.Refusal())
	} else {
		reply, err = s.dispatcher.dispatch(s.contextFor(h), h, payload)
	}
	s.countReply(reply)
	goesOn := err == nil && (reply == nil || s.writeReply(reply))
	s.countIdle()
	return goesOn
}

func (s *session) contextFor(call protocol.Header) context.Context {
	if call.Flags&protocol.FlagCancellable == 0 {
		return context.Background()
	}
	if s.cancellable == nil || s.cancellable.Err() != nil {
		s.cancellable, s.cancel = context.WithCancel(context.Background())
	}
	return s.cancellable
}

// Park implements Parker. It waits by reading, which also shows a cancel frame or the client's death.
func (s *session) Park(deadline time.Time) bool {
	if s.dispatcher.current.Kind == protocol.KindOneWay {
		s.conn.blocking()
		return !s.stopping.Load() && s.oneWayParker.Park(deadline)
	}
	s.readUntil(deadline)
	s.parked.Store(true)
	// A final notice stays behind until the reply has gone.
	if !s.sendNotices(s.notices.And(finalNotices) &^ finalNotices) {
		s.gone = true
	}
	if !s.gone && !s.stopping.Load() && !s.unparked.Load() {
		s.gone = !s.awaitCancel()
	}
	if conn := s.conn.polled.Load(); conn != nil && conn.KnownHungUp() { // an Unpark ends a read before it looks
		s.gone = true
	}
	s.parked.Store(false)
	s.unparked.Store(false)
	s.readUntil(time.Time{})
	return !s.gone && !s.stopping.Load()
}

// awaitCancel reads until a cancel frame or the deadline, and reports whether the client is still there.
func (s *session) awaitCancel() bool {
	s.reader.Pinned = true
	h, _, err := s.reader.Next(0)
	s.reader.Pinned = false
	if err != nil {
		return errors.Is(err, os.ErrDeadlineExceeded)
	}
	if call := s.dispatcher.current; h.Kind == protocol.KindCancel && h.ID == call.ID && s.cancel != nil {
		s.cancel()
	}
	return h.Kind == protocol.KindCancel || h.Kind == protocol.KindNotice
}

// Unpark implements Parker.
func (s *session) Unpark() {
	s.unparked.Store(true)
	if s.parked.Load() {
		s.interrupt()
	} else {
		s.oneWayParker.Unpark()
	}
}

func (s *session) notify(notice link.Notice) {
	s.notices.Or(1 << notice)
	s.interrupt()
}

// stop ends the session once its call in progress has been answered, or has failed to be by the deadline.
func (s *session) stop(deadline time.Time) {
	s.stopping.Store(true)
	s.conn.writeUntil(deadline)
	s.interrupt()
	s.oneWayParker.Unpark()
}

func (s *session) sendNotices(pending uint32) bool {
	var frames []byte
	for ; pending != 0; pending &= pending - 1 {
		frames = protocol.Header{Kind: protocol.KindNotice, Verb: protocol.Code(bits.TrailingZeros32(pending))}.AppendTo(frames)
	}
	return frames == nil || s.write(frames)
}

func (s *session) write(frame []byte) bool { return s.writer.Send(frame) == nil }

func (s *session) interrupt() { s.readUntil(time.Unix(1, 0)) }

func (s *session) readUntil(deadline time.Time) { s.conn.readUntil(deadline) }
