package event_test

import (
	"strings"
	"testing"

	"github.com/emcue-mq/emcue/mqi"
)

const tree = `
DEFINE TOPIC(A) TOPICSTR('/A')
DEFINE TOPIC(A.B) TOPICSTR('/A/B')
DEFINE TOPIC(A.B.C.D) TOPICSTR('/A/B/C/D')
DEFINE TOPIC(OPEN) TOPICSTR('open')
DEFINE QLOCAL(Q)
DEFINE QMODEL(MODEL) DEFTYPE(PERMDYN)
SET AUTHREC OBJTYPE(QMGR) PRINCIPAL('mqguest') AUTHADD(CONNECT)
SET AUTHREC PROFILE(OPEN) OBJTYPE(TOPIC) PRINCIPAL('mqguest') AUTHADD(SUB)
SET AUTHREC PROFILE(Q) OBJTYPE(QUEUE) PRINCIPAL('mqguest') AUTHADD(INQ,GET)
SET AUTHREC PROFILE(DYN) OBJTYPE(QUEUE) PRINCIPAL('mqguest') AUTHADD(INQ)
`

func subscribe(c *mqi.MQQueueManager, text string, options int32, queue *mqi.MQObject) error {
	sd := mqi.NewMQSD()
	sd.ObjectString, sd.Options = text, options|mqi.MQSO_CREATE|mqi.MQSO_FAIL_IF_QUIESCING
	_, err := c.Sub(sd, queue)
	return err
}

func TestNotAuthorizedEventsNeedTheSwitch(t *testing.T) { // EVT-001, EVT-002
	r := start(t, tree)
	r.want(put1(r.Connect("mqguest"), queueOD("Q")), 2035)
	r.expect("QMGR")
}

func TestNotAuthorizedEvents(t *testing.T) {
	r := start(t, tree+"ALTER QMGR AUTHOREV(ENABLED)")
	guest := r.Connect("mqguest")
	const caller, walk = " 3025=mqguest 1=6 3024=_", " 2094=/A/B/C/D/CC 3172=A.B.C.D,A.B,A,SYSTEM.BASE.TOPIC"

	// EVT-006, EVT-007
	r.want(subscribe(guest, "/A/B/C/D/CC", mqi.MQSO_MANAGED|mqi.MQSO_WILDCARD_TOPIC, &mqi.MQObject{}), 2035)
	e := r.expect("QMGR", "2035 2015=QM1 1020=17 1303=2105378"+caller+walk)[0]
	// EVT-003, EVT-005
	if [...]int32{e.Type, e.Command, e.MsgSeqNumber, e.Control, e.CompCode} != [...]int32{7, 44, 1, 1, 1} {
		t.Errorf("header %+v", *e.Message)
	}
	// EVT-004
	if md := e.md; md.MsgType != mqi.MQMT_DATAGRAM || md.Format != "MQEVENT" || md.Report != 0 || md.Expiry != -1 || md.PutApplName != "QM1" {
		t.Errorf("descriptor %+v", md)
	}

	// EVT-009
	r.want(put1(guest, topicOD("/A/B/C/D/CC")), 2035)
	r.expect("QMGR", "2035 2015=QM1 1020=2"+walk+" 1022=8208"+caller+" 3023=")

	// EVT-010
	r.want(put1(guest, queueOD("Q")), 2035)
	r.expect("QMGR", "2035 2015=QM1 1020=2 2016=Q 1022=8208"+caller)

	// EVT-011
	queue, err := guest.Open(queueOD("Q"), mqi.MQOO_INPUT_SHARED)
	r.want(err, 0)
	r.want(subscribe(guest, "open/x", 0, &queue), 2035)
	r.expect("QMGR", "2035 2015=QM1 1020=18 1303=8194"+caller+" 2094=open/x 2016=Q 1022=16")

	// EVT-012
	_, err = r.TryConnect("a.stranger.with.a.long.name")
	r.want(err, 2035)
	r.expect("QMGR", "2035 2015=QM1 1020=1 3025=a.stranger.w 1=6 3024=_ 7038=")

	// EVT-014
	od := queueOD("MODEL")
	od.DynamicQName = "DYN"
	_, err = r.admin.Open(od, mqi.MQOO_INQUIRE)
	r.want(err, 0)
	queue, err = guest.Open(queueOD("DYN"), mqi.MQOO_INQUIRE)
	r.want(err, 0)
	r.want(queue.Close(mqi.MQCO_DELETE), 2035)
	r.expect("QMGR", "2035 2015=QM1 1020=3 2016=DYN"+caller)

	// EVT-015
	r.MQSCAs("mqguest", "CLEAR QLOCAL(Q)")
	r.expect("QMGR", "2035 2015=QM1 1020=4 1021=9 3025=mqguest")
}

func TestAnEventQueueThatTakesNothingChangesNoCall(t *testing.T) {
	const queue = " QLOCAL(SYSTEM.ADMIN.QMGR.EVENT)"
	for _, command := range []string{"ALTER" + queue + " MAXDEPTH(0)", "ALTER" + queue + " PUT(DISABLED)", "DELETE" + queue} {
		r := start(t, tree+"ALTER QMGR AUTHOREV(ENABLED) INHIBTEV(ENABLED) LOCALEV(ENABLED) PERFMEV(ENABLED) DEADQ(Q)\n"+command)
		r.want(put1(r.Connect("mqguest"), queueOD("Q")), 2035)
		r.expect("PERFM")
		if out := r.MQSC("DISPLAY QLOCAL(Q) CURDEPTH"); !strings.Contains(out, "CURDEPTH(0)") {
			t.Errorf("after %s, an event was dead-lettered: %s", command, out)
		}
	}
}

func TestAnEventFollowsItsQueuesDefaults(t *testing.T) {
	r := start(t, tree+"ALTER QMGR AUTHOREV(ENABLED)\nALTER QLOCAL(SYSTEM.ADMIN.QMGR.EVENT) DEFPSIST(YES) DEFPRTY(7)")
	r.want(put1(r.Connect("mqguest"), queueOD("Q")), 2035)
	if md := r.take("QMGR")[0].md; md.Persistence != mqi.MQPER_PERSISTENT || md.Priority != 7 {
		t.Errorf("descriptor %+v", md)
	}
}
