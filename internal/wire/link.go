// Package wire joins a client to a queue manager. It defines Link, carries it over a socket,
// and knows the queue managers that run in this process.
package wire

import (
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
	// frameLength is set if Body lies in a frame that the server will not use again.
	frameLength int

	Handle     mq.Hobj
	OD         *mq.OD
	MD         mq.MD
	PMO        mq.PMO
	Properties []mq.Property
	Body       []byte
	// Records may be set for a distribution list.
	Records *mq.PutRecords

	// OneWay is set by the server's end of a transport, for a put whose result nobody waits for.
	OneWay bool
	// Credit is an output.
	Credit Credit
}

// GetCall is MQGET. MD and GMO are also outputs.
type GetCall struct {
	Handle mq.Hobj
	MD     mq.MD
	GMO    mq.GMO
	// Room is the length of the caller's buffer.
	Room int32

	// Data receives at most Room bytes of the message. It is read-only, and valid until the link's next call.
	Data []byte
	// DataLength receives the message's full length.
	DataLength int32
	// Properties receives those meant for a message handle. They are read-only too.
	Properties []mq.Property

	// Keep is set by the server's end of a transport, if the client can reconnect. The engine may
	// call it, once, with a message that it has removed outside syncpoint.
	Keep func(Delivery)
	// acknowledge offers an acknowledgement in a call, and asks for it in a reply.
	acknowledge bool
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

// CommandCall is one MQSC command, with its continuation lines already joined.
type CommandCall struct {
	Text string

	// Outputs.
	Outcome Outcome
	// Response is what runmqsc prints, in whole lines.
	Response string
}

// Outcome says how a command ended. The values are part of the protocol.
type Outcome int32

// The outcomes of a command.
const (
	CommandDone Outcome = iota
	CommandFailed
	CommandSyntaxError
)
