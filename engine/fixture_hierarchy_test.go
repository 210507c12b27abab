package engine_test

import (
	"strings"
	"testing"

	"github.com/emcue-mq/emcue/engine/disk"
	"github.com/emcue-mq/emcue/engine/internal/store"
	"github.com/emcue-mq/emcue/internal/testkit"
	"github.com/emcue-mq/emcue/mqi"
)

// fillHierarchyFixture writes a child that wants a topic, and a parent that has not answered. The child's card is written out here.
func fillHierarchyFixture(t *testing.T, dir string) {
	r := start(t, disk.At(dir), "DEFINE QLOCAL(SHOP) USAGE(XMITQ)\nALTER QMGR PARENT(HUB)")
	md := mqi.NewMQMD()
	md.Format = "EMCUEPSH"
	card := store.Builder{}.Int(1, 1).Int(2, 1).Int(3, 2).Text(4, "SHOP").Int(5, 1).Int(6, 1).Text(10, "price/#")
	testkit.Must(t, r.conn.Put1(queueOD("SYSTEM.BROKER.INTER.BROKER.COMMUNICATIONS"), md, mqi.NewMQPMO(), card))
	xmitq := r.open("SHOP")
	for range 2 { // an acknowledgement and a card
		_, _, err := get(xmitq, mqi.MQGMO_NO_SYNCPOINT, 30_000)
		testkit.Must(t, err)
	}
	testkit.Must(t, r.qmgr.Stop())
}

func checkHierarchyFixture(r *rig) {
	out := testkit.Value(r.qmgr.MQSC("DEFINE QLOCAL(HUB) USAGE(XMITQ)\nDISPLAY PUBSUB ALL\nDISPLAY SUB(*) SUBTYPE(PROXY)"))(r.t)
	if strings.Count(out, "STATUS(STARTING)") != 2 || !strings.Contains(out, "SYSTEM.PROXY.SHOP SYSTEM.BROKER.DEFAULT.STREAM price/#") {
		r.t.Errorf("the relatives are\n%s", out)
	}
}
