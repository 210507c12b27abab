// Package testkit holds what the tests of many packages share: checks of errors, waits, free ports, processes, and the way to the built installation.
package testkit

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"net"
	"os"
	"testing"
	"time"
)

// Patience is how long anything may take before it counts as stuck.
const Patience = 3 * time.Minute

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

// Long marks a test of the largest sizes, or an exhaustive repeat. make test leaves it out, and make test-long runs it.
func Long(t testing.TB) {
	t.Helper()
	if testing.Short() {
		t.Skip("this test is long: make test-long runs it")
	}
}

// ReadFile returns a file's text.
func ReadFile(t testing.TB, path string) string {
	t.Helper()
	return string(Value(os.ReadFile(path))(t))
}

// Eventually polls until check returns nil, for what announces itself in no other way.
func Eventually(t testing.TB, check func() error) {
	t.Helper()
	deadline := time.Now().Add(Patience)
	for pause := time.Millisecond; ; pause = min(2*pause, 50*time.Millisecond) {
		err := check()
		if err == nil {
			return
		}
		if time.Now().After(deadline) {
			t.Fatalf("after %v: %v", Patience, err)
		}
		time.Sleep(pause)
	}
}

// FreeAddress looks below the ports that Linux hands out by itself, so that it stays free while its server is down.
func FreeAddress(t testing.TB) string {
	t.Helper()
	for range 100 {
		address := fmt.Sprint("127.0.0.1:", 10000+rand.IntN(10000))
		if listener, err := net.Listen("tcp", address); err == nil {
			Must(t, listener.Close())
			return address
		}
	}
	t.Fatal("no loopback port is free")
	return ""
}
