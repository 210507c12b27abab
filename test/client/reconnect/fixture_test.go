package reconnect_test

import (
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"slices"
	"sync/atomic"
	"testing"
	"time"

	"github.com/emcue-mq/emcue/engine"
	"github.com/emcue-mq/emcue/engine/disk"
	"github.com/emcue-mq/emcue/internal/testkit"
	"github.com/emcue-mq/emcue/internal/testkit/proxytest"
	"github.com/emcue-mq/emcue/mqi"
	"github.com/emcue-mq/emcue/test/internal/support"
)

// patience ends a wait for something that never happens.
const patience = time.Minute

const objects = `
ALTER QMGR CHLAUTH(DISABLED) CONNAUTH(' ')
REFRESH SECURITY TYPE(CONNAUTH)
DEFINE CHANNEL(APP) CHLTYPE(SVRCONN) MCAUSER('mqm') HBINT(300) REPLACE
DEFINE QLOCAL(Q) DEFPSIST(YES) MAXDEPTH(999999) REPLACE
DEFINE QLOCAL(OTHER) DEFPSIST(YES) MAXDEPTH(999999) REPLACE
DEFINE QLOCAL(REPORTS) MAXDEPTH(999999) REPLACE
DEFINE QALIAS(ALIAS) TARGET(Q) REPLACE
DEFINE QMODEL(TEMPORARY) DEFTYPE(TEMPDYN) REPLACE
DEFINE QMODEL(PERMANENT) DEFTYPE(PERMDYN) REPLACE
`

var worlds atomic.Int32

// world is a queue manager behind a proxy.
type world struct {
	*proxytest.Proxy
	t    *testing.T
	name string
	// folder is blank for a queue manager in memory.
	folder string
	logger *slog.Logger
	qm     *engine.QueueManager
}

func newWorld(t *testing.T) *world { return startWorld(t, "") }

func newWorldOnDisk(t *testing.T) *world { return startWorld(t, filepath.Join(t.TempDir(), "store")) }

func startWorld(t *testing.T, folder string) *world {
	configure(t, " ReconDelay=(2,2)\n")
	w := &world{Proxy: proxytest.Start(t, ""), t: t, name: fmt.Sprintf("QM%d", worlds.Add(1)), folder: folder}
	w.start()
	t.Cleanup(func() { _ = w.qm.Stop() })
	return w
}

// configure gives later connections the CHANNELS stanza of an mqclient.ini.
func configure(t *testing.T, lines string) {
	path := filepath.Join(t.TempDir(), "mqclient.ini")
	testkit.Must(t, os.WriteFile(path, []byte("CHANNELS:\n"+lines), 0o600))
	t.Setenv("MQCLNTCF", path)
}

func (w *world) start() {
	w.t.Helper()
	options := engine.Options{Name: w.name, Logger: w.logger, Listen: []string{"127.0.0.1:0"}, Setup: []engine.Script{{Name: "objects", Text: []byte(objects)}}}
	if w.folder != "" {
		options.Store = disk.At(w.folder)
	}
	var err error
	w.qm, err = engine.Start(options)
	testkit.Must(w.t, err)
	w.up()
}

func (w *world) up() { w.Forward(w.qm.Addresses()[0]) }

// down cuts every client off until up, so that none hears what the queue manager does next.
func (w *world) down() {
	w.Forward("")
	w.CutNow()
}

func (w *world) restart() {
	w.t.Helper()
	w.down()
	testkit.Must(w.t, w.qm.Stop())
	w.start()
}

func (w *world) cutDuring(direction proxytest.Direction, call func() error) error {
	w.t.Helper()
	before := w.Cuts()
	w.CutNext(direction, nil)
	err := call()
	if w.Cuts() == before {
		w.t.Fatal("the call was not cut")
	}
	return err
}

// loseReply returns once a call has run and its client is cut off.
func (w *world) loseReply(call func() error) <-chan error {
	lost := make(chan bool, 1)
	w.Forward("")
	w.CutNext(proxytest.ToClient, func() { lost <- true })
	done := inBackground(call)
	receive(w.t, lost)
	return done
}

func (w *world) restartBeforeReply(call func() error) error {
	done := w.loseReply(call)
	w.restart()
	return receive(w.t, done)
}

func (w *world) mqsc(script string) string {
	w.t.Helper()
	output, err := w.qm.MQSC(script)
	if err != nil {
		w.t.Fatalf("%v\n%s", err, output)
	}
	return output
}

func (w *world) dial(options int32) (mqi.MQQueueManager, error) {
	cno, cd := mqi.NewMQCNO(), mqi.NewMQCD()
	cno.Options, cno.ClientConn = options|mqi.MQCNO_CLIENT_BINDING|mqi.MQCNO_HANDLE_SHARE_BLOCK, cd
	cd.ChannelName, cd.ConnectionName = "APP", fmt.Sprintf("127.0.0.1(%d)", w.Port())
	cd.HeartbeatInterval = 300 // so that a cut falls on a call, and not on a heartbeat
	return mqi.Connx("", cno)
}

func (w *world) keep(conn mqi.MQQueueManager, err error) program {
	w.t.Helper()
	testkit.Must(w.t, err)
	w.t.Cleanup(func() { _ = conn.Disc() })
	return program{&conn, w.t}
}

// client reconnects, and local is never cut.
func (w *world) client() program { return w.keep(w.dial(mqi.MQCNO_RECONNECT)) }
func (w *world) local() program  { return w.keep(mqi.Conn(w.name)) }

// contents empties a queue.
func (w *world) contents(name string) []string {
	w.t.Helper()
	q := w.local().open(name, mqi.MQOO_INPUT_SHARED)
	defer func() { testkit.Must(w.t, q.Close(0)) }()
	return drain(w.t, q)
}

type program struct {
	*mqi.MQQueueManager
	t *testing.T
}

const (
	inAndOut = mqi.MQOO_INPUT_SHARED | mqi.MQOO_OUTPUT
	managed  = mqi.MQSO_CREATE | mqi.MQSO_MANAGED
	durable  = managed | mqi.MQSO_DURABLE
)

func queueNamed(name string) *mqi.MQOD {
	od := mqi.NewMQOD()
	od.ObjectName = name
	return od
}

func news() *mqi.MQOD {
	od := mqi.NewMQOD()
	od.ObjectType, od.ObjectString = mqi.MQOT_TOPIC, "news"
	return od
}

func (p program) open(name string, options int32) mqi.MQObject {
	p.t.Helper()
	return p.openBy(queueNamed(name), options)
}

func (p program) openBy(od *mqi.MQOD, options int32) mqi.MQObject {
	p.t.Helper()
	q := testkit.Value(p.Open(od, options))(p.t)
	return q
}

func (p program) subscribe(name string, options int32, queue *mqi.MQObject) mqi.MQObject {
	p.t.Helper()
	sd := mqi.NewMQSD()
	sd.ObjectString, sd.SubName, sd.Options = "news", name, options
	sub := testkit.Value(p.Sub(sd, queue))(p.t)
	return sub
}

func put(q mqi.MQObject, options int32, text string) error {
	return putAs(mqi.MQPER_PERSISTENCE_AS_Q_DEF, q, options, text)
}

func putAs(persistence int32, q mqi.MQObject, options int32, text string) error {
	md, pmo := mqi.NewMQMD(), mqi.NewMQPMO()
	md.Persistence, pmo.Options = persistence, options
	return q.Put(md, pmo, []byte(text))
}

func getOptions(options int32) *mqi.MQGMO {
	gmo := mqi.NewMQGMO()
	gmo.Options, gmo.WaitInterval = options, int32(patience.Milliseconds())
	return gmo
}

func get(q mqi.MQObject, options int32) (string, error) {
	data, _, err := q.GetSlice(mqi.NewMQMD(), getOptions(options|mqi.MQGMO_NO_PROPERTIES), make([]byte, 0, 256))
	return string(data), err
}

func drain(t *testing.T, q mqi.MQObject) (texts []string) {
	t.Helper()
	for {
		text, err := get(q, mqi.MQGMO_NO_SYNCPOINT)
		if support.Reason(err) == mqi.MQRC_NO_MSG_AVAILABLE {
			return texts
		}
		testkit.Must(t, err)
		texts = append(texts, text)
	}
}

func wantReason(t *testing.T, err error, reason int32) {
	t.Helper()
	if support.Reason(err) != reason {
		t.Fatalf("got %v, want reason %d", err, reason)
	}
}

func wantTexts(t *testing.T, got []string, want ...string) {
	t.Helper()
	if !slices.Equal(got, want) {
		t.Fatalf("got %q, want %q", got, want)
	}
}

func wantGet(t *testing.T, q mqi.MQObject, options int32, want string) {
	t.Helper()
	text := testkit.Value(get(q, options))(t)
	wantTexts(t, []string{text}, want)
}

func receive[T any](t *testing.T, from <-chan T) (value T) {
	t.Helper()
	select {
	case value = <-from:
	case <-time.After(patience):
		t.Fatal("nothing arrived")
	}
	return value
}

func inBackground(call func() error) <-chan error {
	done := make(chan error, 1)
	go func() { done <- call() }()
	return done
}

func (p program) handleEvents(handle func(event *mqi.MQReturn, context *mqi.MQCBC)) {
	p.t.Helper()
	cbd := mqi.NewMQCBD()
	cbd.CallbackType = mqi.MQCBT_EVENT_HANDLER
	cbd.CallbackFunction = func(_ *mqi.MQQueueManager, _ *mqi.MQObject, _ *mqi.MQMD, _ *mqi.MQGMO, _ []byte, context *mqi.MQCBC, event *mqi.MQReturn) {
		handle(event, context)
	}
	testkit.Must(p.t, p.CB(mqi.MQOP_REGISTER, cbd))
}

// events returns the reasons that the event handler is given, with repeats left out.
func (p program) events() <-chan int32 {
	reasons, last := make(chan int32, 100), int32(0)
	p.handleEvents(func(event *mqi.MQReturn, _ *mqi.MQCBC) {
		if event.MQRC != last {
			last = event.MQRC
			reasons <- last
		}
	})
	return reasons
}

func wantEvents(t *testing.T, events <-chan int32, want ...int32) {
	t.Helper()
	for _, reason := range want {
		if got := receive(t, events); got != reason {
			t.Fatalf("got event %d, want %d of %d", got, reason, want)
		}
	}
}

func (p program) status(kind int32) *mqi.MQSTS {
	sts := mqi.NewMQSTS()
	if err := p.Stat(kind, sts); err != nil {
		p.t.Error(err)
	}
	return sts
}
