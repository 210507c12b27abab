// Package mca is the message channel agent: the conversation between the two ends of a message channel, over any net.Conn.
//
// The calling end uses Call. The other uses Hear, and then Accept, CallBack or Refuse. Each then runs Send, Receive, Ping or Echo.
// Whatever returns an Ending has closed the connection, and so have Refuse, CallBack, Ping and Echo.
package mca

import (
	"context"
	"net"

	"github.com/emcue-mq/emcue/engine/internal/agent"
	"github.com/emcue-mq/emcue/engine/internal/catalog"
	"github.com/emcue-mq/emcue/engine/internal/env"
	"github.com/emcue-mq/emcue/internal/attr"
	"github.com/emcue-mq/emcue/internal/mq"
)

var errUnbuilt = &Ending{Cause: Unavailable, Why: "message channels are not built yet"}

// Agents holds the saved state of a queue manager's message channels. Any goroutine may use it.
type Agents struct{}

// New returns agents with no saved state.
func New(e *env.Env, objects *catalog.Catalog, connect func() *agent.Conn) *Agents { return &Agents{} }

// Load reads the saved state, and takes the batches in doubt out of sight again.
func (a *Agents) Load() error { return nil }

// ClockMoved makes DISCINT, BATCHINT and Pause read the clock again.
func (a *Agents) ClockMoved() {}

// Saved returns the saved state of a channel, or with "" of every channel, in order of name.
func (a *Agents) Saved(channel string) []Saved { return nil }

// Reset is RESET CHANNEL. The channel may be running.
func (a *Agents) Reset(channel *attr.Object, next int64) mq.Result { return mq.OK }

// Resolve is RESOLVE CHANNEL. It fails if the channel is running, and reports whether a batch was in doubt.
func (a *Agents) Resolve(channel string, commit bool) (resolved bool, _ mq.Result) {
	return false, mq.OK
}

// Forget drops the state of a channel that is being deleted. It fails if a batch is in doubt.
func (a *Agents) Forget(channel string) mq.Result { return mq.OK }

// Source is a transmission queue that a sending end has to itself.
type Source struct{ Input *agent.Input }

// Open opens a channel's XMITQ, and checks its USAGE and GET.
func (a *Agents) Open(channel *attr.Object) (*Source, *Ending) { return nil, errUnbuilt }

// Close gives up the queue.
func (s *Source) Close() {}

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

// Call exchanges the protocol's greetings and then hellos, on a connection that has finished any TLS handshake.
func (a *Agents) Call(ctx context.Context, conn net.Conn, channel *attr.Object, purpose Purpose) (*Conversation, *Ending) {
	return nil, errUnbuilt
}

// Hear reads a caller's hello. The greetings have been exchanged, and conn must still yield the first frame's header.
func (a *Agents) Hear(ctx context.Context, conn net.Conn) (*Conversation, *Ending) {
	return nil, errUnbuilt
}

// Accept agrees terms and answers. It refuses a channel of the WrongType, and a SEQWRAP that differs.
func (c *Conversation) Accept(channel *attr.Object) *Ending { return errUnbuilt }

// CallBack is a sender's Accept for a requester. It hangs up, and the sender must then call.
func (c *Conversation) CallBack(channel *attr.Object) *Ending { return errUnbuilt }

// Refuse ends a conversation that is not running, and tells the peer why.
func (c *Conversation) Refuse(why *Ending) {}

// Send resolves any batch in doubt, and then sends until the conversation ends. The end of ctx stops it at once.
// running, which may be nil, is called once the sequence numbers have been agreed.
func (c *Conversation) Send(ctx context.Context, from *Source, d Departure, running func()) *Ending {
	return errUnbuilt
}

// Receive is the other end of Send. It first ends an earlier conversation with the same sender, as Adopted.
func (c *Conversation) Receive(ctx context.Context, a Arrival, running func()) *Ending {
	return errUnbuilt
}

// Ping sends DATALEN bytes, and checks that they come back. It returns nil if they do.
func (c *Conversation) Ping(ctx context.Context, length int) *Ending { return errUnbuilt }

// Echo is the other end of Ping.
func (c *Conversation) Echo(ctx context.Context) *Ending { return errUnbuilt }

// Quiesce ends Send or Receive after the present batch, as Stopped. It does not wait.
func (c *Conversation) Quiesce() {}

// Status returns the counts.
func (c *Conversation) Status() Status { return Status{} }
