package control_test

import (
	"errors"
	"fmt"
	"log/slog"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/emcue-mq/emcue/engine"
	"github.com/emcue-mq/emcue/internal/testkit"
	"github.com/emcue-mq/emcue/mqi"
)

// node is a queue manager with a listener on loopback. Its methods fail the test on any error.
type node struct {
	t       *testing.T
	options engine.Options
	qmgr    *engine.QueueManager
	log     *syncBuffer
}

type syncBuffer struct {
	mu   sync.Mutex
	text strings.Builder
}

func (b *syncBuffer) Write(p []byte) (int, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.text.Write(p)
}

func (b *syncBuffer) String() string {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.text.String()
}

var nodes atomic.Int32

func start(t *testing.T, options engine.Options) *node {
	t.Helper()
	n := &node{t: t, options: options, log: new(syncBuffer)}
	if options.Name == "" {
		n.options.Name = fmt.Sprint("QM", nodes.Add(1))
	}
	n.options.AllowFaults, n.options.Listen = true, []string{"127.0.0.1:0"}
	n.options.Logger = slog.New(slog.NewTextHandler(n.log, nil))
	n.start()
	n.options.Listen = n.qmgr.Addresses()
	t.Cleanup(func() { testkit.Must(t, n.qmgr.Stop()) })
	return n
}

func (n *node) start() {
	n.t.Helper()
	n.qmgr = testkit.Value(engine.Start(n.options))(n.t)
}

func (n *node) restart() {
	n.t.Helper()
	testkit.Must(n.t, n.qmgr.Stop())
	n.start()
}

func (n *node) name() string { return n.options.Name }

func (n *node) connName() string { return connName(n.options.Listen[0]) }

func connName(hostPort string) string { return strings.Replace(hostPort, ":", "(", 1) + ")" }

func (n *node) run(format string, args ...any) string {
	n.t.Helper()
	return testkit.Value(n.qmgr.MQSC(fmt.Sprintf(format, args...)))(n.t)
}

func lacking(text string, wanted []string) error {
	flat := strings.Join(strings.Fields(text), " ")
	for _, want := range wanted {
		if !strings.Contains(flat, want) {
			return fmt.Errorf("want %q in:\n%s", want, text)
		}
	}
	return nil
}

// answer leaves out the echo of the command, which would satisfy many a search.
func (n *node) answer(command string) string {
	out, err := n.qmgr.MQSC(command)
	return strings.ReplaceAll(fmt.Sprint(out, " ", err), command, "")
}

// says runs a command once, whether or not it fails, and looks at its response.
func (n *node) says(command string, wanted ...string) {
	n.t.Helper()
	testkit.Must(n.t, lacking(n.answer(command), wanted))
}

// await is says, repeated until it holds.
func (n *node) await(command string, wanted ...string) {
	n.t.Helper()
	testkit.Eventually(n.t, func() error { return lacking(n.answer(command), wanted) })
}

const status = "DISPLAY CHSTATUS(C) ALL"

// inactive is what the status of an INACTIVE channel is answered with.
const inactive = "AMQ8420"

func (n *node) logs(wanted ...string) {
	n.t.Helper()
	testkit.Eventually(n.t, func() error { return lacking(n.log.String(), wanted) })
}

func (n *node) advance(by string) {
	n.t.Helper()
	n.run("EMCUE CLOCK ADVANCE('%s')", by)
}

// send puts a persistent message on OUT.
func (n *node) send() {
	n.t.Helper()
	conn := testkit.Value(mqi.Conn(n.name()))(n.t)
	od, md := mqi.NewMQOD(), mqi.NewMQMD()
	od.ObjectName, md.Persistence = "OUT", mqi.MQPER_PERSISTENT
	testkit.Must(n.t, errors.Join(conn.Put1(od, md, mqi.NewMQPMO(), []byte("hello")), conn.Disc()))
}

func (n *node) receives(count int) {
	n.t.Helper()
	n.await("DISPLAY QLOCAL(IN) CURDEPTH", fmt.Sprintf("CURDEPTH(%d)", count))
}

// route leads OUT, by the transmission queue X, to a new queue IN on another node.
func (n *node) route(to *node) {
	n.t.Helper()
	to.run("DEFINE QLOCAL(IN) REPLACE")
	n.run("DEFINE QLOCAL(X) USAGE(XMITQ)\nDEFINE QREMOTE(OUT) RNAME(IN) RQMNAME(%s) XMITQ(X)", to.name())
}

// join routes to another node over a sender C, which has more attributes, and its receiver.
func (n *node) join(to *node, attributes string) {
	n.t.Helper()
	n.route(to)
	to.run("DEFINE CHANNEL(C) CHLTYPE(RCVR) REPLACE")
	n.run("DEFINE CHANNEL(C) CHLTYPE(SDR) XMITQ(X) CONNAME('%s') %s", to.connName(), attributes)
}

func two(t *testing.T) (a, b *node) {
	t.Helper()
	return start(t, engine.Options{}), start(t, engine.Options{})
}

// pair returns two throwaway nodes, joined by a channel that has not been started.
func pair(t *testing.T, attributes string) (a, b *node) {
	t.Helper()
	a, b = two(t)
	a.join(b, attributes)
	return a, b
}

// running is pair, once the channel runs.
func running(t *testing.T, attributes string) (a, b *node) {
	t.Helper()
	a, b = pair(t, attributes)
	a.startChannel()
	b.await(status, "STATUS(RUNNING)")
	return a, b
}

func (n *node) startChannel() {
	n.t.Helper()
	n.run("START CHANNEL(C)")
	n.await(status, "STATUS(RUNNING)")
}

// fails starts the channel, and waits for it to retry for a logged reason.
func (n *node) fails(logged ...string) {
	n.t.Helper()
	n.run("START CHANNEL(C)")
	n.logs(logged...)
	n.await(status, "STATUS(RETRYING)")
}

const (
	triggered  = "ALTER QLOCAL(X) TRIGGER INITQ(SYSTEM.CHANNEL.INITQ)"
	queueState = "DISPLAY QLOCAL(X) GET TRIGGER"
)
