package powercut

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"sync"
	"testing"

	"github.com/cockroachdb/pebble/v2/vfs"

	"github.com/emcue-mq/emcue/engine"
	"github.com/emcue-mq/emcue/internal/testkit"
	"github.com/emcue-mq/emcue/mqi"
)

func TestAChannelDeliversOnceAcrossPowerCutsAtBothEnds(t *testing.T) {
	t.Run("short", func(t *testing.T) { cutChannel(t, 1, 6) })
	t.Run("long", func(t *testing.T) {
		testkit.Long(t)
		cutChannel(t, 2, 45)
	})
}

// cutChannel copies both disks before and after each sync of either, and then lets each pair of copies finish the work.
func cutChannel(t *testing.T, seed uint64, count int) {
	var (
		mu      sync.Mutex
		cutting bool
		cuts    [][2]*vfs.MemFS
	)
	disks, random := [2]*vfs.MemFS{vfs.NewCrashableMem(), vfs.NewCrashableMem()}, rand.New(rand.NewPCG(seed, 0))
	cut := func() {
		for _, kept := range [][2]int{{0, 0}, {0, 100}, {100, 0}, {50, 50}} {
			cuts = append(cuts, [2]*vfs.MemFS{afterPowerCut(disks[0], kept[0], random), afterPowerCut(disks[1], kept[1], random)})
		}
	}
	hook := func(_ string, sync func() error) error {
		mu.Lock()
		defer mu.Unlock()
		if cutting {
			cut()
			defer cut()
		}
		return sync()
	}
	setCutting := func(on bool) {
		mu.Lock()
		defer mu.Unlock()
		cutting = on
	}
	address := testkit.FreeAddress(t)
	startBoth := func(from, to vfs.FS) (a, b *running) {
		b = testkit.Value(startWith(engine.Options{Name: "B", Listen: []string{address}}, to, nil))(t)
		return testkit.Value(startWith(engine.Options{Name: "A"}, from, nil))(t), b
	}
	finish := func(a, b *running) {
		_, _ = a.MQSC("START CHANNEL(A.B)") // it has started by itself, unless the cut came first
		r := testkit.Value(b.connect("W0"))(t)
		from := testkit.Value(r.openQueue(1, "Q"))(t)
		for n := range count {
			if got := testkit.Value(r.next(&from, mqi.MQGMO_WAIT|mqi.MQGMO_BROWSE_NEXT, nil))(t); got == nil || got.number != n {
				t.Fatalf("message %d is %v", n, got)
			}
		}
		shows := func(q *running, command, want string) error {
			if out, _ := q.MQSC(command); !strings.Contains(out, want) {
				return fmt.Errorf("want %s in %s", want, out)
			}
			return nil
		}
		testkit.Eventually(t, func() error { return shows(a, "DISPLAY QSTATUS(B) WHERE(CURDEPTH EQ 0) UNCOM", "UNCOM(NO)") })
		testkit.Must(t, shows(b, "DISPLAY QLOCAL(Q) CURDEPTH", fmt.Sprintf("CURDEPTH(%d)", count)))
		setCutting(false)
		testkit.Must(t, a.stop())
		testkit.Must(t, b.stop())
	}

	a, b := startBoth(hookedFS{disks[0], hook}, hookedFS{disks[1], hook})
	testkit.Value(b.MQSC("DEFINE QLOCAL(Q)\nDEFINE CHANNEL(A.B) CHLTYPE(RCVR)"))(t)
	testkit.Value(a.MQSC("DEFINE QLOCAL(B) USAGE(XMITQ)\nDEFINE QREMOTE(Q) RNAME(Q) RQMNAME(B)\n" +
		"DEFINE CHANNEL(A.B) CHLTYPE(SDR) XMITQ(B) BATCHSZ(3) CONNAME('" + strings.Replace(address, ":", "(", 1) + ")')"))(t)
	putter := testkit.Value(a.connect("W0"))(t)
	for n := range count {
		testkit.Must(t, putter.put(queueOD("Q"), message{actor: "W0", number: n, length: 100 + random.IntN(6000), persistent: true}, false))
	}
	setCutting(true)
	finish(a, b)
	if least := 8 * 2 * count / 3; len(cuts) < least {
		t.Fatalf("there were %d cuts, want %d for a sync of each batch at each end", len(cuts), least)
	}
	for _, cut := range cuts {
		finish(startBoth(cut[0], cut[1]))
	}
	t.Logf("%d cuts", len(cuts))
}
