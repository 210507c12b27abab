package queued

import (
	"context"
	"slices"
	"time"

	"github.com/emcue-mq/emcue/engine/internal/agent"
	"github.com/emcue-mq/emcue/engine/internal/message"
	"github.com/emcue-mq/emcue/engine/internal/qmgr"
	"github.com/emcue-mq/emcue/engine/internal/queue"
	"github.com/emcue-mq/emcue/engine/internal/uow"
	"github.com/emcue-mq/emcue/internal/attr"
	"github.com/emcue-mq/emcue/internal/mq"
)

// retry is how often the server tries a command that it could not finish, or a queue that a program has open.
const retry = 200 * time.Millisecond

// server reads the control queue and every stream, on one goroutine.
type server struct {
	*qmgr.Manager
	conn    *agent.Conn
	unit    *uow.Unit
	streams []*stream
	// version is that of the catalog when the streams were chosen. reopenAt is set while one of them is in use.
	version  uint64
	reopenAt time.Time
	// failed is set once the store has failed, which ends the queue manager.
	failed bool
}

// stream is one queue that the server reads. While it has a job, later commands on it wait.
type stream struct {
	*agent.Input
	job     *job
	retryAt time.Time
}

// Start runs commands until the queue manager stops its servers.
func Start(m *qmgr.Manager) {
	s := &server{Manager: m, conn: m.Connect(), unit: m.Env.Journal.Syncpoint()}
	s.chooseStreams() // now, so that no program can take a queue first
	m.StartServer(s.conn, program, "IBM MQ Queued Pub/Sub Daemon", func(ctx context.Context) {
		for ctx.Err() == nil && !s.failed {
			s.serve(ctx)
		}
		for _, st := range s.streams {
			st.leave()
		}
	})
}

// serve takes a step on each stream, and sleeps if none had work.
func (s *server) serve(ctx context.Context) {
	if s.version != s.Catalog.Version() || !s.reopenAt.IsZero() && !time.Now().Before(s.reopenAt) {
		s.chooseStreams()
	}
	busy, wakeBy := false, s.reopenAt
	for _, st := range s.streams {
		if s.step(st) {
			busy = true
		}
		if st.job != nil && (wakeBy.IsZero() || st.retryAt.Before(wakeBy)) {
			wakeBy = st.retryAt
		}
	}
	if !busy {
		s.conn.Wait(ctx, wakeBy)
	}
}

// chooseStreams brings the open queues into line with the definitions.
func (s *server) chooseStreams() {
	s.version, s.reopenAt = s.Catalog.Version(), time.Time{}
	wanted := queuesToRead(s.Catalog)
	s.streams = slices.DeleteFunc(s.streams, func(st *stream) bool {
		if slices.Contains(wanted, st.Name) && !st.Check().Failed() {
			return false
		}
		st.leave()
		return true
	})
	for _, name := range wanted {
		o := s.Catalog.Find(attr.ClassQueue, name)
		if o == nil || o.Queue == nil || o.Definition().Int(mq.MQIA_INHIBIT_GET) == mq.MQQA_GET_INHIBITED ||
			slices.ContainsFunc(s.streams, func(st *stream) bool { return st.Name == name }) {
			continue
		}
		if in, result := s.conn.Open(name, true); result.Failed() {
			s.reopenAt = time.Now().Add(retry)
		} else {
			s.streams = append(s.streams, &stream{Input: in})
		}
	}
}

// step settles at most one command, and reports whether there may be more to do at once.
func (s *server) step(st *stream) (busy bool) {
	switch {
	case st.job != nil && time.Now().Before(st.retryAt), st.job == nil && st.Waiting():
		return false
	case st.job == nil:
		e, _ := st.Take(queue.Match{}) // a failure is the store's, and ends the queue manager
		if e == nil {
			return false
		}
		st.job = newJob(st.Name, e)
	}
	switch {
	case s.version != s.Catalog.Version(): // the queue may no longer be ours to read
	case message.Passed(st.job.Entry.Expires, s.Env.Now):
		st.giveBack()
	case s.attempt(s.unit, st.job):
		st.Consume(s.unit, st.job.Entry)
		st.job = nil
		// After a refusal the command is back on its queue, and its next attempt waits for room.
		if result := s.unit.Commit(); result.Failed() && !uow.Refused(result) {
			s.failed = true
		}
	default:
		st.retryAt = time.Now().Add(retry)
	}
	return true
}

func (st *stream) giveBack() {
	if st.job != nil {
		st.GiveBack(st.job.Entry)
	}
	st.job, st.retryAt = nil, time.Time{}
}

func (st *stream) leave() {
	st.giveBack()
	st.Close()
}
