package engine_test

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"strconv"
	"sync"
	"testing"

	"go.uber.org/goleak"

	"github.com/emcue-mq/emcue/engine/internal/store/storetest"
	"github.com/emcue-mq/emcue/internal/testkit"
	"github.com/emcue-mq/emcue/mqi"
)

func TestEachCommittedMessageIsDeliveredOnce(t *testing.T) {
	defer goleak.VerifyNone(t, goleak.IgnoreCurrent())
	const workers, each = 4, 500
	memory := storetest.NewMemory()
	r := start(t, memory.Backend(), "DEFINE QLOCAL(Q)\nDEFINE SUB(S) TOPICSTR('t/#') DEST(Q)")
	delivered := make(chan string)
	var group sync.WaitGroup
	for w := range workers {
		producer, consumer := r.another(), r.another()
		q := consumer.open("Q")
		group.Go(func() { produce(producer, uint64(w), each) })
		group.Go(func() { consume(consumer, q, uint64(w), delivered) })
	}
	seen := map[string]bool{}
	for range workers * each {
		body := <-delivered
		if seen[body] || body == "backed out" {
			t.Errorf("%q was delivered", body)
		}
		seen[body] = true
	}
	testkit.Must(t, r.qmgr.Stop())
	group.Wait()
	if records, bodies := leftovers(t, memory); records+bodies != 0 {
		t.Errorf("%d records and %d bodies are left", records, bodies)
	}
}

func produce(r *rig, seed uint64, count int) {
	random := rand.New(rand.NewPCG(seed, 1))
	for i := range count {
		od, persistence := queueOD("Q"), random.Int32N(2)
		if random.IntN(2) == 0 {
			od = topicOD("t/" + strconv.Itoa(i))
		}
		err := errors.Join(r.tryPut(od, "backed out", persistence, mqi.MQPMO_SYNCPOINT), r.conn.Back())
		if body := fmt.Sprint(seed, "-", i); random.IntN(2) == 0 {
			err = errors.Join(err, r.tryPut(od, body, persistence, 0))
		} else {
			err = errors.Join(err, r.tryPut(od, body, persistence, mqi.MQPMO_SYNCPOINT), r.conn.Cmit())
		}
		if err != nil {
			r.t.Error(err)
		}
	}
}

// consume runs until the queue manager stops. Its short waits race with the messages that are handed to it.
func consume(r *rig, q mqi.MQObject, seed uint64, delivered chan<- string) {
	random := rand.New(rand.NewPCG(seed, 2))
	for {
		md, body, err := get(q, mqi.MQGMO_SYNCPOINT, 1)
		switch {
		case md == nil:
		case random.IntN(3) == 0:
			err = r.conn.Back()
		default:
			if err = r.conn.Cmit(); err == nil {
				delivered <- body
			}
		}
		if err != nil {
			if !errors.Is(err, mqi.Reason(mqi.MQRC_CONNECTION_BROKEN)) {
				r.t.Error(err)
			}
			return
		}
	}
}

func TestANewSubscriberMissesNoRetainedPublication(t *testing.T) {
	const last = 300
	r := start(t, storetest.NewMemory().Backend(), "")
	r.put(topicOD("t"), "0", mqi.MQPMO_RETAIN)
	publisher := r.another()
	var group sync.WaitGroup
	group.Go(func() {
		for i := 1; i <= last; i++ {
			if err := publisher.tryPut(topicOD("t"), strconv.Itoa(i), mqi.MQPER_PERSISTENT, mqi.MQPMO_RETAIN); err != nil {
				t.Error(err)
			}
		}
	})
	queues := make([]mqi.MQObject, 50)
	for i := range queues {
		queues[i], _ = r.subscribe("", "t", mqi.MQSO_CREATE)
	}
	group.Wait()
	for _, q := range queues {
		_, first, err := get(q, 0, 0)
		testkit.Must(t, err)
		from, err := strconv.Atoi(first)
		testkit.Must(t, err)
		want := ""
		for i := from + 1; i <= last; i++ {
			want += " " + strconv.Itoa(i)
		}
		r.expect(q, want[min(1, len(want)):])
	}
}

func TestDisconnectingSubscriberNeverFailsAPublisher(t *testing.T) {
	r := start(t, nil, "DEFINE TOPIC(T) TOPICSTR('t') NPMSGDLV(ALL) USEDLQ(NO)\nDEFINE QMODEL(M) DEFTYPE(TEMPDYN) MAXDEPTH(999999999)")
	publishing, stop := context.WithCancel(t.Context())
	var publisher sync.WaitGroup
	defer publisher.Wait()
	defer stop()
	publisher.Go(func() {
		for publishing.Err() == nil {
			if err := r.tryPut(topicOD("t"), "news", mqi.MQPER_NOT_PERSISTENT, 0); err != nil {
				t.Error(err)
				return
			}
		}
	})
	for range 300 {
		subscriber := r.another()
		for range 8 {
			queue, sd := subscriber.open("M"), mqi.NewMQSD()
			sd.ObjectString, sd.Options = "t", mqi.MQSO_CREATE
			_, err := subscriber.conn.Sub(sd, &queue)
			testkit.Must(t, err)
		}
		testkit.Must(t, subscriber.conn.Disc())
	}
}
