package session_test

import (
	"errors"
	"sync/atomic"
	"testing"
	"time"

	"github.com/emcue-mq/emcue/engine/internal/enginetest"
	"github.com/emcue-mq/emcue/engine/internal/qmgr"
	"github.com/emcue-mq/emcue/engine/internal/store"
	"github.com/emcue-mq/emcue/engine/internal/store/storetest"
	"github.com/emcue-mq/emcue/mqi"
)

// lapsingStore never announces its loss, as in a process that has only just been resumed.
type lapsingStore struct {
	store.Store
	// checksLeft is how many more checks pass.
	checksLeft atomic.Int64
}

func (s *lapsingStore) CheckLease() error {
	if s.checksLeft.Add(-1) < 0 {
		return store.ErrUnavailable
	}
	return nil
}

func (*lapsingStore) OnLoss(func(error))         {}
func (*lapsingStore) LeaseLength() time.Duration { return time.Minute }
func (*lapsingStore) Warnings() []string         { return nil }

func startLapsing(t *testing.T) (*enginetest.QMgr, *lapsingStore) {
	opened, err := store.Open(storetest.NewMemory().Backend())
	if err != nil {
		t.Fatal(err)
	}
	s := &lapsingStore{Store: opened}
	s.checksLeft.Store(1 << 60)
	return enginetest.StartWith(t, "DEFINE QLOCAL(Q)", qmgr.Config{Store: s}), s
}

func TestNoCallIsAnsweredOnceTheLeaseHasLapsed(t *testing.T) {
	q, s := startLapsing(t)
	queue := openWith(t, q.Connect(enginetest.Owner), queueNamed("Q", ""), mqi.MQOO_OUTPUT|mqi.MQOO_BROWSE|mqi.MQOO_INQUIRE)
	if err := queue.Put(mqi.NewMQMD(), mqi.NewMQPMO(), nil); err != nil {
		t.Fatal(err)
	}
	s.checksLeft.Store(0)
	browse := mqi.NewMQGMO()
	browse.Options = mqi.MQGMO_BROWSE_FIRST
	_, browseErr := queue.Get(mqi.NewMQMD(), browse, nil)
	_, inquireErr := queue.Inq([]int32{mqi.MQIA_CURRENT_Q_DEPTH})
	for _, err := range []error{browseErr, inquireErr, queue.Put(mqi.NewMQMD(), mqi.NewMQPMO(), nil)} {
		if reasonOf(err) != mqi.MQRC_CONNECTION_BROKEN {
			t.Errorf("got %v", err)
		}
	}
	if _, err := q.TryConnect(enginetest.Owner); reasonOf(err) != mqi.MQRC_Q_MGR_NOT_AVAILABLE {
		t.Errorf("a connect gave %v", err)
	}
}

// Such a put writes no batch, so no fence would refuse it.
func TestAPutToAWaitingGetFailsIfTheLeaseLapsesDuringIt(t *testing.T) {
	q, s := startLapsing(t)
	out := openWith(t, q.Connect(enginetest.Owner), queueNamed("Q", ""), mqi.MQOO_OUTPUT)
	in := openWith(t, q.Connect(enginetest.Owner), queueNamed("Q", ""), mqi.MQOO_INPUT_SHARED)
	got := make(chan error, 1)
	go func() {
		gmo := mqi.NewMQGMO()
		gmo.Options, gmo.WaitInterval = mqi.MQGMO_WAIT|mqi.MQGMO_NO_SYNCPOINT, mqi.MQWI_UNLIMITED
		_, err := in.Get(mqi.NewMQMD(), gmo, make([]byte, 10))
		got <- err
	}()
	awaitStack("(*Session).await(", ".Park(", "session_test.TestAPutToAWaitingGet")
	s.checksLeft.Store(1)
	md, pmo := mqi.NewMQMD(), mqi.NewMQPMO()
	md.Persistence, pmo.Options = mqi.MQPER_PERSISTENT, mqi.MQPMO_NO_SYNCPOINT
	putErr := out.Put(md, pmo, []byte("late"))
	if getErr := <-got; reasonOf(putErr) != mqi.MQRC_CONNECTION_BROKEN || reasonOf(getErr) != mqi.MQRC_CONNECTION_BROKEN {
		t.Errorf("got %v", errors.Join(putErr, getErr))
	}
}
