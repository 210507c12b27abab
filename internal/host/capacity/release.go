package capacity

import (
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"sync/atomic"
	"time"

	"github.com/emcue-mq/emcue/internal/host/panics"
)

// Go collects only as a program allocates, or every two minutes, and then returns memory slowly.
// So a process that falls quiet with a drained queue would keep that queue's memory.
const (
	lookInterval = time.Second
	// A heap smaller than worthReleasing is left alone.
	worthReleasing = 24 << 20
	// A process is quiet if it allocates less than quietBytes between two looks. Less than idleBytes is no work at all.
	quietBytes = 1 << 20
	idleBytes  = 2 << 10
	// After a release comes a rest restFactor times as long, up to longestRest.
	restFactor  = 50
	longestRest = 30 * time.Second
	// The watch ends after lastLook looks with nothing to do, unless the heap is deep: that can be drained with no collection.
	lastLook = 10
	deep     = 64 << 20
)

var watching atomic.Bool

// releaseWhenQuiet starts the watch, if the heap is large enough. An idle process with a small heap has no timer.
func releaseWhenQuiet() {
	if heldBytes() >= worthReleasing && watching.CompareAndSwap(false, true) {
		go panics.Guard(watch, nil)()
	}
}

func watch() {
	defer watching.Store(false)
	var stats runtime.MemStats
	var rested time.Time
	worked := true
	for idleLooks := 0; idleLooks < lastLook || heldBytes() >= deep; idleLooks++ {
		before := stats.TotalAlloc
		time.Sleep(lookInterval)
		// This pauses the process for microseconds. The metrics do not, but they miss work as small as a CLEAR QLOCAL.
		runtime.ReadMemStats(&stats)
		allocated := stats.TotalAlloc - before
		worked = worked || allocated >= idleBytes
		if !worked || heldBytes() < worthReleasing {
			continue
		}
		idleLooks = 0
		if start := time.Now(); allocated < quietBytes && start.After(rested) {
			debug.FreeOSMemory()
			worked, rested = false, time.Now().Add(min(longestRest, restFactor*time.Since(start)))
			runtime.ReadMemStats(&stats)
		}
	}
}

// heldBytes returns what the heap holds from the system.
func heldBytes() uint64 {
	samples := []metrics.Sample{
		{Name: "/memory/classes/heap/objects:bytes"}, {Name: "/memory/classes/heap/unused:bytes"}, {Name: "/memory/classes/heap/free:bytes"},
	}
	metrics.Read(samples)
	return samples[0].Value.Uint64() + samples[1].Value.Uint64() + samples[2].Value.Uint64()
}
