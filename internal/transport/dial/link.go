package dial

import (
	"context"
	"sync"
	"sync/atomic"

	"github.com/emcue-mq/emcue/internal/link"
	"github.com/emcue-mq/emcue/internal/mq"
	"github.com/emcue-mq/emcue/internal/protocol"
)

// carrier takes frames to a queue manager and brings back its replies.
type carrier interface {
	// exchange sends a call and returns its reply's payload, which is valid until the next exchange.
	// If ctx ends first, it sends a cancel frame and goes on waiting.
	exchange(ctx context.Context, frame []byte) ([]byte, error)
	// send sends a frame that gets no reply.
	send(frame []byte) error
	// close ends an exchange in progress. It is called once.
	close()
}

// Link is the client end of a Link, over any carrier.
type Link struct {
	carrier  carrier
	qmgrName string
	// Agreed is the capabilities that both ends have.
	Agreed link.Capabilities
	// channel is nil for a local connection.
	channel  *link.ChannelCall
	pipeline pipeline
	coder    protocol.Coder
	// acknowledgement is room for that frame, which then needs no allocation.
	acknowledgement [protocol.HeaderLength]byte
	lastID          uint32
	// unsent is set if the connection had ended before the last call.
	unsent bool
	// hungUp is set on a connection that can be resumed, and reports whether the queue manager has closed it.
	hungUp func() bool
	// lastWhy saves an allocation when a program keeps getting one answer, such as an empty queue.
	lastWhy string
	result  mq.Result

	ending sync.Once
	// ended holds the answer to every call once the connection is over.
	ended atomic.Pointer[mq.Result]
}

// connect makes the first call.
func (l *Link) connect(call *link.ConnectCall) mq.Result {
	call.Capabilities = link.AllCapabilities
	result := invoke(context.Background(), l, protocol.Connect, call)
	if l.ended.Load() != nil {
		return mq.Fail(mq.MQRC_Q_MGR_NOT_AVAILABLE, result.Why)
	}
	l.Agreed = call.Capabilities
	return result
}

// encode gives a call the next id, and returns its frame. The result fails if the call cannot be sent.
func encode[C any](l *Link, v protocol.Verb[C], h protocol.Header, call *C) ([]byte, mq.Result) {
	l.lastID++ // even if the call is not sent, so that a Break names no earlier one
	// A break that is found only after the send would leave the call in doubt.
	if l.hungUp != nil && l.ended.Load() == nil && l.hungUp() {
		l.end(errHungUp.Error())
	}
	if ended := l.ended.Load(); ended != nil {
		l.unsent = true
		return nil, *ended
	}
	limit := protocol.CallLimit(l.channel)
	if v.Code == protocol.Connect.Code {
		limit = protocol.MaxConnectPayload
	}
	h.ID = l.lastID
	frame, err := v.EncodeCall(&l.coder, h, call, limit)
	if err != nil {
		return nil, mq.Failf(mq.MQRC_DATA_LENGTH_ERROR, "the call cannot be sent: %v, such as %d bytes in all", err, limit)
	}
	return frame, mq.OK
}

// invoke makes one round trip.
func invoke[C any](ctx context.Context, l *Link, v protocol.Verb[C], call *C) mq.Result {
	h := protocol.Header{Kind: protocol.KindCall}
	if ctx.Done() != nil {
		h.Flags = protocol.FlagCancellable
	}
	frame, result := encode(l, v, h, call)
	if result.Failed() {
		return result
	}
	payload, err := l.carrier.exchange(ctx, frame)
	if err != nil {
		return l.end(err.Error())
	}
	l.result.Why = l.lastWhy
	if err := v.DecodeReply(&l.coder, payload, &l.result, call); err != nil {
		return l.end(err.Error())
	}
	if l.result.Why != "" {
		l.lastWhy = l.result.Why
	}
	return l.result
}

// end closes the connection for the first cause given, and returns the answer to calls from now on.
func (l *Link) end(cause string) mq.Result {
	l.ending.Do(func() {
		advice := "connect again once dspmq shows it running"
		if l.channel != nil {
			advice = "connect again, or connect with MQCNO_RECONNECT"
		}
		result := mq.Failf(mq.MQRC_CONNECTION_BROKEN, "the connection to queue manager %s has ended (%s); %s", l.qmgrName, cause, advice)
		l.ended.Store(&result)
		l.carrier.close()
	})
	return *l.ended.Load()
}

func (l *Link) Open(call *link.OpenCall) mq.Result {
	return invoke(context.Background(), l, protocol.Open, call)
}

func (l *Link) Close(call *link.CloseCall) mq.Result {
	l.pipeline.forget(call.Handle)
	return invoke(context.Background(), l, protocol.Close, call)
}

func (l *Link) Put(call *link.PutCall) mq.Result {
	if l.channel != nil {
		return l.putOnChannel(call)
	}
	return invoke(context.Background(), l, protocol.Put, call)
}

func (l *Link) Subscribe(call *link.SubscribeCall) mq.Result {
	return invoke(context.Background(), l, protocol.Subscribe, call)
}

func (l *Link) RequestPublications(call *link.RequestPublicationsCall) mq.Result {
	return invoke(context.Background(), l, protocol.RequestPublications, call)
}

func (l *Link) Inquire(call *link.AttributesCall) mq.Result {
	return invoke(context.Background(), l, protocol.Inquire, call)
}

func (l *Link) Set(call *link.AttributesCall) mq.Result {
	return invoke(context.Background(), l, protocol.Set, call)
}

func (l *Link) Stat(status *mq.STS) mq.Result {
	return invoke(context.Background(), l, protocol.Stat, status)
}

func (l *Link) Begin() mq.Result {
	return invoke(context.Background(), l, protocol.Begin, nil)
}

func (l *Link) Commit() mq.Result {
	return invoke(context.Background(), l, protocol.Commit, nil)
}

func (l *Link) Backout() mq.Result {
	return invoke(context.Background(), l, protocol.Backout, nil)
}

func (l *Link) Command(call *link.CommandCall) mq.Result {
	return invoke(context.Background(), l, protocol.Command, call)
}

func (l *Link) Disconnect() mq.Result {
	defer l.end("the program disconnected")
	return invoke(context.Background(), l, protocol.Disconnect, nil)
}

func (l *Link) Abandon() { l.end("the program abandoned it") }

func (l *Link) Get(ctx context.Context, call *link.GetCall) mq.Result {
	call.Acknowledge = l.channel != nil && l.channel.Resumable && l.Agreed&link.CapabilityAcknowledgedGets != 0
	result := invoke(ctx, l, protocol.Get, call)
	if call.Acknowledge && l.ended.Load() == nil {
		frame := protocol.Header{Kind: protocol.KindAcknowledgement, Verb: protocol.Get.Code, ID: l.lastID}.AppendTo(l.acknowledgement[:0])
		if err := l.carrier.send(frame); err != nil {
			l.end(err.Error()) // for the next call, whose Break then shows that this one was answered
		}
	}
	call.Acknowledge = false
	return result
}

func (l *Link) Await(ctx context.Context, call *link.AwaitCall) mq.Result {
	call.Ready = link.NoneReady
	result := invoke(ctx, l, protocol.Await, call)
	if result.Reason == mq.MQRC_FUNCTION_NOT_SUPPORTED { // an older queue manager sends no outputs
		call.Ready = link.NoneReady
	}
	return result
}
