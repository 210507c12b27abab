package heap

import (
	"runtime"
	"runtime/metrics"
	"testing"
)

func percentInForce() uint64 {
	sample := []metrics.Sample{{Name: "/gc/gogc:percent"}}
	metrics.Read(sample)
	return sample[0].Value.Uint64()
}

func TestASmallHeapGrowsMoreAndALargeOneLess(t *testing.T) {
	t.Setenv("GOGC", "")
	Pace()
	for percentInForce() <= 100 {
		runtime.GC()
	}
	large := make([]byte, 4*minGrowth)
	for percentInForce() != leastPercent {
		runtime.GC()
	}
	runtime.KeepAlive(large)
}
