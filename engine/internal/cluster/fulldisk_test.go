package cluster_test

import (
	"strings"
	"testing"

	"github.com/emcue-mq/emcue/engine/internal/store"
	"github.com/emcue-mq/emcue/internal/testkit"
	"github.com/emcue-mq/emcue/mqi"
)

// noDeadLetters makes a refused message wait. If space came back just after its refusal, it would become a dead letter instead.
const noDeadLetters = "ALTER QMGR DEADQ(' ')\nDELETE QLOCAL(SYSTEM.DEAD.LETTER.QUEUE)"

func TestArrivalsWaitForAMemberWhoseDiskIsShort(t *testing.T) {
	a, b := pair(t)
	b.mqsc(noDeadLetters)
	b.stop()
	b.store.SetSpace(store.Space{Free: 30 << 20, Reserve: 32 << 20, Floor: 24 << 20})
	b.start("")
	long := strings.Repeat("x", 100<<10)
	a.publish("price/kept", long, with(mqi.MQPMO_RETAIN))
	a.put("B", "OUT", long+"put")
	a.put("B", "OUT", "last")
	b.awaitLog("AMQ7463E")
	b.store.SetSpace(store.Space{Free: 1 << 30})
	b.expect("OUT", long, long+"put", "last")
	if b.shows("DISPLAY TPSTATUS('price/kept') RETAINED", "RETAINED(YES)") != 1 {
		t.Error("the publication was not retained")
	}
}

func TestARefusedArrivalBringsBackThoseThatSharedItsCommit(t *testing.T) {
	a, b := pair(t)
	b.mqsc(noDeadLetters)
	b.store.RefuseNext(store.Retained)
	a.publish("price/first", "first", with(mqi.MQPMO_SYNCPOINT))
	a.publish("price/kept", "kept", with(mqi.MQPMO_SYNCPOINT|mqi.MQPMO_RETAIN))
	a.publish("price/last", "last", with(mqi.MQPMO_SYNCPOINT))
	testkit.Must(t, a.conn.Cmit())
	b.await("the commit has been refused", b.store.HasRefused)
	b.expect("OUT", "first", "kept", "last")
}

func TestASenderWhoseNumbersAreRefusedTriesAgain(t *testing.T) {
	a, b := pair(t)
	a.store.RefuseNext(store.Cluster)
	a.put("B", "OUT", "first")
	a.await("the commit has been refused", a.store.HasRefused)
	a.put("B", "OUT", "last", notPersistent)
	b.expect("OUT", "first", "last")
}

func TestACardThatIsRefusedIsLearntAgain(t *testing.T) {
	a, b := pair(t)
	a.store.RefuseNext(store.Cluster)
	b.mqsc(subscriber("MORE", "price/more", ""))
	a.await("the commit has been refused", a.store.HasRefused)
	a.awaitProxies(2)
}
