package client

import (
	"os"
	"sync"
	"testing"

	"github.com/golang/mock/gomock"

	"github.com/emcue-mq/emcue/internal/host/home"
	"github.com/emcue-mq/emcue/internal/link"
	"github.com/emcue-mq/emcue/internal/link/linktest"
	"github.com/emcue-mq/emcue/internal/mq"
	"github.com/emcue-mq/emcue/internal/transport/serve"
)

func TestAnUnsharedConnectionBelongsToItsThread(t *testing.T) {
	f := newFixture(t)
	handle, link := f.connect(mine, 0)
	f.want(Commit(other, handle), mq.MQRC_HCONN_ERROR, "another thread")
	f.want(Disconnect(other, &handle), mq.MQRC_HCONN_ERROR)
	ThreadEnded(other)
	link.Commit()
	f.want(Commit(mine, handle), mq.MQRC_NONE)
	link.Abandon()
	ThreadEnded(mine)
	f.want(Commit(mine, handle), mq.MQRC_HCONN_ERROR)
}

func TestAThreadHasOneUnsharedConnection(t *testing.T) {
	f := newFixture(t)
	first, link := f.connect(mine, 0)
	for _, name := range []string{"QM1", ""} {
		again, result := f.tryConnect(mine, name, 0)
		if result.Reason != mq.MQRC_ALREADY_CONNECTED || result.Failed() || again != first {
			t.Errorf("%q gave %v and handle %d, want a warning and %d", name, result, again, first)
		}
	}
	_, result := f.tryConnect(mine, "QM2", 0)
	f.want(result, mq.MQRC_ANOTHER_Q_MGR_CONNECTED)
	f.connect(mine, mq.MQCNO_HANDLE_SHARE_BLOCK)
	f.connect(other, 0)

	link.Commit().Return(mq.Fail(mq.MQRC_CONNECTION_BROKEN, ""))
	f.want(Commit(mine, first), mq.MQRC_CONNECTION_BROKEN)
	if replacement, _ := f.connect(mine, 0); replacement == first {
		t.Error("a broken connection's handle was given out again")
	}
}

func TestADisconnectedHandleStaysStale(t *testing.T) {
	f := newFixture(t)
	handle, link := f.connect(mine, 0)
	stale := handle
	link.Disconnect()
	f.want(Disconnect(mine, &handle), mq.MQRC_NONE)
	if handle != mq.MQHC_UNUSABLE_HCONN {
		t.Errorf("the handle is still %d", handle)
	}
	f.connect(mine, 0)
	f.want(Commit(mine, stale), mq.MQRC_HCONN_ERROR)
	f.want(Disconnect(mine, nil), mq.MQRC_HCONN_ERROR)
}

func TestShareNoBlockRefusesAnOverlappingCall(t *testing.T) {
	f := newFixture(t)
	handle, link := f.connect(mine, mq.MQCNO_HANDLE_SHARE_NO_BLOCK)
	link.Commit().Do(func() { f.want(Backout(other, handle), mq.MQRC_CALL_IN_PROGRESS) })
	f.want(Commit(mine, handle), mq.MQRC_NONE)
	ThreadEnded(mine)
	link.Backout()
	f.want(Backout(other, handle), mq.MQRC_NONE)
}

func TestShareBlockServesCallsInOrderUntilOneDisconnects(t *testing.T) {
	f := newFixture(t)
	handle, link := f.connect(mine, mq.MQCNO_HANDLE_SHARE_BLOCK)
	queued := []struct {
		call func() mq.Result
		want int32
	}{
		{func() mq.Result { return Backout(other, handle) }, mq.MQRC_NONE},
		{func() mq.Result { return Disconnect(AnyThread, new(handle)) }, mq.MQRC_NONE},
		{func() mq.Result { return Backout(other, handle) }, mq.MQRC_HCONN_ERROR},
		{func() mq.Result { return Commit(other, handle) }, mq.MQRC_HCONN_ERROR},
	}
	var callers sync.WaitGroup
	queueOthers := func() {
		for _, q := range queued {
			callers.Go(func() { f.want(q.call(), q.want) })
			<-f.host.parkers
		}
	}
	gomock.InOrder(link.Commit().Do(queueOthers), link.Backout(), link.Disconnect())
	f.want(Commit(mine, handle), mq.MQRC_NONE)
	callers.Wait()
}

func TestBadConnectArgumentsNeverReachAQueueManager(t *testing.T) {
	f := newFixture(t)
	for _, c := range []struct {
		cno  *mq.CNO
		want int32
	}{
		{nil, mq.MQRC_CNO_ERROR},
		{&mq.CNO{}, mq.MQRC_CNO_ERROR},
		{&mq.CNO{Version: mq.MQCNO_CURRENT_VERSION + 1}, mq.MQRC_CNO_ERROR},
		{&mq.CNO{Version: 1, Options: mq.MQCNO_HANDLE_SHARE_NONE | mq.MQCNO_HANDLE_SHARE_BLOCK}, mq.MQRC_OPTIONS_ERROR},
		{&mq.CNO{Version: 1, Options: -1 << 31}, mq.MQRC_OPTIONS_ERROR},
		{&mq.CNO{Version: 5, Credentials: &mq.CSP{}}, mq.MQRC_CSP_ERROR},
		{&mq.CNO{Version: 5, Credentials: &mq.CSP{Version: 1, AuthenticationType: 9}}, mq.MQRC_CSP_ERROR},
	} {
		var handle mq.Hconn
		if result := Connect(f.host, mine, "QM1", c.cno, &handle); result.Reason != c.want || handle != mq.MQHC_UNUSABLE_HCONN {
			t.Errorf("%+v gave %v and handle %d, want %d", c.cno, result, handle, c.want)
		}
	}
	f.want(Connect(f.host, mine, "QM1", &mq.CNO{Version: 1}, nil), mq.MQRC_HCONN_ERROR)
}

func TestAQueueManagerOnThisMachineIsFoundByItsSocket(t *testing.T) {
	f := newFixture(t)
	_, result := f.tryConnect(mine, "QM2", 0)
	f.want(result, mq.MQRC_Q_MGR_NAME_ERROR, "crtmqm")

	qmgr, err := home.Root(f.host.env["EMCUE_DATA"]).QMgr("QM2")
	if err != nil {
		t.Fatal(err)
	}
	if err := os.MkdirAll(qmgr.Dir, 0o755); err != nil {
		t.Fatal(err)
	}
	_, result = f.tryConnect(mine, "QM2", 0)
	f.want(result, mq.MQRC_Q_MGR_NOT_AVAILABLE, "strmqm QM2")

	server, err := serve.Listen(qmgr.Socket(), f.engine)
	if err != nil {
		t.Fatal(err)
	}
	conn := linktest.NewMockLink(f.mocks)
	f.host.env["MQAPPLNAME"] = "billing"
	f.engine.EXPECT().Connect(&link.ConnectCall{QMgrName: "QM2", ApplName: "billing", Capabilities: link.AllCapabilities}, gomock.Any()).Return(conn, mq.OK)
	conn.EXPECT().Disconnect()
	handle, result := f.tryConnect(mine, "QM2", 0)
	f.want(result, mq.MQRC_NONE)
	f.want(Disconnect(mine, &handle), mq.MQRC_NONE)
	if err := server.Close(); err != nil {
		t.Error(err)
	}
}
