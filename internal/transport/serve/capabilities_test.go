package serve_test

import (
	"testing"

	"github.com/golang/mock/gomock"

	"github.com/emcue-mq/emcue/internal/link"
	"github.com/emcue-mq/emcue/internal/mq"
	"github.com/emcue-mq/emcue/internal/protocol"
	"github.com/emcue-mq/emcue/internal/testkit"
	"github.com/emcue-mq/emcue/internal/transport/dial"
)

func TestOnlyCapabilitiesThatBothEndsHaveAreAgreedAndUsed(t *testing.T) {
	const unknown = 1 << 31
	for offered, agreed := range map[link.Capabilities]link.Capabilities{
		0: 0,
		unknown | link.CapabilityAcknowledgedGets: link.CapabilityAcknowledgedGets,
		link.AllCapabilities:                      link.AllCapabilities,
	} {
		f := serveSocket(t)
		end, peer := f.expectConnection(), f.dialRaw()
		peer.send([]byte(greeting))
		peer.read(len(greeting))
		connect := link.ConnectCall{Capabilities: offered}
		exchange(peer, protocol.Connect, &connect)

		end.Command(gomock.Any()).Do(func(call *link.CommandCall) {
			call.Reason = mq.MQRC_UNKNOWN_OBJECT_NAME
			if call.WantRows {
				call.Rows = []link.Row{{{Keyword: "QUEUE"}}}
			}
		})
		command := link.CommandCall{WantRows: true}
		exchange(peer, protocol.Command, &command)
		typed := agreed&link.CapabilityTypedReplies != 0
		if connect.Capabilities != agreed || (command.Reason != 0) != typed || (command.Rows != nil) != typed {
			t.Errorf("offering %#x gave %#x, and the command %+v", offered, connect.Capabilities, command)
		}
	}
}

func TestAClientOffersEveryCapability(t *testing.T) {
	conn, _ := serveSocket(t).connect()
	if got := conn.(*dial.Link).Agreed; got != link.AllCapabilities {
		t.Errorf("the two ends agreed on %#x", got)
	}
}

// exchange makes one call, which must succeed.
func exchange[C any](p rawPeer, verb protocol.Verb[C], args *C) {
	var coder protocol.Coder
	p.send(testkit.Value(verb.EncodeCall(&coder, protocol.Header{Kind: call}, args, link.MaxPayload))(p.t))
	payload := p.read(int(protocol.ParseHeader(p.read(protocol.HeaderLength)).Length))
	var result mq.Result
	testkit.Must(p.t, verb.DecodeReply(&coder, payload, &result, args))
	wantReason(p.t, result, 0, "")
}
