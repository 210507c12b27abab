package client

import (
	"context"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/golang/mock/gomock"

	"github.com/emcue-mq/emcue/internal/link"
	"github.com/emcue-mq/emcue/internal/mq"
)

func TestOneConsumerCostsOneCallAMessageAndAStopLosesNone(t *testing.T) {
	f := newFixture(t)
	hconn, conn := f.connect(mine, 0)
	const messages = 5
	conn.Await(gomock.Any(), gomock.Any()).Times(2) // the checks of MQCB and MQCTL
	conn.Get(gomock.Any(), gomock.Any()).Times(messages - 1)
	waiting := make(chan struct{})
	conn.Get(gomock.Any(), gomock.Any()).DoAndReturn(func(ctx context.Context, _ *link.GetCall) mq.Result {
		close(waiting)
		<-ctx.Done()
		return mq.OK // a message crossed the cancellation
	})
	delivered, options := 0, CTLO{Version: mq.MQCTLO_VERSION_1}
	cbd := &CBD{Version: mq.MQCBD_VERSION_1, CallbackType: mq.MQCBT_MESSAGE_CONSUMER, Function: func(*Callback) { delivered++ }}
	f.want(ManageCallback(mine, hconn, mq.MQOP_REGISTER, cbd, 1, newMD(), newGMO()), mq.MQRC_NONE)
	f.want(ControlCallbacks(mine, hconn, mq.MQOP_START, options), mq.MQRC_NONE)
	<-waiting
	f.want(ControlCallbacks(other, hconn, mq.MQOP_STOP, options), mq.MQRC_HCONN_ERROR)
	if f.want(ControlCallbacks(mine, hconn, mq.MQOP_STOP, options), mq.MQRC_NONE); delivered != messages {
		t.Errorf("%d of %d messages were delivered", delivered, messages)
	}
}

// slowStarterHost holds its first sleeper, once woken, until the next sleeps or overtake is called.
type slowStarterHost struct {
	testHost
	parkers   *atomic.Int32
	overtake  func()
	overtaken chan struct{}
}

func (h slowStarterHost) NewParker() link.Parker {
	if h.parkers.Add(1) == 1 {
		return slowParker{h.testHost.NewParker(), h.overtaken}
	}
	h.overtake()
	return h.testHost.NewParker()
}

type slowParker struct {
	link.Parker
	until chan struct{}
}

func (p slowParker) Park(deadline time.Time) bool {
	defer func() { <-p.until }()
	return p.Parker.Park(deadline)
}

func TestNoGetIsMadeWhileStartIsStillWaking(t *testing.T) {
	f := newFixture(t)
	hconn, conn := f.connect(mine, 0)
	host := slowStarterHost{testHost: f.host, parkers: new(atomic.Int32), overtaken: make(chan struct{})}
	host.overtake = sync.OnceFunc(func() { close(host.overtaken) })
	connections.find(hconn).host = host
	conn.Await(gomock.Any(), gomock.Any()).Times(2)
	early := make(chan bool, 1)
	conn.Get(gomock.Any(), gomock.Any()).DoAndReturn(func(ctx context.Context, _ *link.GetCall) mq.Result {
		early <- host.parkers.Load() == 1
		host.overtake()
		<-ctx.Done()
		return mq.OK
	})
	options := CTLO{Version: mq.MQCTLO_VERSION_1}
	cbd := &CBD{Version: mq.MQCBD_VERSION_1, CallbackType: mq.MQCBT_MESSAGE_CONSUMER, Function: func(*Callback) {}}
	f.want(ManageCallback(mine, hconn, mq.MQOP_REGISTER, cbd, 1, newMD(), newGMO()), mq.MQRC_NONE)
	f.want(ControlCallbacks(mine, hconn, mq.MQOP_START, options), mq.MQRC_NONE)
	if <-early {
		t.Error("the first get did not wait for MQOP_START")
	}
	f.want(ControlCallbacks(mine, hconn, mq.MQOP_STOP, options), mq.MQRC_NONE)
}
