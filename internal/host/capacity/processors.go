package capacity

import (
	"math"
	"runtime"
	"sync"
	"sync/atomic"
)

// Only this file sets GOMAXPROCS. Once it is set, Go no longer follows changes to a container's CPU limit,
// so it is left alone until goroutines would otherwise wait for a processor that is held but not working.

var (
	// Cores is how many processors Go chose at the start.
	Cores = runtime.GOMAXPROCS(0)
	// SpinningCores is how many pollers may spin on shared memory. A call there costs the queue manager
	// less than its program, so half the cores are left for the programs.
	SpinningCores = max(1, Cores/2)

	ownsRuntime atomic.Bool
)

// OwnRuntime is for the emcue binary, where no other program's code shares the runtime.
func OwnRuntime() {
	ownsRuntime.Store(true)
	Pace()
}

// ProvideForPollers is called as a poller starts. One that spins keeps a processor,
// for which the store's goroutines would otherwise wait. A Go program that embeds the engine keeps its own setting.
func ProvideForPollers() {
	if ownsRuntime.Load() {
		runtime.GOMAXPROCS(Cores + SpinningCores)
	}
}

// HasSpareProcessors reports whether other goroutines have somewhere to run while the pollers spin.
func HasSpareProcessors() bool { return runtime.GOMAXPROCS(0) > Cores }

const maxProcessors = 128

var (
	// Threads numbered up to provided need no further processor.
	provided     atomic.Uint64
	endedThreads atomic.Uint64
	providing    sync.Mutex
)

// ProvideForThread is called as a C thread enters the library. Threads are numbered in order of their first call.
// Each keeps a processor until the runtime takes it back, which is slow to happen, so each living thread gets one.
func ProvideForThread(thread uint64) {
	if thread <= provided.Load() {
		return
	}
	providing.Lock()
	defer providing.Unlock()
	processors, ended := runtime.GOMAXPROCS(0), endedThreads.Load()
	if living := int(thread) - int(ended); living >= processors && processors < maxProcessors {
		processors = min(maxProcessors, 2*living)
		runtime.GOMAXPROCS(processors)
	}
	if processors >= maxProcessors {
		provided.Store(math.MaxUint64)
	} else {
		provided.Store(ended + uint64(processors) - 1)
	}
}

// ThreadEnded frees a C thread's processor for a later one.
func ThreadEnded() { endedThreads.Add(1) }
