package control_test

import (
	"io"
	"net"
	"strings"
	"testing"

	"github.com/emcue-mq/emcue/engine/internal/mca"
	"github.com/emcue-mq/emcue/internal/protocol"
	"github.com/emcue-mq/emcue/internal/testkit"
)

func (n *node) alterConnName(to string) {
	n.t.Helper()
	n.run("ALTER CHANNEL(C) CHLTYPE(SDR) CONNAME('%s')", to)
}

func TestAConnNameListIsTriedInOrderFromTheLocalAddress(t *testing.T) {
	a, b := pair(t, "LOCLADDR('127.0.0.2')")
	a.alterConnName(connName(testkit.FreeAddress(t)) + ", " + strings.Replace(b.connName(), "127.0.0.1", "LOCALHOST", 1))
	a.says("PING CHANNEL(C)", "AMQ8020I")
	a.startChannel()
	a.says(status, "LOCLADDR(127.0.0.2(")
	b.await(status, "CONNAME(127.0.0.2)")
}

func TestAFailedCallNamesItsCause(t *testing.T) {
	a, b := pair(t, "")
	for address, cause := range map[string]string{
		"<RCVR.QMGR.IP>(1414)":                   "is not a host name",
		"127.0.0.1:1414":                         "a port goes in brackets",
		connName(testkit.FreeAddress(t)):         "nothing listens",
		stranger(t, ""):                          "IBM queue manager",
		stranger(t, "TSH \x00\x00\x00\x00"):      "IBM's own channel protocol",
		stranger(t, string(protocol.Greeting())): "upgrade it",
	} {
		a.alterConnName(address)
		a.fails(cause)
		a.says("PING CHANNEL(C)", cause)
	}
	a.alterConnName(b.connName())
	b.run("DELETE CHANNEL(C)\nDEFINE CHANNEL(C) CHLTYPE(SVRCONN)")
	a.fails("CHLTYPE(SVRCONN) at")
}

// stranger answers a greeting with some bytes. If they are a greeting too, it reads a frame, as an older release does. Then it hangs up.
func stranger(t *testing.T, answer string) string {
	listener := testkit.Value(net.Listen("tcp", "127.0.0.1:0"))(t)
	t.Cleanup(func() { _ = listener.Close() })
	go func() {
		for {
			conn, err := listener.Accept()
			if err != nil {
				return
			}
			reader := protocol.Reader{Source: conn}
			_, _ = reader.TakeGreeting()
			_, _ = io.WriteString(conn, answer)
			if answer == string(protocol.Greeting()) {
				_, _, _ = reader.Next(protocol.MaxConnectPayload)
			}
			_ = conn.Close()
		}
	}()
	return connName(listener.Addr().String())
}

func TestSilentAndGarbledPeersDelayNoChannel(t *testing.T) {
	a, b := pair(t, "")
	garbled := protocol.Header{Length: 3, Kind: protocol.KindCall, Verb: mca.Verb}.AppendTo(protocol.Greeting())
	for _, sent := range [][]byte{nil, protocol.Greeting(), garbled, append(garbled, 0xff, 0xff, 0xff)} {
		conn := testkit.Value(net.Dial("tcp", b.options.Listen[0]))(t)
		t.Cleanup(func() { _ = conn.Close() })
		testkit.Value(conn.Write(sent))(t)
	}
	a.startChannel()
	a.send()
	b.receives(1)
	b.logs("AMQ9207E")
}

func TestTheDefaultChannelsTakeNoCalls(t *testing.T) {
	a, b := pair(t, "")
	for _, name := range []string{"SYSTEM.DEF.RECEIVER", "SYSTEM.AUTO.RECEIVER", "SYSTEM.DEF.REQUESTER"} {
		b.run("START CHANNEL(%s)", name)
		a.run("DELETE CHANNEL(%s)\nDEFINE CHANNEL(%[1]s) CHLTYPE(SDR) LIKE(C)", name)
		a.says("PING CHANNEL("+name+")", "takes no calls")
	}
}

func TestAReceiverIsDefinedAutomatically(t *testing.T) {
	a, b := pair(t, "")
	b.run("DELETE CHANNEL(C)\nALTER QMGR CHAD(ENABLED)\nALTER CHANNEL(SYSTEM.AUTO.RECEIVER) CHLTYPE(RCVR) BATCHSZ(7)")
	a.startChannel()
	b.says("DISPLAY CHANNEL(C)", "CHLTYPE(RCVR)", "BATCHSZ(7)")
}
