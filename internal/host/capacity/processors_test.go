package capacity

import (
	"runtime"
	"testing"
)

func TestOnlyLivingThreadsGetProcessors(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(2))
	provided.Store(0)
	endedThreads.Store(0)
	var thread uint64
	for range 1000 {
		thread++
		ProvideForThread(thread)
		ThreadEnded()
	}
	if processors := runtime.GOMAXPROCS(0); processors != 2 {
		t.Errorf("one thread at a time has %d processors", processors)
	}
	for range 10 {
		thread++
		ProvideForThread(thread)
	}
	if processors := runtime.GOMAXPROCS(0); processors <= 10 || processors > 20 {
		t.Errorf("ten threads at once have %d processors", processors)
	}
}

func TestPollersGetProcessorsOnlyInARuntimeOfOurOwn(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(Cores))
	defer ownsRuntime.Store(false)
	for _, owned := range []bool{false, true} {
		ownsRuntime.Store(owned)
		ProvideForPollers()
		if HasSpareProcessors() != owned {
			t.Errorf("owned is %v, and there are %d processors for %d cores", owned, runtime.GOMAXPROCS(0), Cores)
		}
	}
}
