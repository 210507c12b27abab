package main

import (
	"bytes"
	"context"
	"encoding/binary"
	"fmt"
	"maps"
	"math/rand/v2"
	"regexp"
	"strconv"
	"strings"

	"github.com/emcue-mq/emcue/internal/link"
	"github.com/emcue-mq/emcue/internal/mq"
)

const (
	deadQueue     = "W.DEAD"
	reportQueue   = "W.REPORTS"
	expiringQueue = "W.EXPIRING"
	configEvents  = "SYSTEM.ADMIN.CONFIG.EVENT"
	definedPrefix = "W.DEFINED."
	numberLength  = 8
)

var ledgerQueues = []string{
	"W.PLAIN.0", "W.PLAIN.1", "W.PLAIN.2", "W.SEGMENTS", "W.BESTEF", "W.MUSTDUP", "W.COPIES", "W.STALLED", "W.SMALL", reportQueue, configEvents, deadQueue,
}

// posting names a message by the queue that it is meant for. feedback is that of a report, or an event's reason.
type posting struct {
	qName    string
	number   int
	feedback int32
}

// line is a message that the queue manager owes. If discardedAs is set, it may instead count it as a discard of that kind.
type line struct {
	posting
	persistent  bool
	discardedAs string
}

// ledger is what a queue manager has acknowledged.
type ledger struct {
	connection
	lines    map[posting]line
	lengths  map[int]int
	retained map[string]line
	defined  map[int]bool
	// discarded counts what audits have found missing since the start, by kind.
	// doubtful counts what refused writes would have brought, which may have been counted before the refusal.
	discarded, doubtful map[string]int
}

func newLedger(c connection) *ledger {
	return &ledger{c, map[posting]line{}, map[int]int{}, map[string]line{}, map[int]bool{}, map[string]int{}, map[string]int{}}
}

// numbered returns a body that starts with its number, and cannot be compressed.
func numbered(number, length int) []byte {
	var seed [32]byte
	binary.BigEndian.PutUint64(seed[:], uint64(number))
	body := make([]byte, length)
	_, _ = rand.NewChaCha8(seed).Read(body[copy(body, seed[:numberLength]):]) // never fails
	return body
}

// enter records what a write brings, if it succeeded, and passes on its result.
func (l *ledger) enter(result mq.Result, lines ...line) mq.Result {
	for _, owed := range lines {
		if result.Failed() {
			l.doubtful[owed.discardedAs]++
		} else {
			l.lines[owed.posting] = owed
		}
	}
	return result
}

// strike takes out the line of a message that has been found.
func (l *ledger) strike(found posting) line {
	l.site.Helper()
	owed, known := l.lines[found]
	if !known {
		l.site.Fatalf("%+v was never acknowledged, or has come twice", found)
	}
	delete(l.lines, found)
	return owed
}

var definedName = regexp.MustCompile(regexp.QuoteMeta(definedPrefix) + `(\d+)`)

// identify checks that a message is whole, and says which it is.
func (l *ledger) identify(qName string, md *mq.MD, data []byte) posting {
	l.site.Helper()
	const destinationAt, eventReasonAt = 12, 28 // in an MQDLH, and in an MQCFH
	switch qName {
	case deadQueue:
		qName, data = mq.Trim(data[destinationAt:][:mq.MQ_Q_NAME_LENGTH]), data[mq.MQDLH_LENGTH_1:]
	case configEvents:
		number, err := strconv.Atoi(strings.TrimPrefix(string(definedName.Find(data)), definedPrefix))
		l.site.check(err)
		return posting{qName, number, int32(binary.NativeEndian.Uint32(data[eventReasonAt:]))}
	}
	number := int(binary.BigEndian.Uint64(data))
	if length, known := l.lengths[number]; !known || !bytes.Equal(data, numbered(number, length)) {
		l.site.Fatalf("message %d on %s is damaged: it has %d bytes, and was put with %d", number, qName, len(data), length)
	}
	return posting{qName, number, md.Feedback}
}

func (c connection) close(handle mq.Hobj) {
	c.site.Helper()
	c.site.wantReason(c.Close(&link.CloseCall{Handle: handle}), mq.MQRC_NONE)
}

// each gets or browses whole messages until there are no more.
func (c connection) each(from mq.Hobj, options int32, visit func(*mq.MD, []byte)) {
	c.site.Helper()
	for {
		call := link.GetCall{Handle: from, MD: mq.DefaultMD(), GMO: mq.DefaultGMO(), Room: mq.MaxMessageLength}
		call.MD.Version, call.GMO.Version = mq.MQMD_VERSION_2, mq.MQGMO_VERSION_2
		call.GMO.Options = options | mq.MQGMO_COMPLETE_MSG | mq.MQGMO_NO_PROPERTIES
		if result := c.Get(context.Background(), &call); result != mq.OK {
			c.site.wantReason(result, mq.MQRC_NO_MSG_AVAILABLE)
			return
		}
		visit(&call.MD, call.Data)
	}
}

func (c connection) browse(qName string, visit func(*mq.MD, []byte)) {
	c.site.Helper()
	open := link.OpenCall{OD: *queue(qName), Options: mq.MQOO_BROWSE}
	c.site.wantReason(c.Open(&open), mq.MQRC_NONE)
	c.each(open.Handle, mq.MQGMO_BROWSE_NEXT, visit)
	c.close(open.Handle)
}

// audit checks that each acknowledged message is whole on its queue or the dead-letter queue, or has been counted
// as a discard, and that there are no others. It checks the retained publications and definitions too. It removes nothing.
func (l *ledger) audit() {
	l.site.Helper()
	l.site.eventually("the last messages have expired", func() (expired bool) {
		expired = true
		l.browse(expiringQueue, func(*mq.MD, []byte) { expired = false })
		return expired
	})
	found := map[posting]line{}
	for _, qName := range ledgerQueues {
		l.browse(qName, func(md *mq.MD, data []byte) {
			owed := l.strike(l.identify(qName, md, data))
			owed.discardedAs = "" // it is too late for that
			found[owed.posting] = owed
		})
	}
	for _, missing := range l.lines {
		if missing.discardedAs == "" {
			l.site.Fatalf("%+v was acknowledged, and is lost", missing)
		}
		l.discarded[missing.discardedAs]++
	}
	l.lines = found
	l.auditDiscards()
	l.auditRetained()
	shown := link.CommandCall{Text: "DISPLAY QLOCAL(" + definedPrefix + "*)"}
	l.site.wantReason(l.Command(&shown), mq.MQRC_NONE)
	defined := map[int]bool{}
	for _, match := range definedName.FindAllStringSubmatch(shown.Response, -1) {
		number, err := strconv.Atoi(match[1])
		l.site.check(err)
		defined[number] = true
	}
	if !maps.Equal(defined, l.defined) {
		l.site.Fatalf("the queues defined are %v, want %v", defined, l.defined)
	}
}

func (l *ledger) auditDiscards() {
	l.site.Helper()
	metrics := l.mqsc("EMCUE METRICS QUEUES(" + deadQueue + ")")
	for _, kind := range []string{"report", "event", "duplicate", "publication"} {
		counted := 0
		if match := regexp.MustCompile(fmt.Sprintf(`discarded_message_count\{.*kind=%q.*\} (\d+)`, kind)).FindStringSubmatch(metrics); match != nil {
			var err error
			counted, err = strconv.Atoi(match[1])
			l.site.check(err)
		}
		if missing := l.discarded[kind]; counted < missing || counted > missing+l.doubtful[kind] {
			l.site.Fatalf("%d messages of kind %q are missing, and %d were counted as discarded", missing, kind, counted)
		}
	}
	l.site.Logf("%d messages are there; discarded: %v", len(l.lines), l.discarded)
}

func (l *ledger) auditRetained() {
	l.site.Helper()
	for text, owed := range l.retained {
		call := link.SubscribeCall{SD: mq.SD{
			Version: mq.MQSD_VERSION_1, Options: mq.MQSO_CREATE | mq.MQSO_MANAGED, ObjectString: mq.VarString{Text: text},
			SubExpiry: mq.MQEI_UNLIMITED, PubPriority: mq.MQPRI_PRIORITY_AS_PUBLISHED, SubLevel: 1,
		}}
		l.site.wantReason(l.Subscribe(&call), mq.MQRC_NONE)
		var got posting
		l.each(call.Destination, 0, func(md *mq.MD, data []byte) { got = l.identify(text, md, data) })
		if got != owed.posting {
			l.site.Fatalf("%s retains %+v, want %+v", text, got, owed.posting)
		}
		l.close(call.Subscription)
		l.close(call.Destination)
	}
}

// restarted connects to a queue manager that was killed after an audit, and forgets what was not persistent.
func (l *ledger) restarted() {
	l.connection = l.site.connect()
	maps.DeleteFunc(l.lines, func(_ posting, owed line) bool { return !owed.persistent })
	for text, owed := range l.retained {
		if !owed.persistent {
			l.retained[text] = line{}
		}
	}
	clear(l.discarded)
	clear(l.doubtful)
}

// empty follows an audit. It gets every message, as programs that drain the queues would.
func (l *ledger) empty() {
	l.site.Helper()
	for _, qName := range ledgerQueues {
		handle := l.openInput(qName)
		l.each(handle, mq.MQGMO_NO_SYNCPOINT, func(md *mq.MD, data []byte) {
			got := l.strike(l.identify(qName, md, data))
			if md.Report&mq.MQRO_COD != 0 {
				l.enter(mq.OK, line{posting{reportQueue, got.number, mq.MQFB_COD}, got.persistent, "report"})
			}
		})
		l.close(handle)
	}
	l.audit()
}
