package session_test

import (
	"strings"
	"testing"

	"github.com/emcue-mq/emcue/engine/internal/enginetest"
	"github.com/emcue-mq/emcue/internal/link"
	"github.com/emcue-mq/emcue/internal/mq"
)

func TestWhoIsToldOfAClientIDsHolder(t *testing.T) {
	q := enginetest.Start(t, objects+grantOf("bob:CONNECT QMGR")+grantOf("cat:CONNECT,DSP QMGR"))
	if _, result := q.Link("ann", &link.ConnectCall{ApplName: "payroll", Family: mq.ID{1}, ClientID: "id"}); result.Failed() {
		t.Fatal(result)
	}
	for user, want := range map[string]struct {
		reason int32
		told   bool
	}{
		"ann": {mq.MQRC_CONN_TAG_IN_USE, true}, "bob": {mq.MQRC_CONN_TAG_IN_USE, false}, "cat": {mq.MQRC_CONN_TAG_IN_USE, true},
		"stranger": {mq.MQRC_NOT_AUTHORIZED, false},
	} {
		_, result := q.Link(user, &link.ConnectCall{Family: mq.ID{2}, ClientID: "id"})
		if result.Reason != want.reason || strings.Contains(result.Why, "payroll") != want.told || strings.Contains(result.Why, `"ann"`) != want.told {
			t.Errorf("%s got %+v", user, result)
		}
	}
}

func TestEachConsumerOfASharedSubscriptionNeedsAuthority(t *testing.T) {
	q := enginetest.Start(t, objects+"DEFINE TOPIC(U) TOPICSTR('u')\n"+grantOf("SUB TOPIC T")+
		grantOf("bob:CONNECT QMGR")+grantOf("bob:SUB TOPIC T")+grantOf("cat:CONNECT QMGR")+grantOf("cat:RESUME TOPIC T")+
		grantOf("dan:CONNECT QMGR")+grantOf("dan:SUB TOPIC U"))
	// With no topic, it unsubscribes.
	tries := func(user, topic string, want int32) {
		t.Helper()
		conn, result := q.Link(user, &link.ConnectCall{Family: mq.ID{1}})
		if result.Failed() {
			t.Fatal(result)
		}
		defer conn.Abandon()
		call := &link.SubscribeCall{SD: mq.SD{
			Options: mq.MQSO_CREATE | mq.MQSO_MANAGED | mq.MQSO_DURABLE, SubExpiry: mq.MQEI_UNLIMITED, SubLevel: 1, JMSName: "s", Shared: true, Unsubscribe: topic == "",
		}}
		call.SD.ObjectString.Text = topic
		if result := conn.Subscribe(call); result.Reason != want {
			t.Errorf("%s on %q got %+v, want %d", user, topic, result, want)
		}
	}
	tries("cat", "t", mq.MQRC_NOT_AUTHORIZED)
	tries("ann", "t", mq.MQRC_NONE)
	tries("ann", "t", mq.MQRC_NONE)
	tries("ann", "u", mq.MQRC_NOT_AUTHORIZED)
	for _, topic := range []string{"t", "t/other", ""} {
		tries("bob", topic, mq.MQRC_IDENTITY_MISMATCH)
	}
	q.MQSC("ALTER SUB('JMS:QM1::s') VARUSER(ANY)")
	for _, topic := range []string{"t", "u", ""} {
		tries("dan", topic, mq.MQRC_NOT_AUTHORIZED)
	}
	tries("cat", "t", mq.MQRC_NONE)
	tries("cat", "", mq.MQRC_NOT_AUTHORIZED)
	tries("bob", "t", mq.MQRC_NONE)
	tries("bob", "", mq.MQRC_NONE)
}

func TestAProgramCanSayOnlyThatItIsJava(t *testing.T) {
	q := enginetest.Start(t, "DEFINE QLOCAL(TYPED)\n"+grantOf("bob:CONNECT QMGR")+grantOf("bob:PUT QUEUE TYPED"))
	for claimed, want := range map[int32]int32{0: mq.MQAT_UNIX, mq.MQAT_JAVA: mq.MQAT_JAVA, mq.MQAT_QMGR: mq.MQAT_UNIX} {
		conn, result := q.Link("bob", &link.ConnectCall{ApplType: claimed})
		if result.Failed() {
			t.Fatal(result)
		}
		call := &link.PutCall{OD: &mq.OD{ObjectType: mq.MQOT_Q, ObjectName: "TYPED"}, MD: mq.DefaultMD(), PMO: mq.DefaultPMO()}
		if result := conn.Put(call); result.Failed() || call.MD.PutApplType != want {
			t.Errorf("a program that claimed the type %d got %d (%v)", claimed, call.MD.PutApplType, result)
		}
	}
}
