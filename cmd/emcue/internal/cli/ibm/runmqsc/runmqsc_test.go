package runmqsc

import (
	"strings"
	"testing"
)

// The command's work on a live queue manager is tested with the binary, in cmd/emcue.
func TestExitStatusesADM027(t *testing.T) {
	t.Setenv("EMCUE_DATA", t.TempDir())
	t.Setenv("MQSERVER", "")
	for _, c := range []struct {
		args, input  string
		status       int
		shows, hides string
	}{
		{"-v -f testdata/orders.mqsc QM1", "", allDone, "5 MQSC commands read.\nNo commands have a syntax error.\n", "processed"},
		{"QM1 -evftestdata/orders.mqsc", "", allDone, "Starting MQSC for queue manager QM1.\n\n\n5 MQSC", "DEFINE"},
		{"-v", "def ql(a) maxdeph(1)\ndis qmgr", someFailed, "One command has a syntax error.", "IBM Corp"},
		{"GONE", "dis qmgr", notRun, "AMQ8118E", "Starting"},
		{"-f testdata/gone", "", notRun, "no such file", "Starting"},
		{"-f", "", notRun, "-f needs a file", "Starting"},
		{"-w 5 -x QM1", "", notRun, "does not support -x", "Starting"},
		{"-w 0 QM1", "", notRun, "from 1 to 999999", "Starting"},
		{"-m QM2 QM1", "", notRun, "needs -w", "Starting"},
		{"QM1 script.mqsc", "", notRun, "use -f", "Starting"},
	} {
		var out strings.Builder
		status := Main(strings.Fields(c.args), strings.NewReader(c.input), &out, &out)
		if status != c.status || !strings.Contains(out.String(), c.shows) || strings.Contains(out.String(), c.hides) {
			t.Errorf("runmqsc %s: status %d, want %d:\n%s", c.args, status, c.status, &out)
		}
	}
}
