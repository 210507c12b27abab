package errorlog_test

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/emcue-mq/emcue/engine/internal/enginetest"
	"github.com/emcue-mq/emcue/engine/internal/observe/errorlog"
	"github.com/emcue-mq/emcue/internal/host/home"
	"github.com/emcue-mq/emcue/mqi"
)

type rig struct {
	*enginetest.QMgr
	t     *testing.T
	log   *errorlog.Log
	path  string
	guest *mqi.MQQueueManager
}

func start(t *testing.T, logger *slog.Logger) *rig {
	place, err := home.Root(t.TempDir()).QMgr("QM1")
	if err != nil {
		t.Fatal(err)
	}
	log := errorlog.New(place, true, logger)
	t.Cleanup(log.Close)
	q := enginetest.StartWithLog(t, `DEFINE TOPIC(A) TOPICSTR('/A')
DEFINE TOPIC(A.B) TOPICSTR('/A/B')
SET AUTHREC OBJTYPE(QMGR) PRINCIPAL('mqguest') AUTHADD(CONNECT)`, log)
	return &rig{q, t, log, place.ErrorLog(), q.Connect("mqguest")}
}

func (r *rig) refused(_ any, err error) {
	r.t.Helper()
	if !errors.Is(err, mqi.ErrNotAuthorized) {
		r.t.Fatalf("got %v, want 2035", err)
	}
}

func (r *rig) subscribe(text string) {
	sd := mqi.NewMQSD()
	sd.ObjectString, sd.Options = text, mqi.MQSO_CREATE|mqi.MQSO_MANAGED
	r.refused(r.guest.Sub(sd, &mqi.MQObject{}))
}

var firstLines = regexp.MustCompile(`(?m)^AMQ\d{4}[IWES]: `)

// expect checks the number of entries and what they hold, and deletes the file.
func (r *rig) expect(entries int, want ...string) {
	r.t.Helper()
	text, err := os.ReadFile(r.path)
	if err = errors.Join(err, os.Remove(r.path)); err != nil {
		r.t.Fatal(err)
	}
	if got := len(firstLines.FindAll(text, -1)); got != entries {
		r.t.Errorf("%d entries, want %d:\n%s", got, entries, text)
	}
	for _, part := range want {
		if !strings.Contains(string(text), part) {
			r.t.Errorf("no %q in:\n%s", part, text)
		}
	}
}

func TestRefusals(t *testing.T) {
	r := start(t, nil)
	const lacks = ": Entity 'mqguest' has insufficient authority to "

	r.subscribe("/A/B/C") // LOG-001, LOG-003
	r.expect(1, "\n\nAMQ8009W"+lacks+"access topic string '/A/B/C'.\n\nEXPLANATION:\n", "requested: sub\nACTION:\n", "QMgr(QM1)",
		"A.B, A, SYSTEM.BASE.TOPIC", "TOPICSTR('/A/B/C')", "\n  setmqaut ", "\n  SET AUTHREC ")
	r.subscribe("#")
	r.expect(1, "Warning: A grant on SYSTEM.BASE.TOPIC opens every topic")

	od := mqi.NewMQOD() // LOG-002
	od.ObjectType, od.ObjectString = mqi.MQOT_TOPIC, "/A/B/C"
	r.refused(r.guest.Open(od, mqi.MQOO_OUTPUT))
	r.expect(1, "AMQ8009W", "requested: pub\n")

	od = mqi.NewMQOD() // LOG-004, LOG-005
	od.ObjectName = "DEV.QUEUE.1"
	r.refused(r.guest.Open(od, mqi.MQOO_OUTPUT|mqi.MQOO_INQUIRE))
	r.expect(1, "AMQ8077W"+lacks+"access object DEV.QUEUE.1 [queue].", "unauthorized: put/inq\n", "CommentInsert3(put/inq)")

	r.refused(r.TryConnect("stranger")) // LOG-006, without the channel's message
	r.expect(1, "AMQ8077W: Entity 'stranger'", "object QM1 [qmgr].", "unauthorized: connect\n")

	r.MQSCAs("mqguest", "DISPLAY QLOCAL(DEV.QUEUE.1)")
	r.expect(1, "AMQ8245W"+lacks+"display object DEV.QUEUE.1 [queue].")
}

func TestUsersTextCannotForgeAnEntry(t *testing.T) {
	r := start(t, nil)
	r.subscribe("x'.\nAMQ8004I: ended\x1b\u2028")
	r.expect(1, `topic string 'x\'.\nAMQ8004I: ended\x1b\u2028'.`)
	r.refused(r.TryConnect("x\nAMQ8004I: \xff"))
	r.expect(1, `Entity 'x\nAMQ8004I: \xff' has`)
}

func TestRepeatsAreCounted(t *testing.T) {
	r := start(t, nil)
	for range 5 {
		r.subscribe("/A")
	}
	r.log.Ended(errors.New("the disk is full"))
	r.expect(3, "Message AMQ8009W was suppressed 4 times", "AMQ6119S: Queue manager 'QM1' has failed: the disk is full")
}

func TestARefusalIsWrittenAgainAfterTheInterval(t *testing.T) {
	r := start(t, nil)
	r.log.SetLimits(1<<20, time.Millisecond)
	r.subscribe("/A")
	for deadline := time.Now().Add(time.Minute); ; r.subscribe("/A") {
		text, err := os.ReadFile(r.path)
		if err != nil || time.Now().After(deadline) {
			t.Fatalf("still suppressed: %v", err)
		}
		if strings.Count(string(text), "\nAMQ8009W") > 1 {
			return
		}
	}
}

func TestAServiceThatCannotStart(t *testing.T) {
	t.Setenv("EMCUE_RUN_SERVICES", "1")
	r := start(t, nil)
	r.MQSC("DEFINE SERVICE(S) STARTCMD('/no/such/program')")
	r.MQSCAs(enginetest.Owner, "START SERVICE(S)")
	r.expect(1, "AMQ8734E: The program of service 'S'", "/no/such/program")
}

type stuckHandler struct {
	slog.Handler
	release chan struct{}
}

func (stuckHandler) Enabled(context.Context, slog.Level) bool { return true }
func (h stuckHandler) WithAttrs([]slog.Attr) slog.Handler     { return h }
func (h stuckHandler) Handle(context.Context, slog.Record) error {
	<-h.release
	return nil
}

func TestAFloodFillsThreePrivateFilesAndWaitsForNoLogger(t *testing.T) {
	stuck := stuckHandler{release: make(chan struct{})}
	defer close(stuck.release)
	r := start(t, slog.New(stuck))
	const limit, refusals = 64 << 10, 1500
	r.log.SetLimits(limit, time.Hour)
	for i := range refusals {
		r.subscribe(fmt.Sprint("flood/", i))
	}
	files, err := filepath.Glob(filepath.Join(filepath.Dir(r.path), "*"))
	if err != nil || len(files) != 3 {
		t.Fatal(files, err)
	}
	for i, file := range files {
		info, err := os.Stat(file)
		if err != nil || info.Name() != fmt.Sprintf("AMQERR0%d.LOG", i+1) || info.Size() > limit || info.Size() == 0 || info.Mode().Perm() != 0o600 {
			t.Errorf("%+v, %v", info, err)
		}
	}
	if text, err := os.ReadFile(r.path); !strings.Contains(string(text), fmt.Sprint("'flood/", refusals-1, "'")) {
		t.Errorf("the last refusal is missing: %v", err)
	}
}
