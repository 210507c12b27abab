package mqitest_test

import (
	"testing"
	"time"

	"github.com/emcue-mq/emcue/mqi"
)

// tenthsInADay is an Expiry that no test outlasts in real time.
const tenthsInADay = 24 * 60 * 60 * 10

func TestAdvancingTheClockExpiresAndReportsOnOneQueueManager(t *testing.T) {
	advanced, untouched := newRig(t, 0), newRig(t, 0)
	for _, r := range []*rig{advanced, untouched} {
		md := mqi.NewMQMD()
		md.Expiry, md.Report, md.ReplyToQ = tenthsInADay, mqi.MQRO_EXPIRATION, "DEV.QUEUE.2"
		expect(t, open(t, r.connect(), q1).Put(md, mqi.NewMQPMO(), nil), 0)
	}
	advanced.AdvanceClock(t, 23*time.Hour)
	advanced.expectDepth("1")
	advanced.AdvanceClock(t, time.Hour)
	advanced.expectDepth("0")
	expect(t, get(open(t, untouched.connect(), q1), 0, 0), 0)

	report := mqi.NewMQMD()
	_, err := open(t, advanced.connect(), "DEV.QUEUE.2").Get(report, mqi.NewMQGMO(), make([]byte, 1000))
	expect(t, err, 0)
	if ahead := time.Until(report.PutDateTime); report.Feedback != mqi.MQFB_EXPIRATION || ahead < 23*time.Hour {
		t.Errorf("the report has feedback %d, and was put %v from now", report.Feedback, ahead)
	}
}

func TestAdvancingTheClockExpiresSubscriptionsAndRetainedPublications(t *testing.T) {
	r := newRig(t, 0)
	conn := r.connect()
	expiring, err := subscribe(conn, "dev/live", tenthsInADay)
	expect(t, err, 0)
	md := mqi.NewMQMD()
	md.Expiry = tenthsInADay
	expect(t, publish(conn, "dev/kept", md, mqi.MQPMO_RETAIN), 0)
	early, err := subscribe(conn, "dev/kept", mqi.MQEI_UNLIMITED)
	expect(t, err, 0)
	expect(t, get(early, 0, 0), 0)
	expect(t, publish(conn, "dev/live", mqi.NewMQMD(), mqi.MQPMO_WARN_IF_NO_SUBS_MATCHED), 0)
	expect(t, get(expiring, 0, 0), 0)

	r.AdvanceClock(t, 24*time.Hour)
	late, err := subscribe(conn, "dev/kept", mqi.MQEI_UNLIMITED)
	expect(t, err, 0)
	expect(t, get(late, 0, 0), mqi.MQRC_NO_MSG_AVAILABLE)
	expect(t, publish(conn, "dev/live", mqi.NewMQMD(), mqi.MQPMO_WARN_IF_NO_SUBS_MATCHED), mqi.MQRC_NO_SUBS_MATCHED)
}
