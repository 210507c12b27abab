package hierarchy_test

import (
	"bytes"
	"errors"
	"fmt"
	"log/slog"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/emcue-mq/emcue/engine"
	"github.com/emcue-mq/emcue/engine/internal/enginetest"
	"github.com/emcue-mq/emcue/engine/internal/pubsub"
	"github.com/emcue-mq/emcue/engine/internal/store/storetest"
	"github.com/emcue-mq/emcue/internal/format/header"
	"github.com/emcue-mq/emcue/internal/mq"
	"github.com/emcue-mq/emcue/internal/testkit"
	"github.com/emcue-mq/emcue/mqi"
	"go.uber.org/goleak"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

// network is queue managers whose transmission queues the test moves itself, while it waits for something. So a test decides what is lost or late.
type network struct {
	t       *testing.T
	nodes   map[string]*node
	cluster func() *engine.Cluster
}

// node is a queue manager that can be restarted on its store.
type node struct {
	*network
	name   string
	store  *storetest.Memory
	member bool
	qmgr   *engine.QueueManager
	conn   mqi.MQQueueManager
	// xmitqs are kept open, as by a running channel. deaf holds back what is for this node.
	xmitqs map[string]mqi.MQObject
	deaf   bool

	mu  sync.Mutex
	log bytes.Buffer
}

func newNetwork(t *testing.T) *network { return &network{t: t, nodes: map[string]*node{}} }

const deadLetters = "SYSTEM.DEAD.LETTER.QUEUE"

func way(to ...string) (mqsc string) {
	for _, name := range to {
		mqsc += "DEFINE QLOCAL(" + name + ") USAGE(XMITQ)\n"
	}
	return mqsc
}

func childOf(parent string) string { return way(parent) + "ALTER QMGR PARENT(" + parent + ")\n" }

// subscriber is MQSC for a queue with a durable subscription of the same name.
func subscriber(name, topic, more string) string {
	return fmt.Sprintf("DEFINE QLOCAL(%[1]s)\nDEFINE SUB(%[1]s) TOPICSTR('%[2]s') DEST(%[1]s) %[3]s\n", name, topic, more)
}

// create starts a new queue manager, in place of any that has the name.
func (w *network) create(name, mqsc string) *node {
	w.t.Helper()
	if old := w.nodes[name]; old != nil {
		old.crash()
	}
	n := &node{network: w, name: name, store: storetest.NewMemory(), member: w.cluster != nil}
	w.nodes[name] = n
	n.start(mqsc)
	return n
}

// tree returns a root with two children, of which the first has a child.
func tree(t *testing.T) (root, left, right, leaf *node) {
	t.Helper()
	w := newNetwork(t)
	root, left = w.create("ROOT", way("LEFT", "RIGHT", "LEAF")), w.create("LEFT", childOf("ROOT")+way("LEAF"))
	right, leaf = w.create("RIGHT", childOf("ROOT")+way("LEAF")), w.create("LEAF", childOf("LEFT")+way("ROOT", "RIGHT"))
	root.awaitRelatives("CHILD LEFT ACTIVE", "CHILD RIGHT ACTIVE")
	left.awaitRelatives("PARENT ROOT ACTIVE", "CHILD LEAF ACTIVE")
	w.settle()
	return root, left, right, leaf
}

// pair returns a parent that has its child's proxy subscription for OUT.
func pair(t *testing.T) (parent, child *node) {
	t.Helper()
	w := newNetwork(t)
	parent, child = w.create("P", way("C")), w.create("C", childOf("P")+subscriber("OUT", "price/#", ""))
	parent.awaitRelatives("CHILD C ACTIVE")
	w.settle()
	return parent, child
}

func (n *node) Write(p []byte) (int, error) {
	n.mu.Lock()
	defer n.mu.Unlock()
	return n.log.Write(p)
}

func (n *node) start(mqsc string) {
	n.t.Helper()
	options := engine.Options{
		Name: n.name, Store: n.store.Backend(), Logger: slog.New(slog.NewTextHandler(n, nil)), Setup: []engine.Script{{Name: "test", Text: []byte(mqsc)}},
	}
	if n.member {
		options.Cluster = n.cluster()
	}
	qmgr := testkit.Value(engine.Start(options))(n.t)
	n.t.Cleanup(func() { _ = qmgr.Stop() })
	n.qmgr, n.conn, n.xmitqs = qmgr, testkit.Value(mqi.Conn(n.name))(n.t), map[string]mqi.MQObject{}
}

func (n *node) crash() {
	n.t.Helper()
	n.mqsc("EMCUE END MODE(PREEMPTIVE)")
	<-n.qmgr.Done()
	n.qmgr = nil
}

func (n *node) mqsc(script string) string {
	n.t.Helper()
	return testkit.Value(n.qmgr.MQSC(script))(n.t)
}

func named(queue string) *mqi.MQOD {
	od := mqi.NewMQOD()
	od.ObjectName = queue
	return od
}

// take returns the next message on a queue, if there is one.
func (n *node) take(queue mqi.MQObject, options int32) (md *mqi.MQMD, data []byte, found bool) {
	n.t.Helper()
	md, gmo, buffer := mqi.NewMQMD(), mqi.NewMQGMO(), make([]byte, 32<<10)
	gmo.Options = mqi.MQGMO_NO_SYNCPOINT | options
	length, err := queue.Get(md, gmo, buffer)
	if enginetest.ReasonOf(err) == mqi.MQRC_NO_MSG_AVAILABLE {
		return nil, nil, false
	}
	testkit.Must(n.t, err)
	return md, buffer[:length], true
}

// move carries each waiting message one step, and returns how many there were.
func (w *network) move() (moved int) {
	w.t.Helper()
	for _, from := range w.nodes {
		for _, to := range w.nodes {
			for from.qmgr != nil && to.qmgr != nil && !to.deaf && from.moveOne(to) {
				moved++
			}
		}
	}
	return moved
}

func (n *node) moveOne(to *node) bool {
	n.t.Helper()
	xmitq, open := n.xmitqs[to.name]
	if !open {
		var err error
		if xmitq, err = n.conn.Open(named(to.name), mqi.MQOO_INPUT_SHARED); err != nil {
			return false // there is no such way
		}
		n.xmitqs[to.name] = xmitq
	}
	outer, data, found := n.take(xmitq, 0)
	if !found {
		return false
	}
	carrier := mq.DefaultMD()
	copy(carrier.Format[:], mq.MQFMT_XMIT_Q_HEADER)
	carrier.Encoding, carrier.CodedCharSetID = outer.Encoding, outer.CodedCharSetId
	inner, rest, found := header.Transmitted(&carrier, data)
	if qName, _ := header.TransmittedTo(data); !found || qName != pubsub.InterBrokerQueue {
		n.t.Fatalf("%s has sent a message for %q", n.name, qName)
	}
	to.put(string(inner.Format[:]), rest, func(md *mqi.MQMD, _ *mqi.MQPMO) { md.Persistence, md.Expiry = inner.Persistence, outer.Expiry })
	return true
}

type tweak func(*mqi.MQMD, *mqi.MQPMO)

func with(options int32) tweak { return func(_ *mqi.MQMD, pmo *mqi.MQPMO) { pmo.Options |= options } }

func put1(conn *mqi.MQQueueManager, od *mqi.MQOD, format string, data []byte, tweaks []tweak) error {
	md, pmo := mqi.NewMQMD(), mqi.NewMQPMO()
	md.Format, md.Persistence, pmo.Options = format, mqi.MQPER_PERSISTENT, 0
	for _, change := range tweaks {
		change(md, pmo)
	}
	return conn.Put1(od, md, pmo, data)
}

func (n *node) put(format string, data []byte, tweaks ...tweak) {
	n.t.Helper()
	testkit.Must(n.t, put1(&n.conn, named(pubsub.InterBrokerQueue), format, data, tweaks))
}

func (n *node) tryPublish(topic, text string, tweaks ...tweak) error {
	od := mqi.NewMQOD()
	od.ObjectType, od.ObjectString = mqi.MQOT_TOPIC, topic
	return put1(&n.conn, od, mqi.MQFMT_STRING, []byte(text), tweaks)
}

func (n *node) publish(topic, text string, tweaks ...tweak) {
	n.t.Helper()
	testkit.Must(n.t, n.tryPublish(topic, text, tweaks...))
}

func (w *network) await(check func() error) {
	w.t.Helper()
	testkit.Eventually(w.t, func() error {
		w.move()
		return check()
	})
}

// settle waits until every queue manager has read all that it has been sent, and none has sent more.
func (w *network) settle() {
	w.t.Helper()
	w.await(func() error {
		for _, n := range w.nodes {
			if n.qmgr != nil && !strings.Contains(n.mqsc("DISPLAY QSTATUS("+pubsub.InterBrokerQueue+") CURDEPTH UNCOM"), "CURDEPTH(0)") {
				return errors.New(n.name + " has not read its messages")
			}
		}
		if w.move() > 0 {
			return errors.New("messages are still moving")
		}
		return nil
	})
}

// awaitShown waits until a command's output has just these matches, each as its groups between blanks.
func (n *node) awaitShown(command, pattern string, want ...string) {
	n.t.Helper()
	matcher := regexp.MustCompile(pattern)
	slices.Sort(want)
	n.await(func() error {
		out, _ := n.qmgr.MQSC(command) // a DISPLAY that finds nothing fails
		var got []string
		for _, match := range matcher.FindAllStringSubmatch(out, -1) {
			got = append(got, strings.Join(match[1:], " "))
		}
		if slices.Sort(got); !slices.Equal(got, want) {
			return fmt.Errorf("%s shows %q, want %q:\n%s", n.name, got, want, out)
		}
		return nil
	})
}

// awaitRelatives takes each as "TYPE NAME STATUS".
func (n *node) awaitRelatives(want ...string) {
	n.t.Helper()
	for i, text := range want {
		words := strings.Fields(text)
		want[i] = words[1] + " " + words[0] + " " + words[2]
	}
	n.awaitShown("DISPLAY PUBSUB TYPE(ALL) ALL", `QMNAME\((\w+)\)\s+TYPE\((PARENT|CHILD)\)\s+STATUS\((\w+)\)`, want...)
}

// awaitProxies takes each as "RELATIVE TOPIC".
func (n *node) awaitProxies(want ...string) {
	n.t.Helper()
	n.awaitShown("DISPLAY SUB(*) SUBTYPE(PROXY)", `SUB\(SYSTEM.PROXY.(\w+) SYSTEM.BROKER.DEFAULT.STREAM (.*?)\)`, want...)
}

func (n *node) awaitLog(pattern string) {
	n.t.Helper()
	n.await(func() error {
		n.mu.Lock()
		defer n.mu.Unlock()
		if !regexp.MustCompile(pattern).Match(n.log.Bytes()) {
			return fmt.Errorf("the log of %s lacks %s:\n%s", n.name, pattern, &n.log)
		}
		return nil
	})
}

func (n *node) get(queue string, options int32) (md *mqi.MQMD, data []byte) {
	n.t.Helper()
	o := testkit.Value(n.conn.Open(named(queue), mqi.MQOO_INPUT_SHARED))(n.t)
	defer func() { _ = o.Close(0) }()
	n.await(func() error {
		var found bool
		if md, data, found = n.take(o, options); !found {
			return fmt.Errorf("%s at %s is empty", queue, n.name)
		}
		return nil
	})
	return md, data
}

// expect gets these, in order. A test ends its publications with one more, so that a repeat would show.
func (n *node) expect(queue string, texts ...string) {
	n.t.Helper()
	for i, want := range texts {
		if _, got := n.get(queue, mqi.MQGMO_NO_PROPERTIES); string(got) != want {
			n.t.Fatalf("message %d on %s at %s is %.40q, want %.40q", i, queue, n.name, got, want)
		}
	}
}

func (n *node) expectDead(reason int32) {
	n.t.Helper()
	md, data := n.get(deadLetters, mqi.MQGMO_NO_PROPERTIES)
	found, _, err := mqi.GetHeader(md, data)
	testkit.Must(n.t, err)
	if got := found.(*mqi.MQDLH).Reason; got != reason {
		n.t.Fatalf("the dead letter at %s has reason %d, want %d", n.name, got, reason)
	}
}
