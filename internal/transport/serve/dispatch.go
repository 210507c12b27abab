package serve

import (
	"context"

	"github.com/emcue-mq/emcue/internal/link"
	"github.com/emcue-mq/emcue/internal/mq"
	"github.com/emcue-mq/emcue/internal/protocol"
)

// dispatcher is the server end of a Link, over any transport: it turns frames into calls, and results into frames.
// After it returns an error the connection must end.
type dispatcher struct {
	// link is nil until the client is admitted, and again once it has disconnected.
	link    link.Link
	budget  link.Budget
	coder   protocol.Coder
	current protocol.Header
	agreed  link.Capabilities
	// inMemory tells an admitted client that its shared memory is accepted.
	inMemory bool

	// resumable is nil unless the client can reconnect. replaced is kept until the client is known to have heard its fate.
	resumable, replaced *resumable

	// Reused, so that puts and gets do not allocate.
	put link.PutCall
	get link.GetCall
}

// connect serves a connection's first frame. It returns the reply, and the agreed channel of a client that was admitted on one.
// hangUp lets the client's next connection end this one.
func (d *dispatcher) connect(engine link.Engine, peer link.Peer, h protocol.Header, payload []byte, hangUp func()) (reply []byte, channel *link.ChannelCall, err error) {
	if h.Kind != protocol.KindCall || h.Verb != protocol.Connect.Code {
		return nil, nil, protocol.ErrMalformed
	}
	d.current = h
	reply, err = protocol.Connect.Answer(&d.coder, h, payload, new(link.ConnectCall), func(call *link.ConnectCall) mq.Result {
		call.Capabilities &= link.AllCapabilities
		d.agreed = call.Capabilities
		if (call.Channel == nil) != (peer.Network == nil) {
			return mq.Fail(mq.MQRC_CHANNEL_CONFIG_ERROR, "a connection names a channel if it comes through a listener, and not otherwise")
		}
		replaced := resumables.takeOver(engine, call.Channel)
		link, result := engine.Connect(call, peer)
		if result.Failed() {
			return result
		}
		call.SharedMemory, d.budget = d.inMemory, call.Budget
		d.link, channel = link, call.Channel
		if channel != nil {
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
func (d *dispatcher) dispatch(ctx context.Context, h protocol.Header, payload []byte) ([]byte, error) {
	if d.replaced != nil {
		resumables.remove(d.replaced)
		d.replaced = nil
	}
	reply, err := d.run(ctx, h, payload)
	d.resumable.note(h, reply)
	return reply, err
}

func (d *dispatcher) run(ctx context.Context, h protocol.Header, payload []byte) ([]byte, error) {
	if h.Kind != protocol.KindCall && (h.Kind != protocol.KindOneWay || h.Verb != protocol.Put.Code) {
		return nil, protocol.ErrMalformed
	}
	d.current = h
	switch h.Verb {
	case protocol.Connect.Code:
		return nil, protocol.ErrMalformed
	case protocol.Put.Code:
		defer func() { d.put.Body, d.put.Properties, d.put.Records = nil, nil, nil }()
		d.put.OneWay, d.put.Credit = h.Kind == protocol.KindOneWay, link.Credit{}
		d.put.FrameLength = 0
		if len(payload) > protocol.MaxKeptBuffer {
			d.put.FrameLength = len(payload)
		}
		return protocol.Put.Answer(&d.coder, h, payload, &d.put, d.link.Put)
	case protocol.Get.Code:
		defer func() { d.get = link.GetCall{} }()
		return protocol.Get.Answer(&d.coder, h, payload, &d.get, func(call *link.GetCall) mq.Result { return d.runGet(ctx, call) })
	case protocol.Await.Code:
		return protocol.Await.Answer(&d.coder, h, payload, new(link.AwaitCall), func(call *link.AwaitCall) mq.Result { return d.link.Await(ctx, call) })
	case protocol.Command.Code:
		return protocol.Command.Answer(&d.coder, h, payload, new(link.CommandCall), d.runCommand)
	case protocol.Disconnect.Code:
		link := d.link
		d.link = nil
		return protocol.Disconnect.Answer(&d.coder, h, payload, nil, func(*protocol.NoCall) mq.Result { return link.Disconnect() })
	}
	return d.coder.Dispatch(d.link, h, payload)
}

// runCommand gives a client only the outputs that it knows.
func (d *dispatcher) runCommand(call *link.CommandCall) mq.Result {
	typed := d.agreed&link.CapabilityTypedReplies != 0
	call.WantRows = call.WantRows && typed
	result := d.link.Command(call)
	if !typed {
		call.Reason = 0
	}
	return result
}

// refuseSkipped answers a frame of which only the start was kept.
func (d *dispatcher) refuseSkipped(h protocol.Header, start []byte, refusal mq.Result) ([]byte, error) {
	d.current = h
	reply, err := d.coder.AnswerSkipped(d.link, h, start, refusal)
	d.resumable.note(h, reply)
	return reply, err
}
