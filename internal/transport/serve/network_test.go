package serve_test

import (
	"context"
	"errors"
	"io"
	"net"
	"net/netip"
	"os"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/golang/mock/gomock"

	"github.com/emcue-mq/emcue/internal/link"
	"github.com/emcue-mq/emcue/internal/link/linktest"
	"github.com/emcue-mq/emcue/internal/mq"
	"github.com/emcue-mq/emcue/internal/testkit"
	"github.com/emcue-mq/emcue/internal/transport/dial"
	"github.com/emcue-mq/emcue/internal/transport/serve"
)

// port is a mock queue manager on a loopback port.
type port struct {
	*fixture
	rejected chan error
}

func servePort(t *testing.T, connect time.Duration) *port {
	p := &port{fixture: &fixture{t: t, mocks: gomock.NewController(t)}, rejected: make(chan error, 2*serve.MaxUnauthenticated)}
	p.engine = linktest.NewMockEngine(p.mocks)
	var err error
	p.server, err = serve.ListenTCPWithin(connect, p.engine, serve.Gate{Rejected: func(_ netip.AddrPort, why error) { p.rejected <- why }})
	testkit.Must(t, err)
	p.path = p.server.Address().String()
	t.Cleanup(func() {
		testkit.Must(t, p.server.Close())
		serve.Forget(p.engine)
	})
	return p
}

func (p *port) connectOn(host dial.Host, channel link.ChannelCall) (link.Link, *serverEnd) {
	end := p.expectConnection()
	channel.MaxMsgLength = 100
	conn, result := dial.TCP(p.t.Context(), host, dial.Endpoint{Address: p.path}, &link.ConnectCall{Channel: &channel})
	wantReason(p.t, result, 0, "")
	p.t.Cleanup(conn.Abandon)
	return conn, end
}

func (p *port) rawClient(first string) net.Conn {
	conn, err := net.Dial("tcp", p.path)
	testkit.Must(p.t, err)
	p.t.Cleanup(func() { _ = conn.Close() })
	_, err = io.WriteString(conn, first)
	testkit.Must(p.t, err)
	return conn
}

// lossyHost is a network that can start to drop what goes either way.
type lossyHost struct {
	dial.GoHost
	io.ReadWriteCloser
	mute, deaf atomic.Bool
	dropped    chan struct{}
}

func newLossyHost() *lossyHost { return &lossyHost{dropped: make(chan struct{}, 1)} }

func (h *lossyHost) Socket(fd int) (_ io.ReadWriteCloser, err error) {
	h.ReadWriteCloser, err = h.GoHost.Socket(fd)
	return h, err
}

func (h *lossyHost) drop() {
	select {
	case h.dropped <- struct{}{}:
	default:
	}
}

func (h *lossyHost) Write(p []byte) (int, error) {
	if h.mute.Load() {
		h.drop()
		return len(p), nil
	}
	return h.ReadWriteCloser.Write(p)
}

func (h *lossyHost) Read(p []byte) (int, error) {
	for {
		if n, err := h.ReadWriteCloser.Read(p); err != nil || !h.deaf.Load() {
			return n, err
		}
		h.drop()
	}
}

func TestAnUnauthenticatedPeerIsNamedByWhatItSpeaks(t *testing.T) {
	p := servePort(t, time.Minute)
	for first, want := range map[string]string{
		"TSH \x00\x00\x01\x0c": "IBM's own", "\xe3\xe2\xc8\x40": "IBM's own", "GET / HTTP/1.1\r\n": "HTTP", "AMQP": "AMQP",
		"\x1b[2J": `"\x1b[2J"`, "\x16\x03\x01\x00\x01x\x17\x03\x03\x00\x00": "TLS handshake",
		"EMCUE\r\n\x00\x01\x00\x01\x00\x01\x80\x00\x00\x01\x00\x01\x00\x01\x00\x00\x00": "malformed", // one byte too long
	} {
		conn := p.rawClient(first)
		if why := <-p.rejected; !strings.Contains(why.Error(), want) {
			t.Errorf("%q was reported as %q, want %s", first, why, want)
		}
		_, _ = io.Copy(io.Discard, conn) // returns once the server has hung up
	}
}

func TestASlowPeerIsDroppedAndAHealthCheckIsNotReported(t *testing.T) {
	p := servePort(t, 300*time.Millisecond)
	testkit.Must(t, p.rawClient("").Close())
	p.rawClient("EMC")
	for !errors.Is(<-p.rejected, os.ErrDeadlineExceeded) {
		t.Error("something other than the deadline was reported")
	}
}

func TestSilentPeersLockNobodyOut(t *testing.T) {
	p := servePort(t, time.Hour)
	first := p.rawClient("")
	for range serve.MaxUnauthenticated {
		p.rawClient("")
	}
	if _, err := first.Read(make([]byte, 1)); !errors.Is(err, io.EOF) {
		t.Errorf("the oldest peer read %v", err)
	}
	conn, end := p.connectOn(dial.GoHost{}, link.ChannelCall{})
	end.Commit()
	wantReason(t, conn.Commit(), 0, "")
}

func TestAConnectIsBounded(t *testing.T) {
	silent, err := net.Listen("tcp", "127.0.0.1:0")
	testkit.Must(t, err)
	to := dial.Endpoint{Address: silent.Addr().String(), Timeout: 50 * time.Millisecond}
	_, result := dial.TCP(t.Context(), dial.GoHost{}, to, &link.ConnectCall{Channel: &link.ChannelCall{}})
	wantReason(t, result, mq.MQRC_HOST_NOT_AVAILABLE, "did not answer")
	testkit.Must(t, silent.Close())
	to.Timeout = 0
	_, result = dial.TCP(t.Context(), dial.GoHost{}, to, &link.ConnectCall{Channel: &link.ChannelCall{}})
	wantReason(t, result, mq.MQRC_HOST_NOT_AVAILABLE, "nothing listens")
}

func TestHeartbeatsFlowBothWaysDuringAWait(t *testing.T) {
	conn, end := servePort(t, time.Minute).connectOn(dial.GoHost{}, link.ChannelCall{Heartbeat: 900})
	traffic := &end.peer.Load().Network.Traffic
	var sent, received int64
	end.expectWait(func(context.Context) bool {
		if sent == 0 {
			sent, received = traffic.BytesSent.Load(), traffic.BytesReceived.Load()
		}
		// Each heartbeat from the client ends a Park. Two each way outlast the limit of silence.
		return traffic.BytesSent.Load() >= sent+24 && traffic.BytesReceived.Load() >= received+24
	}, mq.OK)
	wantReason(t, conn.Get(context.Background(), newGet()), 0, "")
}

func TestEachEndNoticesTheOthersSilence(t *testing.T) {
	p, host := servePort(t, time.Minute), newLossyHost()
	_, end := p.connectOn(host, link.ChannelCall{Heartbeat: 30})
	host.mute.Store(true)
	receive(t, end.abandoned)

	host = newLossyHost()
	conn, end := p.connectOn(host, link.ChannelCall{Heartbeat: 900})
	host.deaf.Store(true)
	end.expectWait(never, mq.OK)
	wantReason(t, conn.Get(context.Background(), newGet()), mq.MQRC_CONNECTION_BROKEN, "no heartbeat")
}

func TestCreditLetsPutsGoWithoutReplies(t *testing.T) {
	conn, end := servePort(t, time.Minute).connectOn(dial.GoHost{}, link.ChannelCall{})
	type seen struct {
		oneWay bool
		id     byte
	}
	arrived, proceed := make(chan seen, 4), make(chan struct{})
	end.Put(gomock.Any()).Times(4).DoAndReturn(func(call *link.PutCall) mq.Result {
		if call.OneWay {
			<-proceed
		} else {
			call.MD.MsgID, call.Credit = mq.ID{23: 1}, link.Credit{Puts: 2, FirstID: mq.ID{23: 7}}
		}
		arrived <- seen{call.OneWay, call.MD.MsgID[23]}
		return mq.OK
	})
	want := []seen{{false, 1}, {true, 7}, {true, 8}, {false, 1}}
	for i := range want {
		if i == 3 {
			close(proceed) // two puts have returned while the queue manager was stuck in the first
		}
		call := &link.PutCall{MD: mq.DefaultMD(), PMO: mq.DefaultPMO()}
		if result := conn.Put(call); result != mq.OK || call.MD.MsgID[23] != want[i].id {
			t.Errorf("put %d gave %v and MsgId %x", i, result, call.MD.MsgID)
		}
	}
	for i := range want {
		if got := <-arrived; got != want[i] {
			t.Errorf("put %d arrived as %v, want %v", i, got, want[i])
		}
	}
	wantReason(t, conn.Put(&link.PutCall{Body: make([]byte, 101)}), mq.MQRC_DATA_LENGTH_ERROR, "MAXMSGL")
}

func TestAResumeLearnsTheFateOfTheCallThatWasCut(t *testing.T) {
	for name, want := range map[string]link.Fate{"call lost": link.FateNotRun, "reply lost": link.FateRan, "another queue manager": link.FateUnknown} {
		t.Run(name, func(t *testing.T) {
			p, host := servePort(t, time.Minute), newLossyHost()
			conn, end := p.connectOn(host, link.ChannelCall{Resumable: true})
			if want == link.FateRan {
				host.deaf.Store(true)
				end.Commit().Return(mq.Warn(mq.MQRC_OUTCOME_MIXED, "recorded"))
			} else {
				host.mute.Store(true)
			}
			cut := inBackground(conn.Commit)
			receive(t, host.dropped)
			conn.Abandon()
			wantReason(t, receive(t, cut), mq.MQRC_CONNECTION_BROKEN, "")
			broken := dial.AfterBreak(conn)
			if want == link.FateUnknown {
				p = servePort(t, time.Minute)
			}
			if p.connectOn(dial.GoHost{}, link.ChannelCall{Resume: broken}); broken.Fate != want || broken.Deliberate {
				t.Fatalf("got %+v, want fate %d", broken, want)
			}
			if want == link.FateRan {
				wantReason(t, dial.Replay(broken).Commit(), mq.MQRC_OUTCOME_MIXED, "recorded")
			}
		})
	}
}

func TestAClientLearnsWhetherAnEndWasDeliberate(t *testing.T) {
	for notice, want := range map[link.Notice]bool{link.NoticeEnded: true, link.NoticeReconnect: false} {
		conn, end := servePort(t, time.Minute).connectOn(dial.GoHost{}, link.ChannelCall{})
		end.peer.Load().Notify(notice)
		receive(t, end.abandoned)
		wantReason(t, conn.Commit(), mq.MQRC_CONNECTION_BROKEN, "")
		if got := dial.AfterBreak(conn).Deliberate; got != want {
			t.Errorf("after notice %d, Deliberate is %v", notice, got)
		}
	}
}
