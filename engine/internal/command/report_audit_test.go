package command_test

import (
	"encoding/json"
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/emcue-mq/emcue/engine/internal/enginetest"
	"github.com/emcue-mq/emcue/mqi"
)

type exposure struct{ Name, Queue, User, Fix string }

func exposures(t *testing.T, q *enginetest.QMgr) []exposure {
	t.Helper()
	var answer struct{ Subscriptions []exposure }
	if err := json.Unmarshal([]byte(q.MQSCAs(enginetest.Owner, "EMCUE AUDIT")), &answer); err != nil {
		t.Fatal(err)
	}
	return answer.Subscriptions
}

// subscribeTo makes an MQSUB call for the topic orders, onto the queue MINE, and returns its reason.
func subscribeTo(t *testing.T, q *enginetest.QMgr, user, name string, options int32) int32 {
	t.Helper()
	conn, od, sd := q.Connect(user), mqi.NewMQOD(), mqi.NewMQSD()
	od.ObjectName, sd.SubName, sd.ObjectString, sd.Options = "MINE", name, "orders", options|mqi.MQSO_DURABLE
	queue, err := conn.Open(od, mqi.MQOO_INPUT_SHARED)
	if err == nil {
		_, err = conn.Sub(sd, &queue)
	}
	if err := conn.Disc(); err != nil {
		t.Fatal(err)
	}
	if refusal, refused := errors.AsType[*mqi.MQReturn](err); refused {
		return refusal.MQRC
	}
	return mqi.MQRC_NONE
}

func TestAuditListsSubscriptionsThatCanBeTakenOverAndItsFixPreventsThat(t *testing.T) {
	q := enginetest.Start(t, `DEFINE QLOCAL(COPIES)
DEFINE QLOCAL(MINE)
DEFINE TOPIC(ORDERS) TOPICSTR('orders')
DEFINE SUB(TAKEN) TOPICSTR('orders') DEST(COPIES)
DEFINE SUB('it''s') TOPICSTR('orders') DEST(COPIES)
DEFINE SUB(SAFE) TOPICSTR('orders') DEST(COPIES) VARUSER(FIXED)
SET AUTHREC OBJTYPE(QMGR) PRINCIPAL('bob') AUTHADD(CONNECT)
SET AUTHREC PROFILE(MINE) OBJTYPE(QUEUE) PRINCIPAL('bob') AUTHADD(PUT, GET)
SET AUTHREC PROFILE(ORDERS) OBJTYPE(TOPIC) PRINCIPAL('bob') AUTHADD(SUB)`)
	want := func(reason int32, user, name string, options int32) {
		t.Helper()
		if got := subscribeTo(t, q, user, name, options); got != reason {
			t.Fatalf("%s's MQSUB of %s gave %d, want %d", user, name, got, reason)
		}
	}
	want(mqi.MQRC_NONE, "bob", "TAKEN", mqi.MQSO_ALTER)
	want(mqi.MQRC_NONE, "bob", "BOBS", mqi.MQSO_CREATE|mqi.MQSO_ANY_USERID)
	want(mqi.MQRC_NONE, enginetest.Owner, "OWN", mqi.MQSO_CREATE)
	want(mqi.MQRC_NONE, enginetest.Owner, "SHARED", mqi.MQSO_CREATE|mqi.MQSO_ANY_USERID)

	found := exposures(t, q)
	if wanted := []exposure{
		{"TAKEN", "MINE", "bob", "ALTER SUB('TAKEN') VARUSER(FIXED)"},
		{"it's", "COPIES", enginetest.Owner, "ALTER SUB('it''s') VARUSER(FIXED)"},
		{"SHARED", "MINE", enginetest.Owner, "ALTER SUB('SHARED') VARUSER(FIXED)"},
	}; !slices.Equal(found, wanted) {
		t.Fatalf("the audit lists %q, want %q", found, wanted)
	}

	for _, s := range found {
		q.MQSC(s.Fix)
	}
	q.MQSC("ALTER SUB(SYSTEM.DEFAULT.SUB) VARUSER(FIXED)\nDEFINE SUB(LATER) TOPICSTR('orders') DEST(COPIES)")
	for _, name := range []string{"it's", "SHARED", "LATER"} {
		want(mqi.MQRC_IDENTITY_MISMATCH, "bob", name, mqi.MQSO_ALTER)
	}
	if left := exposures(t, q); len(left) > 0 {
		t.Errorf("after the fixes the audit lists %q", left)
	}
	if shown := q.MQSC("DISPLAY SUB('it''s') DEST"); !strings.Contains(shown, "DEST(COPIES)") {
		t.Errorf("the subscription has been redirected:\n%s", shown)
	}
}
