package wire

import (
	"context"
	"sync"
	"sync/atomic"

	"github.com/emcue-mq/emcue/internal/mq"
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

// remoteLink is the client end of a Link, over any carrier.
type remoteLink struct {
	carrier  carrier
	qmgrName string
	// channel is nil for a local connection.
	channel  *ChannelCall
	pipeline pipeline
	out, in  codec
	lastID   uint32
	// lastWhy saves an allocation when a program keeps getting one answer, such as an empty queue.
	lastWhy string
	result  mq.Result

	ending sync.Once
	// ended holds the answer to every call once the connection is over.
	ended atomic.Pointer[mq.Result]
}

// invoke makes one round trip.
func invoke[C any](ctx context.Context, l *remoteLink, v verb, fields func(*codec, *C), call *C) mq.Result {
	l.lastID++ // even if the call is not sent, so that a Break names no earlier one
	if ended := l.ended.Load(); ended != nil {
		return *ended
	}
	h, limit := header{kind: kindCall, verb: v, id: l.lastID}, l.frameLimit()
	if ctx.Done() != nil {
		h.flags = flagCancellable
	}
	if v == verbConnect {
		limit = maxConnectPayload
	}
	l.out.startFrame(h)
	fields(&l.out, call)
	frame, err := l.out.finishFrame(limit)
	if err != nil {
		return unsendable(err, limit)
	}
	payload, err := l.carrier.exchange(ctx, frame)
	if err != nil {
		return l.end(err.Error())
	}
	l.in.startPayload(kindReply, payload)
	l.result.Why = l.lastWhy
	resultFields(&l.in, &l.result)
	fields(&l.in, call)
	if err := l.in.finishPayload(); err != nil {
		return l.end(err.Error())
	}
	if l.result.Why != "" {
		l.lastWhy = l.result.Why
	}
	return l.result
}

func (l *remoteLink) frameLimit() int { return l.channel.frameLimit() }

func unsendable(err error, limit int) mq.Result {
	return mq.Failf(mq.MQRC_DATA_LENGTH_ERROR, "the call cannot be sent: %v, such as %d bytes in all", err, limit)
}

// end closes the connection for the first cause given, and returns the answer to calls from now on.
func (l *remoteLink) end(cause string) mq.Result {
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

func (l *remoteLink) Open(call *OpenCall) mq.Result {
	return invoke(context.Background(), l, verbOpen, openFields, call)
}

func (l *remoteLink) Close(call *CloseCall) mq.Result {
	l.pipeline.forget(call.Handle)
	return invoke(context.Background(), l, verbClose, closeFields, call)
}

func (l *remoteLink) Put(call *PutCall) mq.Result {
	if l.channel != nil {
		return l.putOnChannel(call)
	}
	return invoke(context.Background(), l, verbPut, putFields, call)
}

func (l *remoteLink) Subscribe(call *SubscribeCall) mq.Result {
	return invoke(context.Background(), l, verbSubscribe, subscribeFields, call)
}

func (l *remoteLink) RequestPublications(call *RequestPublicationsCall) mq.Result {
	return invoke(context.Background(), l, verbRequestPublications, requestPublicationsFields, call)
}

func (l *remoteLink) Inquire(call *AttributesCall) mq.Result {
	return invoke(context.Background(), l, verbInquire, inquireFields, call)
}

func (l *remoteLink) Set(call *AttributesCall) mq.Result {
	return invoke(context.Background(), l, verbSet, setFields, call)
}

func (l *remoteLink) Stat(status *mq.STS) mq.Result {
	return invoke(context.Background(), l, verbStat, statFields, status)
}

func (l *remoteLink) Begin() mq.Result {
	return invoke(context.Background(), l, verbBegin, noFields, nil)
}

func (l *remoteLink) Commit() mq.Result {
	return invoke(context.Background(), l, verbCommit, noFields, nil)
}

func (l *remoteLink) Backout() mq.Result {
	return invoke(context.Background(), l, verbBackout, noFields, nil)
}

func (l *remoteLink) Command(call *CommandCall) mq.Result {
	return invoke(context.Background(), l, verbCommand, commandFields, call)
}

func (l *remoteLink) Disconnect() mq.Result {
	defer l.end("the program disconnected")
	return invoke(context.Background(), l, verbDisconnect, noFields, nil)
}

func (l *remoteLink) Abandon() { l.end("the program abandoned it") }
