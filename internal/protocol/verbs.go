package protocol

import (
	"github.com/emcue-mq/emcue/internal/link"
	"github.com/emcue-mq/emcue/internal/mq"
)

// The verbs. A code is never changed or used again. A verb without a method needs more than the Link, so the server runs it itself.
var (
	Connect             = verb(1, connectFields, nil)
	Disconnect          = verb(2, noFields, nil)
	Open                = verb(3, openFields, link.Link.Open)
	Close               = verb(4, closeFields, link.Link.Close)
	Put                 = verb(5, putFields, nil)
	Get                 = verb(6, getFields, nil)
	Subscribe           = verb(7, subscribeFields, link.Link.Subscribe)
	RequestPublications = verb(8, requestPublicationsFields, link.Link.RequestPublications)
	Inquire             = verb(9, inquireFields, link.Link.Inquire)
	Set                 = verb(10, setFields, link.Link.Set)
	Commit              = verb(11, noFields, withoutFields(link.Link.Commit))
	Backout             = verb(12, noFields, withoutFields(link.Link.Backout))
	Command             = verb(13, commandFields, nil)
	Await               = verb(20, awaitFields, nil)
	Stat                = verb(24, statFields, link.Link.Stat)
	Begin               = verb(25, noFields, withoutFields(link.Link.Begin))
)

// Code is a verb's number in a frame's header.
type Code uint16

// Verb is a kind of call, whose inputs and outputs are the fields of a C.
type Verb[C any] struct {
	Code   Code
	fields func(*codec, *C)
}

// methods answers the verbs that have one.
var methods = map[Code]func(*Coder, link.Link, Header, []byte) ([]byte, error){}

func verb[C any](code Code, fields func(*codec, *C), method func(link.Link, *C) mq.Result) Verb[C] {
	v := Verb[C]{code, fields}
	if method != nil {
		methods[code] = func(c *Coder, conn link.Link, h Header, payload []byte) ([]byte, error) {
			return v.Answer(c, h, payload, new(C), func(call *C) mq.Result { return method(conn, call) })
		}
	}
	return v
}

func withoutFields(method func(link.Link) mq.Result) func(link.Link, *NoCall) mq.Result {
	return func(conn link.Link, _ *NoCall) mq.Result { return method(conn) }
}

// Coder encodes and decodes for one end of one connection. A frame that it returns is valid until the next,
// and the bytes that it decodes point into their payload.
type Coder struct{ in, out codec }

// Held is the size of the buffer in which frames are encoded.
func (c *Coder) Held() int { return cap(c.out.buf) }

// Shrink lets go of that buffer.
func (c *Coder) Shrink() { c.out.buf = nil }

// EncodeCall returns the frame of a call, unless its payload is longer than limit. It fills in the header's verb and length.
func (v Verb[C]) EncodeCall(c *Coder, h Header, call *C, limit int) ([]byte, error) {
	h.Verb = v.Code
	c.out.startFrame(h)
	v.fields(&c.out, call)
	return c.out.finishFrame(limit)
}

// DecodeReply fills in a call's result and outputs.
func (v Verb[C]) DecodeReply(c *Coder, payload []byte, result *mq.Result, call *C) error {
	c.in.startPayload(KindReply, payload)
	resultFields(&c.in, result)
	v.fields(&c.in, call)
	return c.in.finishPayload()
}

// ResultOf returns the result with which the payload of a reply begins.
func ResultOf(payload []byte) (result mq.Result) {
	var c codec
	c.startPayload(KindReply, payload)
	resultFields(&c, &result)
	return result
}

// Dispatch answers a call with its verb's method.
func (c *Coder) Dispatch(link link.Link, h Header, payload []byte) ([]byte, error) {
	if method := methods[h.Verb]; method != nil {
		return method(c, link, h, payload)
	}
	return c.refuse(h, mq.Failf(mq.MQRC_FUNCTION_NOT_SUPPORTED,
		"the queue manager is older than this library and does not know verb %d; upgrade it", h.Verb))
}

// Answer decodes a payload into call, runs it, and returns the reply, or nil for a one-way call.
func (v Verb[C]) Answer(c *Coder, h Header, payload []byte, call *C, run func(*C) mq.Result) ([]byte, error) {
	c.in.startPayload(h.Kind, payload)
	v.fields(&c.in, call)
	if err := c.in.finishPayload(); err != nil {
		return nil, err
	}
	return v.reply(c, h, run(call), call)
}

// AnswerSkipped answers a frame of which only the start was kept.
// The engine refuses a put, since one that gets no reply must still count against its unit of work.
func (c *Coder) AnswerSkipped(conn link.Link, h Header, start []byte, refusal mq.Result) ([]byte, error) {
	call := &link.PutCall{OneWay: h.Kind == KindOneWay, Refusal: refusal}
	c.in.startPayload(h.Kind, start)
	putDescriptorFields(&c.in, call)
	switch {
	case c.in.finishPayload() == nil && h.Verb == Put.Code:
		return Put.reply(c, h, conn.Put(call), call)
	case h.Kind != KindCall:
		return nil, ErrMalformed
	}
	return c.refuse(h, refusal)
}

func (v Verb[C]) reply(c *Coder, h Header, result mq.Result, call *C) ([]byte, error) {
	if h.Kind == KindOneWay {
		return nil, nil
	}
	c.startReply(h, result)
	v.fields(&c.out, call)
	reply, err := c.out.finishFrame(link.MaxPayload)
	if err != nil {
		return c.refuse(h, mq.Failf(mq.MQRC_RESOURCE_PROBLEM, "the call ran, but its reply cannot be sent: %v; ask for less at once", err))
	}
	return reply, nil
}

// refuse replies with a result and no outputs.
func (c *Coder) refuse(h Header, result mq.Result) ([]byte, error) {
	c.startReply(h, result)
	return c.out.finishFrame(link.MaxPayload)
}

func (c *Coder) startReply(h Header, result mq.Result) {
	c.out.startFrame(Header{Kind: KindReply, Verb: h.Verb, ID: h.ID})
	resultFields(&c.out, &result)
}
