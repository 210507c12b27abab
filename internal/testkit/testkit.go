// Package testkit holds what the tests of many packages share: checks of errors, and the way to the built installation.
package testkit

import (
	"errors"
	"testing"
)

// Must ends the test if err is not nil. For a refused MQI call it also prints the queue manager's explanation.
func Must(t testing.TB, err error) {
	t.Helper()
	if refusal, ok := errors.AsType[explainedError](err); ok {
		t.Fatalf("%v: %s", err, refusal.Why())
	} else if err != nil {
		t.Fatal(err)
	}
}

type explainedError interface {
	error
	Why() string
}

// Value is Must for a call that also returns a value, as in Value(os.Getwd())(t).
func Value[T any](value T, err error) func(testing.TB) T {
	return func(t testing.TB) T {
		t.Helper()
		Must(t, err)
		return value
	}
}
