// Package samples_test runs the Go samples as separate processes, against one queue manager.
package samples_test

import (
	"bufio"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/emcue-mq/emcue/internal/testkit"
)

// binVariable names the built samples, and tells the test that it is already under emcue run.
const binVariable = "GO_SAMPLES_BIN"

func TestSamples(t *testing.T) {
	if os.Getenv(binVariable) == "" {
		bin := t.TempDir()
		t.Setenv(binVariable, bin)
		t.Setenv("CGO_ENABLED", "0")
		for _, args := range [][]string{
			{"go", "build", "-o", bin, "./..."},
			{filepath.Join(testkit.Prefix(t), "bin", "emcue"), "run", "--", os.Args[0], "-test.run=^TestSamples$", "-test.timeout=2m"},
		} {
			if output, err := exec.CommandContext(t.Context(), args[0], args[1:]...).CombinedOutput(); err != nil {
				t.Fatalf("%q: %v\n%s", args, err, output)
			}
		}
		return
	}
	t.Run("put and get", putAndGet)
	t.Run("publish and subscribe", publishAndSubscribe)
	t.Run("correlid", correlID)
	t.Run("failures", failures)
}

func command(t *testing.T, name string, args ...string) *exec.Cmd {
	return exec.CommandContext(t.Context(), filepath.Join(os.Getenv(binVariable), name), args...)
}

func run(t *testing.T, input string, wantStatus int, name string, args ...string) string {
	t.Helper()
	sample := command(t, name, args...)
	sample.Stdin = strings.NewReader(input)
	output, err := sample.CombinedOutput()
	if sample.ProcessState.ExitCode() != wantStatus {
		t.Fatalf("%s gave %v, want status %d\n%s", name, err, wantStatus, output)
	}
	return string(output)
}

// receiver is a sample that is still running.
type receiver struct {
	*exec.Cmd
	output *bufio.Reader
}

func start(t *testing.T, name string, args ...string) receiver {
	t.Helper()
	sample := command(t, name, args...)
	sample.Stderr = t.Output()
	output, err := sample.StdoutPipe()
	testkit.Must(t, errors.Join(err, sample.Start()))
	return receiver{sample, bufio.NewReader(output)}
}

func (r receiver) expect(t *testing.T, lines ...string) {
	t.Helper()
	for _, want := range lines {
		if got, err := r.output.ReadString('\n'); got != want+"\n" {
			t.Fatalf("got %.80q (%v), want %.80q", got, err, want)
		}
	}
}

func (r receiver) interrupt(t *testing.T, lastLine string) {
	t.Helper()
	testkit.Must(t, r.Process.Signal(os.Interrupt))
	r.expect(t, lastLine)
	if err := r.Wait(); err != nil {
		t.Error(err)
	}
}

func putAndGet(t *testing.T) {
	long := strings.Repeat("x", 200_000)
	run(t, "one\n"+long+"\n\nnot sent\n", 0, "amqsput", "DEV.QUEUE.1")
	run(t, "no newline", 0, "amqsput", "DEV.QUEUE.1", "QM1")
	getter := start(t, "amqsget", "DEV.QUEUE.1")
	getter.expect(t, "Sample AMQSGET0 start", "message <one>", "message <"+long+">", "message <no newline>")
	getter.interrupt(t, "Sample AMQSGET0 end")
}

func publishAndSubscribe(t *testing.T) {
	subscriber := start(t, "amqssub", "dev/fruit/+", "QM1")
	subscriber.expect(t, "Sample AMQSSUBA start", "Calling MQGET : 30 seconds wait time")
	run(t, "leeks\n", 0, "amqspub", "dev/vegetables/leeks")
	run(t, "apples\n", 0, "amqspub", "dev/fruit/apples")
	subscriber.expect(t, "message <apples>")
	subscriber.interrupt(t, "Sample AMQSSUBA end")
}

func correlID(t *testing.T) {
	output := run(t, "", 0, "correlid", "dev/prices")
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

func failures(t *testing.T) {
	for want, output := range map[string]string{
		"QUEUE [QMGR]":             run(t, "", 99, "amqsput"),
		"MQRC_UNKNOWN_OBJECT_NAME": run(t, "", 1, "amqsget", "ABSENT"),
		"no queue manager ABSENT":  run(t, "", 1, "amqspub", "dev/a", "ABSENT"),
	} {
		if !strings.Contains(output, want) {
			t.Errorf("%q is missing from:\n%s", want, output)
		}
	}
}
