package cluster_test

import (
	"fmt"
	"testing"

	"github.com/emcue-mq/emcue/engine/internal/catalog"
	"github.com/emcue-mq/emcue/engine/internal/cluster/link/linktest"
	"github.com/emcue-mq/emcue/engine/internal/enginetest"
	"github.com/emcue-mq/emcue/engine/internal/qmgr"
	"github.com/emcue-mq/emcue/engine/internal/security/authority"
	"github.com/emcue-mq/emcue/internal/format/pcf"
	"github.com/emcue-mq/emcue/internal/mq"
	"github.com/emcue-mq/emcue/internal/testkit"
	"github.com/emcue-mq/emcue/mqi"
)

const deadLetters = "DEFINE QLOCAL(DLQ)\nALTER QMGR DEADQ(DLQ)\n"

func TestRequestAndReplyAcrossTheCluster(t *testing.T) {
	a, b := pair(t)
	b.mqsc("DEFINE QLOCAL(SERVICE)\nDEFINE QALIAS(PRICES) TARGTYPE(TOPIC) TARGET(PRICES)")
	a.mqsc("DEFINE QREMOTE(FAR) RNAME(SERVICE) RQMNAME(B)")
	replies := testkit.Value(a.conn.Open(queueAt("", "SYSTEM.DEFAULT.MODEL.QUEUE"), mqi.MQOO_INPUT_EXCLUSIVE))(t)
	a.put("", "FAR", "question", notPersistent, func(md *mqi.MQMD, _ *mqi.MQPMO) {
		md.ReplyToQ, md.Report, md.MsgId, md.CorrelId = replies.Name, mqi.MQRO_COA|mqi.MQRO_COD, []byte("MsgId of twenty-four byt"), []byte("CorrelId of the question")
	})
	request, text := b.get("SERVICE")
	if text != "question" || string(request.MsgId) != "MsgId of twenty-four byt" || string(request.CorrelId) != "CorrelId of the question" || request.BackoutCount != 0 {
		t.Fatalf("got %q with %+v", text, request)
	}
	b.put(request.ReplyToQMgr, request.ReplyToQ, "answer", notPersistent)
	for _, feedback := range []int32{mqi.MQFB_COA, mqi.MQFB_COD, mqi.MQFB_NONE} {
		if md, _ := getFrom(t, replies); md.Feedback != feedback {
			t.Fatalf("got feedback %d, want %d", md.Feedback, feedback)
		}
	}
	a.put("B", "PRICES", "by an alias of a topic")
	b.expect("OUT", "by an alias of a topic")
	if err := put1(&a.conn, queueAt("NOBODY", "Q"), "", nil); enginetest.ReasonOf(err) != mqi.MQRC_UNKNOWN_REMOTE_Q_MGR {
		t.Errorf("a put to no member gave %v", err)
	}
}

func TestWhatCannotBeDeliveredIsKeptAndHoldsUpNothing(t *testing.T) {
	a, b := pair(t)
	b.mqsc(subscriber("FULL", "price", "") + "ALTER QLOCAL(FULL) MAXDEPTH(0)\nALTER QMGR MAXMSGL(32768)")
	long := string(make([]byte, 100_000))
	a.publish("price", "one")
	a.put("B", "MISSING", "two")
	a.put("B", "OUT", long)
	a.publish("price", "three", notPersistent)
	b.expect("OUT", "one", "three")
	b.expectDead(lastResort, mqi.MQRC_Q_FULL, "one")
	b.expectDead(lastResort, mqi.MQRC_UNKNOWN_OBJECT_NAME, "two")
	b.expectDead(lastResort, mqi.MQRC_MSG_TOO_BIG_FOR_Q_MGR, long)
	b.awaitDepth(lastResort, 0)

	b.mqsc(deadLetters)
	a.mqsc("DEFINE QLOCAL(REPORTS)")
	a.put("B", "FULL", "discarded", func(md *mqi.MQMD, _ *mqi.MQPMO) {
		md.ReplyToQ, md.Report = "REPORTS", mqi.MQRO_EXCEPTION|mqi.MQRO_DISCARD_MSG
	})
	a.put("B", "FULL", "four")
	b.expectDead("DLQ", mqi.MQRC_Q_FULL, "four")
	if md, _ := a.get("REPORTS"); md.Feedback != mqi.MQRC_Q_FULL {
		t.Errorf("the exception report has feedback %d", md.Feedback)
	}
}

func TestAMessageWaitsIfThereIsNowhereToKeepIt(t *testing.T) {
	a, b := pair(t)
	b.mqsc("DELETE QLOCAL(" + lastResort + ")")
	a.put("B", "OUT", "before", with(mqi.MQPMO_SYNCPOINT))
	a.put("B", "LATE", "waits", with(mqi.MQPMO_SYNCPOINT))
	a.put("B", "OUT", "after", with(mqi.MQPMO_SYNCPOINT))
	testkit.Must(t, a.conn.Cmit())
	b.awaitLog("there is no room")
	b.crash() // in the middle of a batch
	b.start("DEFINE QLOCAL(LATE)")
	b.expect("LATE", "waits")
	b.expect("OUT", "before", "after")
}

func TestABacklogWaitsForAQueueThatIsBeingRead(t *testing.T) {
	a, b := pair(t)
	b.mqsc("ALTER QLOCAL(OUT) MAXDEPTH(4)")
	out := testkit.Value(b.conn.Open(queueAt("", "OUT"), mqi.MQOO_INPUT_SHARED))(t)
	for i := range 40 {
		a.publish("price", fmt.Sprint(i), with(mqi.MQPMO_SYNCPOINT))
	}
	testkit.Must(t, a.conn.Cmit())
	for i := range 40 {
		if _, got := getFrom(t, out); got != fmt.Sprint(i) {
			t.Fatalf("got %s for %d", got, i)
		}
	}
}

func TestRemoteDefinitionsInACircleEnd(t *testing.T) {
	a, b := pair(t)
	a.mqsc("DEFINE QREMOTE(ROUND) RNAME(ROUND) RQMNAME(B)")
	b.mqsc("DEFINE QREMOTE(ROUND) RNAME(ROUND) RQMNAME(A)")
	a.put("", "ROUND", "dizzy")
	a.expectDead(lastResort, mqi.MQRC_CLUSTER_RESOLUTION_ERROR, "dizzy")
}

func TestAnAdministratorOfOneMemberIsNoneOnAnother(t *testing.T) {
	a, b := pair(t)
	const commands = "SYSTEM.ADMIN.COMMAND.QUEUE"
	a.mqsc("DEFINE QLOCAL(REPLY)")
	b.mqsc(deadLetters + "DEFINE QALIAS(SIDE.DOOR) TARGET(" + commands + ")\nDEFINE QLOCAL(STARTS)\nDEFINE QLOCAL(WORK) INITQ(STARTS)")
	request, asCommand := inquiry(mq.MQCMD_CREATE_Q, pcf.String(mq.MQCA_Q_NAME, "INTRUDER"), pcf.Int(mq.MQIA_Q_TYPE, mq.MQQT_LOCAL))
	for _, queue := range []string{commands, "SIDE.DOOR", "SYSTEM.BROKER.CONTROL.QUEUE", xmitq, "STARTS"} {
		a.put("B", queue, request, asCommand)
		b.expectDead("DLQ", mqi.MQRC_NOT_AUTHORIZED, request)
	}
	user := "A:" + authority.NewDirectory(nil).Owner.User
	b.mqsc("SET AUTHREC PROFILE(" + commands + ") OBJTYPE(QUEUE) PRINCIPAL('" + user + "') AUTHADD(PUT)")
	reason := func() int32 {
		a.put("B", commands, request, asCommand)
		_, data := a.get("REPLY")
		reply, _ := pcf.Decode([]byte(data), mq.MQENC_NATIVE)
		return reply.Reason
	}
	if got := reason(); got != mq.MQRC_NOT_AUTHORIZED {
		t.Errorf("with only the right to put, the command gave %d", got)
	}
	b.mqsc("SET AUTHREC PROFILE('**') OBJTYPE(QUEUE) PRINCIPAL('" + user + "') AUTHADD(CRT,DSP)")
	if got := reason(); got != 0 {
		t.Errorf("with the right to create, the command gave %d", got)
	}
}

func TestAnArrivingPutNeedsItsUsersAuthority(t *testing.T) {
	network := linktest.New(frameBytes)
	b := join(t, network, "B", deadLetters+"DEFINE QLOCAL(Q)\nDEFINE QLOCAL(OTHER)")
	a := enginetest.StartWith(t, "SET AUTHREC OBJTYPE(QMGR) PRINCIPAL('alice') AUTHADD(CONNECT)", qmgr.Config{Cluster: network.Backend()})
	testkit.Must(t, a.Cluster.Join())
	b.await("QM1 joining", func() bool { return a.Cluster.Knows("B") })
	alice := a.Connect("alice")
	if err := put1(alice, queueAt("B", "Q"), "", nil); enginetest.ReasonOf(err) != mqi.MQRC_NOT_AUTHORIZED {
		t.Fatalf("without authority on the transmission queue, got %v", err)
	}
	a.MQSC("SET AUTHREC PROFILE(" + xmitq + ") OBJTYPE(QUEUE) PRINCIPAL('alice') AUTHADD(PUT)")
	testkit.Must(t, put1(alice, queueAt("B", "Q"), "refused", nil))
	b.expectDead("DLQ", mqi.MQRC_NOT_AUTHORIZED, "refused")
	for queue, principal := range map[string]string{"Q": "alice", "OTHER": "QM1:alice"} {
		b.mqsc("SET AUTHREC PROFILE(" + queue + ") OBJTYPE(QUEUE) PRINCIPAL('" + principal + "') AUTHADD(PUT)")
		testkit.Must(t, put1(alice, queueAt("B", queue), "allowed", nil))
		b.expect(queue, "allowed")
	}
}

func TestAPutStraightToTheTransmissionQueueIsNotSent(t *testing.T) {
	a, _ := pair(t)
	key := catalog.MemberKey("B")
	a.put("", xmitq, "forged", func(md *mqi.MQMD, _ *mqi.MQPMO) { md.CorrelId = key[:] })
	a.expectDead(lastResort, mqi.MQRC_XQH_ERROR, "forged")
}

func TestAPutThatIsSentOnKeepsItsFirstMembersName(t *testing.T) {
	a, b := pair(t)
	const guarded = "SYSTEM.GUARDED"
	owner := authority.NewDirectory(nil).Owner.User
	allow := func(member string) string {
		return fmt.Sprintf("SET AUTHREC PROFILE(%s) OBJTYPE(QUEUE) PRINCIPAL('%s:%s') AUTHADD(PUT)\n", guarded, member, owner)
	}
	c := join(t, a.network, "C", deadLetters+"DEFINE QLOCAL("+guarded+")\n"+allow("B"))
	b.awaitShown("DISPLAY CLUSQMGR(C)", "STATUS(RUNNING)", 1)
	b.mqsc("DEFINE QREMOTE(ONWARD) RNAME(" + guarded + ") RQMNAME(C)")
	a.put("B", "ONWARD", "by a remote definition")
	a.put("B", "OUT", "by a report", func(md *mqi.MQMD, _ *mqi.MQPMO) {
		md.Report, md.ReplyToQ, md.ReplyToQMgr = mqi.MQRO_COA_WITH_FULL_DATA, guarded, "C"
	})
	b.expect("OUT", "by a report")
	b.put("", "ONWARD", "from B itself")
	c.expect(guarded, "from B itself")
	c.expectDead("DLQ", mqi.MQRC_NOT_AUTHORIZED, "by a remote definition")
	c.expectDead("DLQ", mqi.MQRC_NOT_AUTHORIZED, "by a report")
	c.mqsc(allow("A"))
	a.put("B", "ONWARD", "granted")
	c.expect(guarded, "granted")
}

func TestASubscriptionsCopyTravelsAsItsUser(t *testing.T) {
	a, b := pair(t)
	c := join(t, a.network, "C", deadLetters+"DEFINE QLOCAL(Q)\nSET AUTHREC PROFILE(Q) OBJTYPE(QUEUE) PRINCIPAL('B:alice','A:bob') AUTHADD(PUT)")
	b.awaitShown("DISPLAY CLUSQMGR(C)", "STATUS(RUNNING)", 1)
	b.mqsc("DEFINE SUB(ALICE) TOPICSTR('price/alice') DEST(Q) DESTQMGR(C) SUBUSER('alice')\n" +
		"DEFINE SUB(POSING) TOPICSTR('price/bob') DEST(Q) DESTQMGR(C) SUBUSER('A:bob')")
	for _, publisher := range []*member{a, b} {
		publisher.publish("price/bob", "B cannot be A's bob")
		publisher.publish("price/alice", "for alice")
		c.awaitDepth("DLQ", 1)
		c.expect("Q", "for alice")
		c.expectDead("DLQ", mqi.MQRC_NOT_AUTHORIZED, "B cannot be A's bob")
	}
}

func TestASubscriptionsCopyIsNotPublishedAgainByAnAlias(t *testing.T) {
	a, b := pair(t)
	a.mqsc("DEFINE QALIAS(AGAIN) TARGTYPE(TOPIC) TARGET(PRICES)")
	b.mqsc("DEFINE SUB(CIRCLE) TOPICSTR('price') DEST(AGAIN) DESTQMGR(A)")
	a.publish("price", "once")
	b.expect("OUT", "once")
	b.awaitSent()
	b.put("A", "AGAIN", "end")
	b.expect("OUT", "end")
	a.expectDead(lastResort, mqi.MQRC_Q_TYPE_ERROR, "once")
}
