package mq

import "fmt"

// Result is the outcome of a call. The zero value is success.
type Result struct {
	CompCode int32
	Reason   int32
	// Why names the cause and, where there is one, the fix. It is for people: programs go by Reason.
	Why string
}

// OK is the result of a call that succeeded without a warning.
var OK Result

// Fail returns the result of a call that had no effect.
func Fail(reason int32, why string) Result { return Result{MQCC_FAILED, reason, why} }

// Failf is Fail with a formatted explanation. Format users' text with %q, so that it stays text.
func Failf(reason int32, format string, args ...any) Result {
	return Fail(reason, fmt.Sprintf(format, args...))
}

// Warn returns the result of a call that completed in part.
func Warn(reason int32, why string) Result { return Result{MQCC_WARNING, reason, why} }

// Unsupported refuses something that IBM MQ does and emcue does not, so that it is never silently ignored.
func Unsupported(what string) Result {
	return Fail(MQRC_FUNCTION_NOT_SUPPORTED, "emcue does not support "+what+"; see docs/reference/compatibility.md")
}

// Failed reports whether the call had no effect.
func (r Result) Failed() bool { return r.CompCode == MQCC_FAILED }
