package serve_test

import (
	"context"
	"encoding/binary"
	"errors"
	"io"
	"net"
	"path/filepath"
	"slices"
	"syscall"
	"testing"
	"time"

	"github.com/golang/mock/gomock"

	"github.com/emcue-mq/emcue/internal/link"
	"github.com/emcue-mq/emcue/internal/mq"
	"github.com/emcue-mq/emcue/internal/protocol"
	"github.com/emcue-mq/emcue/internal/testkit"
)

// These tests write the protocol's bytes themselves, as a client of another release would.
const (
	greeting = "EMCUE\r\n\x00\x01\x00\x01\x00"

	call, reply, oneWay, cancel = 1, 2, 3, 4
	connect, put, commit        = 1, 5, 11
)

// rawHeader has the request id 0.
func rawHeader(length uint32, kind, verb byte) []byte {
	return append(binary.LittleEndian.AppendUint32(nil, length), kind, 0, verb, 0, 0, 0, 0, 0)
}

type rawPeer struct {
	t    *testing.T
	conn net.Conn
}

func (f *fixture) dialRaw() rawPeer {
	conn, err := net.Dial("unix", f.path)
	testkit.Must(f.t, err)
	f.t.Cleanup(func() { testkit.Must(f.t, conn.Close()) })
	return rawPeer{f.t, conn}
}

func (f *fixture) connectRaw() (rawPeer, *serverEnd) {
	end, peer := f.expectConnection(), f.dialRaw()
	peer.send([]byte(greeting), rawHeader(0, call, connect))
	peer.read(len(greeting))
	peer.wantReply(connect, 0)
	return peer, end
}

func (p rawPeer) send(parts ...[]byte) {
	_, err := p.conn.Write(slices.Concat(parts...))
	testkit.Must(p.t, err)
}

func (p rawPeer) read(n int) []byte {
	b := make([]byte, n)
	_, err := io.ReadFull(p.conn, b)
	testkit.Must(p.t, err)
	return b
}

func (p rawPeer) wantReply(verb byte, reason uint32) {
	p.t.Helper()
	header := p.read(12)
	payload := p.read(int(binary.LittleEndian.Uint32(header)))
	if header[4] != reply || header[6] != verb || binary.LittleEndian.Uint32(payload[8:]) != reason {
		p.t.Fatalf("got %x %q, want a reply to verb %d with reason %d", header, payload, verb, reason)
	}
}

func (p rawPeer) wantHangUpAfter(want string) {
	p.t.Helper()
	if got, err := io.ReadAll(p.conn); string(got) != want || err != nil && !errors.Is(err, syscall.ECONNRESET) {
		p.t.Errorf("got %q and %v, want %q and the end", got, err, want)
	}
}

func TestAnUnknownVerbGives2298AndALateCancelNothing(t *testing.T) {
	peer, end := serveSocket(t).connectRaw()
	peer.send(rawHeader(3, call, 200), []byte("new"))
	peer.wantReply(200, mq.MQRC_FUNCTION_NOT_SUPPORTED)
	end.Commit()
	peer.send(rawHeader(0, cancel, 0), rawHeader(0, call, commit))
	peer.wantReply(commit, 0)
}

func TestOneWayPutsRunInOrderWithoutReplies(t *testing.T) {
	peer, end := serveSocket(t).connectRaw()
	var bodies string
	end.Put(gomock.Any()).Times(2).Do(func(call *link.PutCall) {
		if !end.peer.Load().Parker.Park(time.Now()) {
			t.Error("the frames behind a one-way put were taken for the client's end")
		}
		bodies += string(call.Body)
	})
	end.Commit().Do(func() {
		if bodies != "ab" {
			t.Errorf("the commit came after %q", bodies)
		}
	})
	peer.send(rawPut(t, oneWay, "a"), rawPut(t, oneWay, "b"), rawHeader(0, call, commit))
	peer.wantReply(commit, 0)
}

func TestAWaitLeavesTheCallsBodyIntact(t *testing.T) {
	peer, end := serveSocket(t).connectRaw()
	started, sent := make(chan struct{}), make(chan struct{})
	end.Put(gomock.Any()).Do(func(call *link.PutCall) {
		close(started)
		<-sent
		if end.peer.Load().Parker.Park(time.Time{}); string(call.Body) != "body" {
			t.Errorf("the body became %q", call.Body)
		}
	})
	peer.send(rawPut(t, call, "body"))
	receive(t, started)
	peer.send(slices.Repeat(rawHeader(0, cancel, 0), 200))
	close(sent)
	peer.wantReply(put, 0)
}

func TestAMalformedFrameEndsOnlyItsConnection(t *testing.T) {
	f := serveSocket(t)
	other, otherEnd := f.connect()
	for _, frame := range [][]byte{
		rawHeader(0, 99, commit),
		rawHeader(0, reply, commit),
		rawHeader(0, oneWay, commit),
		rawHeader(0, call, connect),
		rawHeader(0, call, put),
		append(rawHeader(3, call, put), 1, 2, 3),
		rawHeader(2*mq.MaxMessageLength, call, put),
	} {
		peer, end := f.connectRaw()
		peer.send(frame)
		peer.wantHangUpAfter("")
		receive(t, end.abandoned)
	}
	otherEnd.Commit()
	wantReason(t, other.Commit(), 0, "")
}

func TestAnUnauthenticatedPeerNeverReachesTheEngine(t *testing.T) {
	f := serveSocket(t)
	for sent, want := range map[string]string{
		"GET / HTTP/1.1\r\n\r\n":                           "",
		"EMCUE\r\n\x00\x08\x00\x09\x00":                    greeting,
		greeting + string(rawHeader(1<<20, call, connect)): greeting,
		greeting + string(rawHeader(0, call, commit)):      greeting,
	} {
		peer := f.dialRaw()
		peer.send([]byte(sent))
		peer.wantHangUpAfter(want)
	}
}

func TestASilentPeerIsDropped(t *testing.T) {
	serveAt(t, filepath.Join(t.TempDir(), "socket"), time.Millisecond, time.Minute).dialRaw().wantHangUpAfter("")
}

func TestCloseGivesUpOnAClientThatDoesNotRead(t *testing.T) {
	f := serveAt(t, filepath.Join(t.TempDir(), "socket"), time.Minute, time.Millisecond)
	f.dialRaw()
	peer, end := f.connectRaw()
	end.Get(gomock.Any(), gomock.Any()).Do(func(_ context.Context, call *link.GetCall) { call.Data = make([]byte, 16<<20) })
	peer.send(rawGet(t))
	peer.read(1)
	testkit.Must(t, f.server.Close())
	receive(t, end.abandoned)
}

// rawPut returns a put of body, as a frame of any kind.
func rawPut(t *testing.T, kind protocol.Kind, body string) []byte {
	put := &link.PutCall{MD: mq.DefaultMD(), PMO: mq.DefaultPMO(), Body: []byte(body)}
	return testkit.Value(protocol.Put.EncodeCall(new(protocol.Coder), protocol.Header{Kind: kind}, put, link.MaxPayload))(t)
}

// rawGet returns a call of get.
func rawGet(t *testing.T) []byte {
	return testkit.Value(protocol.Get.EncodeCall(new(protocol.Coder), protocol.Header{Kind: call}, newGet(), link.MaxPayload))(t)
}
