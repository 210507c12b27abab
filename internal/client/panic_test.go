package client

import (
	"context"
	"sync/atomic"
	"testing"
	"time"

	"github.com/golang/mock/gomock"

	"github.com/emcue-mq/emcue/internal/host/panics"
	"github.com/emcue-mq/emcue/internal/link"
	"github.com/emcue-mq/emcue/internal/mq"
)

var errAbandoned = mq.Fail(mq.MQRC_CONNECTION_BROKEN, "abandoned")

func containPanics(t *testing.T) *atomic.Int32 {
	var reported atomic.Int32
	panics.Contain(&panics.Handler{Report: func(any, []byte) { reported.Add(1) }})
	t.Cleanup(func() { panics.Contain(nil) })
	return &reported
}

func TestAPanicInACallAbandonsTheLinkAndFreesTheConnection(t *testing.T) {
	f, reported := newFixture(t), containPanics(t)
	hconn, link := f.connect(mine, mq.MQCNO_HANDLE_SHARE_NO_BLOCK)
	gomock.InOrder(link.Commit().Do(func() { panic("planted") }), link.Abandon(), link.Backout().Return(errAbandoned))
	panics.Guard(func() { Commit(mine, hconn) }, nil)()
	if f.want(Backout(other, hconn), mq.MQRC_CONNECTION_BROKEN); reported.Load() != 1 {
		t.Errorf("%d panics reached the caller", reported.Load())
	}
}

func TestAConsumerHearsOfAPanicOnItsThread(t *testing.T) {
	f, reported := newFixture(t), containPanics(t)
	hconn, conn := f.connect(mine, 0)
	conn.Await(gomock.Any(), gomock.Any()).AnyTimes()
	gomock.InOrder(
		conn.Get(gomock.Any(), gomock.Any()).Do(func(context.Context, *link.GetCall) { panic("planted") }),
		conn.Abandon(),
		conn.Get(gomock.Any(), gomock.Any()).Return(errAbandoned),
	)
	heard, options := make(chan mq.Result, 1), CTLO{Version: mq.MQCTLO_VERSION_1}
	cbd := &CBD{Version: mq.MQCBD_VERSION_1, CallbackType: mq.MQCBT_MESSAGE_CONSUMER, Function: func(call *Callback) { heard <- call.Result }}
	f.want(ManageCallback(mine, hconn, mq.MQOP_REGISTER, cbd, 1, newMD(), newGMO()), mq.MQRC_NONE)
	f.want(ControlCallbacks(mine, hconn, mq.MQOP_START, options), mq.MQRC_NONE)
	select {
	case result := <-heard:
		f.want(result, mq.MQRC_CONNECTION_BROKEN)
	case <-time.After(time.Minute):
		t.Fatal("the consumer was not told")
	}
	if f.want(ControlCallbacks(mine, hconn, mq.MQOP_STOP, options), mq.MQRC_NONE); reported.Load() != 1 {
		t.Errorf("%d panics were reported", reported.Load())
	}
}
