package hierarchy_test

import (
	"strings"
	"testing"

	"github.com/emcue-mq/emcue/engine/internal/enginetest"
	"github.com/emcue-mq/emcue/engine/internal/hierarchy"
	"github.com/emcue-mq/emcue/engine/internal/pubsub"
	"github.com/emcue-mq/emcue/engine/internal/store"
	"github.com/emcue-mq/emcue/internal/testkit"
	"github.com/emcue-mq/emcue/mqi"
)

func TestAProgramThatMayPutToTheInterBrokerQueueIsNoRelative(t *testing.T) {
	q := enginetest.Start(t, way("SPY")+"ALTER QMGR DEADQ("+deadLetters+")\n"+`SET AUTHREC OBJTYPE(QMGR) PRINCIPAL('eve') AUTHADD(CONNECT)
SET AUTHREC PROFILE('SYSTEM.BROKER.**') OBJTYPE(QUEUE) PRINCIPAL('eve') AUTHADD(PUT)`)
	q.StartHierarchy()
	card := store.Builder{}.Int(1, 1).Int(2, 1).Int(3, 2).Text(4, "SPY").Int(6, 1).Text(10, "#")
	testkit.Must(t, put1(q.Connect("eve"), named(pubsub.InterBrokerQueue), hierarchy.Format, card, nil))
	(&node{network: newNetwork(t), conn: *q.Connect(q.Owner.User)}).expectDead(mqi.MQRC_NOT_AUTHORIZED)
	if out := q.MQSC("DISPLAY PUBSUB"); strings.Contains(out, "SPY") {
		t.Errorf("it has joined: %s", out)
	}
}
