package engine_test

import (
	"fmt"
	"os"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/emcue-mq/emcue/engine"
	"github.com/emcue-mq/emcue/engine/disk"
	"github.com/emcue-mq/emcue/internal/format/pcf"
	"github.com/emcue-mq/emcue/internal/host/home"
	"github.com/emcue-mq/emcue/internal/mq"
	"github.com/emcue-mq/emcue/internal/testkit"
	"github.com/emcue-mq/emcue/mqi"
)

// figure returns the value of the series whose line matches a pattern.
func (r *rig) figure(series string) int {
	r.t.Helper()
	match := regexp.MustCompile(`(?m)^ibmmq_` + series + `.* (\d+)$`).FindStringSubmatch(r.mqsc("EMCUE METRICS QUEUES(REPORTS)"))
	if match == nil {
		r.t.Fatalf("the metrics have no %s", series)
	}
	value, err := strconv.Atoi(match[1])
	testkit.Must(r.t, err)
	return value
}

func (r *rig) discards(kind string) int {
	r.t.Helper()
	return r.figure(`qmgr_discarded_message_count\{.*kind="` + kind + `"`)
}

// tryAsking puts a message that asks for reports on REPORTS.
func (r *rig) tryAsking(report, persistence, expiry int32, body []byte) error {
	md := mqi.NewMQMD()
	md.Report, md.Persistence, md.Expiry, md.ReplyToQ = report, persistence, expiry, "REPORTS"
	return r.conn.Put1(queueOD("Q"), md, mqi.NewMQPMO(), body)
}

func (r *rig) until(what string, holds func() bool) {
	r.t.Helper()
	timeout := time.After(time.Minute)
	for tick := time.Tick(5 * time.Millisecond); !holds(); {
		select {
		case <-tick:
		case <-timeout:
			r.t.Fatalf("gave up waiting until %s", what)
		}
	}
}

func TestEveryExpiryReportArrivesHoweverManyExpireTogether(t *testing.T) {
	t.Setenv("EMCUE_MEMORY_LIMIT", "64M")
	const length, stored = 200_000, 110 // half as much again as the budget
	looking := func(options int32) func(*rig) {
		return func(r *rig) {
			q, err := r.conn.Open(queueOD("Q"), mqi.MQOO_INPUT_SHARED|mqi.MQOO_BROWSE)
			testkit.Must(r.t, err)
			if md, _, err := get(q, options, 0); md != nil || err != nil {
				r.t.Fatalf("an expired message was found: %v", err)
			}
		}
	}
	sweeping := func(r *rig) { engine.Sweep(r.qmgr) }
	for name, c := range map[string]struct {
		persistence int32
		restart     bool
		find        func(*rig)
	}{
		"the sweep":                   {mqi.MQPER_PERSISTENT, false, sweeping},
		"a get":                       {mqi.MQPER_PERSISTENT, false, looking(0)},
		"a browse":                    {mqi.MQPER_PERSISTENT, false, looking(mqi.MQGMO_BROWSE_FIRST)},
		"a get after a restart":       {mqi.MQPER_PERSISTENT, true, looking(0)},
		"deletion":                    {mqi.MQPER_PERSISTENT, false, func(r *rig) { r.mqsc("DELETE QLOCAL(Q) PURGE") }},
		"not persistent, memory full": {mqi.MQPER_NOT_PERSISTENT, false, sweeping},
	} {
		t.Run(name, func(t *testing.T) {
			store := disk.At(t.TempDir())
			r := start(t, store, "DEFINE QLOCAL(Q)\nDEFINE QLOCAL(REPORTS)\nDEFINE QLOCAL(OTHER)")
			body, count := make([]byte, length), 0
			for ; count < stored; count++ {
				body[length-1] = byte(count)
				if err := r.tryAsking(mqi.MQRO_EXPIRATION_WITH_FULL_DATA, c.persistence, 1, body); err != nil {
					refuses(t, err, mqi.MQRC_Q_SPACE_NOT_AVAILABLE, "memory budget")
					break
				}
			}
			expired := time.Now().Add(100 * time.Millisecond)
			if count < stored { // another backlog takes the room that is left
				_, err := untilRefused(t, func(int) error { return r.tryPut(queueOD("OTHER"), string(body), mqi.MQPER_NOT_PERSISTENT, 0) })
				refuses(t, err, mqi.MQRC_Q_SPACE_NOT_AVAILABLE, "memory budget")
			}
			if c.restart {
				testkit.Must(t, r.qmgr.Stop())
				r = start(t, store, "")
			}
			r.until("all have expired", func() bool { return time.Now().After(expired) })
			c.find(r)
			reports := r.open("REPORTS")
			for i := range count {
				md := mqi.NewMQMD()
				md.Version = mqi.MQMD_VERSION_2
				if n, err := reports.Get(md, mqi.NewMQGMO(), body); err != nil || n != length || body[length-1] != byte(i) {
					t.Fatalf("report %d of %d: %d bytes, %v", i, count, n, err)
				}
			}
			if r.expect(reports, ""); count < 20 {
				t.Errorf("only %d messages were put", count)
			}
		})
	}
}

// startLogging returns a queue manager with no dead-letter queue, and a way to read its error log.
func startLogging(t *testing.T, mqsc string) (*rig, func() string) {
	data := t.TempDir()
	qmgr, err := engine.Start(engine.Options{DataDir: data, Setup: []engine.Script{{Name: "setup", Text: []byte(mqsc)}}})
	testkit.Must(t, err)
	t.Cleanup(func() { testkit.Must(t, qmgr.Stop()) })
	place, err := home.Root(data).QMgr("QM1")
	testkit.Must(t, err)
	return (&rig{t: t, qmgr: qmgr}).another(), func() string {
		text, err := os.ReadFile(place.ErrorLog())
		testkit.Must(t, err)
		return string(text)
	}
}

func TestEachKindOfDiscardIsCountedAndLoggedOnce(t *testing.T) {
	putTo := func(od *mqi.MQOD) func(*rig) {
		return func(r *rig) { testkit.Must(r.t, r.tryPut(od, "x", mqi.MQPER_NOT_PERSISTENT, 0)) }
	}
	for kind, c := range map[string]struct {
		setup, logged string
		cause         func(*rig)
	}{
		"report": {"", "A report for queue 'REPORTS' was discarded, with reason 2053", func(r *rig) {
			testkit.Must(r.t, r.tryAsking(mqi.MQRO_COA, mqi.MQPER_PERSISTENT, mqi.MQEI_UNLIMITED, nil))
		}},
		"event": {
			"ALTER QLOCAL(SYSTEM.ADMIN.QMGR.EVENT) PUT(DISABLED)\nALTER QMGR LOCALEV(ENABLED) STRSTPEV(DISABLED)",
			"An event message for queue 'SYSTEM.ADMIN.QMGR.EVENT' was discarded, with reason 2051",
			func(r *rig) {
				_, err := r.conn.Open(queueOD("MISSING"), mqi.MQOO_OUTPUT)
				refuses(r.t.(*testing.T), err, mqi.MQRC_UNKNOWN_OBJECT_NAME, "MISSING")
			},
		},
		"trigger": {
			"DEFINE PROCESS(P) APPLICID(p)\nALTER QLOCAL(Q) TRIGGER TRIGTYPE(EVERY) INITQ(REPORTS) PROCESS(P)",
			"A trigger message for queue 'REPORTS' was discarded, with reason 2053", putTo(queueOD("Q")),
		},
		"duplicate":   {"ALTER QLOCAL(Q) STREAMQ(REPORTS)", "A streaming duplicate for queue 'REPORTS' was discarded", putTo(queueOD("Q"))},
		"publication": {"DEFINE SUB(S) TOPICSTR('t') DEST(REPORTS)", "A publication for queue 'REPORTS' was discarded", putTo(topicOD("t"))},
		"reply": {"", "A reply to a command for queue 'MISSING' was discarded, with reason 2085", func(r *rig) {
			md := mqi.NewMQMD()
			md.MsgType, md.Format, md.ReplyToQ = mqi.MQMT_REQUEST, mqi.MQFMT_ADMIN, "MISSING"
			ping := pcf.Message{Type: mq.MQCFT_COMMAND, Version: 1, Command: mq.MQCMD_PING_Q_MGR, MsgSeqNumber: 1, Control: mq.MQCFC_LAST}
			testkit.Must(r.t, r.conn.Put1(queueOD("SYSTEM.ADMIN.COMMAND.QUEUE"), md, mqi.NewMQPMO(), ping.Encode(md.Encoding)))
		}},
		"other": {"", "A message for queue 'SYSTEM.BROKER.CONTROL.QUEUE' was discarded", putTo(queueOD("SYSTEM.BROKER.CONTROL.QUEUE"))},
	} {
		t.Run(kind, func(t *testing.T) {
			r, log := startLogging(t, "DEFINE QLOCAL(Q)\nDEFINE QLOCAL(REPORTS) MAXDEPTH(0)\n"+c.setup)
			r.open("REPORTS") // as a trigger monitor would
			const times = 3
			for range times {
				c.cause(r)
			}
			r.until("each is counted", func() bool { return r.discards(kind) >= times })
			if count, text := r.discards(kind), log(); count != times || strings.Count(text, c.logged) != 1 || !strings.Contains(text, "The cause: ") {
				t.Errorf("%d were counted, and the log holds:\n%s", count, text)
			}
		})
	}
}

func TestDiscardsForManyQueuesDoNotFloodTheLog(t *testing.T) {
	const queues, logged = 100, 20
	r, log := startLogging(t, "DEFINE QLOCAL(Q)")
	for i := range queues {
		r.mqsc(fmt.Sprintf("ALTER QLOCAL(Q) STREAMQ(MISSING.%d)", i))
		r.put(queueOD("Q"), "x", 0)
	}
	count := r.discards("duplicate")
	testkit.Must(t, r.qmgr.Stop())
	if text := log(); count != queues || strings.Count(text, "AMQ8999W: A streaming duplicate") != logged ||
		!strings.Contains(text, fmt.Sprintf("AMQ8999W was suppressed %d times", queues-logged-1)) {
		t.Errorf("%d were counted, and the log holds:\n%s", count, text)
	}
}
