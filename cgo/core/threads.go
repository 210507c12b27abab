package main

import (
	"runtime"
	"sync"
	"sync/atomic"

	"github.com/emcue-mq/emcue/internal/client"
)

// A thread keeps one of Go's processors from its call until the runtime takes it back, which is slow to happen.
// With too few, threads would queue for them, so the core has one for each thread that has called.
const maxProcessors = 128

var (
	// Threads are numbered in order of their first call.
	provided  atomic.Uint64
	providing sync.Mutex
)

func provideProcessor(thread client.Thread) {
	if uint64(thread) <= provided.Load() {
		return
	}
	providing.Lock()
	defer providing.Unlock()
	processors := runtime.GOMAXPROCS(0)
	if int(thread) >= processors && processors < maxProcessors {
		processors = min(maxProcessors, 2*int(thread))
		runtime.GOMAXPROCS(processors)
	}
	if provided.Store(uint64(processors) - 1); processors >= maxProcessors {
		provided.Store(^uint64(0))
	}
}
