package engine_test

import (
	"errors"
	"sync/atomic"
	"testing"

	"github.com/emcue-mq/emcue/engine"
	"github.com/emcue-mq/emcue/engine/internal/store"
	"github.com/emcue-mq/emcue/engine/internal/store/storetest"
	"github.com/emcue-mq/emcue/internal/testkit"
	"github.com/emcue-mq/emcue/mqi"
)

// watchedStore lets a test see, delay or fail each batch.
type watchedStore struct {
	store.Store
	before *atomic.Pointer[func(*store.Batch) error]
}

func (s watchedStore) Apply(batch *store.Batch) error {
	if before := s.before.Load(); before != nil {
		if err := (*before)(batch); err != nil {
			return err
		}
	}
	return s.Store.Apply(batch)
}

func watched(memory *storetest.Memory) (backend *engine.Store, watch func(func(*store.Batch) error)) {
	var before atomic.Pointer[func(*store.Batch) error]
	return store.NewBackend(func() (store.Store, error) {
		s, err := store.Open(memory.Backend())
		return watchedStore{s, &before}, err
	}), func(f func(*store.Batch) error) { before.Store(&f) }
}

// leftovers counts the messages, retained publications and bodies in a store that is not in use.
func leftovers(t *testing.T, memory *storetest.Memory) (records, bodies int) {
	s, err := store.Open(memory.Backend())
	testkit.Must(t, err)
	for _, table := range []store.Table{store.Messages, store.Retained} {
		testkit.Must(t, s.Load(table, func(_, _ []byte) error { records++; return nil }))
	}
	testkit.Must(t, s.BodyIDs(func(uint64) error { bodies++; return nil }))
	testkit.Must(t, s.Close())
	return records, bodies
}

func TestNothingIsSeenBeforeItsSync(t *testing.T) {
	backend, watch := watched(storetest.NewMemory())
	r := start(t, backend, "DEFINE QLOCAL(Q)")
	reader := r.another()
	q := reader.open("Q")
	batches := 0
	watch(func(*store.Batch) error {
		if batches++; batches == 1 {
			// This also shows that the queue is not locked during a sync.
			testkit.Must(t, reader.tryPut(queueOD("Q"), "passing", mqi.MQPER_NOT_PERSISTENT, 0))
			reader.expect(q, "passing")
		}
		return nil
	})
	r.put(queueOD("Q"), "durable", 0)
	if reader.expect(q, "durable"); batches != 2 {
		t.Errorf("a persistent put and get wrote %d batches", batches)
	}
}

func TestAPublicationIsOneBatchWithOneBody(t *testing.T) {
	memory := storetest.NewMemory()
	backend, watch := watched(memory)
	r := start(t, backend, "")
	names := []string{"a", "b", "c"}
	for _, name := range names {
		r.subscribe(name, "t", mqi.MQSO_CREATE|mqi.MQSO_DURABLE)
	}
	var shapes [][2]int
	watch(func(b *store.Batch) error { shapes = append(shapes, [2]int{len(b.Records), len(b.Bodies)}); return nil })
	r.put(topicOD("t"), "news", mqi.MQPMO_RETAIN)
	if len(shapes) != 1 || shapes[0] != [2]int{4, 1} {
		t.Errorf("batches of (records, bodies) = %v, want one of three copies and the retained one, with one body", shapes)
	}
	testkit.Must(t, r.qmgr.Stop())

	// The body must outlast each of its holders but the last, across restarts.
	for _, name := range names {
		r = start(t, memory.Backend(), "")
		q, _ := r.subscribe(name, "", mqi.MQSO_RESUME)
		r.expect(q, "news")
		testkit.Must(t, r.qmgr.Stop())
	}
	r = start(t, memory.Backend(), "")
	late, _ := r.subscribe("", "t", mqi.MQSO_CREATE)
	r.expect(late, "news")
	testkit.Must(t, r.tryPut(topicOD("t"), "fleeting", mqi.MQPER_NOT_PERSISTENT, mqi.MQPMO_RETAIN))
	testkit.Must(t, r.qmgr.Stop())
	if records, bodies := leftovers(t, memory); records+bodies != 0 {
		t.Errorf("%d records and %d bodies are left", records, bodies)
	}
}

func TestAFailedStoreStopsTheQueueManager(t *testing.T) {
	memory := storetest.NewMemory()
	backend, watch := watched(memory)
	r := start(t, backend, "DEFINE QLOCAL(IN)\nDEFINE QLOCAL(OUT)")
	r.put(queueOD("IN"), "request", 0)
	_, _, err := get(r.open("IN"), mqi.MQGMO_SYNCPOINT, 0)
	testkit.Must(t, err)
	r.put(queueOD("OUT"), "reply", mqi.MQPMO_SYNCPOINT)
	full := errors.New("disk full")
	watch(func(*store.Batch) error { return full })
	if err := r.conn.Cmit(); !errors.Is(err, mqi.Reason(mqi.MQRC_CONNECTION_BROKEN)) {
		t.Errorf("Cmit = %v", err)
	}
	<-r.qmgr.Done()
	if err := r.qmgr.Stop(); !errors.Is(err, full) {
		t.Errorf("Stop = %v", err)
	}
	r = start(t, memory.Backend(), "")
	r.expect(r.open("IN"), "request")
	r.expect(r.open("OUT"), "")
}

func TestADeletedQueuesMessagesNeverReachItsNamesake(t *testing.T) {
	memory := storetest.NewMemory()
	backend, watch := watched(memory)
	r := start(t, backend, "DEFINE QLOCAL(Q)")
	r.put(queueOD("Q"), "old", 0)
	watch(func(b *store.Batch) error {
		if len(b.DroppedBodies) > 0 { // as if a crash came before the clean-up
			*b = store.Batch{}
		}
		return nil
	})
	r.mqsc("DELETE QLOCAL(Q) PURGE\nDEFINE QLOCAL(Q)")
	testkit.Must(t, r.qmgr.Stop())
	if records, _ := leftovers(t, memory); records != 1 {
		t.Fatalf("the set-up left %d records, want the old message", records)
	}
	r = start(t, memory.Backend(), "")
	r.expect(r.open("Q"), "")
	testkit.Must(t, r.qmgr.Stop())
	if records, bodies := leftovers(t, memory); records+bodies != 0 {
		t.Errorf("%d records and %d bodies are left", records, bodies)
	}
}

func TestHighClassMessagesLastOneOrderlyRestart(t *testing.T) { // PUT-026
	memory := storetest.NewMemory()
	r := start(t, memory.Backend(), "DEFINE QLOCAL(Q) NPMCLASS(HIGH)")
	testkit.Must(t, r.tryPut(queueOD("Q"), "1", mqi.MQPER_NOT_PERSISTENT, 0))
	r.put(queueOD("Q"), "2", 0)
	for range 2 {
		testkit.Must(t, r.qmgr.Stop())
		r = start(t, memory.Backend(), "")
	}
	r.expect(r.open("Q"), "1 2")
	testkit.Must(t, r.qmgr.Stop())
	if records, bodies := leftovers(t, memory); records+bodies != 0 {
		t.Errorf("%d records and %d bodies are left", records, bodies)
	}
}
