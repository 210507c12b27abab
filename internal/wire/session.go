package wire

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

	"github.com/emcue-mq/emcue/internal/wire/shared"
)

// session is the server end of one connection on a stream. Its one goroutine does all the reading and, heartbeats apart, the writing.
//
// Other goroutines get its attention by setting a flag and then moving the read deadline into the past.
// So it must look at the flags after each time that it sets that deadline, and before it reads.
type session struct {
	// conn has the deadlines. The reader and writer may go through more, such as TLS.
	conn       *serverSocket
	reader     frameReader
	writer     frameWriter
	dispatcher dispatcher
	// network is nil on a Unix socket.
	network *networkEnd
	// offered is a local client's shared memory, until the stream moves to it.
	offered *shared.Memory
	// frameLimit is the longest payload that the client may send.
	frameLimit int

	// cancellable is the context of calls that the client may cancel. It is replaced only once it has been.
	cancellable context.Context
	cancel      context.CancelFunc
	// gone is set when the stream fails during a wait.
	gone bool
	// oneWayParker serves one-way calls, which have more frames behind them and so cannot wait by reading.
	oneWayParker channelParker

	parked, unparked, stopping, inCall atomic.Bool
	// notices has a bit for each Notice that is yet to be sent.
	notices atomic.Uint32
}

// finalNotices are those after which the connection closes.
const finalNotices = 1<<NoticeEnded | 1<<NoticeReconnect

func newSession(conn net.Conn) *session {
	s := &session{conn: &serverSocket{Conn: conn}, frameLimit: maxPayload, oneWayParker: make(channelParker, 1)}
	s.setStream(s.conn)
	return s
}

func (s *session) setStream(stream io.ReadWriter) {
	s.reader, s.writer.stream = frameReader{source: stream}, stream
}

// run serves the connection until it ends, for whatever reason. It calls introduced once the peer is no longer a stranger.
func (s *session) run(engine Engine, peer Peer, introduced func()) {
	defer func() { _ = s.conn.Close() }() // every reply has been written
	defer func() { s.offered.Release() }()
	h, payload, err := s.handshake()
	if introduced(); err != nil {
		if s.network != nil && !s.stopping.Load() {
			s.network.reject(err)
		}
		return
	}
	s.readUntil(time.Time{})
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
		s.frameLimit = channel.frameLimit()
		defer startPulse(s.network.meter, channel.serverRhythm(), s.beat, s.hangUp).stop()
	}
	if s.gone = err != nil || !s.write(reply); s.gone || s.dispatcher.link == nil {
		s.serveFrames()
	} else if conn, err := s.conn.takeTurns(s.offered); err == nil {
		s.offered = nil
		conn.Serve(s.serveFrames)
	} else { // descriptors have run out, and only a client that stays on the socket can do without
		s.gone = s.offered != nil
		s.serveFrames()
	}
}

func (s *session) serveFrames() {
	s.reader.budget = s.dispatcher.budget
	for s.dispatcher.link != nil && s.serveFrame() {
	}
	if !s.gone {
		s.awaitLastAcknowledgement()
		s.sendNotices(s.notices.Load() & finalNotices)
	}
	s.dispatcher.end()
}

// handshake reads as far as the first frame.
func (s *session) handshake() (header, []byte, error) {
	var err error
	if s.network != nil {
		err = s.network.secure(s)
	} else {
		err = s.receiveOffer(s.conn.Conn.(*net.UnixConn))
	}
	if err != nil {
		return header{}, nil, err
	}
	greeting, err := s.reader.takeGreeting()
	if err != nil {
		return header{}, nil, err
	}
	// A client of another version is still greeted, so that it can name the mismatch.
	if err := cmp.Or(checkGreeting(greeting), s.writer.write(ourVersions.greeting())); err != nil {
		return header{}, nil, err
	}
	return s.reader.next(maxConnectPayload)
}

// beat reassures a client that is waiting. One between calls does not read, so heartbeats would only fill the socket.
func (s *session) beat() {
	if s.inCall.Load() {
		s.writer.beat()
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
		if !s.sendNotices(pending&^(finalNotices|1<<NoticeHeartbeat)) || pending&finalNotices != 0 {
			return false
		}
	}
	h, payload, err := s.reader.next(s.frameLimit)
	skipped := errors.Is(err, errSkipped)
	if err != nil && !skipped {
		s.readUntil(time.Time{})
		return errors.Is(err, os.ErrDeadlineExceeded)
	}
	if h.kind == kindCancel || h.kind == kindNotice {
		return true // a cancel has crossed its call's reply
	}
	// A client sends no other frame until it has the last reply.
	if s.dispatcher.resumable.confirm(); h.kind == kindAcknowledgement {
		return true
	}
	if s.network != nil {
		s.network.peer.Traffic.noteCall(h.kind == kindCall)
		s.inCall.Store(true) // even if it is one-way, for a call may be waiting behind many such
		defer s.inCall.Store(false)
	}
	if !quick(h) {
		s.conn.blocking()
	}
	var reply []byte
	if skipped {
		reply, err = s.dispatcher.refuseSkipped(h, payload, s.reader.skipping.refusal)
	} else {
		reply, err = s.dispatcher.dispatch(s.contextFor(h), h, payload)
	}
	s.countReply(reply)
	goesOn := err == nil && (reply == nil || s.writeReply(reply))
	s.countIdle()
	return goesOn
}

func (s *session) contextFor(call header) context.Context {
	if call.flags&flagCancellable == 0 {
		return context.Background()
	}
	if s.cancellable == nil || s.cancellable.Err() != nil {
		s.cancellable, s.cancel = context.WithCancel(context.Background())
	}
	return s.cancellable
}

// Park implements Parker. It waits by reading, which also shows a cancel frame or the client's death.
func (s *session) Park(deadline time.Time) bool {
	if s.dispatcher.current.kind == kindOneWay {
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
	if conn := s.conn.inTurns.Load(); conn != nil && conn.KnownHungUp() { // an Unpark ends a read before it looks
		s.gone = true
	}
	s.parked.Store(false)
	s.unparked.Store(false)
	s.readUntil(time.Time{})
	return !s.gone && !s.stopping.Load()
}

// awaitCancel reads until a cancel frame or the deadline, and reports whether the client is still there.
func (s *session) awaitCancel() bool {
	s.reader.pinned = true
	h, _, err := s.reader.next(0)
	s.reader.pinned = false
	if err != nil {
		return errors.Is(err, os.ErrDeadlineExceeded)
	}
	if call := s.dispatcher.current; h.kind == kindCancel && h.id == call.id && s.cancel != nil {
		s.cancel()
	}
	return h.kind == kindCancel || h.kind == kindNotice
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

func (s *session) notify(notice Notice) {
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
		frames = header{kind: kindNotice, verb: verb(bits.TrailingZeros32(pending))}.appendTo(frames)
	}
	return frames == nil || s.write(frames)
}

func (s *session) write(frame []byte) bool { return s.writer.write(frame) == nil }

func (s *session) interrupt() { s.readUntil(time.Unix(1, 0)) }

func (s *session) readUntil(deadline time.Time) { s.conn.readUntil(deadline) }
