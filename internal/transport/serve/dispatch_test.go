package serve

import (
	"bytes"
	"context"
	"slices"
	"testing"

	"github.com/emcue-mq/emcue/internal/link"
	"github.com/emcue-mq/emcue/internal/link/linktest"
	"github.com/emcue-mq/emcue/internal/mq"
	"github.com/emcue-mq/emcue/internal/protocol"
)

// checkingLink fails a test if a call arrives that the client's checks would have refused.
type checkingLink struct{ t *testing.T }

func (l checkingLink) check(valid bool) mq.Result {
	if !valid {
		l.t.Error("an invalid call reached the engine")
	}
	return mq.OK
}

func (l checkingLink) Connect(*link.ConnectCall, link.Peer) (link.Link, mq.Result) { return l, mq.OK }

func (l checkingLink) Open(c *link.OpenCall) mq.Result {
	return l.check(len(c.OD.ObjectString.Text) <= mq.MaxVarStringLength)
}

func (l checkingLink) Put(c *link.PutCall) mq.Result {
	return l.check(c.MD.Bytes() != nil && c.PMO.Bytes() != nil)
}

func (l checkingLink) Get(_ context.Context, c *link.GetCall) mq.Result {
	return l.check(c.MD.Bytes() != nil && c.GMO.Bytes() != nil && c.Room >= 0)
}

func (l checkingLink) Await(_ context.Context, c *link.AwaitCall) mq.Result {
	return l.check(!slices.ContainsFunc(c.Gets, func(g link.AwaitedGet) bool { return g.MD.Bytes() == nil || g.GMO.Bytes() == nil }))
}

func (l checkingLink) Inquire(c *link.AttributesCall) mq.Result {
	return l.check(len(c.Selectors) <= mq.MaxSelectors && c.IntRoom >= 0 && c.CharRoom >= 0)
}
func (l checkingLink) Set(c *link.AttributesCall) mq.Result                      { return l.Inquire(c) }
func (checkingLink) Close(*link.CloseCall) mq.Result                             { return mq.OK }
func (checkingLink) Subscribe(*link.SubscribeCall) mq.Result                     { return mq.OK }
func (checkingLink) RequestPublications(*link.RequestPublicationsCall) mq.Result { return mq.OK }
func (checkingLink) Command(*link.CommandCall) mq.Result                         { return mq.OK }
func (checkingLink) Stat(*mq.STS) mq.Result                                      { return mq.OK }
func (checkingLink) Begin() mq.Result                                            { return mq.OK }
func (checkingLink) Commit() mq.Result                                           { return mq.OK }
func (checkingLink) Backout() mq.Result                                          { return mq.OK }
func (checkingLink) Disconnect() mq.Result                                       { return mq.OK }
func (checkingLink) Abandon()                                                    {}

func FuzzTheServersDecoder(f *testing.F) {
	for _, call := range linktest.Frames(f, "call") {
		f.Add(call)
		f.Add(append(call[:protocol.HeaderLength:protocol.HeaderLength], bytes.Repeat([]byte{0xFF}, len(call))...))
		f.Add(append(call[:protocol.HeaderLength:protocol.HeaderLength], make([]byte, len(call))...))
	}
	f.Fuzz(func(t *testing.T, stream []byte) {
		reader := protocol.Reader{Source: bytes.NewReader(stream)}
		h, payload, err := reader.Next(link.MaxPayload)
		if err != nil {
			return
		}
		d := dispatcher{link: checkingLink{t}}
		reply, err := d.dispatch(t.Context(), h, payload)
		if h.Verb == protocol.Connect.Code {
			peer := link.Peer{}
			if h.Flags != 0 {
				peer.Network = new(link.NetworkPeer)
			}
			reply, _, err = d.connect(checkingLink{t}, peer, h, payload, func() {})
			d.end()
		}
		if err != nil || h.Kind == protocol.KindOneWay {
			return
		}
		if got, want := protocol.ParseHeader(reply), (protocol.Header{Length: uint32(len(reply) - protocol.HeaderLength), Kind: protocol.KindReply, Verb: h.Verb, ID: h.ID}); got != want {
			t.Errorf("the reply's header is %v, want %v", got, want)
		}
	})
}
