package session

import (
	"os"
	"slices"
	"time"

	"github.com/emcue-mq/emcue/engine/internal/agent/queued"
	"github.com/emcue-mq/emcue/engine/internal/message"
	"github.com/emcue-mq/emcue/engine/internal/queue"
	"github.com/emcue-mq/emcue/engine/internal/uow"
	"github.com/emcue-mq/emcue/internal/attr"
	"github.com/emcue-mq/emcue/internal/host/panics"
	"github.com/emcue-mq/emcue/internal/mq"
	"github.com/emcue-mq/emcue/internal/wire"
)

// queuedRetry is how often the server tries a command that it could not finish, or a queue that a program has open.
const queuedRetry = 200 * time.Millisecond

// queuedServer reads the control queue and every stream on one goroutine, which holds the session's lock throughout.
type queuedServer struct {
	*Session
	runner  queued.Runner
	streams []*stream
	// version is that of the catalog when the streams were chosen. reopenAt is set while one of them is in use.
	version  uint64
	reopenAt time.Time
}

// stream is one queue that the server reads. It has a get waiting, or a job, or neither.
type stream struct {
	name    string
	number  mq.Hobj
	handle  *handle
	get     queue.Request
	job     *queued.Job
	retryAt time.Time
}

// Receive implements queue.Receiver.
func (*stream) Receive(*queue.Entry, []*queue.Entry) int { return 1 }

// StartQueuedPubSub runs queued publish/subscribe commands until the service closes.
func (v *Service) StartQueuedPubSub() {
	peer := wire.Peer{UID: v.manager.Owner.UID, PID: os.Getpid(), Parker: wire.NewParker()}
	s := v.newSession(v.manager.Owner, queued.Program, peer)
	s.internal = true
	s.mu.Lock()
	if v.admit(s).Failed() {
		s.mu.Unlock()
		return
	}
	q := &queuedServer{Session: s, runner: queued.Runner{Env: s.env, Router: s.router, Catalog: s.catalog, Broker: s.broker, Guard: s.guard, AuthorizeSubscriber: s.authorizeSubscriber}}
	v.manager.OnVersion.Store(new(peer.Parker.Unpark))
	q.chooseStreams() // now, so that no program can take a queue first
	v.running.Go(panics.GuardEngine(func() {
		defer s.mu.Unlock()
		for !s.broken.Load() {
			q.serve()
		}
		for _, st := range q.streams {
			q.leave(st)
		}
	}))
}

// serve gives each stream a turn, and sleeps if none had work.
func (q *queuedServer) serve() {
	if q.version != q.catalog.Version() || reached(q.reopenAt) {
		q.chooseStreams()
	}
	busy, wakeBy := false, q.reopenAt
	for _, st := range q.streams {
		busy = q.step(st) || busy
		if st.job != nil && (wakeBy.IsZero() || st.retryAt.Before(wakeBy)) {
			wakeBy = st.retryAt
		}
	}
	if !busy && !q.broken.Load() {
		q.peer.Parker.Park(wakeBy)
	}
}

// chooseStreams brings the open queues into line with the definitions.
func (q *queuedServer) chooseStreams() {
	q.version, q.reopenAt = q.catalog.Version(), time.Time{}
	wanted := queued.Queues(q.catalog)
	q.streams = slices.DeleteFunc(q.streams, func(st *stream) bool {
		if slices.Contains(wanted, st.name) && !st.handle.route.Check(mq.MQIA_INHIBIT_GET).Failed() {
			return false
		}
		q.leave(st)
		return true
	})
	for _, name := range wanted {
		o := q.catalog.Find(attr.ClassQueue, name)
		if o == nil || o.Queue == nil || o.Definition().Int(mq.MQIA_INHIBIT_GET) == mq.MQQA_GET_INHIBITED ||
			slices.ContainsFunc(q.streams, func(st *stream) bool { return st.name == name }) {
			continue
		}
		if h, result := q.open(&mq.OD{ObjectType: mq.MQOT_Q, ObjectName: name}, mq.MQOO_INPUT_EXCLUSIVE, byOpen); result.Failed() {
			q.reopenAt = time.Now().Add(queuedRetry)
		} else {
			st := &stream{name: name, number: q.add(h), handle: h}
			st.get.Receiver, st.get.Waker = st, q.peer.Parker
			q.streams = append(q.streams, st)
		}
	}
}

// step settles at most one command, and reports whether there may be more to do at once.
func (q *queuedServer) step(st *stream) (busy bool) {
	if st.job == nil {
		if !st.get.Waiting() && st.get.Found == nil && st.handle.reader.Get(&st.get).Failed() || st.get.Waiting() {
			return false
		}
		if st.get.Found == nil { // the wait was interrupted
			return true
		}
		st.job, st.get.Found = queued.NewJob(st.name, st.get.Found), nil
	} else if !reached(st.retryAt) {
		return false
	}
	st.retryAt = time.Now()
	switch {
	case q.version != q.catalog.Version(): // the queue may no longer be ours to read
	case message.Passed(st.job.Entry.Expires, q.env.Now):
		q.giveBack(st)
	case q.runner.Attempt(q.unit, st.job):
		q.remove(q.unit, st.job.Entry, nil)
		st.job = nil
		if result := q.unit.Commit(); !result.Failed() {
			q.service.manager.DepthChanged(st.handle.route.Local, mq.MQRC_Q_DEPTH_LOW)
		} else if !uow.Refused(result) { // after a refusal the command is back on its queue, and its next attempt waits for room
			q.broken.Store(true) // the store has failed, which ends the queue manager
		}
	default:
		st.retryAt = time.Now().Add(queuedRetry)
	}
	return true
}

// giveBack returns to its queue the message that a stream holds, if any.
func (q *queuedServer) giveBack(st *stream) {
	st.get.StopWaiting()
	if st.job != nil {
		q.unit.Got(st.job.Entry)
	} else if st.get.Found != nil {
		q.unit.Got(st.get.Found)
	}
	q.unit.Cancel()
	st.job, st.get.Found = nil, nil
}

func (q *queuedServer) leave(st *stream) {
	q.giveBack(st)
	q.close(st.number, st.handle, mq.MQCO_NONE)
}
