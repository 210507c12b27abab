// Package load runs C clients that put, get, move and publish persistent messages, and collects their history.
//
// The caller provides the queue manager, and decides what breaks and when.
package load

import (
	"cmp"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"golang.org/x/sys/unix"

	"github.com/emcue-mq/emcue/internal/testkit"
	"github.com/emcue-mq/emcue/test/soak/internal/history"
)

// Objects is the MQSC for what the clients use.
const Objects = `
DEFINE QLOCAL(IN) MAXDEPTH(999999999)
DEFINE QLOCAL(OUT) LIKE(IN)
DEFINE QLOCAL(FIRST.SUBSCRIBER) LIKE(IN)
DEFINE QLOCAL(SECOND.SUBSCRIBER) LIKE(IN)
DEFINE SUB(FIRST) TOPICSTR('news') DEST(FIRST.SUBSCRIBER)
DEFINE SUB(SECOND) TOPICSTR('#') DEST(SECOND.SUBSCRIBER)
`

var subscribers = map[string][]string{"news": {"FIRST.SUBSCRIBER", "SECOND.SUBSCRIBER"}}

// Load is a set of clients. Only the test's goroutine may use it.
type Load struct {
	t       testing.TB
	program string
	started int
	// clients are those since the last Finish.
	clients []*Client

	// mu guards each client's calls and ended. changed is signalled when they change.
	mu      sync.Mutex
	changed chan struct{}
}

// New builds the client against the installed library.
func New(t testing.TB) *Load {
	t.Helper()
	prefix := testkit.Prefix(t)
	l := &Load{t: t, program: filepath.Join(t.TempDir(), "client"), changed: make(chan struct{}, 1)}
	words := append(strings.Fields(cmp.Or(os.Getenv("CC"), "cc")), "-O1", "-Wall", "-Wextra", "-Werror", "-o", l.program,
		filepath.Join(testkit.Repository(t), "test/soak/internal/load/testdata/client.c"),
		"-I"+prefix+"/inc", "-L"+prefix+"/lib64", "-Wl,-rpath,"+prefix+"/lib64", "-lmqm_r")
	testkit.Run(t, exec.Command(words[0], words[1:]...), 0)
	t.Cleanup(func() {
		for _, c := range l.clients {
			_ = c.process.Process.Kill() // most have ended
		}
	})
	return l
}

// Await returns once the clients have made n more calls.
func (l *Load) Await(n int) {
	l.t.Helper()
	goal := -1
	l.await("the clients to make calls", func() bool {
		calls := 0
		for _, c := range l.clients {
			calls += len(c.calls)
		}
		if goal < 0 {
			goal = calls + n
		}
		return calls >= goal
	})
}

func (l *Load) await(what string, condition func() bool) {
	l.t.Helper()
	deadline := time.After(testkit.Patience)
	for {
		l.mu.Lock()
		met := condition()
		l.mu.Unlock()
		if met {
			return
		}
		select {
		case <-l.changed:
		case <-deadline:
			l.t.Fatalf("waited %v for %s", testkit.Patience, what)
		}
	}
}

func (l *Load) update(change func()) {
	l.mu.Lock()
	change()
	l.mu.Unlock()
	select {
	case l.changed <- struct{}{}:
	default:
	}
}

// Finish empties the queues, and returns the history since the last Finish. Every client must be Over.
func (l *Load) Finish(env []string) history.History {
	l.t.Helper()
	l.start("drain", 0, env).Stop()
	h := history.History{Subscribers: subscribers}
	for _, c := range l.clients {
		if c.over == 0 {
			l.t.Fatalf("%s is not over", c.Name)
		}
		h.Connections = append(h.Connections, history.Connection{Calls: c.calls, Over: c.over})
	}
	l.clients = nil
	return h
}

// now reads the clock that the clients read.
func now() int64 {
	var t unix.Timespec
	_ = unix.ClockGettime(unix.CLOCK_MONOTONIC, &t) // every Linux has this clock
	return t.Nano()
}
