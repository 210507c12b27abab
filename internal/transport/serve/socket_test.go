package serve_test

import (
	"bytes"
	"context"
	"io"
	"net"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/golang/mock/gomock"
	"go.uber.org/goleak"

	"github.com/emcue-mq/emcue/internal/link"
	"github.com/emcue-mq/emcue/internal/link/linktest"
	"github.com/emcue-mq/emcue/internal/mq"
	"github.com/emcue-mq/emcue/internal/testkit"
	"github.com/emcue-mq/emcue/internal/transport/dial"
	"github.com/emcue-mq/emcue/internal/transport/serve"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

var noMessage = mq.Fail(mq.MQRC_NO_MSG_AVAILABLE, "the queue is empty")

func wantReason(t *testing.T, got mq.Result, reason int32, words string) {
	t.Helper()
	if got.Reason != reason || !strings.Contains(got.Why, words) {
		t.Errorf("got %v, want reason %d and %q", got, reason, words)
	}
}

func newGet() *link.GetCall { return &link.GetCall{MD: mq.DefaultMD(), GMO: mq.DefaultGMO()} }

// fixture is a mock queue manager on a socket.
type fixture struct {
	t      *testing.T
	path   string
	engine *linktest.MockEngine
	mocks  *gomock.Controller
	server *serve.Server
}

func serveSocket(t *testing.T) *fixture {
	return serveAt(t, filepath.Join(t.TempDir(), "socket"), time.Minute, time.Minute)
}

func serveAt(t *testing.T, path string, connect, lastReply time.Duration) *fixture {
	f := &fixture{t: t, path: path, mocks: gomock.NewController(t)}
	f.engine = linktest.NewMockEngine(f.mocks)
	var err error
	f.server, err = serve.ListenWithin(connect, lastReply, path, f.engine)
	testkit.Must(t, err)
	t.Cleanup(func() { testkit.Must(t, f.server.Close()) })
	return f
}

// serverEnd is a connection as the engine sees it.
type serverEnd struct {
	*linktest.MockLinkMockRecorder
	peer      atomic.Pointer[link.Peer]
	abandoned chan struct{}
}

func (f *fixture) expectConnection() *serverEnd {
	conn := linktest.NewMockLink(f.mocks)
	end := &serverEnd{MockLinkMockRecorder: conn.EXPECT(), abandoned: make(chan struct{})}
	end.Abandon().Do(func() { close(end.abandoned) }).MaxTimes(1)
	f.engine.EXPECT().Connect(gomock.Any(), gomock.Any()).DoAndReturn(func(call *link.ConnectCall, peer link.Peer) (link.Link, mq.Result) {
		end.peer.Store(&peer)
		call.ResolvedQMgrName = "QM1"
		return conn, mq.OK
	})
	return end
}

func (f *fixture) connect() (link.Link, *serverEnd) {
	end := f.expectConnection()
	var call link.ConnectCall
	link, result := dial.Local(dial.GoHost{}, f.path, "QM1", &call)
	if result != mq.OK || call.ResolvedQMgrName != "QM1" {
		f.t.Fatalf("connecting gave %v and %+v", result, call)
	}
	f.t.Cleanup(link.Abandon)
	return link, end
}

// expectWait makes the next get wait, as an engine does, until ready or the client's end. The channel closes when it starts.
func (e *serverEnd) expectWait(ready func(context.Context) bool, then mq.Result) <-chan struct{} {
	started := make(chan struct{})
	e.Get(gomock.Any(), gomock.Any()).DoAndReturn(func(ctx context.Context, call *link.GetCall) mq.Result {
		close(started)
		for !ready(ctx) {
			if !e.peer.Load().Parker.Park(time.Time{}) {
				return mq.Fail(mq.MQRC_CONNECTION_BROKEN, "gone")
			}
		}
		call.Data = []byte("late")
		return then
	})
	return started
}

func never(context.Context) bool         { return false }
func cancelled(ctx context.Context) bool { return ctx.Err() != nil }

func inBackground(call func() mq.Result) <-chan mq.Result {
	result := make(chan mq.Result, 1)
	go func() { result <- call() }()
	return result
}

func TestEachVerbReachesItsMethod(t *testing.T) {
	conn, end := serveSocket(t).connect()
	if peer := end.peer.Load(); peer.UID != os.Geteuid() || peer.PID != os.Getpid() {
		t.Errorf("the peer is %+v", peer)
	}
	put := &link.PutCall{Handle: 3, MD: mq.DefaultMD(), PMO: mq.DefaultPMO(), Body: []byte("body")}
	open, closing := &link.OpenCall{Options: 1}, &link.CloseCall{Handle: 2}
	subscribe, request := &link.SubscribeCall{Destination: 4}, &link.RequestPublicationsCall{Subscription: 5}
	inquire, set := &link.AttributesCall{Handle: 6, IntRoom: 1}, &link.AttributesCall{Handle: 7, Ints: []int32{1}}
	command := &link.CommandCall{Text: "PING QMGR"}
	expected := []*gomock.Call{
		end.Open(open), end.Close(closing), end.Put(put), end.Get(gomock.Any(), newGet()), end.Subscribe(subscribe),
		end.RequestPublications(request), end.Inquire(inquire), end.Set(set), end.Command(command),
		end.Commit(), end.Backout(), end.Disconnect(),
	}
	for i, call := range expected {
		call.Return(mq.Warn(int32(i), strings.Repeat("why", i%3)))
	}
	for i, got := range []mq.Result{
		conn.Open(open), conn.Close(closing), conn.Put(put), conn.Get(t.Context(), newGet()), conn.Subscribe(subscribe),
		conn.RequestPublications(request), conn.Inquire(inquire), conn.Set(set), conn.Command(command),
		conn.Commit(), conn.Backout(), conn.Disconnect(),
	} {
		if want := mq.Warn(int32(i), strings.Repeat("why", i%3)); got != want {
			t.Errorf("got %v, want %v", got, want)
		}
	}
	wantReason(t, conn.Commit(), mq.MQRC_CONNECTION_BROKEN, "disconnected")
}

func TestTheLongestMessageCrossesBothWays(t *testing.T) {
	conn, end := serveSocket(t).connect()
	body := bytes.Repeat([]byte("0123456789"), mq.MaxMessageLength/10)
	end.Put(gomock.Any()).DoAndReturn(func(call *link.PutCall) mq.Result {
		if !bytes.Equal(call.Body, body) {
			t.Error("the put's body changed")
		}
		return mq.OK
	})
	end.Get(gomock.Any(), gomock.Any()).DoAndReturn(func(_ context.Context, call *link.GetCall) mq.Result {
		call.Data = body
		return mq.OK
	})
	wantReason(t, conn.Put(&link.PutCall{MD: mq.DefaultMD(), PMO: mq.DefaultPMO(), Body: body}), 0, "")
	get := newGet()
	if result := conn.Get(t.Context(), get); result != mq.OK || !bytes.Equal(get.Data, body) {
		t.Errorf("the get gave %v and %d bytes", result, len(get.Data))
	}
}

func TestWhatCannotBeSentLeavesTheConnectionWhole(t *testing.T) {
	conn, end := serveSocket(t).connect()
	tooMany := make([]int32, mq.MaxSelectors+1)
	wantReason(t, conn.Set(&link.AttributesCall{Selectors: tooMany}), mq.MQRC_DATA_LENGTH_ERROR, "cannot be sent")
	end.Inquire(gomock.Any()).Do(func(call *link.AttributesCall) { call.Ints = tooMany })
	wantReason(t, conn.Inquire(new(link.AttributesCall)), mq.MQRC_RESOURCE_PROBLEM, "cannot be sent")
	end.Commit()
	wantReason(t, conn.Commit(), 0, "")
}

// quickLink answers without a mock's allocations.
type quickLink struct{ link.Link }

func (l quickLink) Connect(*link.ConnectCall, link.Peer) (link.Link, mq.Result) { return l, mq.OK }
func (quickLink) Put(*link.PutCall) mq.Result                                   { return mq.OK }
func (quickLink) Get(context.Context, *link.GetCall) mq.Result                  { return noMessage }
func (quickLink) Abandon()                                                      {}

// countingHost counts a client's reads and writes.
type countingHost struct {
	dial.GoHost
	io.ReadWriteCloser
	reads, writes int
}

func (h *countingHost) Socket(fd int) (_ io.ReadWriteCloser, err error) {
	h.ReadWriteCloser, err = h.GoHost.Socket(fd)
	return h, err
}

func (h *countingHost) Getenv(string) string        { return "0" } // for EMCUE_SHARED_MEMORY
func (h *countingHost) Read(p []byte) (int, error)  { h.reads++; return h.ReadWriteCloser.Read(p) }
func (h *countingHost) Write(p []byte) (int, error) { h.writes++; return h.ReadWriteCloser.Write(p) }

func TestAPutOrGetIsOneWriteOneReadAndNoAllocation(t *testing.T) {
	path := filepath.Join(t.TempDir(), "socket")
	server, err := serve.Listen(path, quickLink{})
	testkit.Must(t, err)
	defer func() { testkit.Must(t, server.Close()) }()
	host := new(countingHost)
	conn, result := dial.Local(host, path, "QM1", new(link.ConnectCall))
	wantReason(t, result, 0, "")
	defer conn.Abandon()
	put, get := &link.PutCall{MD: mq.DefaultMD(), PMO: mq.DefaultPMO(), Body: make([]byte, 2048)}, newGet()
	host.reads, host.writes = 0, 0
	calls := 0
	allocations := testing.AllocsPerRun(200, func() {
		if calls += 2; conn.Put(put) != mq.OK || conn.Get(context.Background(), get) != noMessage {
			t.Fatal("a call failed")
		}
	})
	if allocations != 0 || host.reads != calls || host.writes != calls {
		t.Errorf("%d calls took %d reads and %d writes, and both ends %v allocations a pair", calls, host.reads, host.writes, allocations)
	}
}

func TestUnparkAndDeadlinesEndAWait(t *testing.T) {
	conn, end := serveSocket(t).connect()
	parker := end.peer.Load().Parker
	for range 200 {
		var arrived atomic.Bool
		started := end.expectWait(func(context.Context) bool { return arrived.Load() }, mq.OK)
		result := inBackground(func() mq.Result { return conn.Get(context.Background(), newGet()) })
		receive(t, started)
		end.peer.Load().Notify(link.NoticeHeartbeat)
		arrived.Store(true)
		parker.Unpark()
		wantReason(t, receive(t, result), 0, "")
	}
	end.Commit().Do(func() {
		parker.Unpark()
		if !parker.Park(time.Time{}) || !parker.Park(time.Now().Add(time.Millisecond)) {
			t.Error("Park said that the client has gone")
		}
	})
	wantReason(t, conn.Commit(), 0, "")
}

func TestACancelledGetStillReadsItsReply(t *testing.T) {
	conn, end := serveSocket(t).connect()
	for _, want := range []mq.Result{noMessage, mq.OK} {
		ctx, cancel := context.WithCancel(t.Context())
		started, get := end.expectWait(cancelled, want), newGet()
		result := inBackground(func() mq.Result { return conn.Get(ctx, get) })
		receive(t, started)
		cancel()
		if got := <-result; got != want || string(get.Data) != "late" {
			t.Errorf("got %v and %q, want %v", got, get.Data, want)
		}
	}
	end.Get(gomock.Any(), gomock.Any()).Do(func(ctx context.Context, _ *link.GetCall) {
		if cancelled(ctx) {
			t.Error("an earlier cancel reached this get")
		}
	})
	wantReason(t, conn.Get(t.Context(), newGet()), 0, "")
}

func TestAClientsDeathEndsItsWaitAndAbandonsItsLink(t *testing.T) {
	link, end := serveSocket(t).connect()
	started := end.expectWait(never, mq.OK)
	result := inBackground(func() mq.Result { return link.Get(context.Background(), newGet()) })
	receive(t, started)
	link.Abandon()
	wantReason(t, receive(t, result), mq.MQRC_CONNECTION_BROKEN, "abandoned")
	receive(t, end.abandoned)
}

func TestCloseDeliversRepliesAndThenBreaksConnections(t *testing.T) {
	f := serveSocket(t)
	idle, idleEnd := f.connect()
	waiting, waitingEnd := f.connect()
	busy, busyEnd := f.connect()
	waitStarted, commitStarted := waitingEnd.expectWait(never, mq.OK), make(chan struct{})
	busyEnd.Commit().Do(func() { close(commitStarted); <-idleEnd.abandoned })
	get, commit := inBackground(func() mq.Result { return waiting.Get(context.Background(), newGet()) }), inBackground(busy.Commit)
	receive(t, waitStarted)
	receive(t, commitStarted)
	testkit.Must(t, f.server.Close())
	wantReason(t, receive(t, commit), 0, "")
	wantReason(t, receive(t, get), mq.MQRC_CONNECTION_BROKEN, "")
	for range 2 {
		wantReason(t, idle.Commit(), mq.MQRC_CONNECTION_BROKEN, "QM1")
	}
	if _, err := os.Stat(f.path); !os.IsNotExist(err) {
		t.Errorf("the socket remains: %v", err)
	}
}

func TestNoticeEndedClosesAfterTheReply(t *testing.T) {
	f := serveSocket(t)
	conn, end := f.connect()
	end.Commit().DoAndReturn(func() mq.Result {
		end.peer.Load().Notify(link.NoticeQuiescing)
		end.peer.Load().Notify(link.NoticeEnded)
		end.peer.Load().Parker.Park(time.Now())
		return mq.Fail(mq.MQRC_Q_MGR_STOPPING, "")
	})
	wantReason(t, conn.Commit(), mq.MQRC_Q_MGR_STOPPING, "")
	receive(t, end.abandoned)
	wantReason(t, conn.Commit(), mq.MQRC_CONNECTION_BROKEN, "")

	_, idleEnd := f.connect()
	idleEnd.peer.Load().Notify(link.NoticeEnded)
	receive(t, idleEnd.abandoned)
}

func TestAnyPathLengthWorksAndAStaleSocketIsReplaced(t *testing.T) {
	stale := filepath.Join(t.TempDir(), "socket")
	listener, err := net.ListenUnix("unix", &net.UnixAddr{Name: stale})
	testkit.Must(t, err)
	listener.SetUnlinkOnClose(false)
	testkit.Must(t, listener.Close())
	path := filepath.Join(t.TempDir(), strings.Repeat("deep/", 100), "socket")
	testkit.Must(t, os.MkdirAll(filepath.Dir(path), 0o755))
	for _, prepare := range []func(){func() {}, func() { testkit.Must(t, os.Rename(stale, path)) }} {
		prepare()
		_, result := dial.Local(dial.GoHost{}, path, "QM1", new(link.ConnectCall))
		wantReason(t, result, mq.MQRC_Q_MGR_NOT_AVAILABLE, "strmqm QM1")
	}
	serveAt(t, path, time.Minute, time.Minute).connect()
	if info, err := os.Stat(path); err != nil || info.Mode().Perm() != 0o777 {
		t.Errorf("the socket is %v (%v)", info, err)
	}
}

func TestListenKeepsAFileThatIsNotASocket(t *testing.T) {
	path := filepath.Join(t.TempDir(), "socket")
	testkit.Must(t, os.WriteFile(path, []byte("mine"), 0o600))
	if _, err := serve.Listen(path, quickLink{}); err == nil || !strings.Contains(err.Error(), "not a socket") {
		t.Errorf("got %v", err)
	}
}

func TestTheEnginesRefusalReachesTheClient(t *testing.T) {
	f := serveSocket(t)
	call := link.ConnectCall{QMgrName: "QM1", Credentials: &mq.CSP{UserID: "app"}}
	f.engine.EXPECT().Connect(&call, gomock.Any()).Return(nil, mq.Fail(mq.MQRC_NOT_AUTHORIZED, "only the owner"))
	_, result := dial.Local(dial.GoHost{}, f.path, "QM1", &call)
	wantReason(t, result, mq.MQRC_NOT_AUTHORIZED, "only the owner")
}
