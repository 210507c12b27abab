package session_test

import (
	"errors"
	"runtime"
	"sync/atomic"
	"testing"
	"time"

	"github.com/emcue-mq/emcue/engine"
	"github.com/emcue-mq/emcue/engine/internal/enginetest"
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

// Apply is fenced, as a real store's is. The queue manager's own servers check the lease too, so a put may come before the get waits.
func (s *lapsingStore) Apply(batch *store.Batch) error {
	if s.checksLeft.Load() <= 0 {
		return store.ErrUnavailable
	}
	return s.Store.Apply(batch)
}

func (*lapsingStore) OnLoss(func(error))         {}
func (*lapsingStore) LeaseLength() time.Duration { return time.Minute }
func (*lapsingStore) Warnings() []string         { return nil }

// startLapsing returns a function that opens Q on a new connection. The test must make the lease lapse.
func startLapsing(t *testing.T) (*lapsingStore, func(options int32) mqi.MQObject) {
	opened, err := store.Open(storetest.NewMemory().Backend())
	if err != nil {
		t.Fatal(err)
	}
	s := &lapsingStore{Store: opened}
	s.checksLeft.Store(1 << 60)
	q, err := engine.Start(engine.Options{
		Name: "LAPSING", Store: store.NewBackend(func() (store.Store, error) { return s, nil }), Setup: []engine.Script{{Text: []byte("DEFINE QLOCAL(Q)")}},
	})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := q.Stop(); err == nil {
			t.Error("the queue manager ended as if nothing had happened")
		}
	})
	return s, func(options int32) mqi.MQObject {
		conn, err := mqi.Conn(q.Name())
		if err != nil {
			t.Fatal(err)
		}
		return openWith(t, &conn, queueNamed("Q", ""), options)
	}
}

func TestNoCallIsAnsweredOnceTheLeaseHasLapsed(t *testing.T) {
	browse := mqi.NewMQGMO()
	browse.Options = mqi.MQGMO_BROWSE_FIRST
	for name, c := range map[string]struct {
		call func(mqi.MQObject) error
		want int32
	}{
		"browse":  {func(q mqi.MQObject) error { _, err := q.Get(mqi.NewMQMD(), browse, nil); return err }, mqi.MQRC_CONNECTION_BROKEN},
		"inquire": {func(q mqi.MQObject) error { _, err := q.Inq([]int32{mqi.MQIA_CURRENT_Q_DEPTH}); return err }, mqi.MQRC_CONNECTION_BROKEN},
		"put":     {func(q mqi.MQObject) error { return q.Put(mqi.NewMQMD(), mqi.NewMQPMO(), nil) }, mqi.MQRC_CONNECTION_BROKEN},
		"connect": {func(mqi.MQObject) error { _, err := mqi.Conn("LAPSING"); return err }, mqi.MQRC_Q_MGR_NOT_AVAILABLE},
	} {
		t.Run(name, func(t *testing.T) {
			s, open := startLapsing(t)
			queue := open(mqi.MQOO_OUTPUT | mqi.MQOO_BROWSE | mqi.MQOO_INQUIRE)
			s.checksLeft.Store(0)
			if err := c.call(queue); enginetest.ReasonOf(err) != c.want {
				t.Errorf("got %v, want %d", err, c.want)
			}
		})
	}
}

// Such a put writes no batch, so no fence would refuse it.
func TestAPutToAWaitingGetFailsIfTheLeaseLapsesDuringIt(t *testing.T) {
	s, open := startLapsing(t)
	out, in := open(mqi.MQOO_OUTPUT), open(mqi.MQOO_INPUT_SHARED)
	got, checksBefore := make(chan error, 1), s.checksLeft.Load()
	go func() {
		gmo := mqi.NewMQGMO()
		gmo.Options, gmo.WaitInterval = mqi.MQGMO_WAIT|mqi.MQGMO_NO_SYNCPOINT, mqi.MQWI_UNLIMITED
		_, err := in.Get(mqi.NewMQMD(), gmo, make([]byte, 10))
		got <- err
	}()
	// A get checks the lease as it starts, and again once it is waiting.
	for deadline := time.Now().Add(time.Minute); s.checksLeft.Load() > checksBefore-2; runtime.Gosched() {
		if time.Now().After(deadline) {
			t.Fatal("the get did not wait")
		}
	}
	s.checksLeft.Store(1) // the put's first
	md, pmo := mqi.NewMQMD(), mqi.NewMQPMO()
	md.Persistence, pmo.Options = mqi.MQPER_PERSISTENT, mqi.MQPMO_NO_SYNCPOINT
	putErr := out.Put(md, pmo, []byte("late"))
	if getErr := <-got; enginetest.ReasonOf(putErr) != mqi.MQRC_CONNECTION_BROKEN || enginetest.ReasonOf(getErr) != mqi.MQRC_CONNECTION_BROKEN {
		t.Errorf("got %v", errors.Join(putErr, getErr))
	}
}
