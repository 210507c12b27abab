package queued_test

import (
	"errors"
	"sync/atomic"
	"testing"

	"github.com/emcue-mq/emcue/engine"
	"github.com/emcue-mq/emcue/engine/internal/store"
	"github.com/emcue-mq/emcue/engine/internal/store/storetest"
	"github.com/emcue-mq/emcue/mqi"
)

// failingStore takes as many more batches as left says.
type failingStore struct {
	store.Store
	left *atomic.Int32
}

func (s failingStore) Apply(batch *store.Batch) error {
	if s.left.Add(-1) < 0 {
		return errors.New("power cut")
	}
	return s.Store.Apply(batch)
}

func TestACrashNeitherLosesNorDuplicatesAPublication(t *testing.T) {
	for batchesAfterThePut := range int32(2) {
		memory := storetest.NewMemory()
		var left atomic.Int32
		boot := func() (*engine.QueueManager, client) {
			left.Store(1000)
			qmgr, err := engine.Start(engine.Options{DeveloperObjects: true, Store: store.NewBackend(func() (store.Store, error) {
				s, err := store.Open(memory.Backend())
				return failingStore{s, &left}, err
			})})
			c := client{t: t}
			c.must(err)
			t.Cleanup(func() { _ = qmgr.Stop() }) // it may have failed, as intended
			conn, err := mqi.Conn(qmgr.Name())
			c.must(err)
			return qmgr, client{t, &conn}
		}
		qmgr, c := boot()
		c.ask(control, command("RegSub", "a", toInbox+"<SubName>kept</SubName>"), ok)
		left.Store(1 + batchesAfterThePut)
		c.send(stream, mqi.NewMQMD(), command("Publish", "a", ""))
		if batchesAfterThePut == 0 {
			<-qmgr.Done()
		} else {
			await(t, func() string { out, _ := qmgr.MQSC("DISPLAY SBSTATUS('kept') ALL"); return out }, "NUMMSGS(1)")
		}
		_ = qmgr.Stop() // it may have failed, as intended

		qmgr, c = boot()
		c.ask(stream, command("Publish", "b", ""), ok)
		c.expect(inbox, "<SubName>kept<", "body")
		c.expectNone(inbox)
		c.must(qmgr.Stop())
	}
}

// interruptedStore calls a function in place of its next batch, which is then lost to a power cut.
type interruptedStore struct {
	store.Store
	instead *atomic.Pointer[func()]
}

func (s interruptedStore) Apply(batch *store.Batch) error {
	if act := s.instead.Swap(nil); act != nil {
		(*act)()
		return errors.New("power cut")
	}
	return s.Store.Apply(batch)
}

func TestPersistentCopiesOfARetainedPublicationDoNotDependOnEachOthersCommits(t *testing.T) {
	memory := storetest.NewMemory()
	var instead atomic.Pointer[func()]
	c := client{t: t}
	boot := func() *engine.QueueManager {
		qmgr, err := engine.Start(engine.Options{DeveloperObjects: true, Store: store.NewBackend(func() (store.Store, error) {
			s, err := store.Open(memory.Backend())
			return interruptedStore{s, &instead}, err
		})})
		c.must(err)
		t.Cleanup(func() { _ = qmgr.Stop() }) // it may have failed, as intended
		return qmgr
	}
	connect := func(qmgr *engine.QueueManager) *mqi.MQQueueManager {
		conn, err := mqi.Conn(qmgr.Name())
		c.must(err)
		return &conn
	}
	qmgr := boot()
	c.conn = connect(qmgr)
	md, pmo := mqi.NewMQMD(), mqi.NewMQPMO()
	md.Persistence, pmo.Options = mqi.MQPER_NOT_PERSISTENT, mqi.MQPMO_RETAIN
	c.must(c.conn.Put1(topicOD("a"), md, pmo, []byte("price")))
	subscribe := func(name, qName string) (request func() error) {
		c.ask(control, command("RegSub", "a", "<QName>"+qName+"</QName><SubName>"+name+"</SubName><RegOpt>Pers</RegOpt><RegOpt>PubOnReqOnly</RegOpt>"), ok)
		_, err := qmgr.MQSC("ALTER SUB('" + name + "') PSPROP(NONE)") // so that its copies are the publication's data and no more
		c.must(err)
		conn, sd := connect(qmgr), mqi.NewMQSD()
		sd.SubName, sd.Options = name, mqi.MQSO_RESUME|mqi.MQSO_DURABLE
		var queue mqi.MQObject
		s, err := conn.Sub(sd, &queue)
		c.must(err)
		return func() error { return s.Subrq(mqi.NewMQSRO(), mqi.MQSR_ACTION_PUBLICATION) }
	}
	lost, kept := subscribe("lost", "DEV.QUEUE.3"), subscribe("kept", inbox)
	instead.Store(new(func() { c.must(kept()) }))
	if err := lost(); !errors.Is(err, mqi.Reason(mqi.MQRC_CONNECTION_BROKEN)) {
		t.Fatalf("the request that met the power cut gave %v", err)
	}
	_ = qmgr.Stop() // it has failed, as intended

	c.conn = connect(boot())
	c.expect(inbox, "price")
}
