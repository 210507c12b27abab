// Package agent is the internal connection: the one way in which the queue manager's own work reads a queue.
// The command server, queued publish/subscribe, delivery delay, the cluster's senders and the channels' saved state all use it.
//
// It differs from a program's connection in that it handles the messages themselves, not copies, and meets no authority check,
// limit, fault or trace. Its puts and gets commit together, in a unit of work that the agent holds.
//
// A message that Take returns is out of sight, and belongs to the agent. The agent must end that in one of two ways:
// it adds the message to a unit of work, or it calls GiveBack.
package agent

import (
	"context"
	"slices"
	"sync"
	"time"

	"github.com/emcue-mq/emcue/engine/internal/catalog"
	"github.com/emcue-mq/emcue/engine/internal/env"
	"github.com/emcue-mq/emcue/engine/internal/message"
	"github.com/emcue-mq/emcue/engine/internal/queue"
	"github.com/emcue-mq/emcue/engine/internal/route"
	"github.com/emcue-mq/emcue/engine/internal/uow"
	"github.com/emcue-mq/emcue/internal/mq"
)

// Listener is told what an agent does to a queue, as it would be of a program.
type Listener interface {
	InputOpened(o *catalog.Object)
	InputClosed(o *catalog.Object)
	DepthChanged(o *catalog.Object, reason int32)
}

// Conn is an internal connection. It belongs to one goroutine, but any may call Unpark and Inputs.
type Conn struct {
	Env    *env.Env
	Router *route.Router

	identity *message.Identity
	listener Listener
	woken    chan struct{}

	mu     sync.Mutex
	inputs []*Input
}

// Connect returns a new connection.
func Connect(e *env.Env, router *route.Router, identity *message.Identity, listener Listener) *Conn {
	return &Conn{Env: e, Router: router, identity: identity, listener: listener, woken: make(chan struct{}, 1)}
}

// Unpark ends the current Wait, or else the next. It never blocks.
func (c *Conn) Unpark() {
	select {
	case c.woken <- struct{}{}:
	default:
	}
}

// Woken is for an agent that waits for other things too. A value comes from it whenever Wait would end.
func (c *Conn) Woken() <-chan struct{} { return c.woken }

// Wait sleeps until a Take that found nothing may find something, or until an Unpark, the end of ctx, or a deadline that is not zero.
func (c *Conn) Wait(ctx context.Context, deadline time.Time) {
	var timeout <-chan time.Time
	if !deadline.IsZero() {
		timeout = time.After(time.Until(deadline))
	}
	select {
	case <-c.woken:
	case <-timeout:
	case <-ctx.Done():
	}
}

// Put adds to a unit a message that is from the connection's identity.
func (c *Conn) Put(unit *uow.Unit, qName string, e *queue.Entry) mq.Result {
	r, result := c.Router.Resolve("", qName)
	if result.Failed() {
		return result
	}
	defer r.Release()
	e.Sender = c.identity
	return r.Deliver(unit, e)
}

// Input is a local queue that an agent has open.
type Input struct {
	// Name is the name that was opened, and Queue is where it leads.
	Name  string
	Queue *catalog.Object

	conn   *Conn
	route  *route.Route
	reader *queue.Reader
	// watch waits, and takes nothing, so that a message is never out of sight while its agent is asleep.
	watch queue.Request
}

// Open opens a queue. With exclusive it is open for input, and no program can get from it. Without, programs see no sign of the agent.
func (c *Conn) Open(name string, exclusive bool) (*Input, mq.Result) {
	r, result := c.Router.Resolve("", name)
	if result.Failed() {
		return nil, result
	}
	in := &Input{Name: name, Queue: r.Local, conn: c, route: r}
	in.watch.Waker = c
	if r.Local == nil || r.Remote {
		result = mq.Failf(mq.MQRC_Q_TYPE_ERROR, "%s is not a local queue; define it again as one", name)
	} else {
		in.reader, result = r.Local.Queue.Open(queue.Access{Input: exclusive, Exclusive: exclusive})
	}
	if result.Failed() {
		r.Release()
		return nil, result
	}
	c.mu.Lock()
	c.inputs = append(c.inputs, in)
	c.mu.Unlock()
	if exclusive {
		c.listener.InputOpened(in.Queue)
	}
	return in, mq.OK
}

// Inputs returns the queues that are open, oldest first.
func (c *Conn) Inputs() []*Input {
	c.mu.Lock()
	defer c.mu.Unlock()
	return slices.Clone(c.inputs)
}

// Close gives up the queue.
func (in *Input) Close() {
	c := in.conn
	in.watch.StopWaiting()
	c.mu.Lock()
	c.inputs = slices.DeleteFunc(c.inputs, func(other *Input) bool { return other == in })
	c.mu.Unlock()
	in.reader.Close()
	if in.reader.Exclusive() {
		c.listener.InputClosed(in.Queue)
	}
	in.route.Release()
}

// Check returns the reason, if any, for which a program's get would be refused. Take does not ask.
func (in *Input) Check() mq.Result {
	if result := in.conn.Env.Journal.CheckLease(); result.Failed() {
		return result
	}
	return in.route.Check(mq.MQIA_INHIBIT_GET)
}

// Waiting reports whether the last Take found nothing, and nothing has come since. Any goroutine may call it.
func (in *Input) Waiting() bool { return in.watch.Waiting() }

type takeWhole struct{}

func (takeWhole) Receive(*queue.Entry, []*queue.Entry) int { return 1 }

// Take returns the first message that matches. If there is none it returns nil, and the coming of one ends the connection's Wait.
func (in *Input) Take(match queue.Match) (*queue.Entry, mq.Result) {
	in.watch.StopWaiting()
	in.watch.Match = match
	for {
		get := queue.Request{Match: match, Receiver: takeWhole{}}
		if result := in.reader.Get(&get); result.Failed() || get.Found != nil {
			return get.Found, result
		}
		if result := in.reader.Get(&in.watch); result.Failed() || in.watch.Waiting() {
			return nil, result
		}
	}
}

// TakeTicket takes a message that the queue's schedule has named, and reads it. It returns nil if the message has gone.
func (in *Input) TakeTicket(t queue.Ticket) (*queue.Entry, *message.Message, mq.Result) {
	e := in.Queue.Queue.TakeTicket(t)
	if e == nil {
		return nil, nil, mq.OK
	}
	m, result := e.Read()
	if result.Failed() {
		in.GiveBack(e)
		return nil, nil, result
	}
	return e, m, mq.OK
}

// Consume adds to a unit the removal of a message that has reached its destination, with what a program's get would cause.
func (in *Input) Consume(unit *uow.Unit, e *queue.Entry) {
	in.Remove(unit, e)
	in.conn.Router.Report(route.Delivery, unit, e.Message)
}

// Remove adds to a unit the removal of a message that is only passing through.
func (in *Input) Remove(unit *uow.Unit, e *queue.Entry) {
	unit.Got(e)
	in.conn.listener.DepthChanged(in.Queue, mq.MQRC_Q_DEPTH_LOW)
}

// GiveBack returns a message to its place, as if it had not been taken.
func (in *Input) GiveBack(e *queue.Entry) {
	unit := in.conn.Env.Journal.Immediate()
	unit.Got(e)
	unit.Cancel()
}
