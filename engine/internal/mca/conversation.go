package mca

import (
	"bytes"
	"context"
	"crypto/rand"
	"errors"
	"net"
	"sync"
	"sync/atomic"
	"time"

	"github.com/emcue-mq/emcue/internal/attr"
	"github.com/emcue-mq/emcue/internal/host/panics"
	"github.com/emcue-mq/emcue/internal/mq"
	"github.com/emcue-mq/emcue/internal/protocol"
)

// Conversation is one connection of a channel. Any goroutine may call Status and Quiesce.
type Conversation struct {
	// Peer is what the other end has said, and Terms are what was agreed.
	Peer  Hello
	Terms Terms
	// CallsBack is set if a requester has called a sender, which has hung up and will call it.
	CallsBack bool
	// ConnName is for the saved state. It starts as the peer's address.
	ConnName string
	// Hook, if set before Send, is called at each Point of each batch. It may wait. An error cuts the connection, as Broken.
	Hook func(context.Context, Point) error

	agents  *Agents
	channel *attr.Object
	wire    *wire
	// quiescing is closed by Quiesce, or when the peer asks. peerAsked says which came first.
	quiescing chan struct{}
	quiesce   sync.Once
	peerAsked atomic.Bool
	// farewell, if set, is what the peer is told when the conversation is stopped.
	farewell atomic.Pointer[Ending]
	// released is closed once the conversation has given up its record.
	released chan struct{}

	mu     sync.Mutex
	status Status
}

// Point is a place in the sending of a batch.
type Point int

// The points.
const (
	// BeforeBatch is when a message is waiting, and none has been taken.
	BeforeBatch Point = iota
	// BeforeConfirm is when the batch is in doubt, and the receiver has not been asked to commit it.
	BeforeConfirm
	// AfterConfirm is when the receiver has committed it, and it is still in doubt.
	AfterConfirm
)

var errStopped = ending(Stopped, "the channel was stopped")

func (a *Agents) begin(conn net.Conn) *Conversation {
	_ = conn.SetDeadline(time.Now().Add(helloPatience))
	return &Conversation{
		ConnName: conn.RemoteAddr().String(), agents: a, wire: newWire(conn, a.env.Memory()),
		quiescing: make(chan struct{}), released: make(chan struct{}),
	}
}

// watch cuts the connection if ctx ends before the returned function is called.
func (c *Conversation) watch(ctx context.Context) (stop func() bool) {
	return context.AfterFunc(ctx, panics.GuardEngine(func() { c.wire.cut(errStopped) }))
}

// end closes the connection, and returns the first reason for that.
func (c *Conversation) end(why *Ending) *Ending {
	if farewell := c.farewell.Load(); why == errStopped && farewell != nil {
		why = farewell
	}
	if why.Remote || why.Cause == Broken {
		c.wire.cut(why)
	}
	if why.Cause == Broken { // which may only follow from another
		why = c.wire.why
	}
	c.wire.part(why)
	own := *why // since some are shared, and the caller may change it
	return &own
}

// Call exchanges the protocol's greetings and then hellos, on a connection that has finished any TLS handshake.
func (a *Agents) Call(ctx context.Context, conn net.Conn, channel *attr.Object, purpose Purpose) (*Conversation, *Ending) {
	c := a.begin(conn)
	defer c.watch(ctx)()
	c.channel = channel
	why := c.greet()
	if why == nil {
		why = c.introduce(a.hello(channel, purpose))
	}
	if why != nil {
		return nil, c.end(why)
	}
	if c.CallsBack {
		c.wire.cut(errClosed)
	}
	return c, nil
}

func (c *Conversation) greet() *Ending {
	conn := c.wire.conn
	_, err := conn.Write(protocol.Greeting())
	var greeting []byte
	if err == nil {
		greeting, err = (&protocol.Reader{Source: conn}).TakeGreeting()
	}
	if _, foreign := errors.AsType[*protocol.ForeignProtocolError](err); err != nil && !foreign {
		why := c.wire.broken(err)
		return ending(why.Cause, "%s, before its greeting. It may be an IBM queue manager, which emcue cannot talk to, or it may block this address", why.Why)
	}
	if err == nil {
		err = protocol.CheckGreeting(greeting)
	}
	if err != nil {
		c.wire.cut(ending(Garbled, "%v", err))
		return c.wire.why
	}
	return nil
}

func (c *Conversation) introduce(own Hello) *Ending {
	if why := c.wire.send(Verb, own.encode()); why != nil {
		return why
	}
	why := c.readHello(answerFrame)
	switch {
	case why == errClosed:
		return ending(Broken, "%s without an answer. If it is a release of emcue that has no message channels, upgrade it", why.Why)
	case why != nil:
		return why
	case c.Peer.Channel != own.Channel || !own.Suits(c.Peer.Type) || c.Peer.SeqWrap != own.SeqWrap:
		return garbled("an answer that does not suit the channel")
	}
	c.Peer.Purpose, c.Terms, c.CallsBack = own.Purpose, own.agree(c.Peer.Terms), c.Peer.callsBack && own.Purpose == ToReceive
	return nil
}

func (c *Conversation) readHello(code protocol.Code) *Ending {
	f, why := c.wire.read()
	if why != nil {
		return why
	}
	if f.Verb != code {
		return garbled("the frame %d in place of %d", f.Verb, code)
	}
	var err error
	if c.Peer, err = decodeHello(f.payload); err != nil {
		return garbled("a hello, and %v", err)
	}
	return nil
}

// Hear reads a caller's hello. The greetings have been exchanged, and conn must still yield the first frame's header.
func (a *Agents) Hear(ctx context.Context, conn net.Conn) (*Conversation, *Ending) {
	c := a.begin(conn)
	defer c.watch(ctx)()
	if why := c.readHello(Verb); why != nil {
		return nil, c.end(why)
	}
	return c, nil
}

// Accept agrees terms and answers. It refuses a channel of the WrongType, and a SEQWRAP that differs.
func (c *Conversation) Accept(channel *attr.Object) *Ending { return c.answer(channel, false) }

// CallBack is a sender's Accept for a requester. It hangs up, and the sender must then call.
func (c *Conversation) CallBack(channel *attr.Object) *Ending {
	defer c.wire.cut(errClosed)
	return c.answer(channel, true)
}

func (c *Conversation) answer(channel *attr.Object, callsBack bool) (why *Ending) {
	own := c.agents.hello(channel, c.Peer.Purpose)
	own.callsBack = callsBack
	switch {
	case !c.Peer.Suits(own.Type):
		why = ending(WrongType, "the two ends of %s are of types that do not go together; pair a sender or a server with a receiver or a requester", own.Channel)
	case own.SeqWrap != c.Peer.SeqWrap:
		why = ending(WrapDiffers, "SEQWRAP is %d on %s and %d on %s; alter one to match", c.Peer.SeqWrap, c.Peer.QMgrName, own.SeqWrap, own.QMgrName)
		why.Sent, why.Expected = int64(c.Peer.SeqWrap), int64(own.SeqWrap)
	default:
		c.channel, c.Terms = channel, own.agree(c.Peer.Terms)
		why = c.wire.send(answerFrame, own.encode())
	}
	if why != nil {
		return c.end(why)
	}
	return nil
}

// Refuse ends a conversation that is not running, and tells the peer why.
func (c *Conversation) Refuse(why *Ending) { c.wire.part(why) }

// run starts the wire for Send or Receive.
func (c *Conversation) run(maxMessage int) {
	c.wire.run(time.Duration(c.Terms.Heartbeat)*time.Second, maxMessage, func() {
		c.quiesce.Do(func() {
			c.peerAsked.Store(true)
			close(c.quiescing)
		})
	})
}

// Quiesce ends Send or Receive after the present batch, as Stopped. It does not wait, and may come before them.
func (c *Conversation) Quiesce() { c.quiesce.Do(func() { close(c.quiescing) }) }

// QuiesceFor is Quiesce with another ending, which both ends then return.
func (c *Conversation) QuiesceFor(why *Ending) {
	c.farewell.Store(why)
	c.Quiesce()
}

func (c *Conversation) isQuiescing() bool { return isClosed(c.quiescing) }

// Ping sends DATALEN bytes, and checks that they come back. It returns nil if they do.
func (c *Conversation) Ping(ctx context.Context, length int) *Ending {
	defer c.watch(ctx)()
	data := make([]byte, min(length, maxControlPayload))
	_, _ = rand.Read(data) // it never fails
	why := c.wire.send(probeFrame, data)
	var f frame
	if why == nil {
		f, why = c.wire.read()
	}
	if why == nil && (f.Verb != echoFrame || !bytes.Equal(f.payload, data)) {
		why = garbled("something other than the ping's data")
	}
	return c.endPing(why)
}

// Echo is the other end of Ping.
func (c *Conversation) Echo(ctx context.Context) *Ending {
	defer c.watch(ctx)()
	f, why := c.wire.read()
	switch {
	case why != nil:
	case f.Verb != probeFrame:
		why = garbled("the frame %d in place of a ping's data", f.Verb)
	default:
		why = c.wire.send(echoFrame, f.payload)
	}
	return c.endPing(why)
}

func (c *Conversation) endPing(why *Ending) *Ending {
	if why != nil {
		return c.end(why)
	}
	c.wire.cut(errClosed)
	return nil
}

// unstored is the ending for a commit that failed.
func unstored(result mq.Result) *Ending { return failed(NoRoom, "", result) }
