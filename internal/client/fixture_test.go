package client

import (
	"context"
	"strings"
	"testing"

	"github.com/golang/mock/gomock"
	"go.uber.org/goleak"

	"github.com/emcue-mq/emcue/internal/link"
	"github.com/emcue-mq/emcue/internal/link/linktest"
	"github.com/emcue-mq/emcue/internal/mq"
	"github.com/emcue-mq/emcue/internal/transport/dial"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

const mine, other Thread = 1, 2

// testHost has an environment of its own, and tells when a call starts to wait for a connection.
type testHost struct {
	dial.GoHost
	env     map[string]string
	parkers chan struct{}
}

func (h testHost) Getenv(name string) string { return h.env[name] }

func (h testHost) NewParker() link.Parker {
	select {
	case h.parkers <- struct{}{}:
	default:
	}
	return h.GoHost.NewParker()
}

// fixture is a mock default queue manager, QM1, in this process. A call that it does not expect fails the test.
type fixture struct {
	unregister func()
	t          *testing.T
	host       testHost
	mocks      *gomock.Controller
	engine     *linktest.MockEngine
}

func newFixture(t *testing.T) *fixture {
	f := &fixture{t: t, mocks: gomock.NewController(t)}
	f.host = testHost{env: map[string]string{"EMCUE_DATA": t.TempDir()}, parkers: make(chan struct{}, 1)}
	f.engine = linktest.NewMockEngine(f.mocks)
	unregister, err := link.Register("QM1", f.engine, true)
	if err != nil {
		t.Fatal(err)
	}
	f.unregister = unregister
	t.Cleanup(unregister)
	return f
}

func (f *fixture) tryConnect(thread Thread, name string, options int32) (handle mq.Hconn, result mq.Result) {
	result = Connect(f.host, thread, name, &mq.CNO{Version: mq.MQCNO_VERSION_1, Options: options}, &handle)
	return handle, result
}

func (f *fixture) connect(thread Thread, options int32) (mq.Hconn, *linktest.MockLinkMockRecorder) {
	f.t.Helper()
	conn := linktest.NewMockLink(f.mocks)
	f.engine.EXPECT().Connect(gomock.Any(), gomock.Any()).DoAndReturn(func(call *link.ConnectCall, _ link.Peer) (link.Link, mq.Result) {
		call.ResolvedQMgrName, call.CCSID = "QM1", 1208
		return conn, mq.OK
	})
	handle, result := f.tryConnect(thread, "QM1", options)
	f.want(result, mq.MQRC_NONE)
	<-f.host.parkers
	f.t.Cleanup(func() {
		conn.EXPECT().Abandon().MaxTimes(1)
		Abandon(handle)
	})
	return handle, conn.EXPECT()
}

func (f *fixture) want(got mq.Result, reason int32, words ...string) {
	f.t.Helper()
	if got.Reason != reason || !strings.Contains(got.Why, strings.Join(words, " ")) {
		f.t.Errorf("got %v, want reason %d %s", got, reason, words)
	}
}

func newMD() *mq.MD   { return new(mq.DefaultMD()) }
func newPMO() *mq.PMO { return new(mq.DefaultPMO()) }
func newGMO() *mq.GMO { return new(mq.DefaultGMO()) }

func get(handle mq.Hconn, md *mq.MD, gmo *mq.GMO, buffer Array[byte], length *int32) mq.Result {
	return Get(context.Background(), mine, handle, 1, md, gmo, buffer, length)
}
