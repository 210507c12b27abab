package engine_test

import (
	"encoding/binary"
	"strings"
	"testing"
	"time"

	"github.com/emcue-mq/emcue/engine"
	"github.com/emcue-mq/emcue/internal/mq"
)

func TestADueMessageThatItsQueueRefusesIsADeadLetter(t *testing.T) {
	for script, reason := range map[string]int32{
		"ALTER QLOCAL(Q) MAXDEPTH(0)":   mq.MQRC_Q_FULL,
		"ALTER QLOCAL(Q) PUT(DISABLED)": mq.MQRC_PUT_INHIBITED,
		"DELETE QLOCAL(Q)":              mq.MQRC_UNKNOWN_OBJECT_NAME,
	} {
		t.Run(script, func(t *testing.T) {
			d := startDelayer(t, "DEFINE QLOCAL(REPORTS)")
			for _, disposition := range []int32{mq.MQRO_DISCARD_MSG, mq.MQRO_DEAD_LETTER_Q} {
				call := delayed("Q", "body", time.Hour)
				call.MD.Report, call.MD.ReplyToQ = mq.MQRO_EXCEPTION|disposition, mq.NewName("REPORTS")
				d.must(d.link.Put(call))
			}
			d.mqsc(script)
			d.advance(time.Hour)
			d.depthIs(stagingQueue, 0)
			d.depthIs("DEV.DEAD.LETTER.QUEUE", 1)
			d.depthIs("REPORTS", 2)
			_, letter := d.next(d.open("DEV.DEAD.LETTER.QUEUE"))
			report, _ := d.next(d.open("REPORTS"))
			if int32(binary.LittleEndian.Uint32([]byte(letter[8:]))) != reason || !strings.HasPrefix(letter[12:], "Q ") || report.Feedback != reason {
				t.Errorf("the dead letter is %q, and the report has feedback %d", letter, report.Feedback)
			}
		})
	}
}

func TestADuePersistentMessageWithNowhereToGoWaitsInOrderAndHoldsUpNoOtherQueue(t *testing.T) {
	s := listen(t, engine.Options{AllowFaults: true}, "ALTER QMGR DEADQ(' ')\nDEFINE QLOCAL(Q) MAXDEPTH(0)\nDEFINE QLOCAL(OTHER)")
	d := s.delayer()
	fleeting := delayed("Q", "x", time.Hour)
	fleeting.MD.Persistence = mq.MQPER_NOT_PERSISTENT
	for _, body := range []string{"a", "long", "b", "c"} {
		d.send("Q", body, time.Hour)
	}
	d.must(d.link.Put(fleeting))
	d.send("OTHER", "passing", time.Hour)
	d.send("Q", "d", 2*time.Hour)
	d.advance(time.Hour)
	d.expect(d.open("OTHER"), "passing")
	d.depthIs(stagingQueue, 5)
	s.logs("is due but cannot be delivered, with reason 2053", "was discarded, with reason 2053")

	d.mqsc("ALTER QLOCAL(Q) MAXDEPTH(1) MAXMSGL(1)")
	d.advance(time.Hour)
	d.mqsc("ALTER QLOCAL(Q) MAXDEPTH(10)")
	d.advance(0)
	q := d.open("Q")
	d.expect(q, "a b c d")
	d.mqsc("ALTER QLOCAL(Q) MAXMSGL(10)")
	if _, body := d.next(q); body != "long" { // by the processor's own retry
		t.Errorf("got %q", body)
	}
	d.depthIs(stagingQueue, 0)
}

func TestADuePublicationIsADeadLetterOnlyIfItsTopicAllows(t *testing.T) {
	d := startDelayer(t, `ALTER QLOCAL(Q) PUT(DISABLED)
		DEFINE TOPIC(PRIVATE) TOPICSTR('news/private') USEDLQ(NO)
		DEFINE SUB(S) TOPICSTR('news/#') DEST(Q)`)
	d.send("news/public", "public", time.Hour)
	d.send("news/private", "private", time.Hour)
	d.advance(time.Hour)
	d.depthIs("DEV.DEAD.LETTER.QUEUE", 1)
	d.mqsc("ALTER QLOCAL(Q) PUT(ENABLED)")
	d.advance(0)
	d.expect(d.open("Q"), "private")
}

func TestADelayedMessageThatIsTooLongToStageNamesTheFix(t *testing.T) {
	d, body := startDelayer(t, unbounded), strings.Repeat("x", 5<<20)
	const fix = "ALTER QLOCAL(" + stagingQueue + ") MAXMSGL(104857600)"
	gives(t, d.link.Put(delayed("Q", body, time.Hour)), mq.MQRC_MSG_TOO_BIG_FOR_Q, fix)
	d.mqsc(fix)
	d.send("Q", body, time.Hour)
	d.advance(time.Hour)
	d.depthIs("Q", 1)
}
