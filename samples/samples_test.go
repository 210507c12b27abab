package samples_test

import (
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/emcue-mq/emcue/internal/mq"
	"github.com/emcue-mq/emcue/internal/testkit"
)

const callingMQGET = "Calling MQGET : 30 seconds wait time"

func (qm queueManager) publish(topic, input string) {
	qm.t.Helper()
	qm.start(input, "amqspub", topic, "QM1").expectEnd(0, "Sample AMQSPUBA start", "target topic is "+topic, "Sample AMQSPUBA end")
}

func (qm queueManager) put(queue, input string) {
	qm.t.Helper()
	qm.start(input, "amqsput", queue).expectEnd(0, "Sample AMQSPUT0 start", "target queue is "+queue, "Sample AMQSPUT0 end")
}

func TestGetPrintsWhatWasPutBeforeTheEmptyLine(t *testing.T) {
	t.Parallel() // amqsget waits 15 seconds before it ends.
	qm := startQueueManager(t)
	long := strings.Repeat("0123456789", 100_000)
	qm.put("DEV.QUEUE.1", "one\n"+long+"\n%s\x00%n\n\nnot sent\n")
	qm.put("DEV.QUEUE.1", "no newline")
	qm.start("", "amqsget", "DEV.QUEUE.1", "QM1").expectEnd(0, "Sample AMQSGET0 start",
		"message <one>", "message <"+long+">", "message <%s\x00%n>", "message <no newline>",
		"no more messages", "Sample AMQSGET0 end")
}

func TestEverySubscriberGetsEachPublication(t *testing.T) {
	t.Parallel()
	qm := startQueueManager(t)
	subscribers := []process{
		qm.start("", "amqssub", "dev/news"),
		qm.start("", "amqssub", "dev/#", "QM1"),
		qm.start("", "amqssub", "dev/news", "QM1", "DEV.QUEUE.2"),
	}
	for _, subscriber := range subscribers {
		subscriber.expect("Sample AMQSSUBA start", callingMQGET)
	}
	qm.publish("dev/news", "first\nsecond\n")
	for _, subscriber := range subscribers {
		subscriber.expect("message <first>", callingMQGET, "message <second>", callingMQGET)
	}
}

func TestNamedSubscriptionOutlivesItsSubscriber(t *testing.T) {
	t.Parallel()
	qm := startQueueManager(t)
	subscriber := qm.start("", "amqssub", "dev/news", "QM1", "DEV.QUEUE.3", "archive")
	subscriber.expect("Sample AMQSSUBA start", callingMQGET)
	subscriber.kill()
	qm.publish("dev/news", "while away\n")
	qm.start("", "amqsget", "DEV.QUEUE.3").expect("Sample AMQSGET0 start", "message <while away>")
}

func TestPasswordIsTheFirstLineOfInput(t *testing.T) {
	t.Parallel()
	qm := startQueueManager(t)
	qm.withVariable("MQSAMP_USER_ID=app").start("secret\nhello\n", "amqsput", "DEV.QUEUE.1").
		expectEnd(0, "Sample AMQSPUT0 start", "Enter password: ", "target queue is DEV.QUEUE.1", "Sample AMQSPUT0 end")
	qm.start("", "amqsget", "DEV.QUEUE.1").expect("Sample AMQSGET0 start", "message <hello>")
}

func TestFailuresAreReported(t *testing.T) {
	t.Parallel()
	qm := startQueueManager(t)
	longName := strings.Repeat("Q", 49)
	inquire, output := strconv.Itoa(mq.MQOO_INQUIRE), strconv.Itoa(mq.MQOO_OUTPUT)
	for _, c := range []struct {
		command string
		status  int
		output  string
	}{
		{"amqsput", 99, "Sample AMQSPUT0 start\nRequired parameter missing - queue name"},
		{"amqssub", 99, "Sample AMQSSUBA start\nRequired parameter missing - topic string"},
		{"amqspub dev/a NO.SUCH.QM", 2058 % 256, "Sample AMQSPUBA start\nMQCONNX ended with reason code 2058"},
		{"amqsget " + longName, 99, "Sample AMQSGET0 start\n'" + longName + "' is too long: use at most 48 characters"},
		{"amqsget DEV.QUEUE.1 QM1 many", 99, "Sample AMQSGET0 start\noptions must be a decimal number, not 'many'"},
		{"amqsget MISSING", 0, "Sample AMQSGET0 start\nMQOPEN ended with reason code 2085\nunable to open queue for input\nSample AMQSGET0 end"},
		{"amqsput MISSING", 0, "Sample AMQSPUT0 start\ntarget queue is MISSING\nMQOPEN ended with reason code 2085\nunable to open queue for output\nSample AMQSPUT0 end"},
		{"amqsput DEV.QUEUE.1 QM1 " + inquire + " 0", 0, "Sample AMQSPUT0 start\ntarget queue is DEV.QUEUE.1\nopen  options are 32\nclose options are 0\nMQPUT ended with reason code 2039\nSample AMQSPUT0 end"},
		{"amqsget DEV.QUEUE.1 QM1 " + output, 0, "Sample AMQSGET0 start\nopen  options are 16\nMQGET ended with reason code 2037\nSample AMQSGET0 end"},
		{"amqssub dev/a QM1 DEV.QUEUE.1 name 0", 0, "Sample AMQSSUBA start\nsubscription options are 0\nMQSUB ended with reason code 2046\nunable to subscribe to topic\nSample AMQSSUBA end"},
		{"correlid subscribe dev/a MISSING generated", 1, "MQOPEN ended with reason code 2085"},
	} {
		t.Run(c.command, func(t *testing.T) {
			qm, words := qm, strings.Fields(c.command)
			qm.t = t
			qm.start("hello\n", words[0], words[1:]...).expectEnd(c.status, strings.Split(c.output, "\n")...)
		})
	}
	if usage := qm.start("", "correlid", "subscribe", "dev/a", "DEV.QUEUE.1", "other").finish(99); !strings.HasPrefix(usage, "usage:") {
		t.Errorf("an unknown pattern printed %q", usage)
	}
}

func TestDemo(t *testing.T) {
	t.Parallel()
	printed := startQueueManager(t).startProgram("", "sh", "demo.sh").finish(0)
	for _, want := range []string{"message <Hello, subscribers>", `CorrelId    "apple-watcher"`, "All three CorrelId patterns hold"} {
		if !strings.Contains(printed, want) {
			t.Errorf("the demo did not print %q:\n%s", want, printed)
		}
	}
}

func TestDemoFailsWhenAPatternDoesNotHold(t *testing.T) {
	t.Parallel()
	qm := startQueueManager(t)
	// This stand-in publishes under another CorrelId than the demo asks for.
	folder := t.TempDir()
	testkit.Must(t, os.WriteFile(filepath.Join(folder, "correlid"), []byte(`#!/bin/sh
[ "$1" != publish ] || set -- publish "$2" wrong "$4"
exec "$REAL_CORRELID" "$@"
`), 0o700))
	printed := qm.withVariable("REAL_CORRELID="+filepath.Join(qm.prefix, "samp/bin/correlid")).
		startProgram("", "sh", "-c", `PATH=$0:$PATH exec sh demo.sh 2>&1`, folder).finish(1)
	if want := `demo failed: the CorrelId is "wrong", and should be "order-42"`; !strings.Contains(printed, want) {
		t.Errorf("the demo did not print %q:\n%s", want, printed)
	}
}
