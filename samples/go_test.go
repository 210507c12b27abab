package samples_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/emcue-mq/emcue/internal/testkit"
)

// goSamples are the Go samples, built in a folder, and the queue manager that they share.
type goSamples struct {
	qm  queueManager
	bin string
}

func TestGoSamples(t *testing.T) {
	t.Parallel()
	g := goSamples{startQueueManager(t), t.TempDir()}
	build := exec.CommandContext(t.Context(), "go", "build", "-o", g.bin, "./go/...")
	build.Env = append(os.Environ(), "CGO_ENABLED=0")
	testkit.Run(t, build, 0)
	t.Run("put and get", g.putAndGet)
	t.Run("publish and subscribe", g.publishAndSubscribe)
	t.Run("correlid", g.correlID)
	t.Run("failures", g.failures)
}

func (g goSamples) start(t *testing.T, input, name string, args ...string) process {
	g.qm.t = t
	return g.qm.startProgram(input, filepath.Join(g.bin, name), args...)
}

func (g goSamples) run(t *testing.T, input string, wantStatus int, name string, args ...string) string {
	t.Helper()
	sample := exec.CommandContext(t.Context(), filepath.Join(g.bin, name), args...)
	sample.Env = g.qm.environment
	return testkit.Run(t, testkit.WithInput(input, sample), wantStatus)
}

func (p process) interrupt(lastLine string) {
	p.t.Helper()
	testkit.Must(p.t, p.cmd.Process.Signal(os.Interrupt))
	p.expect(lastLine)
	p.finish(0)
}

func (g goSamples) putAndGet(t *testing.T) {
	long := strings.Repeat("x", 200_000)
	g.run(t, "one\n"+long+"\n\nnot sent\n", 0, "amqsput", "DEV.QUEUE.1")
	g.run(t, "no newline", 0, "amqsput", "DEV.QUEUE.1", "QM1")
	getter := g.start(t, "", "amqsget", "DEV.QUEUE.1")
	getter.expect("Sample AMQSGET0 start", "message <one>", "message <"+long+">", "message <no newline>")
	getter.interrupt("Sample AMQSGET0 end")
}

func (g goSamples) publishAndSubscribe(t *testing.T) {
	subscriber := g.start(t, "", "amqssub", "dev/fruit/+", "QM1")
	subscriber.expect("Sample AMQSSUBA start", "Calling MQGET : 30 seconds wait time")
	g.run(t, "leeks\n", 0, "amqspub", "dev/vegetables/leeks")
	g.run(t, "apples\n", 0, "amqspub", "dev/fruit/apples")
	subscriber.expect("message <apples>")
	subscriber.interrupt("Sample AMQSSUBA end")
}

func (g goSamples) correlID(t *testing.T) {
	output := g.run(t, "", 0, "correlid", "dev/prices")
	ids := regexp.MustCompile(`generated
  SubCorrelId (\w{48})
  CorrelId    (\w{48})
  MsgId       (\w{48})
set
  SubCorrelId "from the subscriber"
  CorrelId    "from the subscriber"
  MsgId       (\w{48})
publisher
  SubCorrelId MQCI_NONE
  CorrelId    "from the publisher"
  MsgId       (\w{48})
`).FindStringSubmatch(output)
	if ids == nil || ids[1] != ids[2] || ids[3] == ids[4] || ids[4] == ids[5] || ids[3] == ids[5] {
		t.Errorf("want the three patterns, each with a MsgId of its own:\n%s", output)
	}
}

func (g goSamples) failures(t *testing.T) {
	for want, output := range map[string]string{
		"QUEUE [QMGR]":             g.run(t, "", 99, "amqsput"),
		"MQRC_UNKNOWN_OBJECT_NAME": g.run(t, "", 1, "amqsget", "ABSENT"),
		"no queue manager ABSENT":  g.run(t, "", 1, "amqspub", "dev/a", "ABSENT"),
	} {
		if !strings.Contains(output, want) {
			t.Errorf("%q is missing from:\n%s", want, output)
		}
	}
}
