package commandserver

import (
	"fmt"
	"testing"
	"time"

	"github.com/emcue-mq/emcue/engine/internal/command"
	"github.com/emcue-mq/emcue/engine/internal/qmgr"
	"github.com/emcue-mq/emcue/internal/attr"
	"github.com/emcue-mq/emcue/internal/link"
	"github.com/emcue-mq/emcue/internal/mq"
)

func TestRepliesThatNobodyReadsBecomeDeadLetters(t *testing.T) {
	now := time.Unix(1e9, 0)
	manager, err := qmgr.Open(qmgr.Config{Name: "QM1", Now: func() time.Time { return now }})
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = manager.Close(qmgr.EndImmediate) }()
	mqsc := func(text string) {
		if outcome, response := command.New(manager).MQSC(manager.Owner, text); outcome != link.CommandDone {
			t.Fatal(response)
		}
	}
	out := &outbox{env: manager.Env, router: manager.Router}
	add := func(name string, report int32) {
		e := manager.Router.Generate(mq.MQMT_REPLY)
		e.Sender, e.MD.Report = manager.Owner, report
		e.SetData([]byte("x"))
		out.add("", name, e)
	}
	expect := func(after time.Duration, held int, dead int32) {
		t.Helper()
		now = now.Add(after)
		unit := manager.Env.Journal.Syncpoint()
		out.flush(unit)
		unit.Commit()
		if depth := manager.Lookup(attr.ClassQueue, "DEAD").Int(mq.MQIA_CURRENT_Q_DEPTH); out.bytes != held || depth != dead {
			t.Fatalf("%d replies are held and %d dead, want %d and %d", out.bytes, depth, held, dead)
		}
	}
	mqsc("DEFINE QLOCAL(DEAD)")
	mqsc("ALTER QMGR DEADQ(DEAD)")
	mqsc("DEFINE QLOCAL(SLOW) MAXDEPTH(1)")
	for _, report := range []int32{0, 0, 0, mq.MQRO_DISCARD_MSG} {
		add("SLOW", report)
	}
	expect(0, 3, 0)
	mqsc("CLEAR QLOCAL(SLOW)")
	expect(replyPatience-1, 2, 0)
	expect(replyPatience-1, 2, 0) // progress has renewed the patience
	expect(1, 0, 1)

	for i := range maxBacklogs + 1 {
		mqsc(fmt.Sprintf("DEFINE QLOCAL(FULL%d) MAXDEPTH(0)", i))
		add(fmt.Sprint("FULL", i), 0)
	}
	expect(0, maxBacklogs, 2)
}
