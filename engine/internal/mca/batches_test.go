package mca_test

import (
	"bytes"
	"context"
	"net"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/emcue-mq/emcue/engine/internal/mca"
	"github.com/emcue-mq/emcue/engine/internal/message"
	"github.com/emcue-mq/emcue/internal/format/header"
	"github.com/emcue-mq/emcue/internal/mq"
	"github.com/emcue-mq/emcue/internal/testkit"
)

func throwaways(t *testing.T, sender, receiver string) (a, b *end) {
	return newEnd(t, "A", senderScript+sender, nil), newEnd(t, "B", receiverScript+receiver, nil)
}

func TestTheEndsAgreeOnTerms(t *testing.T) {
	a, b := throwaways(t, "BATCHSZ(7) MAXMSGL(0) HBINT(5)", "MAXMSGL(9000) HBINT(9) NPMSPEED(NORMAL)")
	agree := func(want mca.Terms) {
		t.Helper()
		r := start(a, b, nil)
		same(t, r.sender.Terms, want)
		same(t, r.taker.Terms, want)
		same(t, r.sender.Peer.QMgrName+r.taker.Peer.QMgrName, "BA")
		r.quiesce()
	}
	agree(mca.Terms{BatchSize: 7, MaxMsgLength: 9000, SeqWrap: 999_999_999, Heartbeat: 9})
	b.mqsc("ALTER QMGR MAXUMSGS(3)\nALTER CHANNEL(C) CHLTYPE(RCVR) HBINT(0) NPMSPEED(FAST) MAXMSGL(0)")
	agree(mca.Terms{BatchSize: 3, MaxMsgLength: 4 << 20, SeqWrap: 999_999_999, Fast: true})

	b.mqsc("ALTER CHANNEL(C) CHLTYPE(RCVR) SEQWRAP(100)")
	why := start(a, b, nil).ends(mca.WrapDiffers)
	same(t, [2]int64{why.Sent, why.Expected}, [2]int64{999_999_999, 100})
	start(a, newEnd(t, "B", senderScript, nil), nil).ends(mca.WrongType)
}

func TestAPingComesBack(t *testing.T) {
	a, b := throwaways(t, "", "")
	near, far := net.Pipe()
	r := meet(a, b, near, far, mca.ToPing)
	r.done.Go(func() { r.received = r.taker.Echo(context.Background()) })
	same(t, r.sender.Ping(context.Background(), 32768), nil)
	r.done.Wait()
	same(t, r.received, nil)
	same(t, len(a.MCA.Saved(""))+len(b.MCA.Saved("")), 0)
}

func TestABatchEndsAtBATCHSZOrBATCHLIM(t *testing.T) {
	for attributes, batches := range map[string]int64{"": 3, "BATCHSZ(10)": 12, "BATCHLIM(1)": 40} {
		a, b := pair(t, attributes, "")
		a.put("Q", numbers(1, 120))
		r := start(a, b, nil)
		b.gets(numbers(1, 120))
		r.quiesce()
		for _, s := range []mca.Status{r.sender.Status(), r.taker.Status()} {
			same(t, [4]int64{s.Batches, s.Messages, s.LastSequence, s.CurrentSequence}, [4]int64{batches, 120, 120, 120})
		}
		same(t, a.saved().Position, b.saved().Position)
		a.restart()
		same(t, a.depth("X"), 0)
	}
}

func TestBATCHINTKeepsABatchOpenAndFastMessagesPassIt(t *testing.T) {
	a, b := throwaways(t, "BATCHINT(60000)", "")
	r := start(a, b, nil)
	a.put("Q", "1 ~fast 2")
	b.gets("~fast")
	a.await(func() bool { return r.taker.Status().CurrentMessages == 2 })
	same(t, b.depth("Q"), 0)
	a.must(a.Clock.Advance(time.Minute))
	b.gets("1 2")
	r.quiesce()
	same(t, a.saved().LastSequence, 2)
}

func TestOrderIsKeptWithinAPriority(t *testing.T) {
	for sequence, want := range map[string]string{"PRIORITY": "high ~1 2 ~3 4", "FIFO": "~1 2 ~3 4 high"} {
		a, b := throwaways(t, "\nALTER QLOCAL(X) MSGDLVSQ("+sequence+")", "\nALTER QLOCAL(Q) MSGDLVSQ(FIFO)")
		a.put("Q", "~1 2 ~3 4")
		a.put("Q", "high", func(m *message.Message) { m.MD.Priority = 9 })
		start(a, b, nil)
		b.gets(want)
	}
}

func TestNumbersWrapAndNormalSpeedNumbersEverything(t *testing.T) {
	a, b := pair(t, "SEQWRAP(100) NPMSPEED(NORMAL)", "SEQWRAP(100)")
	carry(a, b, numbers(1, 100))
	same(t, b.saved().LastSequence, 100)
	carry(a, b, numbers(1, 130)+" ~np")
	same(t, [2]int64{a.saved().LastSequence, b.saved().LastSequence}, [2]int64{31, 31})
}

func TestDISCINTEndsAnIdleChannel(t *testing.T) {
	a, b := throwaways(t, "DISCINT(60)", "")
	r := start(a, b, nil)
	a.await(func() bool { return r.sender.Status().Substate == mq.MQCHSSTATE_IN_MQGET })
	a.must(a.Clock.Advance(time.Minute))
	same(t, r.ends(mca.Idle).Remote, false)
	same(t, r.received.Remote, true)
}

func TestAReceiverThatStopsLosesNoFastMessage(t *testing.T) {
	a, b := throwaways(t, "", "")
	a.put("Q", strings.Repeat("~m ", 3000))
	r := start(a, b, nil)
	a.await(func() bool { return b.depth("Q") > 0 })
	r.taker.Quiesce()
	same(t, r.ends(mca.Stopped).Remote, true)
	same(t, a.depth("X")+b.depth("Q"), 3000)
}

func TestAMessageKeepsItsPropertiesAndItsTimeLeft(t *testing.T) {
	a, b := throwaways(t, "PROPCTL(NONE)", "")
	properties := []mq.Property{{Name: "usr.a", Type: mq.MQTYPE_STRING, Value: []byte("b")}}
	a.put("Q", "m", func(m *message.Message) {
		m.Properties, m.MD.Expiry, m.Expires = properties, 36_000, message.Deadline(a.Env.Now(), 36_000)
	})
	a.must(a.Clock.Advance(50 * time.Minute))
	b.must(b.Clock.Advance(1000 * time.Hour))
	r := start(a, b, nil)
	var got []*message.Message
	b.await(func() bool { got = b.drain("Q"); return got != nil })
	same(t, r.sender.Status().QueueTime[0]/time.Minute.Microseconds(), 50)
	if left := message.Remaining(got[0].Expires, b.Env.Now); left < 5700 || left > 6000 || !reflect.DeepEqual(got[0].Properties, properties) {
		t.Errorf("it has %d tenths left, and %v", left, got[0].Properties)
	}
}

func TestWhatCannotBeSentIsRejectedAndTheRestGoes(t *testing.T) {
	a, b := pair(t, "MAXMSGL(10)", "")
	a.put("Q", "1 longer-than-ten")
	a.put("X", "no-header")
	a.put("X", "own", func(m *message.Message) {
		inner := mq.DefaultMD()
		m.SetData(header.PrependTransmission(&inner, m.Body.Data, "Q", "B", 1208))
		m.MD.Format = inner.Format
	})
	why := start(a, b, nil).ends(mca.Undeliverable) // there is no DEADQ
	same(t, why.Remote, false)
	b.gets("1")
	same(t, a.depth("X"), 3)

	a.mqsc("ALTER QMGR DEADQ(DLQ)")
	start(a, b, nil)
	b.gets("own")
	var reasons []int32
	for _, m := range a.drain("DLQ") {
		reasons = append(reasons, int32(m.Body.Data[8])|int32(m.Body.Data[9])<<8)
	}
	if !reflect.DeepEqual(reasons, []int32{mq.MQRC_MSG_TOO_BIG_FOR_CHANNEL, mq.MQFB_XMIT_Q_MSG_ERROR}) {
		t.Errorf("the dead letters have the reasons %v", reasons)
	}
}

func TestAnUndeliverableMessageStaysWithThoseBehindIt(t *testing.T) {
	a, b := pair(t, "", "")
	a.put("Q", "1")
	a.put("NOWHERE", "~lost")
	a.put("Q", "2")
	a.put("NOWHERE", "stuck")
	a.put("Q", "3 ~fast")
	why := start(a, b, nil).ends(mca.Undeliverable)
	same(t, why, mca.Ending{Cause: mca.Undeliverable, Remote: true, Why: why.Why, Reason: mq.MQRC_UNKNOWN_OBJECT_NAME, Queue: "NOWHERE"})
	b.gets("1 2 ~fast")
	same(t, a.saved().Position, b.saved().Position)
	same(t, a.depth("X"), 2)

	b.mqsc("DEFINE QALIAS(NOWHERE) TARGET(Q)")
	start(a, b, nil)
	b.gets("stuck 3")
}

func TestMessageRetryLetsProgramsEmptyAQueueThatIsShorterThanABatch(t *testing.T) {
	a, b := pair(t, "", "\nALTER QLOCAL(Q) MAXDEPTH(3)")
	b.retry = time.Millisecond
	carry(a, b, numbers(1, 20))
	same(t, b.saved().LastSequence, 20)
}

func TestAPausedReceiverCanBeStopped(t *testing.T) {
	a, b := pair(t, "", "\nALTER QLOCAL(Q) MAXDEPTH(2)")
	b.retry = time.Hour
	a.put("Q", "1 2 3")
	r := start(a, b, nil)
	b.await(func() bool { return r.taker.Status().Paused })
	r.taker.Quiesce()
	r.ends(mca.Stopped)
	b.gets("1 2")
	same(t, a.depth("X"), 1)
	same(t, a.saved().InDoubt, false)
}

func TestADisabledTransmissionQueueEndsTheChannel(t *testing.T) {
	a, b := throwaways(t, "", "")
	r := start(a, b, nil)
	a.await(func() bool { return r.sender.Status().Substate == mq.MQCHSSTATE_IN_MQGET })
	a.mqsc("ALTER QLOCAL(X) GET(DISABLED)")
	same(t, r.ends(mca.QueueUnusable).Reason, mq.MQRC_GET_INHIBITED)
}

func TestTheLongestMessageCrosses(t *testing.T) {
	testkit.Long(t)
	a, b := pair(t, "MAXMSGL(0)\nALTER QMGR MAXMSGL(104857600)", "MAXMSGL(0)\nALTER QMGR MAXMSGL(104857600)")
	body := bytes.Repeat([]byte("0123456789"), (100<<20-mq.MQXQH_LENGTH_1)/10)
	a.put("Q", "m", func(m *message.Message) { m.SetData(body) })
	start(a, b, nil)
	var got []*message.Message
	b.await(func() bool { got = b.drain("Q"); return got != nil })
	same(t, bytes.Equal(got[0].Body.Data, body), true)
}
