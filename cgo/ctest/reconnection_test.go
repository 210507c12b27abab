package ctest

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/emcue-mq/emcue/engine"
	"github.com/emcue-mq/emcue/internal/testkit"
	"github.com/emcue-mq/emcue/internal/testkit/proxytest"
)

func TestReconnectionThroughRandomCuts(t *testing.T) {
	t.Parallel()
	prefix := testkit.Prefix(t)
	qm, err := engine.Start(engine.Options{Name: "RECONNECT", Listen: []string{"127.0.0.1:0"}, Setup: []engine.Script{{Name: "objects", Text: []byte(`
ALTER QMGR CHLAUTH(DISABLED) CONNAUTH(' ')
REFRESH SECURITY TYPE(CONNAUTH)
DEFINE CHANNEL(APP) CHLTYPE(SVRCONN) MCAUSER('mqm')
DEFINE QLOCAL(DEV.QUEUE.1) DEFPSIST(YES)
`)}}})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = qm.Stop() })
	proxy := proxytest.Start(t, qm.Addresses()[0])
	proxy.CutAtRandom(1, 6000)
	ini := filepath.Join(t.TempDir(), "mqclient.ini")
	if err := os.WriteFile(ini, []byte("CHANNELS:\n ReconDelay=(900000,0)\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	runQuietly(t, prefix, "alone", "env", fmt.Sprintf("MQSERVER=APP/TCP/127.0.0.1(%d)", proxy.Port()), "MQCLNTCF="+ini,
		compile(t, prefix, "reconnection", "-lmqic_r"), "each_message_arrives_once")
	if proxy.Cuts() < 10 {
		t.Errorf("%d cuts are too few to show anything", proxy.Cuts())
	}
}
