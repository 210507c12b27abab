package main

import (
	"runtime"
	"strings"

	"github.com/emcue-mq/emcue/internal/client/channel"
	"github.com/emcue-mq/emcue/internal/host/panics"
)

func init() { panics.Contain(&panics.Handler{Report: reportPanic, EndEngine: endEmbedded}) }

// reportPanic runs on top of the frames that panicked.
func reportPanic(cause any, stack []byte) {
	channel.Log(cHost{}, "panic: %v\n%s", cause, strings.ReplaceAll(strings.TrimSpace(string(stack)), "\t", "  "))
	if !panics.IsFault(cause) && inEngine() {
		endEmbedded()
	}
}

// inEngine reports whether the panic interrupted the queue manager. A copy from the program's memory does not count:
// Go takes a bad pointer into the first page for a nil one of its own, and IsFault misses it.
func inEngine() bool {
	callers := make([]uintptr, 64)
	frames := runtime.CallersFrames(callers[:runtime.Callers(0, callers)])
	for more := true; more; {
		var frame runtime.Frame
		frame, more = frames.Next()
		switch {
		case frame.Function == "runtime.memmove":
			return false
		case strings.HasPrefix(frame.Function, "github.com/emcue-mq/emcue/engine"):
			return true
		}
	}
	return false
}
