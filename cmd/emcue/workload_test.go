package main

import (
	"context"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/emcue-mq/emcue/internal/link"
	"github.com/emcue-mq/emcue/internal/mq"
)

const workloadObjects = `DEFINE QLOCAL(W.DEAD) MAXDEPTH(100)
DEFINE QLOCAL(W.PLAIN.0) MAXDEPTH(999999)
DEFINE QLOCAL(W.PLAIN.1) MAXDEPTH(999999)
DEFINE QLOCAL(W.PLAIN.2) MAXDEPTH(999999)
DEFINE QLOCAL(W.REPORTS) MAXDEPTH(999999)
DEFINE QLOCAL(W.EXPIRING) MAXDEPTH(999999)
DEFINE QLOCAL(W.SEGMENTS) MAXDEPTH(999999) MAXMSGL(32768)
DEFINE QLOCAL(W.COPIES) MAXDEPTH(999999)
DEFINE QLOCAL(W.BESTEF) MAXDEPTH(999999) STREAMQ(W.COPIES) STRMQOS(BESTEF)
DEFINE QLOCAL(W.MUSTDUP) MAXDEPTH(999999) STREAMQ(W.COPIES) STRMQOS(MUSTDUP)
DEFINE QLOCAL(W.STALLED) MAXDEPTH(999999)
DEFINE QLOCAL(W.SMALL) MAXDEPTH(5)
DEFINE TOPIC(W.NEWS) TOPICSTR('w/news') PMSGDLV(ALLAVAIL) NPMSGDLV(ALLAVAIL) USEDLQ(YES)
DEFINE SUB(W.STALLED) TOPICSTR('w/news') DEST(W.STALLED) PSPROP(NONE)
DEFINE SUB(W.SMALL) TOPICSTR('w/news') DEST(W.SMALL) PSPROP(NONE)
ALTER QLOCAL(SYSTEM.ADMIN.CONFIG.EVENT) MAXDEPTH(40) DEFPSIST(YES)
ALTER QMGR DEADQ(W.DEAD)`

// workload draws seeded random work from every kind of write, and keeps a ledger of what was acknowledged.
// Any write may be refused for want of room. Any other failure ends the test.
type workload struct {
	*ledger
	// longest bounds the bodies, and persistentPercent is the share of messages that are persistent.
	longest, persistentPercent int
	// acknowledged and refused count the writes of each kind.
	acknowledged, refused map[string]int

	random *rand.Rand
	// last numbers the messages and definitions.
	last int
}

// newWorkload defines its objects on the running queue manager.
func (s *site) newWorkload(seed uint64) *workload {
	s.Logf("the workload's seed is %d", seed)
	c := s.connect()
	for command := range strings.Lines(workloadObjects) {
		c.mqsc(strings.TrimSpace(command))
	}
	c.mqsc("ALTER QMGR CONFIGEV(ENABLED)")
	c.mqsc("CLEAR QLOCAL(" + configEvents + ")")
	return &workload{
		ledger: newLedger(c), longest: 1 << 20, persistentPercent: 50,
		acknowledged: map[string]int{}, refused: map[string]int{}, random: rand.New(rand.NewPCG(seed, 0)),
	}
}

var writes = map[string]func(*workload) mq.Result{
	"put": (*workload).putPlain, "unit of work": (*workload).putUnit, "get": (*workload).getPlain,
	"arrival report": (*workload).putForArrivalReport, "expiry report": (*workload).putToExpire,
	"segments": (*workload).putSegments, "streaming": (*workload).putStreamed,
	"publication": (*workload).publish, "retained": (*workload).retain, "definition": (*workload).define,
}

var refusalsForRoom = []int32{
	mq.MQRC_Q_SPACE_NOT_AVAILABLE, mq.MQRC_STORAGE_NOT_AVAILABLE, mq.MQRC_PUT_NOT_RETAINED, mq.MQRC_PUBLICATION_FAILURE, mq.MQRC_BACKED_OUT,
}

// run makes so many more writes.
func (w *workload) run(steps int) {
	w.site.Helper()
	kinds := slices.Sorted(maps.Keys(writes))
	for range steps {
		kind := kinds[w.random.IntN(len(kinds))]
		switch result := writes[kind](w); {
		case !result.Failed():
			w.acknowledged[kind]++
		case slices.Contains(refusalsForRoom, result.Reason):
			w.refused[kind]++
		default:
			w.site.Fatalf("write %d, of kind %q, gave %+v", w.last, kind, result)
		}
	}
}

// wantShortage fails a run that never met the limit, or that left a kind of write untried.
func (w *workload) wantShortage() {
	w.site.Helper()
	w.site.Logf("acknowledged: %v; refused: %v", w.acknowledged, w.refused)
	if len(w.acknowledged) < len(writes) || len(w.refused) == 0 {
		w.site.Fatal("the workload must have each kind of write acknowledged, and some write refused")
	}
}

// draft is a put that has not been made.
type draft struct {
	link.PutCall
	number int
}

func (w *workload) draft(to *mq.OD) *draft {
	w.last++
	length := numberLength + w.random.IntN(w.longest>>w.random.IntN(8))
	w.lengths[w.last] = length
	d := &draft{link.PutCall{OD: to, MD: mq.DefaultMD(), PMO: mq.DefaultPMO(), Body: numbered(w.last, length)}, w.last}
	d.MD.Version, d.MD.Persistence, d.MD.ReplyToQ = mq.MQMD_VERSION_2, mq.MQPER_NOT_PERSISTENT, mq.NewName(reportQueue)
	if w.random.IntN(100) < w.persistentPercent {
		d.MD.Persistence = mq.MQPER_PERSISTENT
	}
	return d
}

// on returns the ledger's line for the draft, or a message made from it, on a queue.
func (d *draft) on(qName string, feedback int32, discardedAs string) line {
	return line{posting{qName, d.number, feedback}, d.MD.Persistence == mq.MQPER_PERSISTENT, discardedAs}
}

func (w *workload) send(d *draft, lines ...line) mq.Result {
	return w.enter(w.Put(&d.PutCall), lines...)
}

func (w *workload) plainQueue() string { return fmt.Sprint("W.PLAIN.", w.random.IntN(3)) }

// putPlain asks for a report of delivery, which getPlain expects.
func (w *workload) putPlain() mq.Result {
	qName := w.plainQueue()
	d := w.draft(queue(qName))
	d.MD.Report = mq.MQRO_COD_WITH_FULL_DATA
	return w.send(d, d.on(qName, 0, ""))
}

func (w *workload) putUnit() mq.Result {
	var lines []line
	for range 1 + w.random.IntN(4) {
		qName := w.plainQueue()
		d := w.draft(queue(qName))
		d.PMO.Options = mq.MQPMO_SYNCPOINT
		if result := w.Put(&d.PutCall); result.Failed() {
			w.site.wantReason(w.Backout(), mq.MQRC_NONE)
			return result
		}
		lines = append(lines, d.on(qName, 0, ""))
	}
	if w.random.IntN(4) == 0 {
		return w.Backout()
	}
	return w.enter(w.Commit(), lines...)
}

func (w *workload) getPlain() mq.Result {
	qName := w.plainQueue()
	call, result := w.getOne(qName)
	if result.Reason == mq.MQRC_NO_MSG_AVAILABLE {
		return mq.OK
	} else if result.Failed() {
		w.doubtful["report"]++
		return result
	}
	got := w.strike(w.identify(qName, &call.MD, call.Data))
	if call.MD.Report&mq.MQRO_COD == 0 {
		return result
	}
	return w.enter(result, line{posting{reportQueue, got.number, mq.MQFB_COD}, got.persistent, "report"})
}

func (w *workload) getOne(qName string) (*link.GetCall, mq.Result) {
	handle := w.openInput(qName)
	defer w.close(handle)
	call := &link.GetCall{Handle: handle, MD: mq.DefaultMD(), GMO: mq.DefaultGMO(), Room: mq.MaxMessageLength}
	result := w.Get(context.Background(), call)
	call.Data = slices.Clone(call.Data) // it lasts only until the next call
	return call, result
}

func (w *workload) putForArrivalReport() mq.Result {
	qName := w.plainQueue()
	d := w.draft(queue(qName))
	d.MD.Report = mq.MQRO_COA_WITH_FULL_DATA
	return w.send(d, d.on(qName, 0, ""), d.on(reportQueue, mq.MQFB_COA, "report"))
}

// putToExpire enters only the report. Now and then it browses, so that some expire while room is short.
func (w *workload) putToExpire() mq.Result {
	if w.random.IntN(8) == 0 {
		w.browse(expiringQueue, func(*mq.MD, []byte) {})
	}
	d := w.draft(queue(expiringQueue))
	d.MD.Report, d.MD.Expiry = mq.MQRO_EXPIRATION_WITH_FULL_DATA, 1
	return w.send(d, d.on(reportQueue, mq.MQFB_EXPIRATION, "report"))
}

func (w *workload) putSegments() mq.Result {
	d := w.draft(queue("W.SEGMENTS"))
	d.MD.MsgFlags = mq.MQMF_SEGMENTATION_ALLOWED
	return w.send(d, d.on("W.SEGMENTS", 0, ""))
}

func (w *workload) putStreamed() mq.Result {
	qName, discardedAs := "W.MUSTDUP", ""
	if w.random.IntN(2) == 0 {
		qName, discardedAs = "W.BESTEF", "duplicate"
	}
	d := w.draft(queue(qName))
	return w.send(d, d.on(qName, 0, ""), d.on("W.COPIES", 0, discardedAs))
}

// publish soon fills W.SMALL, whose copies are then dead letters.
func (w *workload) publish() mq.Result {
	d := w.draft(topic("w/news"))
	return w.send(d, d.on("W.STALLED", 0, "publication"), d.on("W.SMALL", 0, "publication"))
}

func (w *workload) retain() mq.Result {
	text := fmt.Sprint("w/kept/", w.random.IntN(200))
	d := w.draft(topic(text))
	d.PMO.Options = mq.MQPMO_RETAIN
	result := w.Put(&d.PutCall)
	if !result.Failed() {
		w.retained[text] = d.on(text, 0, "")
	}
	return result
}

// define makes or deletes an object, which raises an event.
func (w *workload) define() mq.Result {
	w.last++
	number, verb, reason := w.last, "DEFINE", int32(mq.MQRC_CONFIG_CREATE_OBJECT)
	if defined := slices.Sorted(maps.Keys(w.defined)); len(defined) > 0 && w.random.IntN(4) == 0 {
		number, verb, reason = defined[w.random.IntN(len(defined))], "DELETE", mq.MQRC_CONFIG_DELETE_OBJECT
	}
	call := link.CommandCall{Text: fmt.Sprintf("%s QLOCAL(%s%d)", verb, definedPrefix, number)}
	if result := w.Command(&call); result.Failed() {
		return result
	}
	if call.Outcome != link.CommandDone {
		if !strings.Contains(call.Response, "memory") && !strings.Contains(call.Response, "disk") {
			w.site.Fatalf("%s: %s", call.Text, call.Response)
		}
		return mq.Fail(mq.MQRC_Q_SPACE_NOT_AVAILABLE, call.Response)
	}
	w.defined[number] = true
	if verb == "DELETE" {
		delete(w.defined, number)
	}
	return w.enter(mq.OK, line{posting{configEvents, number, reason}, true, "event"})
}
