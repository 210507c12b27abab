package wire

import (
	"context"

	"github.com/emcue-mq/emcue/internal/mq"
)

// dispatcher is the server end of a Link, over any transport: it turns frames into calls, and results into frames.
// After it returns an error the connection must end.
type dispatcher struct {
	// link is nil until the client is admitted, and again once it has disconnected.
	link    Link
	budget  Budget
	in, out codec
	current header
	// inMemory tells an admitted client that its shared memory is accepted.
	inMemory bool

	// resumable is nil unless the client can reconnect. replaced is kept until the client is known to have heard its fate.
	resumable, replaced *resumable

	// Reused, so that puts and gets do not allocate.
	put PutCall
	get GetCall
}

// connect serves a connection's first frame. It returns the reply, and the agreed channel of a client that was admitted on one.
// hangUp lets the client's next connection end this one.
func (d *dispatcher) connect(engine Engine, peer Peer, h header, payload []byte, hangUp func()) (reply []byte, channel *ChannelCall, err error) {
	if h.kind != kindCall || h.verb != verbConnect {
		return nil, nil, errMalformed
	}
	d.current = h
	d.in.startPayload(h.kind, payload)
	reply, err = answer(d, connectFields, new(ConnectCall), func(call *ConnectCall) mq.Result {
		if (call.Channel == nil) != (peer.Network == nil) {
			return mq.Fail(mq.MQRC_CHANNEL_CONFIG_ERROR, "a connection names a channel if it comes through a listener, and not otherwise")
		}
		replaced := resumables.takeOver(engine, call.Channel)
		link, result := engine.Connect(call, peer)
		if result.Failed() {
			return result
		}
		call.inMemory, d.budget = d.inMemory, call.Budget
		if d.link, channel = link, call.Channel; channel != nil {
			replaced.tell(channel.Resume)
			d.resumable = resumables.add(engine, channel, hangUp)
			d.replaced = replaced
		}
		return result
	})
	return reply, channel, err
}

// end follows the connection's last frame.
func (d *dispatcher) end() {
	if d.link != nil {
		d.link.Abandon()
	}
	if d.budget != nil {
		d.budget.Idle(0)
	}
	resumables.keep(d.resumable)
}

// dispatch serves a later frame. It returns the reply, if one is due, which is valid until the next frame.
func (d *dispatcher) dispatch(ctx context.Context, h header, payload []byte) ([]byte, error) {
	if d.replaced != nil {
		resumables.remove(d.replaced)
		d.replaced = nil
	}
	reply, err := d.run(ctx, h, payload)
	d.resumable.note(h, reply)
	return reply, err
}

func (d *dispatcher) run(ctx context.Context, h header, payload []byte) ([]byte, error) {
	if h.kind != kindCall && (h.kind != kindOneWay || h.verb != verbPut) {
		return nil, errMalformed
	}
	d.current = h
	d.in.startPayload(h.kind, payload)
	switch h.verb {
	case verbConnect:
		return nil, errMalformed
	case verbOpen:
		return answer(d, openFields, new(OpenCall), d.link.Open)
	case verbClose:
		return answer(d, closeFields, new(CloseCall), d.link.Close)
	case verbPut:
		defer func() { d.put.Body, d.put.Properties, d.put.Records = nil, nil, nil }()
		d.put.OneWay, d.put.Credit = h.kind == kindOneWay, Credit{}
		if d.put.frameLength = 0; len(payload) > maxKeptBuffer {
			d.put.frameLength = len(payload)
		}
		return answer(d, putFields, &d.put, d.link.Put)
	case verbGet:
		defer func() { d.get = GetCall{} }()
		return answer(d, getFields, &d.get, func(call *GetCall) mq.Result { return d.runGet(ctx, call) })
	case verbAwait:
		return answer(d, awaitFields, new(AwaitCall), func(call *AwaitCall) mq.Result { return d.link.Await(ctx, call) })
	case verbSubscribe:
		return answer(d, subscribeFields, new(SubscribeCall), d.link.Subscribe)
	case verbRequestPublications:
		return answer(d, requestPublicationsFields, new(RequestPublicationsCall), d.link.RequestPublications)
	case verbInquire:
		return answer(d, inquireFields, new(AttributesCall), d.link.Inquire)
	case verbSet:
		return answer(d, setFields, new(AttributesCall), d.link.Set)
	case verbStat:
		return answer(d, statFields, new(mq.STS), d.link.Stat)
	case verbBegin:
		return answer(d, noFields, nil, func(*noCall) mq.Result { return d.link.Begin() })
	case verbCommit:
		return answer(d, noFields, nil, func(*noCall) mq.Result { return d.link.Commit() })
	case verbBackout:
		return answer(d, noFields, nil, func(*noCall) mq.Result { return d.link.Backout() })
	case verbCommand:
		return answer(d, commandFields, new(CommandCall), d.link.Command)
	case verbDisconnect:
		link := d.link
		d.link = nil
		return answer(d, noFields, nil, func(*noCall) mq.Result { return link.Disconnect() })
	}
	return d.refuse(mq.Failf(mq.MQRC_FUNCTION_NOT_SUPPORTED,
		"the queue manager is older than this library and does not know verb %d; upgrade it", h.verb))
}

func answer[C any](d *dispatcher, fields func(*codec, *C), call *C, run func(*C) mq.Result) ([]byte, error) {
	fields(&d.in, call)
	if err := d.in.finishPayload(); err != nil {
		return nil, err
	}
	result := run(call)
	if d.current.kind == kindOneWay {
		return nil, nil
	}
	d.startReply(result)
	fields(&d.out, call)
	reply, err := d.out.finishFrame(maxPayload)
	if err != nil {
		return d.refuse(mq.Failf(mq.MQRC_RESOURCE_PROBLEM, "the call ran, but its reply cannot be sent: %v; ask for less at once", err))
	}
	return reply, nil
}

// refuse replies with a result and no outputs.
func (d *dispatcher) refuse(result mq.Result) ([]byte, error) {
	d.in.buf = nil
	d.startReply(result)
	return d.out.finishFrame(maxPayload)
}

func (d *dispatcher) startReply(result mq.Result) {
	d.out.startFrame(header{kind: kindReply, verb: d.current.verb, id: d.current.id})
	resultFields(&d.out, &result)
}
