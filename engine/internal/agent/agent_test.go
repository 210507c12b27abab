package agent_test

import (
	"cmp"
	"context"
	"testing"
	"time"

	"github.com/emcue-mq/emcue/engine/internal/agent"
	"github.com/emcue-mq/emcue/engine/internal/enginetest"
	"github.com/emcue-mq/emcue/engine/internal/queue"
	"github.com/emcue-mq/emcue/internal/attr"
	"github.com/emcue-mq/emcue/internal/mq"
)

func send(t *testing.T, q *enginetest.QMgr, text string, report int32) {
	t.Helper()
	e, unit := q.Router.Generate(mq.MQMT_DATAGRAM), q.Env.Journal.Immediate()
	e.MD.Report, e.MD.ReplyToQ = report, mq.NewName("DEV.QUEUE.2")
	e.SetData([]byte(text))
	if result := cmp.Or(q.Manager.Connect().Put(unit, "DEV.QUEUE.1", e), unit.Commit()); result.Failed() {
		t.Fatal(result)
	}
}

func open(t *testing.T, conn *agent.Conn) *agent.Input {
	t.Helper()
	in, result := conn.Open("DEV.QUEUE.1", true)
	if result.Failed() {
		t.Fatal(result)
	}
	t.Cleanup(in.Close)
	return in
}

func depth(q *enginetest.QMgr, name string) int32 {
	return q.Lookup(attr.ClassQueue, name).Int(mq.MQIA_CURRENT_Q_DEPTH)
}

func TestAMessageEndsTheWaitAndStaysInSightUntilItIsTaken(t *testing.T) {
	q := enginetest.Start(t, "")
	conn := q.Manager.Connect()
	in := open(t, conn)
	if e, result := in.Take(queue.Match{}); e != nil || result.Failed() || !in.Waiting() {
		t.Fatalf("an empty queue gives %v and %v, and Waiting is %v", e, result, in.Waiting())
	}
	send(t, q, "one", 0)
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	conn.Wait(ctx, time.Time{})
	if ctx.Err() != nil || depth(q, "DEV.QUEUE.1") != 1 {
		t.Fatalf("after the wait, which ended with %v, the depth is %d", ctx.Err(), depth(q, "DEV.QUEUE.1"))
	}
}

func TestAMessageThatIsGivenBackKeepsItsPlaceAndOneThatIsConsumedIsReported(t *testing.T) {
	q := enginetest.Start(t, "")
	in := open(t, q.Manager.Connect())
	send(t, q, "one", mq.MQRO_COD)
	send(t, q, "two", 0)
	e, _ := in.Take(queue.Match{})
	in.GiveBack(e)
	e, _ = in.Take(queue.Match{})
	if string(e.Body.Data) != "one" || e.MD.BackoutCount != 0 || depth(q, "DEV.QUEUE.2") != 0 {
		t.Fatalf("got %q with BackoutCount %d, after %d reports", e.Body.Data, e.MD.BackoutCount, depth(q, "DEV.QUEUE.2"))
	}
	unit := q.Env.Journal.Immediate()
	in.Consume(unit, e)
	if result := unit.Commit(); result.Failed() || depth(q, "DEV.QUEUE.1") != 1 || depth(q, "DEV.QUEUE.2") != 1 {
		t.Errorf("the commit gives %v, and leaves %d messages and %d reports", result, depth(q, "DEV.QUEUE.1"), depth(q, "DEV.QUEUE.2"))
	}
}

func TestOpenAndCheckRefuseWhatAProgramWouldBeRefused(t *testing.T) {
	q := enginetest.Start(t, "")
	conn := q.Manager.Connect()
	in := open(t, conn)
	for name, want := range map[string]int32{
		"DEV.QUEUE.1": mq.MQRC_OBJECT_IN_USE, "MISSING": mq.MQRC_UNKNOWN_OBJECT_NAME, "SYSTEM.DEFAULT.MODEL.QUEUE": mq.MQRC_Q_TYPE_ERROR,
	} {
		if _, result := conn.Open(name, true); result.Reason != want {
			t.Errorf("opening %s gives %v, want %d", name, result, want)
		}
	}
	q.MQSC("ALTER QLOCAL(DEV.QUEUE.1) GET(DISABLED)")
	if result := in.Check(); result.Reason != mq.MQRC_GET_INHIBITED {
		t.Errorf("Check gives %v", result)
	}
}
