// Package commandserver answers the PCF commands on SYSTEM.ADMIN.COMMAND.QUEUE, each with the authority of its sender.
package commandserver

import (
	"context"
	"time"

	"github.com/emcue-mq/emcue/engine/internal/agent"
	"github.com/emcue-mq/emcue/engine/internal/env"
	"github.com/emcue-mq/emcue/engine/internal/message"
	"github.com/emcue-mq/emcue/engine/internal/qmgr"
	"github.com/emcue-mq/emcue/engine/internal/queue"
	"github.com/emcue-mq/emcue/engine/internal/route"
	"github.com/emcue-mq/emcue/engine/internal/uow"
	"github.com/emcue-mq/emcue/internal/format/charset"
	"github.com/emcue-mq/emcue/internal/format/header"
	"github.com/emcue-mq/emcue/internal/format/rfh2"
	"github.com/emcue-mq/emcue/internal/mq"
)

const (
	commandQueue = "SYSTEM.ADMIN.COMMAND.QUEUE"
	// openRetry is how often the server tries a queue that it cannot read.
	openRetry = 200 * time.Millisecond
	// replyRetry is how often it tries reply queues that are full.
	replyRetry = 2 * time.Millisecond
)

// Runner runs a PCF request, and returns its replies.
type Runner func(sender *message.Identity, md *mq.MD, request []byte) [][]byte

type server struct {
	*agent.Conn
	run  Runner
	unit *uow.Unit
	out  outbox
}

// Start answers commands until the queue manager stops its servers.
func Start(m *qmgr.Manager, run Runner) {
	s := &server{m.Connect(), run, m.Env.Journal.Syncpoint(), outbox{env: m.Env, router: m.Router}}
	in, _ := s.Open(commandQueue, true) // now, so that no program can take the queue first
	m.StartServer(s.Conn, "amqpcsea", "IBM MQ Command Server", func(ctx context.Context) {
		for {
			if in != nil {
				for ctx.Err() == nil && !s.serve(ctx, in).Failed() {
				}
				in.Close()
			}
			s.Wait(ctx, time.Now().Add(openRetry))
			if ctx.Err() != nil {
				return
			}
			in, _ = s.Open(commandQueue, true) // a failure is tried again
		}
	})
}

// serve takes one request and puts the replies that have room, in one unit of work. With no request, it then waits for one.
func (s *server) serve(ctx context.Context, in *agent.Input) mq.Result {
	var request *queue.Entry
	result := in.Check()
	if !result.Failed() {
		request, result = in.Take(queue.Match{})
	}
	var replyTo string
	if request != nil {
		replyTo = request.MD.ReplyToQ.String()
		in.Consume(s.unit, request)
		s.answer(request.Message)
	}
	s.out.flush(s.unit)
	committed := s.unit.CommitGets() // the command has run, and must not run again
	switch {
	case uow.Refused(committed):
		s.Env.NoteDiscard(env.Reply, replyTo, committed)
	case committed.Failed():
		return committed
	}
	if request == nil && !result.Failed() {
		var deadline time.Time
		if !s.out.empty() {
			deadline = time.Now().Add(replyRetry)
		}
		s.Wait(ctx, deadline)
	}
	return result
}

func (s *server) answer(m *message.Message) {
	if refusal := route.CheckCommand(m); refusal.Failed() {
		s.Router.Undelivered(s.unit, env.Message, m, refusal, "", commandQueue)
		return
	}
	request := m.MD
	request.Expiry = message.Remaining(m.Expires, s.Env.Now)
	s.out.makeRoom(s.unit)
	replies := s.run(m.Sender, &request, withoutProperties(&request, m.Body.Data))
	qName, qmgrName := request.ReplyToQ.String(), request.ReplyToQMgr.String()
	if qName == "" {
		return
	}
	refusal := s.Router.CheckReply(m.Sender, qmgrName, qName)
	for _, reply := range replies {
		if refusal.Failed() {
			s.Env.NoteDiscard(env.Reply, qName, refusal)
			continue
		}
		e := s.Router.Answer(&request, mq.MQMT_REPLY)
		e.Sender, e.MD.CodedCharSetID = m.Sender, charset.UTF8
		mq.Pad(e.MD.Format[:], mq.MQFMT_ADMIN)
		e.SetData(reply)
		s.out.add(qmgrName, qName, e)
	}
}

// withoutProperties removes the MQRFH2 that a JMS sender puts before its command, and changes md to suit.
func withoutProperties(md *mq.MD, data []byte) []byte {
	if !header.Starts(&md.Format) {
		return data
	}
	opened, _ := rfh2.Open(header.Of(md), data) // a damaged header is left for the command's parser to refuse
	opened.TakeAll()
	return opened.Bytes(md)
}
