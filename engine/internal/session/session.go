package session

import (
	"sync"
	"sync/atomic"

	"github.com/emcue-mq/emcue/engine/internal/catalog"
	"github.com/emcue-mq/emcue/engine/internal/channel"
	"github.com/emcue-mq/emcue/engine/internal/env"
	"github.com/emcue-mq/emcue/engine/internal/message"
	"github.com/emcue-mq/emcue/engine/internal/pubsub"
	"github.com/emcue-mq/emcue/engine/internal/qmgr"
	"github.com/emcue-mq/emcue/engine/internal/queue"
	"github.com/emcue-mq/emcue/engine/internal/route"
	"github.com/emcue-mq/emcue/engine/internal/security/guard"
	"github.com/emcue-mq/emcue/engine/internal/uow"
	"github.com/emcue-mq/emcue/internal/link"
	"github.com/emcue-mq/emcue/internal/mq"
)

// Session is one connection. It implements link.Link.
type Session struct {
	service *Service
	env     *env.Env
	catalog *catalog.Catalog
	router  *route.Router
	broker  *pubsub.Broker
	guard   *guard.Guard
	peer    link.Peer

	id       mq.ID
	identity *message.Identity
	program  string
	context  message.Context // the default context, less the time
	// publishesAs is identity with the connection's family, if it has one.
	publishesAs *message.Identity
	// control marks the connection of a control command.
	control bool
	// spare marks a command's connection that was let in past a limit.
	spare bool
	// buffers is nil for a connection from this process.
	buffers *queue.Buffers

	options int32 // of the connect
	// maxLength is the agreed MAXMSGL of a client on a channel.
	maxLength int32
	// channel and instance are nil for a local connection. instance needs mu.
	channel       *qmgr.Channel
	instance      *channel.Instance
	reconnectable bool
	askedToEnd    atomic.Bool

	observation

	// getting belongs to the goroutine that makes the calls.
	getting getInProgress

	broken atomic.Bool
	done   chan struct{} // closed once the connection has ended

	// What DISPLAY CONN reads while a call is in progress.
	handlesMu  sync.Mutex // also held to change handles
	waitingOn  atomic.Pointer[handle]
	unitBegan  atomic.Int64 // Unix nanoseconds, or 0
	commanding atomic.Bool

	// mu is held for each call, so that another goroutine can end the connection between calls.
	mu         sync.Mutex
	ended      bool
	handles    map[mq.Hobj]*handle
	lastHandle mq.Hobj
	// temporaries holds the queues that end with the connection. Any of its handles may read them.
	temporaries map[*catalog.Object]bool
	// unit is the program's unit of work, and immediate serves each call outside it.
	unit, immediate *uow.Unit
	// doomed is set once the unit of work lacks a persistent message that the program was not told about.
	doomed      bool
	async       mq.STS
	listed      int   // handles that distribution lists use besides their own
	handleBytes int64 // what its handles count for in memory
	rewind      map[*sequence]sequence
	request     queue.Request
	receiver    receiver
}

func (s *Session) onChannel() bool { return s.peer.Network != nil }

func (s *Session) notify(notice link.Notice) {
	if s.peer.Notify != nil {
		s.peer.Notify(notice)
	}
	s.peer.Parker.Unpark()
}

var errBroken = mq.Fail(mq.MQRC_CONNECTION_BROKEN,
	"the queue manager has ended the connection, and backed out its unit of work; disconnect and connect again")

// check is the first step of a call, which holds mu. options may include a FAIL_IF_QUIESCING option, which is one bit for every verb.
func (s *Session) check(options int32) mq.Result {
	switch {
	case s.broken.Load():
		return errBroken
	case s.control:
		return mq.Fail(mq.MQRC_ENVIRONMENT_ERROR, "a control connection can only run commands")
	case options&mq.MQOO_FAIL_IF_QUIESCING != 0 && s.service.quiescing.Load():
		return errQuiescing
	case options&mq.MQOO_FAIL_IF_QUIESCING != 0 && s.askedToEnd.Load():
		return errChannelQuiescing
	}
	return s.env.Journal.CheckLease()
}

// withReport is what a message and its report of arrival or delivery count towards MAXUMSGS.
const withReport = 2

// checkRoomInUnit applies MAXUMSGS to a call under syncpoint.
func (s *Session) checkRoomInUnit(messages int) mq.Result {
	return s.unit.CheckRoom(messages, s.maxUncommitted())
}

func (s *Session) maxUncommitted() int {
	return int(s.catalog.QMgr().Int(mq.MQIA_MAX_UNCOMMITTED_MSGS))
}

func (s *Session) mqCommit(*noArgs) mq.Result {
	if result := s.check(0); result.Failed() {
		return result
	}
	return s.commit(mq.MQCC_FAILED)
}

func (s *Session) mqBackout(*noArgs) mq.Result {
	if result := s.check(0); result.Failed() {
		return result
	}
	s.unitEnded(true)
	return s.unit.Backout()
}

// Command implements link.Link.
func (s *Session) Command(call *link.CommandCall) mq.Result {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.commanding.Store(true)
	defer s.commanding.Store(false)
	if s.broken.Load() {
		return errBroken
	}
	if result := s.env.Journal.CheckLease(); result.Failed() {
		return result
	}
	s.service.commands.Run(s.identity, call)
	return mq.OK
}

func (s *Session) mqDisconnect(*noArgs) mq.Result {
	defer s.end()
	if s.broken.Swap(true) {
		return errBroken
	}
	return s.commit(mq.MQCC_WARNING)
}

// Abandon implements link.Link.
func (s *Session) Abandon() {
	s.broken.Store(true)
	s.peer.Parker.Unpark()
	s.mu.Lock()
	defer s.mu.Unlock()
	s.end()
}

func (s *Session) end() {
	if s.ended {
		return
	}
	s.ended = true
	s.unit.Backout()
	// Subscriptions go first, or publications for a temporary queue that has just gone would be undeliverable.
	for number, h := range s.handles {
		if h.subscription != nil {
			s.close(number, h, mq.MQCO_NONE)
		}
	}
	for number, h := range s.handles {
		s.close(number, h, mq.MQCO_NONE)
	}
	s.instance.End()
	s.trace.Leave()
	s.service.forget(s)
	close(s.done)
}
