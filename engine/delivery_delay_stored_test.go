package engine_test

import (
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/emcue-mq/emcue/engine"
	"github.com/emcue-mq/emcue/engine/disk"
	"github.com/emcue-mq/emcue/engine/internal/message"
	"github.com/emcue-mq/emcue/engine/internal/store"
	"github.com/emcue-mq/emcue/engine/internal/store/storetest"
	"github.com/emcue-mq/emcue/internal/link"
	"github.com/emcue-mq/emcue/internal/testkit"
	"github.com/emcue-mq/emcue/mqi"
)

// The clock of a queue manager that has a store cannot be advanced, so these tests use short delays and pause the staging queue.
const (
	pauseDelays  = "ALTER QLOCAL(" + stagingQueue + ") GET(DISABLED)\n"
	resumeDelays = "ALTER QLOCAL(" + stagingQueue + ") GET(ENABLED)\n"
)

// fillDelaysFixture writes a message for a queue and one for a subscription, both overdue, and one that is due in a century.
func fillDelaysFixture(t *testing.T, dir string) {
	d := start(t, disk.At(dir), pauseDelays+"DEFINE QLOCAL(FIX.LATER)").delayer()
	d.subscribe("fix", "fix", mqi.MQSO_CREATE|mqi.MQSO_DURABLE)
	d.send("FIX.LATER", "distant", link.MaxDelay*time.Millisecond)
	queued := delayed("FIX.LATER", "queued", time.Millisecond)
	queued.OD.ObjectQMgrName = d.qmgr.Name()
	d.must(d.link.Put(queued))
	d.send("fix", "published", time.Millisecond)
	d.link.Abandon()
	testkit.Must(t, d.qmgr.Stop())
}

func checkDelaysFixture(r *rig) {
	d := r.delayer()
	subscriber, _ := d.subscribe("fix", "", mqi.MQSO_RESUME)
	d.mqsc(resumeDelays)
	_, queued := d.next(d.open("FIX.LATER"))
	if _, published := d.next(subscriber); queued != "queued" || published != "published" {
		r.t.Errorf("got %q and %q", queued, published)
	}
	d.depthIs(stagingQueue, 1)
}

func TestABackupCarriesDelayedMessagesToAnotherName(t *testing.T) {
	dir := t.TempDir()
	fillDelaysFixture(t, dir)
	qmgr := testkit.Value(engine.Start(engine.Options{Name: "OTHER", Store: restoredInMemory(t, "OTHER", backupOf(t, disk.At(dir)))}))(t)
	defer func() { testkit.Must(t, qmgr.Stop()) }()
	checkDelaysFixture((&rig{t: t, qmgr: qmgr}).another())
}

type bodyCounter struct {
	store.Store
	reads *atomic.Int32
}

func (s bodyCounter) ReadBody(id uint64) ([]byte, error) {
	s.reads.Add(1)
	return s.Store.ReadBody(id)
}

func TestARestartReadsOnlyTheDelayedMessagesThatAreDue(t *testing.T) {
	memory := storetest.NewMemory()
	d := start(t, memory.Backend(), pauseDelays+"DEFINE QLOCAL(Q)").delayer()
	for range 100 {
		d.send("Q", "later", time.Hour)
	}
	d.send("Q", "due", time.Millisecond)
	testkit.Must(t, d.qmgr.Stop())
	var reads atomic.Int32
	d = start(t, store.NewBackend(func() (store.Store, error) {
		s, err := store.Open(memory.Backend())
		return bodyCounter{s, &reads}, err
	}), resumeDelays).delayer()
	if _, body := d.next(d.open("Q")); body != "due" || reads.Load() != 1 {
		t.Errorf("got %q, after reading %d bodies", body, reads.Load())
	}
}

func TestADelayOutlastsABackoutAndARestart(t *testing.T) {
	memory := storetest.NewMemory()
	d := start(t, memory.Backend(), pauseDelays+"DEFINE QLOCAL(Q)\nALTER QLOCAL("+stagingQueue+") NPMCLASS(HIGH)").delayer()
	d.subscribe("a", "news", mqi.MQSO_CREATE|mqi.MQSO_DURABLE)
	d.subscribe("b", "news", mqi.MQSO_CREATE|mqi.MQSO_DURABLE)
	fleeting := delayed("Q", "fleeting", time.Millisecond)
	fleeting.MD.Persistence = mqi.MQPER_NOT_PERSISTENT
	d.must(d.link.Put(fleeting))
	d.send("news", "shared", time.Millisecond)
	d.send("Q", "later", time.Hour)
	testkit.Must(t, d.qmgr.Stop())

	d = start(t, memory.Backend(), resumeDelays).delayer()
	for _, name := range []string{"a", "b"} {
		subscriber, _ := d.subscribe(name, "", mqi.MQSO_RESUME)
		if _, body := d.next(subscriber); body != "shared" {
			t.Errorf("%s got %q", name, body)
		}
	}
	d.expect(d.open("Q"), "fleeting")
	_, body, err := get(d.open(stagingQueue), mqi.MQGMO_SYNCPOINT, 0)
	if testkit.Must(t, d.conn.Back()); body != "later" {
		t.Fatalf("the staging queue has %q (%v)", body, err)
	}
	testkit.Must(t, d.qmgr.Stop())
	if records, bodies := leftovers(t, memory); records != 1 || bodies != 1 {
		t.Errorf("%d records and %d bodies are left", records, bodies)
	}
	s := testkit.Value(store.Open(memory.Backend()))(t)
	testkit.Must(t, s.Load(store.Messages, func(_, value []byte) error {
		var m message.Message
		if _, _, err := m.Decode(value); err != nil || m.MD.BackoutCount != 1 || m.Delay == nil || m.Delay.To.QName != "Q" {
			t.Errorf("the stored message has %d backouts and the delay %+v (%v)", m.MD.BackoutCount, m.Delay, err)
		}
		return nil
	}))
	testkit.Must(t, s.Close())
}

// killer kills its process at the second commit that moves messages: before it is written, or just after.
type killer struct {
	store.Store
	after bool
	moves *atomic.Int32
}

func (s killer) Apply(batch *store.Batch) (err error) {
	fatal := len(batch.Bodies) > 0 && s.moves.Add(1) == 2
	if !fatal || s.after {
		err = s.Store.Apply(batch)
	}
	if fatal {
		_ = syscall.Kill(os.Getpid(), syscall.SIGKILL) // it does not return
	}
	return err
}

func TestDelayedMessagesAreDeliveredOnceAcrossKills(t *testing.T) {
	const dirVariable, afterVariable = "KILLED_STORE", "KILLED_AFTER"
	if dir := os.Getenv(dirVariable); dir != "" {
		start(t, store.NewBackend(func() (store.Store, error) {
			s, err := store.Open(disk.At(dir))
			return killer{s, os.Getenv(afterVariable) == "true", new(atomic.Int32)}, err
		}), resumeDelays)
		<-time.After(20 * time.Second)
		t.Fatal("the process has not been killed")
	}
	dir, want := t.TempDir(), make([]string, 1000)
	d := start(t, disk.At(dir), pauseDelays+"DEFINE QLOCAL(Q)").delayer()
	d.stage(want)
	testkit.Must(t, d.qmgr.Stop())
	for _, after := range []bool{false, true, false, true} {
		child := exec.Command(os.Args[0], "-test.run=^"+t.Name()+"$")
		child.Env = append(os.Environ(), dirVariable+"="+dir, fmt.Sprint(afterVariable, "=", after))
		if out, err := child.CombinedOutput(); err == nil || err.Error() != "signal: killed" {
			t.Fatalf("the child ended with %v: %s", err, out)
		}
	}
	d = start(t, disk.At(dir), "").delayer()
	engine.Sweep(d.qmgr)
	d.depthIs(stagingQueue, 0)
	q, got := d.open("Q"), []string{}
	for range want {
		_, body, err := get(q, mqi.MQGMO_SYNCPOINT, 0)
		testkit.Must(t, err)
		got = append(got, body)
	}
	if d.depthIs("Q", 0); !slices.Equal(got, want) {
		t.Errorf("got %s", strings.Join(got, " "))
	}
}

// stage puts numbered messages for Q, with the shortest delay, and fills in their bodies.
func (d *delayer) stage(bodies []string) {
	const unitLength = 1000
	for i := range bodies {
		bodies[i] = strconv.Itoa(i)
		call := delayed("Q", bodies[i], time.Millisecond)
		call.PMO.Options = mqi.MQPMO_SYNCPOINT
		if d.must(d.link.Put(call)); i%unitLength == unitLength-1 {
			d.must(d.link.Commit())
		}
	}
	d.must(d.link.Commit())
}

func BenchmarkTenfoldDelays(b *testing.B) {
	tenfold(b, 10_000, func(b *testing.B, size int, spent costs) {
		backend := disk.At(b.TempDir())
		d := start(b, backend, pauseDelays+"DEFINE QLOCAL(Q) MAXDEPTH(999999)").delayer()
		spent.time(b, "put", func() { d.stage(make([]string, size)) })
		testkit.Must(b, d.qmgr.Stop())
		spent.time(b, "restart", func() { d = start(b, backend, "").delayer() })
		spent.time(b, "deliver", func() {
			d.mqsc(resumeDelays)
			engine.Sweep(d.qmgr)
		})
		d.depthIs("Q", size)
		testkit.Must(b, d.qmgr.Stop())
	})
}
