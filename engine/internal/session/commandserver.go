package session

import (
	"context"
	"os"
	"time"

	"github.com/emcue-mq/emcue/engine/internal/env"
	"github.com/emcue-mq/emcue/engine/internal/message"
	"github.com/emcue-mq/emcue/engine/internal/queue"
	"github.com/emcue-mq/emcue/engine/internal/uow"
	"github.com/emcue-mq/emcue/internal/format/charset"
	"github.com/emcue-mq/emcue/internal/host/panics"
	"github.com/emcue-mq/emcue/internal/mq"
	"github.com/emcue-mq/emcue/internal/wire"
)

const (
	commandQueue = "SYSTEM.ADMIN.COMMAND.QUEUE"
	// commandRetry is how often the command server tries a queue that it cannot read.
	commandRetry = 200 * time.Millisecond
	// replyRetryMillis is how often it tries reply queues that are full.
	replyRetryMillis = 2
)

// StartCommandServer answers the commands on the command queue until the service closes.
func (v *Service) StartCommandServer() {
	peer := wire.Peer{UID: v.manager.Owner.UID, PID: os.Getpid(), Parker: wire.NewParker()}
	s := v.newSession(v.manager.Owner, "amqpcsea", peer)
	s.internal = true
	if v.admit(s).Failed() {
		return
	}
	// The first open is made now, so that no program can take the queue first.
	open := wire.OpenCall{OD: mq.OD{ObjectType: mq.MQOT_Q, ObjectName: commandQueue}, Options: mq.MQOO_INPUT_EXCLUSIVE}
	result := s.Open(&open)
	v.running.Go(panics.GuardEngine(func() {
		out := &outbox{env: s.env, router: s.router}
		for !s.broken.Load() {
			for !result.Failed() {
				result = s.serveCommand(open.Handle, out)
			}
			s.Close(&wire.CloseCall{Handle: open.Handle})
			if !s.broken.Load() {
				peer.Parker.Park(time.Now().Add(commandRetry))
			}
			result = s.Open(&open)
		}
	}))
}

// serveCommand takes one request and puts the replies that have room, in one unit of work.
func (s *Session) serveCommand(number mq.Hobj, out *outbox) mq.Result {
	get := wire.GetCall{Handle: number, MD: mq.DefaultMD(), GMO: mq.DefaultGMO(), Room: 1<<31 - 1}
	get.MD.Version = mq.MQMD_VERSION_2
	get.GMO.Options, get.GMO.WaitInterval = mq.MQGMO_WAIT|mq.MQGMO_SYNCPOINT|mq.MQGMO_NO_PROPERTIES, mq.MQWI_UNLIMITED
	if !out.empty() {
		get.GMO.WaitInterval = replyRetryMillis
	}
	result := s.Get(context.Background(), &get)
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.broken.Load() {
		return errBroken
	}
	if !result.Failed() {
		s.answer(&get, out)
	}
	out.flush(s.unit)
	committed := s.unit.CommitGets() // the command has run, and must not run again
	if uow.Refused(committed) {
		s.env.NoteDiscard(env.Reply, get.MD.ReplyToQ.String(), committed)
		committed = mq.OK
	}
	if committed.Failed() || result.Reason == mq.MQRC_NO_MSG_AVAILABLE {
		return committed
	}
	return result
}

var errNotAddressed = mq.Fail(mq.MQRC_NOT_AUTHORIZED, "a publication or report cannot run as a command; send it to another queue")

func (s *Session) answer(get *wire.GetCall, out *outbox) {
	sender, request := s.receiver.sender, &get.MD
	if s.receiver.origin != message.Put {
		// Its sender did not address it to this queue, so it must not run with that sender's authority.
		refused := message.Message{MD: *request, Body: &message.Body{Data: get.Data}, Sender: sender, Origin: s.receiver.origin}
		s.router.Undelivered(s.unit, env.Message, &refused, errNotAddressed, "", commandQueue)
		return
	}
	out.makeRoom(s.unit)
	replies := s.service.commands.PCF(sender, request, get.Data)
	qName, qmgrName := request.ReplyToQ.String(), request.ReplyToQMgr.String()
	if qName == "" {
		return
	}
	refusal := s.router.CheckReply(sender, qmgrName, qName)
	for _, reply := range replies {
		if refusal.Failed() {
			s.env.NoteDiscard(env.Reply, qName, refusal)
		} else {
			out.add(qmgrName, qName, s.replyTo(request, sender, reply))
		}
	}
}

func (s *Session) replyTo(request *mq.MD, sender *message.Identity, data []byte) *queue.Entry {
	e := s.router.Answer(request, mq.MQMT_REPLY)
	e.Sender, e.MD.CodedCharSetID = sender, charset.UTF8
	mq.Pad(e.MD.Format[:], mq.MQFMT_ADMIN)
	e.SetData(data)
	return e
}
