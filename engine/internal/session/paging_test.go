package session_test

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/emcue-mq/emcue/engine/internal/enginetest"
	"github.com/emcue-mq/emcue/engine/internal/qmgr"
	"github.com/emcue-mq/emcue/engine/internal/store"
	"github.com/emcue-mq/emcue/engine/internal/store/storetest"
	"github.com/emcue-mq/emcue/mqi"
)

func startOnStore(t *testing.T, mqsc string) *enginetest.QMgr {
	s, err := store.Open(storetest.NewMemory().Backend())
	if err != nil {
		t.Fatal(err)
	}
	return enginetest.StartWith(t, mqsc, qmgr.Config{Store: s})
}

func openWith(t *testing.T, conn *mqi.MQQueueManager, od *mqi.MQOD, options int32) mqi.MQObject {
	object, err := conn.Open(od, options)
	if err != nil {
		t.Fatal(err)
	}
	return object
}

func queueNamed(name, selector string) *mqi.MQOD {
	od := mqi.NewMQOD()
	od.ObjectName, od.SelectionString = name, selector
	return od
}

// randomWork returns what a program sees of seeded puts, publications, gets, browses and backouts.
func randomWork(t *testing.T, seed uint64, roomy int64) (seen []string) {
	q := startOnStore(t, `DEFINE QLOCAL(Q)
		DEFINE SUB(A) TOPICSTR('t') DEST(Q) DESTCORL(01)
		DEFINE SUB(B) TOPICSTR('t') DEST(Q) DESTCORL(02) PUBPRTY(7)
		DEFINE SUB(C) TOPICSTR('t') DEST(Q) DESTCORL(03) USERDATA('c')`)
	memory := q.Env.Memory()
	memory.Roomy = roomy
	conn, random := q.Connect(enginetest.Owner), rand.New(rand.NewPCG(seed, 0))
	const reading = mqi.MQOO_INPUT_SHARED | mqi.MQOO_BROWSE
	topic := mqi.NewMQOD()
	topic.ObjectType, topic.ObjectString = mqi.MQOT_TOPIC, "t"
	outputs := []mqi.MQObject{openWith(t, conn, queueNamed("Q", ""), mqi.MQOO_OUTPUT), openWith(t, conn, topic, mqi.MQOO_OUTPUT)}
	inputs := []mqi.MQObject{openWith(t, conn, queueNamed("Q", ""), reading), openWith(t, conn, queueNamed("Q", "Root.MQMD.Feedback = 65537"), reading)}
	pick := func(choices ...int32) int32 { return choices[random.IntN(len(choices))] }
	for step := range 3000 {
		md := mqi.NewMQMD()
		md.Version, md.CorrelId[0] = mqi.MQMD_VERSION_2, byte(pick(0, 0, 1, 2, 3))
		switch n := random.IntN(20); {
		case n < 7:
			pmo, to := mqi.NewMQPMO(), random.IntN(2)
			pmo.Options, md.Persistence, md.Feedback = pick(0, mqi.MQPMO_SYNCPOINT), pick(0, 1, 1, 1), pick(0, 65537)
			if to == 0 {
				md.MsgFlags = pick(0, 0, mqi.MQMF_LAST_MSG_IN_GROUP)
			}
			seen = append(seen, fmt.Sprint("put ", enginetest.ReasonOf(outputs[to].Put(md, pmo, fmt.Append(nil, step, strings.Repeat("x", step%40))))))
		case n < 18:
			gmo, buffer := mqi.NewMQGMO(), make([]byte, pick(20, 500, 500))
			gmo.Version = mqi.MQGMO_VERSION_2
			gmo.Options = pick(0, mqi.MQGMO_SYNCPOINT, mqi.MQGMO_BROWSE_NEXT, mqi.MQGMO_BROWSE_FIRST, mqi.MQGMO_ALL_MSGS_AVAILABLE) | mqi.MQGMO_PROPERTIES_FORCE_MQRFH2
			length, err := inputs[random.IntN(2)].Get(md, gmo, buffer)
			seen = append(seen, fmt.Sprintf("get %d %d %q %x %d %d %d %d", enginetest.ReasonOf(err), length, buffer[:min(length, len(buffer))],
				md.CorrelId[0], md.Priority, md.Persistence, md.BackoutCount, md.MsgFlags))
		case n == 18:
			seen = append(seen, fmt.Sprint("commit ", enginetest.ReasonOf(conn.Cmit())))
		default:
			seen = append(seen, fmt.Sprint("backout ", enginetest.ReasonOf(conn.Back())))
		}
	}
	if err := conn.Disc(); err != nil || memory.Used() == 0 {
		t.Fatalf("the work ended with %v and %d bytes in use", err, memory.Used())
	}
	seen = append(seen, fmt.Sprint(memory.Used()))
	if q.MQSC("CLEAR QLOCAL(Q)"); memory.Used() != 0 {
		t.Errorf("%d bytes are still counted with every queue empty", memory.Used())
	}
	return seen
}

func TestAProgramCannotTellWhetherMessagesHaveLeftMemory(t *testing.T) {
	for seed := range uint64(3) {
		resident, paged := randomWork(t, seed, math.MaxInt32), randomWork(t, seed, 0)
		last := len(resident) - 1
		if diff := cmp.Diff(resident[:last], paged[:last]); diff != "" {
			t.Fatalf("seed %d:\n%s", seed, diff)
		}
		if resident[last] == paged[last] {
			t.Errorf("seed %d: both runs ended with %s bytes in memory, so nothing left it", seed, paged[last])
		}
	}
}

func TestCopiesOfAPublicationShareOneBodyInMemoryAndInTheStore(t *testing.T) {
	const subscriptions, length = 100, 100_000
	var mqsc strings.Builder
	for i := range subscriptions {
		fmt.Fprintf(&mqsc, "DEFINE SUB(S%d) TOPICSTR('t') DESTCLAS(MANAGED)\n", i)
	}
	s, err := store.Open(storetest.NewMemory().Backend())
	if err != nil {
		t.Fatal(err)
	}
	q := enginetest.StartWith(t, mqsc.String(), qmgr.Config{Store: s})
	od, md := mqi.NewMQOD(), mqi.NewMQMD()
	od.ObjectType, od.ObjectString, md.Persistence = mqi.MQOT_TOPIC, "t", mqi.MQPER_PERSISTENT
	if err := q.Connect(enginetest.Owner).Put1(od, md, mqi.NewMQPMO(), make([]byte, length)); err != nil {
		t.Fatal(err)
	}
	bodies, records := 0, 0
	err = errors.Join(s.BodyIDs(func(uint64) error { bodies++; return nil }), s.Load(store.Messages, func(_, _ []byte) error { records++; return nil }))
	if used := q.Env.Memory().Used(); err != nil || bodies != 1 || records != subscriptions || used < length || used > 2*length {
		t.Errorf("%d bodies and %d records are stored (%v), and %d bytes are in memory", bodies, records, err, used)
	}
}
