package powercut

import (
	"math/rand/v2"
	"os"
	"strings"
	"sync"
	"testing"

	"github.com/cockroachdb/pebble/v2/vfs"

	"github.com/emcue-mq/emcue/internal/link"
	"github.com/emcue-mq/emcue/internal/mq"
	"github.com/emcue-mq/emcue/internal/testkit"
	"github.com/emcue-mq/emcue/mqi"
)

func TestDelayedMessagesAreDeliveredOnceAcrossPowerCuts(t *testing.T) {
	const count, staging = 600, "QLOCAL(SYSTEM.DDELAY.LOCAL.QUEUE)"
	numbered := func(n int) message { return message{actor: "W0", number: n, length: 100} }
	var (
		mu      sync.Mutex
		cutting bool
		cuts    []*vfs.MemFS
	)
	disk, random := vfs.NewCrashableMem(), rand.New(rand.NewPCG(1, 2))
	q := testkit.Value(start(hookedFS{disk, func(_ string, sync func() error) error {
		mu.Lock()
		defer mu.Unlock()
		if cutting {
			cuts = append(cuts, afterPowerCut(disk, 0, random), afterPowerCut(disk, 50, random), afterPowerCut(disk, 100, random))
		}
		return sync()
	}}, nil))(t)
	testkit.Value(q.MQSC("DEFINE QLOCAL(LATER)\nALTER " + staging + " GET(DISABLED)"))(t)
	sender, result := link.Lookup(q.Name()).Connect(&link.ConnectCall{}, link.Peer{UID: os.Geteuid(), Parker: link.NewParker()})
	for n := 0; n < count && !result.Failed(); n++ {
		call := &link.PutCall{OD: &mq.OD{ObjectType: mq.MQOT_Q, ObjectName: "LATER"}, MD: mq.DefaultMD(), PMO: mq.DefaultPMO(), Body: numbered(n).body(), Delay: 1}
		call.MD.Persistence = mq.MQPER_PERSISTENT
		result = sender.Put(call)
	}
	if result.Failed() {
		t.Fatal(result)
	}
	wantAll := func(q *running) {
		testkit.Value(q.MQSC("ALTER " + staging + " GET(ENABLED)"))(t)
		r := testkit.Value(q.connect("W0"))(t)
		from := testkit.Value(r.openQueue(1, "LATER"))(t)
		for n := range count {
			if got := testkit.Value(r.next(&from, mqi.MQGMO_WAIT|mqi.MQGMO_BROWSE_NEXT, nil))(t); got == nil || got.number != n {
				t.Fatalf("message %d is %v", n, got)
			}
		}
		depths := testkit.Value(q.MQSC("DISPLAY QLOCAL(LATER) CURDEPTH\nDISPLAY " + staging + " CURDEPTH"))(t)
		if !strings.Contains(depths, "CURDEPTH(600)") || !strings.Contains(depths, "CURDEPTH(0)") {
			t.Fatal(depths)
		}
		testkit.Must(t, q.stop())
	}
	mu.Lock()
	cutting = true
	mu.Unlock()
	if wantAll(q); len(cuts) < 9 {
		t.Fatalf("there were only %d cuts", len(cuts))
	}
	for _, cut := range cuts {
		wantAll(testkit.Value(start(cut, nil))(t))
	}
}
