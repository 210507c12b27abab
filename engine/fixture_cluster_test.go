package engine_test

import (
	"strings"
	"testing"

	"github.com/emcue-mq/emcue/engine"
	"github.com/emcue-mq/emcue/engine/disk"
	"github.com/emcue-mq/emcue/engine/internal/cluster/link/linktest"
	"github.com/emcue-mq/emcue/internal/testkit"
	"github.com/emcue-mq/emcue/mqi"
)

// startMember starts a member of the cluster FIX. Its store may be nil.
func startMember(t *testing.T, network *linktest.Network, name string, s *engine.Store, script string) *engine.QueueManager {
	t.Helper()
	options := engine.Options{Name: name, Store: s, Cluster: network.Backend(), Setup: []engine.Script{{Name: "test", Text: []byte(script)}}}
	qmgr := testkit.Value(engine.Start(options))(t)
	t.Cleanup(func() { _ = qmgr.Stop() })
	return qmgr
}

func hostOfWork(name string) string {
	return "DEFINE QLOCAL(FIX.WORK) CLUSTER(FIX)\nDEFINE CHANNEL(FIX." + name + ") CHLTYPE(CLUSRCVR) CONNAME('127.0.0.1(1)') CLUSTER(FIX)"
}

// fillClusterFixture writes another member's card with a queue, an unbound message for it, a suspension and a stopped channel.
func fillClusterFixture(t *testing.T, dir string) {
	network := linktest.New(16 << 10)
	startMember(t, network, "OLD", nil, hostOfWork("OLD"))
	qmgr := startMember(t, network, "QM1", disk.At(dir), `
DEFINE CHANNEL(FIX.SELF) CHLTYPE(CLUSRCVR) CONNAME('127.0.0.1(1)') CLUSTER(FIX)
SUSPEND QMGR CLUSTER(FIX)
STOP CHANNEL(FIX.OLD)`)
	conn, md := testkit.Value(mqi.Conn("QM1"))(t), mqi.NewMQMD()
	md.Persistence = mqi.MQPER_PERSISTENT
	testkit.Must(t, conn.Put1(queueOD("FIX.WORK"), md, mqi.NewMQPMO(), []byte("unbound")))
	testkit.Must(t, conn.Disc())
	testkit.Must(t, qmgr.Stop())
}

func checkClusterFixture(t *testing.T, s *engine.Store) {
	network := linktest.New(16 << 10)
	qmgr := startMember(t, network, "QM1", s, "")
	shown := testkit.Value(qmgr.MQSC("DISPLAY CLUSQMGR(*) SUSPEND\nDISPLAY QCLUSTER(*)"))(t)
	for _, want := range []string{"SUSPEND(YES)", "STATUS(STOPPED)", "QUEUE(FIX.WORK)"} {
		if !strings.Contains(shown, want) {
			t.Errorf("%s is missing from\n%s", want, shown)
		}
	}
	startMember(t, network, "NEW", nil, hostOfWork("NEW"))
	conn := testkit.Value(mqi.Conn("NEW"))(t)
	if _, body, err := get(testkit.Value(conn.Open(queueOD("FIX.WORK"), mqi.MQOO_INPUT_SHARED))(t), mqi.MQGMO_WAIT, 60_000); body != "unbound" {
		t.Errorf("the waiting message was not rerouted: %q, %v", body, err)
	}
}
