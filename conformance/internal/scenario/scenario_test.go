package scenario

import (
	"strings"
	"testing"

	"github.com/emcue-mq/emcue/internal/testkit"
	"github.com/google/go-cmp/cmp"
)

func TestStepIsSplitOutsideQuotes(t *testing.T) {
	const line = `client repeat 2 b: put q "a -> \"b\"" SYNCPOINT md.Format="A B" -> OK|Q_FULL MsgId!=@id`
	got := testkit.Value(parseStep(line))(t)
	want := Step{
		Text: line, Only: "client", Repeat: 2, Connection: "b", Verb: "put", Command: `q "a -> \"b\"" SYNCPOINT md.Format="A B"`,
		Args: []Term{{Value: "q"}, {Value: `a -> "b"`, Quoted: true}, {Value: "SYNCPOINT"}, {"md.Format", "=", "A B", true}},
		Want: []Term{{Value: "OK|Q_FULL"}, {"MsgId", "!=", "@id", false}},
	}
	if difference := cmp.Diff(want, got); difference != "" {
		t.Error(difference)
	}
}

func TestBadStepsAreRefusedWithTheirLine(t *testing.T) {
	for step, want := range map[string]string{
		`put q "open`:           "every quote closed",
		`get q ->`:              "EXPECTATIONS",
		`put q "\q"`:            "escapes",
		`repeat 0 get q`:        "1 to",
		`start g get q -> OK`:   "await",
		`needs luck`:            "unknown need",
		`scenario without rows`: "heading",
		`cut`:                   "needs client",
		`client -> OK`:          "VERB",
		`mqsc DEFINE CHANNEL($C) CHLTYPE(SVRCONN)`: "needs client",
		`restart`:                                "needs restart",
		`change QMGR MAXHANDS(1)`:                "needs system",
		`mqsc ALTER QMGR DEADQ($Q)`:              "needs system",
		`mqsc DELETE QLOCAL(ORDERS)`:             "needs system",
		`put1 "ORDERS" "$Q"`:                     "needs system",
		`open q od.ObjectName=ORDERS`:            "needs system",
		`publish "$$SYS/prices" "a"`:             "needs system",
		`sub s m $T CREATE DURABLE SubName=mine`: "needs system",
	} {
		_, err := Parse("f", "scenario GET-001: Title\n"+step)
		if err == nil || !strings.HasPrefix(err.Error(), "f:2: ") || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want an error on line 2 with %q", step, err, want)
		}
	}
}
