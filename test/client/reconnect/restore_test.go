package reconnect_test

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/emcue-mq/emcue/internal/testkit"
	"github.com/emcue-mq/emcue/internal/testkit/proxytest"
	"github.com/emcue-mq/emcue/mqi"
	"github.com/emcue-mq/emcue/test/internal/support"
)

// getKind is a way to get a message, outside syncpoint.
type getKind struct {
	name    string
	options int32
	room    int32
}

// getKinds all change what the program receives, except the last.
var getKinds = []getKind{
	{"truncating", mqi.MQGMO_ACCEPT_TRUNCATED_MSG | mqi.MQGMO_NO_PROPERTIES, 4},
	{"converting", mqi.MQGMO_CONVERT | mqi.MQGMO_NO_PROPERTIES, 1000},
	{"dropping properties", mqi.MQGMO_NO_PROPERTIES, 1000},
	{"joining and truncating", mqi.MQGMO_COMPLETE_MSG | mqi.MQGMO_ACCEPT_TRUNCATED_MSG | mqi.MQGMO_NO_PROPERTIES, 4},
	{"whole", mqi.MQGMO_PROPERTIES_FORCE_MQRFH2, 1000},
}

func (k getKind) descriptors() (*mqi.MQMD, *mqi.MQGMO) {
	const ebcdic = 500
	md, gmo := mqi.NewMQMD(), getOptions(k.options|mqi.MQGMO_NO_SYNCPOINT)
	md.Version, md.CodedCharSetId = mqi.MQMD_VERSION_2, ebcdic
	gmo.Version, gmo.MatchOptions = mqi.MQGMO_VERSION_3, mqi.MQMO_NONE
	return md, gmo
}

// received is all that a program sees of a message.
type received struct {
	MD   mqi.MQMD
	Data string
}

func (k getKind) register(q mqi.MQObject, deliver func(received)) error {
	cbd := mqi.NewMQCBD()
	cbd.MaxMsgLength = k.room
	cbd.CallbackFunction = func(_ *mqi.MQQueueManager, _ *mqi.MQObject, md *mqi.MQMD, gmo *mqi.MQGMO, data []byte, context *mqi.MQCBC, _ *mqi.MQReturn) {
		if context.CallType == mqi.MQCBCT_MSG_REMOVED {
			deliver(received{*md, string(data[:gmo.ReturnedLength])})
		}
	}
	md, gmo := k.descriptors()
	return q.CB(mqi.MQOP_REGISTER, cbd, md, gmo)
}

// putPayment puts a message that has a property, and asks for reports of its arrival and delivery on REPORTS.
func (p program) putPayment(q mqi.MQObject, number int, flags int32) {
	p.t.Helper()
	md, pmo := mqi.NewMQMD(), mqi.NewMQPMO()
	md.Version, md.MsgFlags, md.Format, md.CodedCharSetId = mqi.MQMD_VERSION_2, flags, mqi.MQFMT_STRING, 1208
	md.Report, md.ReplyToQ = mqi.MQRO_COA|mqi.MQRO_COD, "REPORTS"
	if flags != 0 {
		pmo.Options |= mqi.MQPMO_LOGICAL_ORDER
	}
	handle := testkit.Value(p.CrtMH(mqi.NewMQCMHO()))(p.t)
	testkit.Must(p.t, handle.SetMP(mqi.NewMQSMPO(), "number", mqi.NewMQPD(), int32(number)))
	pmo.OriginalMsgHandle = handle
	testkit.Must(p.t, q.Put(md, pmo, fmt.Appendf(nil, "PAY £%d TO BOB", number)))
	testkit.Must(p.t, handle.DltMH(mqi.NewMQDMHO()))
}

// browse returns a queue's messages in order, with their properties.
func (w *world) browse(name string) (all []received) {
	w.t.Helper()
	p := w.local()
	for message, err := range p.open(name, mqi.MQOO_BROWSE).Messages(w.t.Context(), nil, getOptions(mqi.MQGMO_BROWSE_FIRST|mqi.MQGMO_PROPERTIES_FORCE_MQRFH2)) {
		testkit.Must(w.t, err)
		all = append(all, received{*message.MD, string(message.Data)})
	}
	testkit.Must(w.t, p.Disc())
	return all
}

func (w *world) wantMessages(name string, want []received) {
	w.t.Helper()
	if diff := cmp.Diff(want, w.browse(name)); diff != "" {
		w.t.Fatalf("%s has changed (-want +got):\n%s", name, diff)
	}
}

func (w *world) wantReports(arrivals, deliveries int) {
	w.t.Helper()
	got := map[int32]int{}
	for _, report := range w.browse("REPORTS") {
		got[report.MD.Feedback]++
	}
	if got[mqi.MQFB_COA] != arrivals || got[mqi.MQFB_COD] != deliveries {
		w.t.Fatalf("got %d reports of arrival and %d of delivery, want %d and %d", got[mqi.MQFB_COA], got[mqi.MQFB_COD], arrivals, deliveries)
	}
}

// stopInOutage has a consumer take the first message, lose the reply, and stop before it has reconnected.
func (w *world) stopInOutage(kind getKind, name string) (program, mqi.MQObject) {
	t, p := w.t, w.client()
	q := p.open(name, mqi.MQOO_INPUT_SHARED)
	gate := make(chan struct{})
	cbd := mqi.NewMQCBD()
	cbd.MaxMsgLength, cbd.Options = kind.room, mqi.MQCBDO_START_CALL
	cbd.CallbackFunction = func(_ *mqi.MQQueueManager, _ *mqi.MQObject, _ *mqi.MQMD, _ *mqi.MQGMO, data []byte, context *mqi.MQCBC, _ *mqi.MQReturn) {
		switch context.CallType {
		case mqi.MQCBCT_START_CALL: // the next reply is the get's
			w.Forward("")
			w.CutNext(proxytest.ToClient, func() { close(gate) })
		case mqi.MQCBCT_MSG_REMOVED:
			t.Errorf("the consumer received %q through the cut", data)
		}
	}
	md, gmo := kind.descriptors()
	testkit.Must(t, q.CB(mqi.MQOP_REGISTER, cbd, md, gmo))
	testkit.Must(t, p.Ctl(mqi.MQOP_START, mqi.NewMQCTLO()))
	receive(t, gate)
	testkit.Must(t, p.Ctl(mqi.MQOP_STOP, mqi.NewMQCTLO()))
	return p, q
}

func TestACutAndCancelledGetLeavesNoTrace(t *testing.T) {
	endings := map[string]func(w *world, p program, q mqi.MQObject, first received){
		"MQCLOSE": func(w *world, _ program, q mqi.MQObject, _ received) { testkit.Must(w.t, q.Close(0)) },
		"MQDISC":  func(w *world, p program, _ mqi.MQObject, _ received) { testkit.Must(w.t, p.Disc()) },
		"another get": func(w *world, _ program, q mqi.MQObject, _ received) {
			_, err := q.Get(mqi.NewMQMD(), getOptions(0), nil)
			wantReason(w.t, err, mqi.MQRC_TRUNCATED_MSG_FAILED)
		},
		"no more calls": func(w *world, _ program, _ mqi.MQObject, first received) {
			_, err := w.local().open("Q", mqi.MQOO_BROWSE).Receive(w.t.Context(), &first.MD, getOptions(mqi.MQGMO_BROWSE_FIRST|mqi.MQGMO_WAIT))
			testkit.Must(w.t, err)
		},
	}
	for _, kind := range getKinds {
		for name, ending := range endings {
			t.Run(kind.name+"/"+name, func(t *testing.T) {
				w := newWorldOnDisk(t)
				local := w.local()
				q := local.open("Q", inAndOut)
				local.putPayment(q, 1, mqi.MQMF_SEGMENT)
				local.putPayment(q, 2, mqi.MQMF_LAST_SEGMENT)
				local.putPayment(q, 3, 0)
				_, err := get(q, mqi.MQGMO_SYNCPOINT)
				testkit.Must(t, err)
				testkit.Must(t, local.Back())
				w.restart() // so that the messages are only on disk
				before := w.browse("Q")

				p, cut := w.stopInOutage(kind, "Q")
				if len(w.browse("Q")) == len(before) {
					t.Fatal("the get that was cut took no message")
				}
				w.up()
				ending(w, p, cut, before[0])
				w.wantMessages("Q", before)
				w.wantReports(3, 0)
				w.restart()
				w.wantMessages("Q", before)
				w.wantReports(3, 0)
			})
		}
	}
}

func TestAPublicationIsRestoredAfterItsOtherCopyHasGone(t *testing.T) {
	w := newWorldOnDisk(t)
	w.mqsc("DEFINE SUB(A) TOPICSTR('news') DEST(Q)\nDEFINE SUB(B) TOPICSTR('news') DEST(OTHER)")
	testkit.Must(t, putAs(mqi.MQPER_PERSISTENT, w.local().openBy(news(), mqi.MQOO_OUTPUT), 0, "one body"))
	before := w.browse("Q")
	p, _ := w.stopInOutage(getKinds[0], "Q")
	wantTexts(t, w.contents("OTHER"), "one body")
	w.up()
	testkit.Must(t, p.Disc())
	w.restart()
	w.wantMessages("Q", before)
}

func TestAMessageThatWasNeverWrittenIsRestoredOnDisk(t *testing.T) {
	w := newWorldOnDisk(t)
	p := w.client()
	q := p.open("Q", mqi.MQOO_INPUT_SHARED)
	ctx, cancel := context.WithCancel(t.Context())
	done := inBackground(func() error { _, err := q.Receive(ctx, nil, nil); return err })
	for deadline := time.Now().Add(patience); !strings.Contains(w.mqsc("DISPLAY QSTATUS(Q) TYPE(HANDLE) HSTATE"), "HSTATE(ACTIVE)"); {
		if time.Now().After(deadline) {
			t.Fatal("the get did not wait")
		}
	}
	w.Forward("")
	w.CutNext(proxytest.ToClient, nil)
	testkit.Must(t, put(w.local().open("Q", mqi.MQOO_OUTPUT), 0, "handed over"))
	cancel()
	if err := receive(t, done); !errors.Is(err, context.Canceled) {
		t.Fatalf("got %v, want a cancellation", err)
	}
	w.up()
	testkit.Must(t, p.Disc())
	w.restart()
	wantTexts(t, w.contents("Q"), "handed over")
}

func TestAMessageThatWasReceivedDoesNotComeAgain(t *testing.T) {
	for name, meanwhile := range map[string]func(*world){"a break": func(*world) {}, "a restart": (*world).restart} {
		t.Run(name, func(t *testing.T) {
			w := newWorldOnDisk(t)
			local, p := w.local(), w.client()
			local.putPayment(local.open("Q", mqi.MQOO_OUTPUT), 1, 0)
			q := p.open("Q", inAndOut)
			cut := make(chan struct{})
			w.CutAfterReply(func() { close(cut) })
			wantGet(t, q, 0, "PAY £1 TO BOB")
			receive(t, cut)
			w.wantReports(1, 0)
			meanwhile(w)
			wantTexts(t, drain(t, q))
			w.wantReports(1, 1)
		})
	}
}

func TestADeliveryIsReportedWithoutAnotherCall(t *testing.T) {
	w := newWorld(t)
	local := w.local()
	local.putPayment(local.open("Q", mqi.MQOO_OUTPUT), 1, 0)
	wantGet(t, w.client().open("Q", inAndOut), 0, "PAY £1 TO BOB")
	reports := local.open("REPORTS", mqi.MQOO_INPUT_SHARED)
	for _, want := range []int32{mqi.MQFB_COA, mqi.MQFB_COD} {
		report := testkit.Value(reports.Receive(t.Context(), nil, getOptions(mqi.MQGMO_WAIT)))(t)
		if report.MD.Feedback != want {
			t.Errorf("got feedback %d, want %d", report.MD.Feedback, want)
		}
	}
}

// logLines is a logger's destination.
type logLines chan string

func (l logLines) Write(line []byte) (int, error) {
	l <- string(line)
	return len(line), nil
}

func TestAMessageInDoubtIsLoggedAndHoldsNothingUp(t *testing.T) {
	w, lines := newWorldOnDisk(t), make(logLines, 1000)
	w.logger = slog.New(slog.NewTextHandler(lines, nil))
	w.restart()
	local := w.local()
	q := local.open("OTHER", mqi.MQOO_OUTPUT)
	local.putPayment(q, 1, 0)
	testkit.Must(t, q.Close(0))
	want := fmt.Sprintf("Message %X from queue 'OTHER' may not have reached", w.browse("OTHER")[0].MD.MsgId)
	w.stopInOutage(getKinds[0], "OTHER")
	if shown := w.mqsc("DISPLAY QSTATUS(OTHER) UNCOM"); !strings.Contains(shown, "UNCOM(NO)") {
		t.Errorf("the message would keep its queue from being cleared or deleted:\n%s", shown)
	}
	w.restart()
	for !strings.Contains(receive(t, lines), want) {
	}
	wantTexts(t, w.contents("OTHER"))
}

// A temporary queue ends with the connection, so its message comes in the lost reply, as every one does from an older queue manager.
func TestAReplayedMessageWaitsForTheSameGetAndIsNeverPut(t *testing.T) {
	w := newWorld(t)
	q := w.client().open("TEMPORARY", inAndOut)
	testkit.Must(t, put(q, 0, "reply"))
	ctx, cancel := context.WithCancel(t.Context())
	done := w.loseReply(func() error { _, err := q.Receive(ctx, nil, getOptions(mqi.MQGMO_WAIT)); return err })
	cancel()
	if err := receive(t, done); !errors.Is(err, context.Canceled) {
		t.Fatalf("got %v, want a cancellation", err)
	}
	w.up()
	_, err := get(q, mqi.MQGMO_SYNCPOINT)
	wantReason(t, err, mqi.MQRC_NO_MSG_AVAILABLE)
	message := testkit.Value(q.Receive(t.Context(), nil, getOptions(0)))(t)
	wantTexts(t, append(drain(t, q), string(message.Data)), "reply")
}

// The consumer is stopped at every break, and goes on with the next kind of get. So every get that is cut is also cancelled.
func TestRandomCutsOfCancelledGetsChangeNoMessage(t *testing.T) {
	w := newWorldOnDisk(t)
	local, count := w.local(), 3**unitsEach
	source := local.open("Q", mqi.MQOO_OUTPUT|mqi.MQOO_BROWSE)
	for i := range count {
		local.putPayment(source, i, 0)
	}
	want := make([][]received, len(getKinds))
	for i, kind := range getKinds {
		want[i] = kind.browse(t, source)
	}

	p, stop := w.client(), func(p program) { _ = p.Ctl(mqi.MQOP_STOP, mqi.NewMQCTLO()) } // it may have stopped already
	q := p.open("Q", mqi.MQOO_INPUT_SHARED)
	p.handleEvents(func(event *mqi.MQReturn, _ *mqi.MQCBC) {
		if event.MQRC == mqi.MQRC_RECONNECTING {
			stop(p)
		}
	})
	w.CutAtRandom(*cutSeed, cutSpan)
	got, rounds := 0, 0
	for ; got < count && !t.Failed(); rounds++ {
		at := rounds % len(getKinds)
		testkit.Must(t, getKinds[at].register(q, func(message received) {
			if diff := cmp.Diff(want[at][got], message); diff != "" {
				t.Errorf("message %d, by a %s get (-want +got):\n%s", got, getKinds[at].name, diff)
			}
			got++
			if got == count || t.Failed() {
				stop(p)
			}
		}))
		testkit.Must(t, receive(t, inBackground(func() error { return p.Ctl(mqi.MQOP_START_WAIT, mqi.NewMQCTLO()) })))
	}
	w.CutAtRandom(0, 0)
	testkit.Must(t, p.Disc())
	t.Logf("%d cuts, %d stops, %d messages", w.Cuts(), rounds, got)
	if rounds < 2*len(getKinds) {
		t.Error("that is too few to show anything")
	}
	w.restart()
	w.wantMessages("Q", nil)
	w.wantReports(count, count)
}

// browse returns what this kind of get would receive of each message.
func (k getKind) browse(t *testing.T, q mqi.MQObject) (all []received) {
	for option := mqi.MQGMO_BROWSE_FIRST; ; option = mqi.MQGMO_BROWSE_NEXT {
		md, gmo := k.descriptors()
		gmo.Options |= option
		buffer := make([]byte, k.room)
		switch _, err := q.Get(md, gmo, buffer); support.Reason(err) {
		case mqi.MQRC_NO_MSG_AVAILABLE:
			return all
		case mqi.MQRC_TRUNCATED_MSG_ACCEPTED:
		default:
			testkit.Must(t, err)
		}
		all = append(all, received{*md, string(buffer[:gmo.ReturnedLength])})
	}
}

func TestACutGetLosesNothingFromATemporaryQueueThatWasOpenedAgainByName(t *testing.T) {
	w := newWorld(t)
	p := w.client()
	q := p.open(p.open("TEMPORARY", mqi.MQOO_INQUIRE).Name, inAndOut)
	testkit.Must(t, put(q, 0, "reply"))
	testkit.Must(t, w.cutDuring(proxytest.ToClient, func() error { wantGet(t, q, 0, "reply"); return nil }))
	wantTexts(t, drain(t, q))
}
