// Package heap paces Go's garbage collector for a process whose runtime is emcue's own.
//
// Go lets a heap double between collections. That is too often for a small one, through which messages
// stream, and too much for a large one, which is a deep queue.
package heap

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"sync"
)

const (
	// A heap may grow by minGrowth, or by leastPercent of what is live if that is more.
	minGrowth    = 32 << 20
	leastPercent = 40
	// smallestBase is the least that Go applies the percentage to.
	smallestBase = 4 << 20
)

// Pace takes effect from the next collection, so a process that does little never grows. GOGC turns it off.
var Pace = sync.OnceFunc(func() {
	if os.Getenv("GOGC") == "" {
		afterNextCollection()
	}
})

func afterNextCollection() {
	runtime.AddCleanup(new(*byte), func(struct{}) {
		live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
		metrics.Read(live)
		debug.SetGCPercent(percentFor(live[0].Value.Uint64()))
		afterNextCollection()
	}, struct{}{})
}

func percentFor(live uint64) int {
	return int(max(leastPercent, 100*minGrowth/max(live, smallestBase)))
}
