package trigger_test

import (
	"sync"
	"testing"

	"github.com/emcue-mq/emcue/engine/internal/enginetest"
	"github.com/emcue-mq/emcue/engine/internal/queue"
	"github.com/emcue-mq/emcue/internal/attr"
	"github.com/emcue-mq/emcue/mqi"
)

// rig has the triggered queue Q, with a monitor on its initiation queue I.
type rig struct {
	*enginetest.QMgr
	t       *testing.T
	conn    *mqi.MQQueueManager
	monitor mqi.MQObject
}

func start(t *testing.T, mqsc string) *rig {
	q := enginetest.Start(t, "DEFINE PROCESS(P) APPLICID(PROG)\nDEFINE QLOCAL(I)\nDEFINE QLOCAL(Q) TRIGGER INITQ(I) PROCESS(P)\n"+mqsc)
	r := &rig{QMgr: q, t: t, conn: q.Connect(enginetest.Owner)}
	r.monitor = r.open("I")
	return r
}

func (r *rig) check(err error) {
	r.t.Helper()
	if err != nil {
		r.t.Error(err)
	}
}

func queueOD(name string) *mqi.MQOD {
	od := mqi.NewMQOD()
	od.ObjectName = name
	return od
}

func (r *rig) open(name string) mqi.MQObject {
	object, err := r.conn.Open(queueOD(name), mqi.MQOO_INPUT_SHARED)
	r.check(err)
	return object
}

func put(conn *mqi.MQQueueManager, options int32) error {
	pmo := mqi.NewMQPMO()
	pmo.Options = options
	return conn.Put1(queueOD("Q"), mqi.NewMQMD(), pmo, nil)
}

func (r *rig) drain(object mqi.MQObject) (count int) {
	for _, err := range object.Messages(r.t.Context(), nil, mqi.NewMQGMO()) {
		r.check(err)
		count++
	}
	return count
}

func (r *rig) want(object mqi.MQObject, want int) {
	r.t.Helper()
	if got := r.drain(object); got != want {
		r.t.Fatalf("%s held %d messages, want %d", object.Name, got, want)
	}
}

func TestAPutThatRacesTheLastCloseIsTriggered(t *testing.T) {
	r := start(t, "")
	putter := r.Connect(enginetest.Owner)
	for round := range 2000 {
		server := r.open("Q")
		r.drain(server)
		var both sync.WaitGroup
		both.Go(func() { r.check(put(putter, mqi.MQPMO_NO_SYNCPOINT)) })
		both.Go(func() { r.check(server.Close(0)) })
		both.Wait()
		if r.drain(r.monitor) == 0 {
			t.Fatalf("round %d left a message with no trigger", round)
		}
	}
}

func TestPutsThatRaceTriggerOnce(t *testing.T) {
	for _, kind := range []string{"FIRST", "DEPTH"} {
		r := start(t, "ALTER QLOCAL(Q) TRIGDPTH(2) TRIGTYPE("+kind+")")
		putters := []*mqi.MQQueueManager{r.conn, r.Connect(enginetest.Owner), r.Connect(enginetest.Owner)}
		for range 300 {
			var all sync.WaitGroup
			for _, putter := range putters {
				all.Go(func() { r.check(put(putter, mqi.MQPMO_NO_SYNCPOINT)) })
			}
			all.Wait()
			r.want(r.monitor, 1)
			r.MQSC("CLEAR QLOCAL(Q)\nALTER QLOCAL(Q) TRIGGER")
		}
	}
}

func TestEveryTriggersOnlyForCommittedPuts(t *testing.T) {
	r := start(t, "ALTER QLOCAL(Q) TRIGTYPE(EVERY)")
	r.check(put(r.conn, mqi.MQPMO_SYNCPOINT))
	r.check(r.conn.Back())
	r.want(r.monitor, 0)

	r.check(put(r.conn, mqi.MQPMO_SYNCPOINT))
	r.MQSC("DEFINE QLOCAL(FULL) MAXDEPTH(0)\nALTER QLOCAL(Q) STREAMQ(FULL) STRMQOS(MUSTDUP)")
	if put(r.conn, mqi.MQPMO_SYNCPOINT) == nil {
		t.Fatal("the put that should be undone succeeded")
	}
	r.check(r.conn.Cmit())
	r.want(r.monitor, 1)
}

func TestADeadTriggerMessageTriggersWithoutLooping(t *testing.T) {
	r := start(t, "ALTER QLOCAL(I) MAXDEPTH(0)\nDEFINE QLOCAL(DEAD) LIKE(Q) TRIGTYPE(EVERY)\nALTER QMGR DEADQ(DEAD)")
	r.check(put(r.conn, mqi.MQPMO_NO_SYNCPOINT))
	r.want(r.open("DEAD"), 2) // the triggers of Q and of DEAD
}

func TestAMonitorFindsQueuesByTheirPresentInitQ(t *testing.T) {
	r := start(t, "DEFINE QLOCAL(J)")
	r.check(r.monitor.Close(0))
	r.check(put(r.conn, mqi.MQPMO_NO_SYNCPOINT))
	r.MQSC("ALTER QLOCAL(Q) INITQ(J)")
	r.want(r.open("I"), 0)
	r.want(r.open("J"), 1)
	r.MQSC("DELETE QLOCAL(Q) PURGE")
	if left := r.Catalog.Initiated("J"); left != nil {
		t.Errorf("the index still has %d deleted queues", len(left))
	}
}

func TestSettingTriggerNeedsNoMonitor(t *testing.T) {
	r := start(t, "ALTER QLOCAL(Q) NOTRIGGER")
	r.check(r.monitor.Close(0))
	r.check(put(r.conn, mqi.MQPMO_NO_SYNCPOINT))
	r.MQSC("ALTER QLOCAL(Q) TRIGGER")
	r.want(r.open("I"), 2) // one for the change, and one for the open
}

func TestAnUntriggeredQueueCostsNoAllocation(t *testing.T) {
	r := start(t, "ALTER QLOCAL(Q) NOTRIGGER")
	o, unit, e := r.Catalog.Find(attr.ClassQueue, "Q"), r.Env.Journal.Immediate(), queue.NewEntry()
	if count := testing.AllocsPerRun(100, func() {
		r.Triggers.Opened(o)
		r.Triggers.Arrived(o, unit, e)
		r.Triggers.Closed(o)
	}); count != 0 {
		t.Errorf("an open, put and close made %v allocations", count)
	}
}
