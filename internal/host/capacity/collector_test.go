package capacity

import (
	"runtime"
	"runtime/metrics"
	"testing"
	"time"
)

// awaitPercent collects until the collector's percentage is within a range. The pace changes only after a collection.
func awaitPercent(t *testing.T, heap string, least, most uint64) {
	t.Helper()
	sample := []metrics.Sample{{Name: "/gc/gogc:percent"}}
	for deadline := time.Now().Add(time.Minute); ; runtime.GC() {
		metrics.Read(sample)
		percent := sample[0].Value.Uint64()
		if least <= percent && percent <= most {
			return
		}
		if time.Now().After(deadline) {
			t.Fatalf("%s may grow by %d%%, want %d%% to %d%%", heap, percent, least, most)
		}
	}
}

func TestASmallHeapGrowsMoreAndALargeOneLess(t *testing.T) {
	t.Setenv("GOGC", "")
	Pace()
	awaitPercent(t, "a small heap", 400, 800)
	large := make([]byte, 128<<20)
	awaitPercent(t, "a large heap", 40, 40)
	runtime.KeepAlive(large)
	awaitPercent(t, "a heap that has shrunk again", 400, 800)
}

func TestAHeapMayGrowBy32MBOr40Percent(t *testing.T) {
	for live, want := range map[uint64]int{0: 800, 4 << 20: 800, 16 << 20: 200, 32 << 20: 100, 64 << 20: 50, 80 << 20: 40, 64 << 30: 40} {
		if got := percentFor(live); got != want {
			t.Errorf("a heap of %d MB may grow by %d%%, want %d%%", live>>20, got, want)
		}
	}
}
