package session

import (
	"time"

	"github.com/emcue-mq/emcue/internal/host/capacity"
	"github.com/emcue-mq/emcue/internal/mq"
)

const (
	// connectionBytes is about what a connection takes: its shared memory, stacks and short buffers.
	connectionBytes = 96 << 10
	// spareConnections beyond every limit are for commands, with which an administrator can find the cause and end it.
	spareConnections = 8
	// commandsProgram is the name under which runmqsc and the other commands connect.
	commandsProgram = "emcue"
	// otherSockets are descriptors that are not for programs: the spare connections, the listeners and the standard files.
	otherSockets = 32
)

// checkRoom refuses a connection if there are too many. The caller holds mu.
func (v *Service) checkRoom(s *Session) mq.Result {
	const advice = "end some, which DISPLAY CONN(*) lists"
	var refusal mq.Result
	switch c := v.manager.Env; {
	case v.programs >= c.Limits.Connections:
		refusal = mq.Failf(mq.MQRC_MAX_CONNS_LIMIT_REACHED,
			"the queue manager has %d connections, which is the limit; %s, or raise EMCUE_MAX_CONNECTIONS", v.programs, advice)
	case s.buffers != nil && v.sockets >= capacity.Sockets()-otherSockets:
		refusal = mq.Failf(mq.MQRC_MAX_CONNS_LIMIT_REACHED,
			"the queue manager has descriptors for only %d connections; %s, or raise its ulimit -n", v.sockets, advice)
	case !c.Memory().RoomToFix(s.bytes()):
		refusal = c.Memory().Refusal(mq.MQRC_MAX_CONNS_LIMIT_REACHED, "end some connections, which DISPLAY CONN(*) lists")
	}
	if refusal.Failed() && (s.control || s.program == commandsProgram) && v.spares < spareConnections {
		s.spare = true
		return mq.OK
	}
	return refusal
}

func (s *Session) bytes() int64 {
	const inProcess = 4 << 10
	if s.buffers == nil {
		return inProcess
	}
	return connectionBytes
}

// count adds a connection to what the limits count, or with -1 takes it out. The caller holds mu.
func (v *Service) count(s *Session, delta int) {
	if s.spare {
		v.spares += delta
	}
	if s.buffers != nil {
		v.sockets += delta
	}
	s.env.Memory().Fix(s.bytes() * int64(delta))
}

// A get whose reply has no room looks again every roomPoll, for roomPatience, since other replies are on their way out.
const (
	roomPoll     = 5 * time.Millisecond
	roomPatience = 5 * time.Second
)

// awaitRoom reports whether a get should look again. since is zero at the get's first call.
func (s *Session) awaitRoom(since *time.Time) bool {
	now := time.Now()
	if since.IsZero() {
		*since = now
	}
	return now.Sub(*since) < roomPatience && s.peer.Parker.Park(now.Add(roomPoll)) && !s.broken.Load()
}
