package nats

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/emcue-mq/emcue/internal/testkit"
	"github.com/emcue-mq/emcue/mqi"
)

const (
	sharePrice = "DEFINE TOPIC(PRICES) TOPICSTR('price') CLUSTER(SHOP) REPLACE\n"
	subscribe  = "DEFINE QLOCAL(OUT) MAXDEPTH(999999) MAXMSGL(104857600) REPLACE\nDEFINE SUB(OUT) TOPICSTR('price/#') DEST(OUT) REPLACE\n"
	joined     = "has joined the cluster"
)

// member is a run of emcue serve.
type member struct {
	process
	name, data string
}

func emcue(t testing.TB) string {
	path := filepath.Join(os.Getenv("EMCUE_TEST_PREFIX"), "bin", "emcue")
	if _, err := os.Stat(path); err != nil {
		t.Fatalf("run these tests with make test-nats: %v", err)
	}
	return path
}

func serve(t testing.TB, name, urls, mqsc string, env ...string) *member {
	t.Helper()
	m := &member{name: name, data: t.TempDir()}
	script := filepath.Join(t.TempDir(), "setup.mqsc")
	testkit.Must(t, os.WriteFile(script, []byte("* set-up\n"+mqsc), 0o600))
	m.t, m.argv, m.env = t, []string{emcue(t), "serve", "--name", name, "--cluster", urls, "--mqsc", script}, append(env, "EMCUE_DATA="+m.data)
	m.start()
	return m
}

func (m *member) start() { m.t.Helper(); m.launch("is ready") }

func (m *member) mqsc(script string) string {
	command := exec.Command(filepath.Join(filepath.Dir(m.argv[0]), "runmqsc"), m.name)
	command.Env, command.Stdin = append(os.Environ(), m.env...), strings.NewReader(script)
	out, _ := command.CombinedOutput() // a DISPLAY that finds nothing fails
	return string(out)
}

func (m *member) awaitProxies(count int) {
	m.t.Helper()
	await(m.t, fmt.Sprint(count, " proxy subscriptions"), func() bool { return strings.Count(m.mqsc("DISPLAY SUB(*) SUBTYPE(PROXY)"), "SUBID(") == count })
}

func (m *member) awaitSent() {
	m.t.Helper()
	await(m.t, "an empty transmission queue", func() bool {
		out := m.mqsc("DISPLAY QSTATUS(SYSTEM.CLUSTER.TRANSMIT.QUEUE) CURDEPTH UNCOM")
		return strings.Contains(out, "CURDEPTH(0)") && strings.Contains(out, "UNCOM(NO)")
	})
}

// connecting guards EMCUE_DATA, which a connect reads.
var connecting sync.Mutex

func (m *member) connect() *mqi.MQQueueManager {
	m.t.Helper()
	connecting.Lock()
	defer connecting.Unlock()
	testkit.Must(m.t, os.Setenv("EMCUE_DATA", m.data))
	conn := testkit.Value(mqi.Conn(m.name))(m.t)
	m.t.Cleanup(func() { _ = conn.Disc() })
	return &conn
}

func (m *member) openTopic(text string) mqi.MQObject {
	m.t.Helper()
	od := mqi.NewMQOD()
	od.ObjectType, od.ObjectString = mqi.MQOT_TOPIC, text
	return testkit.Value(m.connect().Open(od, mqi.MQOO_OUTPUT))(m.t)
}

func (m *member) open(qmgr, queue string, options int32) mqi.MQObject {
	m.t.Helper()
	od := mqi.NewMQOD()
	od.ObjectQMgrName, od.ObjectName = qmgr, queue
	return testkit.Value(m.connect().Open(od, options))(m.t)
}

func put(to mqi.MQObject, data []byte) error {
	md, pmo := mqi.NewMQMD(), mqi.NewMQPMO()
	md.Persistence, pmo.Options = mqi.MQPER_PERSISTENT, mqi.MQPMO_NO_SYNCPOINT
	return to.Put(md, pmo, data)
}

func get(from mqi.MQObject, buffer []byte) ([]byte, error) {
	gmo := mqi.NewMQGMO()
	gmo.Options, gmo.WaitInterval = mqi.MQGMO_WAIT|mqi.MQGMO_NO_SYNCPOINT|mqi.MQGMO_NO_PROPERTIES, int32(deadline.Milliseconds())
	length, err := from.Get(mqi.NewMQMD(), gmo, buffer)
	return buffer[:min(length, len(buffer))], err
}

func (m *member) publish(text string) {
	m.t.Helper()
	testkit.Must(m.t, put(m.openTopic("price/tea"), []byte(text)))
}

func (m *member) expect(texts ...string) {
	m.t.Helper()
	out, buffer := m.open("", "OUT", mqi.MQOO_INPUT_SHARED), make([]byte, 100)
	for _, want := range texts {
		if got := string(testkit.Value(get(out, buffer))(m.t)); got != want {
			m.t.Fatalf("%s got %q, want %q", m.name, got, want)
		}
	}
}
