// Package mqitest gives a Go test a throwaway queue manager, in memory and inside the test's process.
//
//	qm := mqitest.Start(t)
//	conn := qm.Connect(t)
//
// It has the developer objects, such as DEV.QUEUE.1. Each has a name of its own, so parallel tests do not meet.
// Code under test reaches it with mqi.Conn(qm.Name()).
package mqitest

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/emcue-mq/emcue/engine"
	"github.com/emcue-mq/emcue/internal/client"
	"github.com/emcue-mq/emcue/internal/mq"
	"github.com/emcue-mq/emcue/mqi"
)

// QueueManager is a running queue manager. Any goroutine may use it.
//
// Its methods take the test or subtest that calls them, because that is the one to fail and to clean up.
type QueueManager struct {
	running *engine.QueueManager
	// all has those that were started together, this one too. As a pointer it keeps the type comparable.
	all *[]*engine.QueueManager
}

// Option changes how [Start] sets up a queue manager.
type Option func(*settings)

type settings struct {
	engine engine.Options
	// mqservers wait for the addresses of engine.Listen.
	mqservers []*string
	strict    bool
	joined    []*settings
}

// WithName names the queue manager, for code that has a name built in. Only one of that name can run at a time.
func WithName(name string) Option {
	return func(s *settings) { s.engine.Name = name }
}

// WithMQSC runs a script before Start returns, after the developer objects and any earlier script.
func WithMQSC(script string) Option {
	return func(s *settings) {
		name := fmt.Sprintf("WithMQSC #%d", len(s.engine.Setup)+1)
		s.engine.Setup = append(s.engine.Setup, engine.Script{Name: name, Text: []byte(script)})
	}
}

// WithListener starts a listener on a free loopback port, for code that connects as a client, and sets *mqserver to
// the value for its MQSERVER variable, such as DEV.APP.SVRCONN/TCP/127.0.0.1(40123). That channel runs as the user app.
func WithListener(mqserver *string) Option {
	return func(s *settings) {
		s.engine.Listen, s.mqservers = append(s.engine.Listen, "127.0.0.1:0"), append(s.mqservers, mqserver)
	}
}

var started atomic.Uint64

// describe returns the settings of a queue manager, and then of those that are joined to it.
func describe(name string, options []Option) []*settings {
	s := &settings{engine: engine.Options{Name: name, DeveloperObjects: true, AllowFaults: true}}
	for _, apply := range options {
		apply(s)
	}
	return append([]*settings{s}, s.joined...)
}

// Start runs a queue manager until t ends. Connections that are still open then are broken, and messages that are
// stranded on a transmission queue are logged. It fails the test if the name is not valid or is taken, or if a set-up command fails.
func Start(t testing.TB, options ...Option) *QueueManager {
	t.Helper()
	// The number comes first because message ids hold only the first 12 characters of the name.
	described := describe(fmt.Sprintf("QM%d.MQITEST", started.Add(1)), options)
	strict := slices.ContainsFunc(described, func(s *settings) bool { return s.strict })
	if strict {
		for _, s := range described {
			watchStrictly(t, cmp.Or(s.engine.Name, "QM1"))
		}
	}
	all, err := startAll(described)
	if err != nil {
		t.Fatalf("mqitest: %v", err)
	}
	t.Cleanup(func() { stopAll(t, all, strict) })
	for i, s := range described {
		for j, address := range all[i].Addresses() {
			host, port, _ := strings.Cut(address, ":")
			*s.mqservers[j] = fmt.Sprintf("DEV.APP.SVRCONN/TCP/%s(%s)", host, port)
		}
	}
	return &QueueManager{all[0], &all}
}

// Name returns the name to connect to.
func (qm *QueueManager) Name() string { return qm.running.Name() }

// Connect returns a new connection. If it is still open when t ends, it is dropped as if its program had died:
// a waiting get returns, and uncommitted work is backed out.
func (qm *QueueManager) Connect(t testing.TB) *mqi.MQQueueManager {
	t.Helper()
	conn, err := mqi.Conn(qm.Name())
	if refusal, refused := errors.AsType[*mqi.MQReturn](err); refused {
		t.Fatalf("mqitest: %v: %s", refusal, refusal.Why())
	}
	handle := mq.Hconn(conn.GetValue())
	t.Cleanup(func() { client.Abandon(handle) })
	return &conn
}

// MQSC runs a script and returns the responses. It fails the test if a command fails.
func (qm *QueueManager) MQSC(t testing.TB, script string) string {
	t.Helper()
	output, err := qm.running.MQSC(script)
	if err != nil {
		t.Fatalf("mqitest: %v\n%s", err, output)
	}
	return output
}
