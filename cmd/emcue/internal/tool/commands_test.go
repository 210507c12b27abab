package tool

import (
	"strings"
	"testing"

	"github.com/emcue-mq/emcue/engine"
	"github.com/emcue-mq/emcue/internal/admin/mqsc"
	"github.com/emcue-mq/emcue/internal/link"
	"github.com/emcue-mq/emcue/internal/mq"
	"github.com/emcue-mq/emcue/internal/testkit"
)

func TestRepliesAreTheSameFromAQueueManagerWithoutTypedReplies(t *testing.T) {
	qm, err := engine.Start(engine.Options{Name: "QM1"})
	testkit.Must(t, err)
	t.Cleanup(func() { testkit.Must(t, qm.Stop()) })
	_, err = qm.MQSC("DEFINE QLOCAL(A) MAXDEPTH(999999999) DESCR('it''s')\nDEFINE QLOCAL(AB) GET(DISABLED)\nDEFINE NAMELIST(N) NAMES(A,B)")
	testkit.Must(t, err)
	connection, result := Target{QMgr: "QM1"}.Connect()
	if result.Failed() {
		t.Fatal(result)
	}
	defer connection.Close()
	untyped := func(call *link.CommandCall) mq.Result {
		old := link.CommandCall{Text: call.Text}
		result := connection.Sender(&old)
		call.Outcome, call.Response = old.Outcome, old.Response
		return result
	}
	for name, s := range map[string]Sender{"typed": connection.Sender, "untyped": untyped} {
		t.Run(name, func(t *testing.T) {
			for _, c := range []struct{ display, keyword, want string }{
				{"DISPLAY QLOCAL(A*)", "QUEUE", "A|AB"},
				{"DISPLAY QLOCAL(A*) GET", "GET", "ENABLED|DISABLED"},
				{"DISPLAY QLOCAL(A*) MAXDEPTH", "MAXDEPTH", "999999999|5000"},
				{"DISPLAY QLOCAL('A*') DESCR", "DESCR", "it's|"},
				{"DISPLAY NAMELIST(N)", "NAMES", "A,B"},
			} {
				if got := strings.Join(s.Values(c.display, c.keyword), "|"); got != c.want {
					t.Errorf("%s: got %q, want %q", c.display, got, c.want)
				}
			}
			reply, _ := s.Display("DISPLAY QLOCAL(A) MAXDEPTH")
			if n := Number(reply.Rows[0], "MAXDEPTH"); n == nil || *n != 999999999 || Number(reply.Rows[0], "CURDEPTH") != nil {
				t.Errorf("got %+v", reply)
			}
			reply, _ = s.Display("DISPLAY QUEUE(ABSENT*)")
			if reply.Reason != mq.MQRC_UNKNOWN_OBJECT_NAME || reply.Rows != nil {
				t.Errorf("got %+v", reply)
			}
		})
	}
}

func TestAnUntypedRefusalGetsItsReasonWithoutASecondRun(t *testing.T) {
	for reason, want := range map[int32]int32{mq.MQRC_NOT_AUTHORIZED: mq.MQRC_NOT_AUTHORIZED, mq.MQRC_Q_NOT_EMPTY: mq.MQRCCF_COMMAND_FAILED} {
		runs := 0
		reply, _ := Sender(func(call *link.CommandCall) mq.Result {
			runs++
			call.Outcome, call.Response = link.CommandFailed, mqsc.Refusal(mq.Fail(reason, "why"), "Q")
			return mq.OK
		}).Send("DELETE QLOCAL(Q)")
		if reply.Reason != want || runs != 1 {
			t.Errorf("got reason %d in %d runs, want %d in 1", reply.Reason, runs, want)
		}
	}
}
