package arrival_test

import (
	"strings"
	"testing"
	"time"

	"github.com/emcue-mq/emcue/engine/internal/mca"
	"github.com/emcue-mq/emcue/engine/internal/route"
	"github.com/emcue-mq/emcue/internal/format/pcf"
	"github.com/emcue-mq/emcue/internal/mq"
)

func TestNamesAreResolvedOnArrival(t *testing.T) {
	r := start(t, `DEFINE QALIAS(ALIAS) TARGET(IN)
DEFINE QREMOTE(ME) RQMNAME(QM1)
DEFINE QREMOTE(THEM) RQMNAME(THIRD) XMITQ(FAR)
DEFINE QREMOTE(ONWARD) RNAME(THERE) RQMNAME(FAR)`)
	for _, to := range []string{"ALIAS", "IN@ME", "IN@", "Q@THEM", "ONWARD", "Q@FAR", "Q@LOST", "NOWHERE"} {
		r.send(to, "x")
	}
	r.MQSC("ALTER QMGR DEFXMITQ(FAR)")
	r.send("Q@LOST", "x")
	r.expect("IN", "x", "x", "x")
	r.expect("FAR", "for Q@THIRD: x", "for THERE@FAR: x", "for Q@FAR: x", "for Q@LOST: x")
	r.expect("DLQ", "dead 2087 for Q@LOST: x", "dead 2085 for NOWHERE@QM1: x")
}

func TestAMessageTooLongForItsQueueIsSegmentedIfItAllows(t *testing.T) {
	r := start(t, "ALTER QLOCAL(IN) MAXMSGL(20)")
	body := strings.Repeat("a", 16) + "bbbbb"
	r.send("IN", body, func(t *mca.Transmission) { t.MD.MsgFlags, t.MD.GroupID[0] = mq.MQMF_SEGMENTATION_ALLOWED, 1 })
	r.send("IN", body)
	r.expect("IN", body[:16], "bbbbb")
	r.expect("DLQ", "dead 2030 for IN@QM1: "+body)
}

func TestAnOptionThatOnlyTheFarEndMayKnowIsRefusedThere(t *testing.T) {
	r := start(t, "")
	unknown := reporting(0x8000, "FAR", "R")
	r.send("IN", "x", unknown)
	r.send("Q@FAR", "x", unknown)
	r.expect("DLQ", "dead 2061 for IN@QM1: x")
	r.expect("FAR", "for Q@FAR: x")
}

func TestOnlyATransientRefusalIsTriedAgain(t *testing.T) {
	r := start(t, "ALTER CHANNEL(C) CHLTYPE(RCVR) MRRTY(3) MRTMR(250)\nALTER QLOCAL(IN) PUT(DISABLED) MAXDEPTH(1)")
	var paused time.Duration
	r.pause = func(interval time.Duration) bool {
		if paused += interval; paused == 500*time.Millisecond {
			r.MQSC("ALTER QLOCAL(IN) PUT(ENABLED)")
		}
		return true
	}
	r.send("IN", "late")
	r.send("NOWHERE", "at once")
	r.send("IN", "full")
	if paused != (2+3)*250*time.Millisecond {
		t.Errorf("it paused for %v", paused)
	}
	r.pause = func(time.Duration) bool { return false }
	if result := r.try("IN", "stopped", reporting(mq.MQRO_DISCARD_MSG, "FAR", "R")); result.Reason != mq.MQRC_Q_FULL {
		t.Errorf("a stop during the pause gave %v", result)
	}
	r.expect("IN", "late")
	r.expect("DLQ", "dead 2085 for NOWHERE@QM1: at once", "dead 2053 for IN@QM1: full")
}

func TestWithNowhereForADeadLetterOnlyWhatMayBeLostIs(t *testing.T) {
	for mqsc, cause := range map[string]string{
		"ALTER QMGR DEADQ(' ')": "no DEADQ", "ALTER CHANNEL(C) CHLTYPE(RCVR) USEDLQ(NO)": "USEDLQ(NO)", "ALTER QLOCAL(DLQ) MAXDEPTH(0)": "MAXDEPTH",
	} {
		r := start(t, mqsc)
		exception := reporting(mq.MQRO_EXCEPTION_WITH_FULL_DATA, "FAR", "R")
		if result := r.try("NOWHERE", "kept", exception); result.Reason != mq.MQRC_UNKNOWN_OBJECT_NAME || !strings.Contains(result.Why, cause) {
			t.Errorf("after %s: got %v", mqsc, result)
		}
		r.send("NOWHERE", "fast", exception, fast)
		r.send("NOWHERE", "returned", reporting(mq.MQRO_EXCEPTION_WITH_FULL_DATA|mq.MQRO_DISCARD_MSG, "FAR", "R"))
		r.expect("FAR", "for R@FAR: report 2085: fast", "for R@FAR: report 2085: returned")
		r.expect("DLQ")
	}
}

func TestAMessageThatCannotBeReturnedStaysWithItsSender(t *testing.T) {
	r := start(t, "ALTER QMGR DEADQ(' ')")
	result := r.try("NOWHERE", "x", reporting(mq.MQRO_EXCEPTION_WITH_FULL_DATA|mq.MQRO_DISCARD_MSG, "LOST", "R"))
	if !result.Failed() || !strings.Contains(result.Why, "exception report") {
		t.Errorf("got %v", result)
	}
}

func TestTheLastHopCanOnlyEndAtALocalQueue(t *testing.T) {
	r := start(t, "")
	after := func(hops uint8) option { return func(t *mca.Transmission) { t.Hops = hops } }
	r.send("Q@FAR", "on", after(route.MaxHops-2))
	r.send("Q@FAR", "dizzy", after(route.MaxHops-1))
	r.send("Q@FAR", "forged", after(255))
	r.send("IN", "home", after(route.MaxHops-1))
	r.expect("FAR", "for Q@FAR: on")
	r.expect("DLQ", "dead 282 for Q@FAR: dizzy", "dead 282 for Q@FAR: forged")
	r.expect("IN", "home")
}

func TestASenderConvertsToThePeersCharacterSet(t *testing.T) {
	r := start(t, "ALTER QMGR CHLEV(ENABLED)\nDELETE CHANNEL(C)\nDEFINE CHANNEL(C) CHLTYPE(SDR) CONNAME('127.0.0.1') XMITQ(FAR) CONVERT(YES)")
	segment := func(t *mca.Transmission) { t.MD.MsgFlags = mq.MQMF_SEGMENT }
	for name, test := range map[string]struct {
		option
		data          string
		ccsid, reason int32
	}{
		"text":       {formatted(mq.MQFMT_STRING), "\xC1\xC2", 500, 0},
		"no format":  {formatted(mq.MQFMT_NONE), "AB", 1208, 0},
		"segment":    {segment, "AB", 1208, 0},
		"own format": {formatted("ORDER"), "AB", 1208, mq.MQRC_FORMAT_ERROR},
	} {
		sent := transmission("Q@FAR", "AB", test.option)
		original := sent.Message
		result := r.admit().Prepare(sent)
		if result.Reason != test.reason || string(sent.Body.Data) != test.data || sent.MD.CodedCharSetID != test.ccsid || string(original.Body.Data) != "AB" {
			t.Errorf("%s: got %q in %d (%v)", name, sent.Body.Data, sent.MD.CodedCharSetID, result)
		}
	}
	raised := r.take("SYSTEM.ADMIN.CHANNEL.EVENT")
	if event, _ := pcf.Decode(raised[0].Data, raised[0].MD.Encoding); len(raised) != 1 || event.Reason != mq.MQRC_CHANNEL_CONV_ERROR {
		t.Errorf("the first of %d events is %+v", len(raised), event)
	}
}
