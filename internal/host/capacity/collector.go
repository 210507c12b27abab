package capacity

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"sync"

	"github.com/emcue-mq/emcue/internal/host/panics"
)

// Go lets a heap double between collections. That is too often for a small one, through which messages
// stream, and too much for a large one, which is a deep queue.
const (
	// A heap may grow by minGrowth, or by leastPercent of what is live if that is more.
	minGrowth    = 32 << 20
	leastPercent = 40
	// smallestBase is the least that Go applies the percentage to.
	smallestBase = 4 << 20
	// capPercent leaves room for the program's code, for shared memory, and for long messages that arrive during a collection.
	capPercent = 70
)

// Pace tunes the collector of a runtime that is emcue's own.
// It takes effect from the next collection, so a process that does little never grows. GOGC turns off all but the cap.
var Pace = sync.OnceFunc(func() {
	afterCollection(confine)
	if os.Getenv("GOGC") == "" {
		afterCollection(repace)
	}
})

// confine makes the collector work harder, and give memory back, as the process nears its cap.
func confine() {
	if limit, err := Memory(); err == nil { // a queue manager reports the error as it starts
		debug.SetMemoryLimit(min(debug.SetMemoryLimit(-1), limit.Bytes/100*capPercent))
	}
}

// afterCollection runs work once, after the next collection.
func afterCollection(work func()) {
	runtime.AddCleanup(new(*byte), func(struct{}) { panics.Guard(work, nil)() }, struct{}{})
}

// repace sets the percentage for the heap's size, now and after every later collection.
func repace() {
	live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(live)
	debug.SetGCPercent(percentFor(live[0].Value.Uint64()))
	releaseWhenQuiet()
	afterCollection(repace)
}

func percentFor(live uint64) int {
	return int(max(leastPercent, 100*minGrowth/max(live, smallestBase)))
}
