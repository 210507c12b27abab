// Package link is the contract between a client and a queue manager: Link and its calls, what each end knows
// of the other, and the queue managers that run in this process. It does no I/O. Package protocol turns
// its calls into frames, and the packages under transport carry those.
package link

import (
	"bytes"
	"context"

	"github.com/emcue-mq/emcue/internal/mq"
)

// Link is one connection to a queue manager. The engine implements it, and so does the client end
// of each transport. Calls run on the caller's thread, one at a time; only Abandon may overlap another.
//
// A call's structure holds its inputs and receives its outputs. The link keeps no reference to it or to
// its slices. Descriptors have passed the client's checks, and hold defaults beyond the caller's version.
// A VarString crosses a link as its Text alone.
type Link interface {
	Open(call *OpenCall) mq.Result
	Close(call *CloseCall) mq.Result
	Put(call *PutCall) mq.Result
	// Get gives up a wait with MQRC_NO_MSG_AVAILABLE when ctx ends. A message that was removed is always returned.
	Get(ctx context.Context, call *GetCall) mq.Result
	// Await gives up as Get does.
	Await(ctx context.Context, call *AwaitCall) mq.Result
	Subscribe(call *SubscribeCall) mq.Result
	RequestPublications(call *RequestPublicationsCall) mq.Result
	Inquire(call *AttributesCall) mq.Result
	Set(call *AttributesCall) mq.Result
	// Stat returns the status of the asynchronous puts since it was last called.
	Stat(status *mq.STS) mq.Result
	Begin() mq.Result
	Commit() mq.Result
	Backout() mq.Result
	// Command runs one administrative command. The result fails only if the command could not be delivered.
	Command(call *CommandCall) mq.Result
	// Disconnect commits the unit of work and ends the connection, whatever its result.
	Disconnect() mq.Result
	// Abandon ends the connection as a client's death does: a waiting call returns and the unit of work
	// is backed out. It does nothing once the connection has ended.
	Abandon()
}

// OpenCall is MQOPEN.
type OpenCall struct {
	OD      mq.OD
	Options int32
	Handle  mq.Hobj // output
}

// CloseCall is MQCLOSE.
type CloseCall struct {
	Handle  mq.Hobj
	Options int32
}

// PutCall is MQPUT, or MQPUT1 when OD is not nil. MD, PMO and OD are also outputs.
type PutCall struct {
	// Refusal is set by a server that had no room for the message, of which only the descriptors remain.
	Refusal mq.Result
	// FrameLength is set if Body lies in a frame that the server will not use again.
	FrameLength int

	Handle     mq.Hobj
	OD         *mq.OD
	MD         mq.MD
	PMO        mq.PMO
	Properties []mq.Property
	Body       []byte
	// Records may be set for a distribution list.
	Records *mq.PutRecords
	// Delay is how many milliseconds must pass before the message is delivered, from 0 to MaxDelay.
	Delay int64

	// OneWay is set by the server's end of a transport, for a put whose result nobody waits for.
	OneWay bool
	// Credit is an output.
	Credit Credit
}

// KeepBody returns the body for the engine to keep. It is a copy, unless it fills a frame that would be dropped.
func (call *PutCall) KeepBody() []byte {
	if call.FrameLength > 0 && len(call.Body) >= call.FrameLength-call.FrameLength/64 {
		return call.Body
	}
	return bytes.Clone(call.Body)
}

// Credit follows a put that was asynchronous. It lets the client send more puts of the same kind without waiting.
// So the queue manager alone decides what is asynchronous, and a change to a queue's defaults soon takes effect.
type Credit struct {
	Puts int32
	// FirstID starts a run of identifiers, IDsPerPut for each put, which the client may give out. Its last 8 bytes count up, big-endian.
	FirstID mq.ID
}

// IDsPerPut allows for a MsgId and a CorrelId.
const IDsPerPut = 2

// GetCall is MQGET. MD and GMO are also outputs.
type GetCall struct {
	Handle mq.Hobj
	MD     mq.MD
	GMO    mq.GMO
	// Room is the length of the caller's buffer.
	Room int32
	// Convert asks the queue manager to carry out MQGMO_CONVERT, which it otherwise leaves to the client.
	Convert bool

	// Data receives at most Room bytes of the message. It is read-only, and valid until the link's next call.
	Data []byte
	// DataLength receives the message's full length.
	DataLength int32
	// Properties receives those meant for a message handle. They are read-only too.
	Properties []mq.Property

	// Keep is set by the server's end of a transport, if the client can reconnect. The engine may
	// call it, once, with a message that it has removed outside syncpoint.
	Keep func(Delivery)
	// Acknowledge offers an acknowledgement in a call, and asks for it in a reply.
	Acknowledge bool
}

// MaxAwaitedGets bounds the gets of one AwaitCall, and so the consumers of one connection.
const MaxAwaitedGets = 4096

// NoneReady is AwaitCall.Ready when the result is about no one get.
const NoneReady = -1

// AwaitCall waits until one of several gets would have an answer, and takes no message.
// With no gets it waits for the connection to fail.
type AwaitCall struct {
	Gets []AwaitedGet
	// Options may be MQGMO_FAIL_IF_QUIESCING.
	Options      int32
	WaitInterval int32
	// CheckOnly checks the connection, handles and options, and neither waits nor looks at a queue.
	CheckOnly bool

	// Ready receives the index of the first get that would find a message, or fail as the result says.
	Ready int32
}

// AwaitedGet is what selects a get's message. Its own wait options do not count.
type AwaitedGet struct {
	Handle mq.Hobj
	MD     mq.MD
	GMO    mq.GMO
}

// SubscribeCall is MQSUB. SD is also an output.
type SubscribeCall struct {
	SD           mq.SD
	Destination  mq.Hobj // also an output
	Subscription mq.Hobj // output
}

// RequestPublicationsCall is MQSUBRQ.
type RequestPublicationsCall struct {
	Subscription mq.Hobj
	Action       int32
	Options      int32
	NumPubs      int32 // output
}

// AttributesCall is MQINQ or MQSET.
type AttributesCall struct {
	Handle    mq.Hobj
	Selectors []int32
	// IntRoom and CharRoom are the sizes of an inquirer's arrays.
	IntRoom, CharRoom int32
	// Ints and Chars are MQSET's values, and receive what fits of MQINQ's.
	Ints  []int32
	Chars []byte
}
