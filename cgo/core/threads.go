package main

import (
	"runtime"
	"sync"
	"sync/atomic"

	"github.com/emcue-mq/emcue/internal/client"
)

// A thread keeps one of Go's processors from its call until the runtime takes it back, which is slow to happen.
// With too few, threads would queue for them, so the core has one for each living thread that has called.
const maxProcessors = 128

var (
	// Threads are numbered in order of their first call. Those up to provided need no further processor.
	provided     atomic.Uint64
	endedThreads atomic.Uint64
	providing    sync.Mutex
)

func provideProcessor(thread client.Thread) {
	if uint64(thread) <= provided.Load() {
		return
	}
	providing.Lock()
	defer providing.Unlock()
	processors, ended := runtime.GOMAXPROCS(0), endedThreads.Load()
	if living := int(thread) - int(ended); living >= processors && processors < maxProcessors {
		processors = min(maxProcessors, 2*living)
		runtime.GOMAXPROCS(processors)
	}
	if provided.Store(ended + uint64(processors) - 1); processors >= maxProcessors {
		provided.Store(^uint64(0))
	}
}
