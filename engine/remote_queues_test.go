package engine_test

import (
	"errors"
	"fmt"
	"net"
	"strings"
	"testing"

	"github.com/emcue-mq/emcue/engine"
	"github.com/emcue-mq/emcue/engine/disk"
	"github.com/emcue-mq/emcue/internal/format/header"
	"github.com/emcue-mq/emcue/internal/mq"
	"github.com/emcue-mq/emcue/internal/testkit"
	"github.com/emcue-mq/emcue/mqi"
)

// server is a queue manager with a listener on loopback, and a dead-letter queue.
type server struct {
	*rig
	port string
}

func startServer(t testing.TB, name string, store *engine.Store) *server {
	qmgr := testkit.Value(engine.Start(engine.Options{Name: name, Store: store, AllowFaults: true}))(t)
	t.Cleanup(func() { _ = qmgr.Stop() }) // a test that cares has checked it
	r := (&rig{t: t, qmgr: qmgr}).another()
	_, port, _ := net.SplitHostPort(testkit.FreeAddress(r.t))
	r.mqsc("ALTER QMGR CHLAUTH(DISABLED) DEADQ(SYSTEM.DEAD.LETTER.QUEUE)\n" +
		"DEFINE LISTENER(PEERS) TRPTYPE(TCP) IPADDR('127.0.0.1') PORT(" + port + ")\nSTART LISTENER(PEERS)")
	return &server{r, port}
}

// sendTo starts a channel whose transmission queue is named after the far end.
func (s *server) sendTo(far *server, receiverSettings string) {
	name := s.qmgr.Name() + ".TO." + far.qmgr.Name()
	far.mqsc(fmt.Sprintf("DEFINE CHANNEL(%s) CHLTYPE(RCVR) %s", name, receiverSettings))
	s.mqsc(fmt.Sprintf("DEFINE QLOCAL(%[1]s) USAGE(XMITQ) REPLACE\nDEFINE CHANNEL(%[2]s) CHLTYPE(SDR) CONNAME('127.0.0.1(%[3]s)') XMITQ(%[1]s)\nSTART CHANNEL(%[2]s)",
		far.qmgr.Name(), name, far.port))
}

func (s *server) await(object mqi.MQObject) (*mqi.MQMD, string) {
	s.t.Helper()
	md, data, err := get(object, 0, 20_000)
	if md == nil {
		s.t.Fatalf("no message came to %s (%v)", object.Name, err)
	}
	return md, data
}

func (s *server) expectDeadLetter(reason int32, qName, body string) {
	s.t.Helper()
	queue := s.open("SYSTEM.DEAD.LETTER.QUEUE")
	got, data := s.await(queue)
	testkit.Must(s.t, queue.Close(0))
	md := mq.DefaultMD()
	mq.Pad(md.Format[:], got.Format)
	md.CodedCharSetID = got.CodedCharSetId
	if letter, rest, _ := header.TakeDeadLetter(&md, []byte(data)); letter.Reason != reason || letter.QName != qName || string(rest) != body || got.BackoutCount != 0 {
		s.t.Errorf("got %q behind %+v, with BackoutCount %d", rest, letter, got.BackoutCount)
	}
}

func remoteOD(qmgrName, qName string) *mqi.MQOD {
	od := queueOD(qName)
	od.ObjectQMgrName = qmgrName
	return od
}

func TestBareReceiversCarryARequestAndItsAnswersOverTwoHops(t *testing.T) {
	a, hub, b := startServer(t, "A", nil), startServer(t, "HUB", nil), startServer(t, "B", nil)
	for _, spoke := range []*server{a, b} {
		spoke.sendTo(hub, "")
		hub.sendTo(spoke, "")
		spoke.mqsc("ALTER QMGR DEFXMITQ(HUB)")
	}
	b.mqsc("DEFINE QLOCAL(WORK)")
	replies := a.open("SYSTEM.DEFAULT.MODEL.QUEUE")
	request, pmo := mqi.NewMQMD(), mqi.NewMQPMO()
	request.ReplyToQ, request.Report, request.Expiry, pmo.Options = replies.Name, mqi.MQRO_COA|mqi.MQRO_COD, 6000, mqi.MQPMO_NO_SYNCPOINT
	testkit.Must(t, a.conn.Put1(remoteOD("B", "WORK"), request, pmo, []byte("question")))

	got, _ := b.await(b.open("WORK"))
	if string(got.MsgId) != string(request.MsgId) || got.PutApplName != request.PutApplName || got.Expiry > 6000 || got.Expiry < 5000 || got.BackoutCount != 0 {
		t.Errorf("sent %+v\ngot %+v", request, got)
	}
	testkit.Must(t, b.tryPut(remoteOD(got.ReplyToQMgr, got.ReplyToQ), "answer", mqi.MQPER_NOT_PERSISTENT, mqi.MQPMO_NO_SYNCPOINT))
	for _, feedback := range []int32{mqi.MQFB_COA, mqi.MQFB_COD, mqi.MQFB_NONE} {
		if md, _ := a.await(replies); md.Feedback != feedback {
			t.Errorf("got Feedback %d, want %d", md.Feedback, feedback)
		}
	}
}

func TestALoopOfRemoteDefinitionsEndsInADeadLetter(t *testing.T) {
	a, b := startServer(t, "A", nil), startServer(t, "B", nil)
	a.sendTo(b, "")
	b.sendTo(a, "")
	a.mqsc("DEFINE QREMOTE(ROUND) RNAME(ROUND) RQMNAME(B)")
	b.mqsc("DEFINE QREMOTE(ROUND) RNAME(ROUND) RQMNAME(A)")
	a.put(queueOD("ROUND"), "dizzy", mqi.MQPMO_NO_SYNCPOINT)
	a.expectDeadLetter(mqi.MQFB_MAX_ACTIVITIES, "ROUND", "dizzy")
}

func TestWhatASenderCannotSendIsADeadLetterThere(t *testing.T) {
	a, b := startServer(t, "A", nil), startServer(t, "B", nil)
	a.sendTo(b, "MAXMSGL(500)")
	long := strings.Repeat("x", 501)
	a.put(remoteOD("B", "Q"), long, mqi.MQPMO_NO_SYNCPOINT)
	a.expectDeadLetter(mqi.MQRC_MSG_TOO_BIG_FOR_CHANNEL, "Q", long)
	a.put(queueOD("B"), "no header", mqi.MQPMO_NO_SYNCPOINT)
	a.expectDeadLetter(mqi.MQFB_XMIT_Q_MSG_ERROR, "B", "no header")
}

func (s *server) awaitShown(command, text string) {
	s.t.Helper()
	testkit.Eventually(s.t, func() error {
		if shown, err := s.qmgr.MQSC(command); !strings.Contains(shown, text) {
			return fmt.Errorf("want %s in %s (%w)", text, shown, err)
		}
		return nil
	})
}

func TestAPausedReceiverFollowsTheClockAndAStopLosesNothing(t *testing.T) {
	a, b := startServer(t, "A", nil), startServer(t, "B", nil)
	b.mqsc("DEFINE QLOCAL(Q) MAXDEPTH(1)")
	a.sendTo(b, "MRRTY(999999) MRTMR(3600000)")
	for _, body := range []string{"one", "two", "three"} {
		a.put(remoteOD("B", "Q"), body, mqi.MQPMO_NO_SYNCPOINT)
	}
	queue := b.open("Q")
	expect := func(want string) {
		t.Helper()
		if _, got := b.await(queue); got != want {
			t.Fatalf("got %s, want %s", got, want)
		}
	}
	b.awaitShown("DISPLAY CHSTATUS(A.TO.B)", "STATUS(PAUSED)")
	expect("one")
	testkit.Eventually(t, func() error { // the clock may move before the pause has read it
		b.mqsc("EMCUE CLOCK ADVANCE('1h')")
		if !strings.Contains(b.mqsc("DISPLAY QLOCAL(Q) CURDEPTH"), "CURDEPTH(1)") {
			return errors.New("it has not tried again")
		}
		return nil
	})
	b.awaitShown("DISPLAY CHSTATUS(A.TO.B)", "STATUS(PAUSED)")
	b.mqsc("STOP CHANNEL(A.TO.B)")
	a.awaitShown("DISPLAY CHSTATUS(A.TO.B)", "STATUS(RETRYING)")
	b.awaitShown("DISPLAY CHSTATUS(A.TO.B)", "STATUS(STOPPED)")
	expect("two")
	b.mqsc("START CHANNEL(A.TO.B)")
	a.mqsc("START CHANNEL(A.TO.B)")
	expect("three")
	b.expect(b.open("SYSTEM.DEAD.LETTER.QUEUE"), "")
}

func TestAChannelWithNowhereToPutAMessageEndsAndLosesNothing(t *testing.T) {
	a, b := startServer(t, "A", nil), startServer(t, "B", nil)
	b.mqsc("DEFINE QLOCAL(Q)")
	a.sendTo(b, "USEDLQ(NO)")
	for i, qName := range []string{"Q", "LATE", "Q"} {
		a.put(remoteOD("B", qName), fmt.Sprint(i), mqi.MQPMO_SYNCPOINT)
	}
	testkit.Must(t, a.conn.Cmit())
	a.awaitShown("DISPLAY CHSTATUS(A.TO.B)", "STATUS(RETRYING)")
	b.mqsc("DEFINE QALIAS(LATE) TARGET(Q)")
	a.mqsc("START CHANNEL(A.TO.B)")
	b.awaitShown("DISPLAY QLOCAL(Q) CURDEPTH", "CURDEPTH(3)")
	a.awaitShown("DISPLAY QLOCAL(B) CURDEPTH", "CURDEPTH(0)")
	b.expect(b.open("Q"), "0 1 2")
}

// fillHopsFixture leaves on QM1's transmission queue NEXT two messages that came in on a bare receiver. One has no hop left after the next.
func fillHopsFixture(t *testing.T, dir string) {
	stored, far := startServer(t, "QM1", disk.At(dir)), startServer(t, "FAR", nil)
	far.sendTo(stored, "")
	stored.sendTo(far, "")
	// Each lap is two hops, and leads to the next name.
	const laps = 15
	for lap := range laps {
		stored.mqsc(fmt.Sprintf("DEFINE QREMOTE(LAP%d) RNAME(LAP%[1]d) RQMNAME(FAR)", lap))
		far.mqsc(fmt.Sprintf("DEFINE QREMOTE(LAP%d) RNAME(LAP%d) RQMNAME(QM1)", lap, lap+1))
	}
	stored.mqsc(fmt.Sprintf("DEFINE QLOCAL(NEXT) USAGE(XMITQ)\nDEFINE QREMOTE(LAP%d) RNAME(TRAVELLED) RQMNAME(NEXT)", laps))
	far.put(remoteOD("QM1", "LAP0"), "travelled", mqi.MQPMO_NO_SYNCPOINT)
	stored.awaitShown("DISPLAY QLOCAL(NEXT) CURDEPTH", "CURDEPTH(1)")
	far.mqsc("ALTER QMGR DEFXMITQ(QM1)")
	far.put(remoteOD("NEXT", "FRESH"), "fresh", mqi.MQPMO_NO_SYNCPOINT)
	stored.awaitShown("DISPLAY QLOCAL(NEXT) CURDEPTH", "CURDEPTH(2)")
	stored.mqsc("STOP CHANNEL(QM1.TO.FAR)")
	testkit.Must(t, stored.qmgr.Stop())
}

// checkHopsFixture sends them on by an administrator's channel, on which only what was stored can hold them back.
func checkHopsFixture(r *rig) {
	next := startServer(r.t, "NEXT", nil)
	next.mqsc("DEFINE QLOCAL(BEYOND) USAGE(XMITQ)\nDEFINE QREMOTE(TRAVELLED) RNAME(Q) RQMNAME(BEYOND)\nDEFINE QALIAS(FRESH) TARGET(SYSTEM.DEFAULT.LOCAL.QUEUE)")
	(&server{rig: r}).sendTo(next, "MCAUSER('mqm')")
	next.expectDeadLetter(mqi.MQFB_MAX_ACTIVITIES, "TRAVELLED", "travelled")
	next.expectDeadLetter(mqi.MQRC_NOT_AUTHORIZED, "FRESH", "fresh")
}
