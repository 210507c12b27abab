package cluster_test

import (
	"os"
	"testing"

	"github.com/emcue-mq/emcue/engine/internal/cluster/link/linktest"
	"github.com/emcue-mq/emcue/internal/link"
	"github.com/emcue-mq/emcue/internal/mq"
)

func TestDelayedMessagesWaitOnTheirOwnMemberAndThenCross(t *testing.T) {
	const staging = "SYSTEM.DDELAY.LOCAL.QUEUE"
	network := linktest.New(frameBytes)
	a := join(t, network, "A", "ALTER QLOCAL("+staging+") GET(DISABLED)")
	b := join(t, network, "B", sharePrice+subscriber("OUT", "price/#", "")+subscriber("TEA", "price/tea", "")+"DEFINE QLOCAL(Q)")
	a.awaitProxies(2)
	conn, result := link.Lookup(a.qmgr.Name()).Connect(&link.ConnectCall{}, link.Peer{UID: os.Geteuid(), Parker: link.NewParker()})
	if result.Failed() {
		t.Fatal(result)
	}
	for _, od := range []mq.OD{
		{Version: mq.MQOD_VERSION_4, ObjectType: mq.MQOT_TOPIC, ObjectString: mq.VarString{Text: "price/tea"}},
		{ObjectType: mq.MQOT_Q, ObjectName: "Q", ObjectQMgrName: "B"},
	} {
		call := &link.PutCall{OD: &od, MD: mq.DefaultMD(), PMO: mq.DefaultPMO(), Body: []byte("late"), Delay: 1}
		call.MD.Persistence = mq.MQPER_PERSISTENT
		if result := conn.Put(call); result.Failed() {
			t.Fatal(result)
		}
	}
	a.awaitDepth(staging, 2) // the member's two interests share one copy
	a.crash()
	a.start("ALTER QLOCAL(" + staging + ") GET(ENABLED)")
	for _, queue := range []string{"OUT", "TEA", "Q"} {
		b.expect(queue, "late")
	}
}
