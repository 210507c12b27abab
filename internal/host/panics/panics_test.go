package panics

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

func record(t *testing.T) *[]string {
	var events []string
	Contain(&Handler{
		Report: func(cause any, stack []byte) {
			events = append(events, fmt.Sprint(cause))
			if !strings.Contains(string(stack), "panics.fail") {
				t.Errorf("the stack lacks the function that panicked:\n%s", stack)
			}
		},
		EndEngine: func() { events = append(events, "engine ended") },
	})
	t.Cleanup(func() { Contain(nil) })
	return &events
}

func fail() { panic("failed") }

func TestAGuardReportsAndThenAborts(t *testing.T) {
	events := record(t)
	abort := func() { *events = append(*events, "aborted") }
	for name, c := range map[string]struct {
		guarded func()
		want    []string
	}{
		"no panic":     {Guard(func() {}, abort), nil},
		"a panic":      {Guard(fail, abort), []string{"failed", "aborted"}},
		"no abort":     {Guard(fail, nil), []string{"failed"}},
		"abort panics": {Guard(fail, fail), []string{"failed", "failed"}},
		"the engine":   {GuardEngine(fail), []string{"failed", "engine ended"}},
	} {
		*events = nil
		if c.guarded(); !slices.Equal(*events, c.want) {
			t.Errorf("%s: got %q, want %q", name, *events, c.want)
		}
	}
}

func TestAGuardDoesNothingOutsideTheCLibrary(t *testing.T) {
	defer func() {
		if cause := recover(); cause != "failed" {
			t.Errorf("the caller saw %v", cause)
		}
	}()
	Guard(fail, func() { t.Error("abort ran") })()
}
