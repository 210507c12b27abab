package uow_test

import (
	"testing"
	"time"

	"github.com/emcue-mq/emcue/engine/internal/message"
	"github.com/emcue-mq/emcue/engine/internal/queue"
	"github.com/emcue-mq/emcue/engine/internal/store"
	"github.com/emcue-mq/emcue/engine/internal/store/storetest"
	"github.com/emcue-mq/emcue/engine/internal/uow"
	"github.com/emcue-mq/emcue/internal/mq"
	"github.com/emcue-mq/emcue/internal/testkit"
)

// fixture is two queues on a store in memory, with a clock that only the test moves.
type fixture struct {
	testing.TB
	disk *storetest.Memory
	now  time.Time
	// roomy is queue.Memory.Roomy, from the next start.
	roomy int64

	journal *uow.Journal
	env     *queue.Env
	queues  [2]*queue.Queue
	// refusals counts what the journal's listener has been told of.
	refusals int
}

func newFixture(t testing.TB, roomy int64) *fixture {
	f := &fixture{TB: t, disk: storetest.NewMemory(), now: time.Unix(1000, 0), roomy: roomy}
	f.start()
	t.Cleanup(func() { testkit.Must(t, f.journal.Close()) })
	return f
}

func (f *fixture) start() {
	opened := testkit.Value(store.Open(f.disk.Backend()))(f)
	f.journal = uow.NewJournal(opened, func(err error) { f.Errorf("the store failed: %v", err) }, func() { f.refusals++ })
	f.env = &queue.Env{Now: func() time.Time { return f.now }, Sequence: &f.journal.Sequence, Read: f.journal.Read, Discard: f.journal.Discard}
	f.env.Memory.Roomy = f.roomy
	byID := map[uint64]*queue.Queue{}
	for i := range f.queues {
		f.queues[i] = queue.New(f.env, uint64(i+1), true, func() bool { return false })
		byID[uint64(i+1)] = f.queues[i]
	}
	recovery := f.journal.Recover()
	testkit.Must(f, recovery.RestoreMessages(byID))
	testkit.Must(f, recovery.Finish())
}

// restart drops all that is in memory, and ends no unit of work.
func (f *fixture) restart() {
	testkit.Must(f, f.journal.Close())
	f.start()
}

func (f *fixture) ok(result mq.Result) {
	f.Helper()
	if result != mq.OK {
		f.Fatalf("got %+v, want success", result)
	}
}

// newEntry returns a persistent message.
func newEntry(text string) *queue.Entry {
	e := queue.NewEntry()
	e.MD, e.Sender = mq.DefaultMD(), &message.Identity{}
	e.MD.Version, e.MD.Persistence = mq.MQMD_VERSION_2, mq.MQPER_PERSISTENT
	e.SetData([]byte(text))
	return e
}

// getter is the caller of a get. It accepts any message.
type getter struct {
	text     string
	backouts int32
	woken    bool
	gone     bool
}

func (g *getter) Unpark()    { g.woken = true }
func (g *getter) Gone() bool { return g.gone }

func (g *getter) Receive(e *queue.Entry, _ []*queue.Entry) int {
	g.text, g.backouts = string(e.Body.Data), e.MD.BackoutCount
	return 1
}

func (f *fixture) open(q int) *queue.Reader {
	reader, result := f.queues[q].Open(queue.Access{Input: true})
	f.ok(result)
	return reader
}

func (f *fixture) put(unit *uow.Unit, text string) {
	f.Helper()
	f.ok(unit.Put(f.queues[0], newEntry(text), 0, 100))
}

func (f *fixture) get(unit *uow.Unit) {
	f.Helper()
	request := &queue.Request{Receiver: &getter{}}
	f.ok(f.open(0).Get(request))
	if !request.Taken {
		f.Fatal("there is no message to get")
	}
	unit.Got(request.Found)
}

func BenchmarkPersistentPutAndGet(b *testing.B) {
	f := newFixture(b, 1<<20)
	unit := f.journal.Syncpoint()
	b.ReportAllocs()
	for b.Loop() {
		f.put(unit, "message")
		f.ok(unit.Commit())
		f.get(unit)
		f.ok(unit.Commit())
	}
}
