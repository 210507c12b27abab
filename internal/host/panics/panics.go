// Package panics keeps a panic on one of the library's own goroutines from ending a C program.
//
// Until Contain is called a guard does nothing, so the queue manager's own process, and a Go program, still crash
// with the usual trace. Whatever the C library links must guard each function that it gives to a go statement,
// a timer or a WaitGroup, and a test here finds any that does not.
package panics

import (
	"runtime/debug"
	"sync/atomic"
)

// Handler is told of contained panics, on the goroutine that panicked. Its functions must not wait for other work.
type Handler struct {
	Report func(cause any, stack []byte)
	// EndEngine ends the queue manager in this process, whose state a panic has left unknown.
	EndEngine func()
}

var handler atomic.Pointer[Handler]

// Contain makes guards recover from now on. nil turns that off again.
func Contain(h *Handler) { handler.Store(h) }

// Guard returns work with a guard. After a panic, abort must release whoever depends on the work. It is nil if nobody does.
func Guard(work, abort func()) func() {
	return func() {
		defer contain(abort)
		work()
	}
}

// GuardEngine is Guard for the work of a queue manager, which a panic ends.
func GuardEngine(work func()) func() { return Guard(work, endEngine) }

// IsFault reports whether a panic came from a pointer to unmapped memory, which only a C program can supply.
func IsFault(cause any) bool {
	_, is := cause.(interface{ Addr() uintptr })
	return is
}

func endEngine() { handler.Load().EndEngine() }

func contain(abort func()) {
	h := handler.Load()
	if h == nil {
		return
	}
	if cause := recover(); cause != nil {
		h.Report(cause, debug.Stack())
		if abort != nil {
			Guard(abort, nil)()
		}
	}
}
