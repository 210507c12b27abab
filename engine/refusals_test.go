package engine_test

import (
	"errors"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/emcue-mq/emcue/engine/internal/store"
	"github.com/emcue-mq/emcue/engine/internal/store/storetest"
	"github.com/emcue-mq/emcue/internal/testkit"
	"github.com/emcue-mq/emcue/mqi"
)

func wantRefusal(t *testing.T, err error, reason int32) {
	t.Helper()
	if !errors.Is(err, mqi.Reason(reason)) {
		t.Fatalf("got %v, want reason %d", err, reason)
	}
}

func TestACommitThatTheStoreRefusesChangesNothing(t *testing.T) {
	memory := storetest.NewMemory()
	r := start(t, memory.Backend(), "DEFINE QLOCAL(IN)\nDEFINE QLOCAL(OUT)\nDEFINE SUB(S) TOPICSTR('kept') DEST(OUT) PSPROP(NONE)")
	r.put(queueOD("IN"), "request", 0)
	r.put(topicOD("kept"), "old", mqi.MQPMO_RETAIN)
	if _, body, err := get(r.open("IN"), mqi.MQGMO_SYNCPOINT, 0); body != "request" {
		t.Fatalf("got %q, %v", body, err)
	}
	r.put(queueOD("OUT"), "reply", mqi.MQPMO_SYNCPOINT)
	r.put(topicOD("kept"), "new", mqi.MQPMO_RETAIN|mqi.MQPMO_SYNCPOINT)
	memory.RefuseNext(store.Messages)
	wantRefusal(t, r.conn.Cmit(), mqi.MQRC_BACKED_OUT)
	for range 2 { // in memory, and then from the store
		retained, _ := r.subscribe("", "kept", mqi.MQSO_CREATE)
		r.expect(retained, "old")
		for qName, want := range map[string]string{"IN": "request", "OUT": "old"} {
			from := r.open(qName)
			_, first, err := get(from, mqi.MQGMO_SYNCPOINT, 0)
			if testkit.Must(t, err); first != want {
				t.Errorf("%s holds %q first, want %q", qName, first, want)
			}
			r.expect(from, "")
		}
		testkit.Must(t, r.qmgr.Stop())
		r = start(t, memory.Backend(), "")
	}
}

func TestASubscriptionThatTheStoreRefusesLeavesItsRetainedPublicationWhole(t *testing.T) {
	memory := storetest.NewMemory()
	r := start(t, memory.Backend(), "")
	r.put(topicOD("kept"), "shared", mqi.MQPMO_RETAIN)
	memory.RefuseNext(store.Subscriptions)
	sd := mqi.NewMQSD()
	sd.SubName, sd.ObjectString, sd.Options = "S", "kept", mqi.MQSO_CREATE|mqi.MQSO_DURABLE|mqi.MQSO_MANAGED
	_, err := r.conn.Sub(sd, new(mqi.MQObject))
	wantRefusal(t, err, mqi.MQRC_RESOURCE_PROBLEM)
	testkit.Must(t, r.qmgr.Stop())
	r = start(t, memory.Backend(), "")
	copies, _ := r.subscribe("S", "kept", mqi.MQSO_CREATE|mqi.MQSO_DURABLE)
	r.expect(copies, "shared")
}

func TestACommandWhoseReplyIsRefusedDoesNotRunAgain(t *testing.T) {
	memory := storetest.NewMemory()
	r := start(t, memory.Backend(), "DEFINE QLOCAL(REPLIES)")
	ping := func(persistence int32) {
		header, md := mqi.NewMQCFH(), mqi.NewMQMD()
		header.Command = mqi.MQCMD_PING_Q_MGR
		md.Format, md.MsgType, md.ReplyToQ, md.Persistence = mqi.MQFMT_ADMIN, mqi.MQMT_REQUEST, "REPLIES", persistence
		pmo := mqi.NewMQPMO()
		pmo.Options = mqi.MQPMO_SYNCPOINT
		testkit.Must(t, r.conn.Put1(queueOD("SYSTEM.ADMIN.COMMAND.QUEUE"), md, pmo, header.Bytes()))
	}
	r.mqsc("ALTER QLOCAL(SYSTEM.ADMIN.COMMAND.QUEUE) GET(DISABLED)")
	ping(mqi.MQPER_PERSISTENT)
	ping(mqi.MQPER_NOT_PERSISTENT)
	testkit.Must(t, r.conn.Cmit())
	memory.RefuseNext(store.Messages)
	r.mqsc("ALTER QLOCAL(SYSTEM.ADMIN.COMMAND.QUEUE) GET(ENABLED)")
	// Under syncpoint, so that the reply is not handed over unwritten.
	md, _, err := get(r.open("REPLIES"), mqi.MQGMO_SYNCPOINT, int32(time.Minute.Milliseconds()))
	if testkit.Must(t, err); md == nil || md.Persistence != mqi.MQPER_NOT_PERSISTENT || !memory.HasRefused() {
		t.Fatalf("the first reply is %+v, want the second request's", md)
	}
	if metrics := r.mqsc("EMCUE METRICS QUEUES(REPLIES)"); !regexp.MustCompile(`kind="reply".*} 1\n`).MatchString(metrics) {
		t.Errorf("the reply was not counted as discarded:\n%s", metrics)
	}
}

// The disk's measurement never changes here, as when a compaction is slow to come.
func TestAShortDiskLetsInOnlySoMuchUntilMessagesAreRemoved(t *testing.T) {
	memory := storetest.NewMemory()
	memory.SetSpace(store.Space{Free: 100 << 20, Reserve: 200 << 20, Floor: 24 << 20})
	r := start(t, memory.Backend(), "DEFINE QLOCAL(Q)")
	body, q := strings.Repeat("x", 1000), r.open("Q")
	const beyondTheOverdraft = 3000
	for range beyondTheOverdraft { // neither a message that passes through nor one that is backed out uses it up
		r.put(queueOD("Q"), body, mqi.MQPMO_SYNCPOINT)
		testkit.Must(t, r.conn.Back())
		r.put(queueOD("Q"), body, 0)
		r.expect(q, body)
	}
	r.put(queueOD("Q"), body, 0)
	_, _, err := get(q, mqi.MQGMO_SYNCPOINT, 0)
	testkit.Must(t, err)
	replies := 0
	for ; err == nil && replies < beyondTheOverdraft; replies++ {
		err = r.tryPut(queueOD("Q"), body, mqi.MQPER_PERSISTENT, mqi.MQPMO_SYNCPOINT)
	}
	if wantRefusal(t, err, mqi.MQRC_Q_SPACE_NOT_AVAILABLE); replies < 100 {
		t.Errorf("only %d replies were let in", replies)
	}
	testkit.Must(t, r.conn.Cmit())
}
