package main

import (
	"runtime"
	"testing"

	"github.com/emcue-mq/emcue/internal/client"
)

func TestOnlyLivingThreadsGetProcessors(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(2))
	provided.Store(0)
	endedThreads.Store(0)
	var thread client.Thread
	for range 1000 {
		thread++
		provideProcessor(thread)
		endedThreads.Add(1)
	}
	if processors := runtime.GOMAXPROCS(0); processors != 2 {
		t.Errorf("one thread at a time has %d processors", processors)
	}
	for range 10 {
		thread++
		provideProcessor(thread)
	}
	if processors := runtime.GOMAXPROCS(0); processors <= 10 || processors > 20 {
		t.Errorf("ten threads at once have %d processors", processors)
	}
}
