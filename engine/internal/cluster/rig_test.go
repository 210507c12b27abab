package cluster_test

import (
	"bytes"
	"fmt"
	"log/slog"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/emcue-mq/emcue/engine"
	"github.com/emcue-mq/emcue/engine/internal/cluster/link/linktest"
	"github.com/emcue-mq/emcue/engine/internal/store/storetest"
	"github.com/emcue-mq/emcue/internal/testkit"
	"github.com/emcue-mq/emcue/mqi"
	"go.uber.org/goleak"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

const (
	deadline   = time.Minute
	frameBytes = 16 << 10
	sharePrice = "DEFINE TOPIC(PRICES) TOPICSTR('price') CLUSTER(SHOP)\n"
	xmitq      = "SYSTEM.CLUSTER.TRANSMIT.QUEUE"
	lastResort = "SYSTEM.DEAD.LETTER.QUEUE"
)

// subscriber is MQSC for a queue with a durable subscription of the same name.
func subscriber(name, topic, more string) string {
	return fmt.Sprintf("DEFINE QLOCAL(%[1]s) MAXDEPTH(99999)\nDEFINE SUB(%[1]s) TOPICSTR('%[2]s') DEST(%[1]s) %[3]s\n", name, topic, more)
}

// member is a queue manager that can be restarted on its store.
type member struct {
	t       *testing.T
	name    string
	network *linktest.Network
	store   *storetest.Memory // nil for a throwaway
	qmgr    *engine.QueueManager
	conn    mqi.MQQueueManager

	mu  sync.Mutex
	log bytes.Buffer
}

func join(t *testing.T, network *linktest.Network, name, mqsc string) *member {
	t.Helper()
	m := &member{t: t, name: name, network: network, store: storetest.NewMemory()}
	m.start(mqsc)
	return m
}

// pair returns A, which hosts the topic, once it knows of B's subscription OUT.
func pair(t *testing.T) (a, b *member) {
	t.Helper()
	network := linktest.New(frameBytes)
	a, b = join(t, network, "A", sharePrice), join(t, network, "B", subscriber("OUT", "price/#", ""))
	a.awaitProxies(1)
	return a, b
}

func (m *member) Write(p []byte) (int, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.log.Write(p)
}

func (m *member) logged(text string) bool {
	m.mu.Lock()
	defer m.mu.Unlock()
	return strings.Contains(m.log.String(), text)
}

func (m *member) options(mqsc string) engine.Options {
	options := engine.Options{
		Name: m.name, Cluster: m.network.Backend(), Logger: slog.New(slog.NewTextHandler(m, nil)), Setup: []engine.Script{{Name: "test", Text: []byte(mqsc)}},
	}
	if m.store != nil {
		options.Store = m.store.Backend()
	}
	return options
}

func (m *member) start(mqsc string) { m.t.Helper(); m.startWith(m.options(mqsc)) }

func (m *member) startWith(options engine.Options) {
	m.t.Helper()
	qmgr := testkit.Value(engine.Start(options))(m.t)
	m.t.Cleanup(func() { _ = qmgr.Stop() })
	m.qmgr, m.conn = qmgr, testkit.Value(mqi.Conn(m.name))(m.t)
}

func (m *member) stop() { m.t.Helper(); testkit.Must(m.t, m.qmgr.Stop()) }

// crash ends the member without a word to the others.
func (m *member) crash() {
	m.t.Helper()
	m.mqsc("EMCUE END MODE(PREEMPTIVE)")
	<-m.qmgr.Done()
}

func (m *member) mqsc(script string) string {
	m.t.Helper()
	return testkit.Value(m.qmgr.MQSC(script))(m.t)
}

func (m *member) shows(command, text string) int {
	out, _ := m.qmgr.MQSC(command) // a DISPLAY that finds nothing fails
	_, out, _ = strings.Cut(out, "AMQ")
	return strings.Count(out, text)
}

func (m *member) refuses(command, text string) {
	m.t.Helper()
	if _, err := m.qmgr.MQSC(command); err == nil || !strings.Contains(err.Error(), text) {
		m.t.Fatalf("%s gave %v, want %q", command, err, text)
	}
}

func (m *member) await(what string, met func() bool) {
	m.t.Helper()
	for began := time.Now(); !met(); time.Sleep(time.Millisecond) {
		if time.Since(began) > deadline {
			m.mu.Lock()
			defer m.mu.Unlock()
			m.t.Fatalf("%s never saw %s. Its log:\n%s", m.name, what, &m.log)
		}
	}
}

func (m *member) awaitShown(command, text string, times int) {
	m.t.Helper()
	defer func() {
		if m.t.Failed() {
			m.t.Log(m.qmgr.MQSC(command))
		}
	}()
	m.await(fmt.Sprintf("%s %d times in %s", text, times, command), func() bool { return m.shows(command, text) == times })
}

func (m *member) awaitProxies(count int) {
	m.t.Helper()
	m.awaitShown("DISPLAY SUB(*) SUBTYPE(PROXY)", "SUBID(", count)
}

func (m *member) awaitDepth(queue string, depth int) {
	m.t.Helper()
	m.awaitShown("DISPLAY QLOCAL("+queue+") CURDEPTH", fmt.Sprintf("CURDEPTH(%d)", depth), 1)
}

func (m *member) awaitLog(text string) {
	m.t.Helper()
	m.await(text, func() bool { return m.logged(text) })
}

// awaitSent waits until every message has left the transmission queue for good.
func (m *member) awaitSent() {
	m.t.Helper()
	m.await("an empty transmission queue", func() bool {
		out, _ := m.qmgr.MQSC("DISPLAY QSTATUS(" + xmitq + ") CURDEPTH UNCOM")
		return strings.Contains(out, "CURDEPTH(0)") && strings.Contains(out, "UNCOM(NO)")
	})
}

type tweak func(*mqi.MQMD, *mqi.MQPMO)

func with(options int32) tweak { return func(_ *mqi.MQMD, pmo *mqi.MQPMO) { pmo.Options |= options } }

func notPersistent(md *mqi.MQMD, _ *mqi.MQPMO) { md.Persistence = mqi.MQPER_NOT_PERSISTENT }

func put1(conn *mqi.MQQueueManager, od *mqi.MQOD, text string, tweaks []tweak) error {
	md, pmo := mqi.NewMQMD(), mqi.NewMQPMO()
	md.Persistence, pmo.Options = mqi.MQPER_PERSISTENT, 0
	for _, change := range tweaks {
		change(md, pmo)
	}
	return conn.Put1(od, md, pmo, []byte(text))
}

func (m *member) tryPublish(topic, text string, tweaks ...tweak) error {
	od := mqi.NewMQOD()
	od.ObjectType, od.ObjectString = mqi.MQOT_TOPIC, topic
	return put1(&m.conn, od, text, tweaks)
}

func (m *member) publish(topic, text string, tweaks ...tweak) {
	m.t.Helper()
	testkit.Must(m.t, m.tryPublish(topic, text, tweaks...))
}

func queueAt(qmgr, queue string) *mqi.MQOD {
	od := mqi.NewMQOD()
	od.ObjectQMgrName, od.ObjectName = qmgr, queue
	return od
}

func (m *member) put(qmgr, queue, text string, tweaks ...tweak) {
	m.t.Helper()
	testkit.Must(m.t, put1(&m.conn, queueAt(qmgr, queue), text, tweaks))
}

func getFrom(t *testing.T, queue mqi.MQObject) (*mqi.MQMD, string) {
	t.Helper()
	md, gmo, buffer := mqi.NewMQMD(), mqi.NewMQGMO(), make([]byte, 256<<10)
	md.Version = mqi.MQMD_VERSION_2 // or a report would start with an MQMDE
	gmo.Options, gmo.WaitInterval = mqi.MQGMO_WAIT|mqi.MQGMO_NO_SYNCPOINT|mqi.MQGMO_NO_PROPERTIES, int32(deadline.Milliseconds())
	return md, string(buffer[:testkit.Value(queue.Get(md, gmo, buffer))(t)])
}

func (m *member) get(queue string) (*mqi.MQMD, string) {
	m.t.Helper()
	o := testkit.Value(m.conn.Open(queueAt("", queue), mqi.MQOO_INPUT_SHARED))(m.t)
	defer func() { _ = o.Close(0) }()
	return getFrom(m.t, o)
}

// expect gets exactly these, in order. A test ends its messages with one more, so that a repeat would show.
func (m *member) expect(queue string, texts ...string) {
	m.t.Helper()
	for i, want := range texts {
		if _, got := m.get(queue); got != want {
			m.t.Fatalf("message %d on %s at %s is %.40q, want %.40q", i, queue, m.name, got, want)
		}
	}
}

func (m *member) expectDead(queue string, reason int32, text string) {
	m.t.Helper()
	md, data := m.get(queue)
	found, length, err := mqi.GetHeader(md, []byte(data))
	testkit.Must(m.t, err)
	if dlh := found.(*mqi.MQDLH); dlh.Reason != reason || data[length:] != text {
		m.t.Fatalf("the dead letter has reason %d and %.40q, want %d and %.40q", dlh.Reason, data[length:], reason, text)
	}
}

func (m *member) subscribe(topic string, options int32) (subscription, queue mqi.MQObject) {
	m.t.Helper()
	sd := mqi.NewMQSD()
	sd.ObjectString, sd.Options = topic, mqi.MQSO_CREATE|mqi.MQSO_MANAGED|options
	subscription = testkit.Value(m.conn.Sub(sd, &queue))(m.t)
	return subscription, queue
}

// awaitNewQMID waits for the next second, since a QMID is a name and a time.
func (m *member) awaitNewQMID() {
	began := time.Now().Unix()
	m.await("the next second", func() bool { return time.Now().Unix() > began })
}
