package mca_test

import (
	"context"
	"fmt"
	"net"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/emcue-mq/emcue/engine/internal/command"
	"github.com/emcue-mq/emcue/engine/internal/mca"
	"github.com/emcue-mq/emcue/engine/internal/message"
	"github.com/emcue-mq/emcue/engine/internal/qmgr"
	"github.com/emcue-mq/emcue/engine/internal/queue"
	"github.com/emcue-mq/emcue/engine/internal/session"
	"github.com/emcue-mq/emcue/engine/internal/store"
	"github.com/emcue-mq/emcue/engine/internal/store/storetest"
	"github.com/emcue-mq/emcue/engine/internal/uow"
	"github.com/emcue-mq/emcue/internal/attr"
	"github.com/emcue-mq/emcue/internal/mq"
	"github.com/emcue-mq/emcue/internal/protocol"
	"github.com/emcue-mq/emcue/internal/testkit"
)

// end is a queue manager with one channel, C, whose conversations the test runs itself.
type end struct {
	*qmgr.Manager
	t       testing.TB
	name    string
	service *session.Service
	// disk is nil in a throwaway one, whose clock can be moved.
	disk *storetest.Memory
	// retry is the wait before a refused message is tried again, or 0 for no retry.
	retry time.Duration
}

const (
	senderScript = `DEFINE QLOCAL(X) USAGE(XMITQ) MAXDEPTH(99999) MAXMSGL(104857600)
DEFINE QREMOTE(Q) RNAME(Q) RQMNAME(B) XMITQ(X)
DEFINE QREMOTE(NOWHERE) RNAME(NOWHERE) RQMNAME(B) XMITQ(X)
DEFINE QLOCAL(DLQ)
DEFINE CHANNEL(C) CHLTYPE(SDR) CONNAME('127.0.0.1(1)') XMITQ(X) `
	receiverScript = `DEFINE QLOCAL(Q) MAXDEPTH(99999) MAXMSGL(104857600)
DEFINE CHANNEL(C) CHLTYPE(RCVR) `
)

func newEnd(t testing.TB, name, script string, disk *storetest.Memory) *end {
	e := &end{t: t, name: name, disk: disk}
	e.open()
	t.Cleanup(e.close)
	e.mqsc(script)
	return e
}

// pair returns a sender and a receiver with stores, whose channels have these attributes.
func pair(t testing.TB, sender, receiver string) (a, b *end) {
	return newEnd(t, "A", senderScript+sender, storetest.NewMemory()), newEnd(t, "B", receiverScript+receiver, storetest.NewMemory())
}

func (e *end) open() {
	config := qmgr.Config{Name: e.name, AllowFaults: true}
	if e.disk != nil {
		config.Store = testkit.Value(store.Open(e.disk.Backend()))(e.t)
	}
	e.Manager = testkit.Value(qmgr.Open(config))(e.t)
	e.service = session.NewService(e.Manager, command.New(e.Manager))
}

func (e *end) close() {
	e.service.Close()
	testkit.Must(e.t, e.Close(qmgr.EndImmediate))
}

func (e *end) restart() {
	e.close()
	e.open()
}

func (e *end) mqsc(script string) {
	e.t.Helper()
	_, err := command.New(e.Manager).RunScript(e.Owner, "script", []byte(script), nil)
	testkit.Must(e.t, err)
}

func (e *end) channel() *attr.Object { return e.Catalog.Find(attr.ClassChannel, "C").Definition() }

func (e *end) must(result mq.Result) {
	e.t.Helper()
	if result.Failed() {
		e.t.Fatalf("reason %d: %s", result.Reason, result.Why)
	}
}

// put puts a message for each word. One that begins with ~ is not persistent.
func (e *end) put(qName, words string, changes ...func(*message.Message)) {
	e.t.Helper()
	unit := e.Env.Journal.Immediate()
	for _, word := range strings.Fields(words) {
		m := queue.NewEntry()
		m.MD = mq.DefaultMD()
		m.MD.Version, m.MD.Priority, m.MD.Persistence = mq.MQMD_VERSION_2, 0, mq.MQPER_PERSISTENT
		if word[0] == '~' {
			m.MD.Persistence = mq.MQPER_NOT_PERSISTENT
		}
		m.SetData([]byte(word))
		for _, change := range changes {
			change(m.Message)
		}
		e.must(e.Connect().Put(unit, qName, m))
	}
	e.must(unit.Commit())
}

func (e *end) depth(qName string) int {
	return e.Catalog.Find(attr.ClassQueue, qName).Queue.Status().Depth
}

// drain removes a queue's committed messages.
func (e *end) drain(qName string) (all []*message.Message) {
	input, result := e.Connect().Open(qName, false)
	e.must(result)
	defer input.Close()
	unit := e.Env.Journal.Immediate()
	for {
		entry, result := input.Take(queue.Match{})
		e.must(result)
		if entry == nil {
			e.must(unit.Commit())
			return all
		}
		all = append(all, entry.Message)
		unit.Got(entry)
	}
}

// gets waits for Q to have had as many messages as there are words, and compares them.
func (e *end) gets(words string) {
	e.t.Helper()
	var got []string
	e.await(func() bool {
		for _, m := range e.drain("Q") {
			got = append(got, string(m.Body.Data))
		}
		return len(got) >= len(strings.Fields(words))
	})
	if strings.Join(got, " ") != words {
		e.t.Fatalf("got %q, want %q", got, words)
	}
}

func (e *end) await(holds func() bool) {
	e.t.Helper()
	for deadline := time.Now().Add(20 * time.Second); !holds(); time.Sleep(200 * time.Microsecond) {
		if time.Now().After(deadline) {
			e.t.Fatal("it never happened")
		}
	}
}

// saved returns the channel's one saved state.
func (e *end) saved() mca.Saved {
	e.t.Helper()
	all := e.MCA.Saved("C")
	if len(all) != 1 {
		e.t.Fatalf("%s has saved %+v", e.name, all)
	}
	return all[0]
}

func (e *end) Prepare(*mca.Transmission) mq.Result { return mq.OK }

func (e *end) Reject(unit *uow.Unit, t *mca.Transmission, refusal mq.Result) mq.Result {
	return e.Router.DeadLetter(unit, t.Message, refusal.Reason, t.QMgrName, t.QName)
}

func (e *end) Deliver(d *mca.Delivery, t *mca.Transmission) mq.Result {
	for {
		entry := queue.NewEntry()
		entry.CopyFrom(t.Message)
		entry.SetData(t.Body.Data)
		if result := e.Connect().Put(d.Unit, t.QName, entry); !result.Failed() || e.retry == 0 || !d.Pause(e.retry) {
			return result
		}
	}
}

// run is a conversation at both ends.
type run struct {
	t              testing.TB
	sender, taker  *mca.Conversation
	sent, received *mca.Ending
	done           sync.WaitGroup
	// stop ends both at once.
	stop context.CancelFunc
}

// answer plays a listener, and then accepts the caller.
func (e *end) answer(conn net.Conn) (*mca.Conversation, *mca.Ending) {
	if _, err := (&protocol.Reader{Source: conn}).TakeGreeting(); err == nil {
		_, _ = conn.Write(protocol.Greeting()) // Hear finds a failure too
	}
	c, why := e.MCA.Hear(context.Background(), conn)
	if why == nil {
		why = c.Accept(e.channel())
	}
	return c, why
}

// meet exchanges hellos.
func meet(a, b *end, near, far net.Conn, purpose mca.Purpose) *run {
	r := &run{t: a.t}
	r.done.Go(func() { r.taker, r.received = b.answer(far) })
	r.sender, r.sent = a.MCA.Call(context.Background(), near, a.channel(), purpose)
	r.done.Wait()
	return r
}

type hook = func(context.Context, mca.Point) error

func start(a, b *end, h hook) *run {
	near, far := net.Pipe()
	return startOver(a, b, near, far, h)
}

func startOver(a, b *end, near, far net.Conn, h hook) *run {
	r := meet(a, b, near, far, mca.ToSend)
	var ctx context.Context
	ctx, r.stop = context.WithCancel(context.Background())
	a.t.Cleanup(func() { r.stop(); r.done.Wait() })
	if r.received == nil {
		r.done.Go(func() { r.received = r.taker.Receive(ctx, b, nil) })
	}
	if r.sent == nil {
		from, why := a.MCA.Open(a.channel())
		if why != nil {
			a.t.Fatal(why)
		}
		r.sender.Hook = h
		r.done.Go(func() {
			defer from.Close()
			r.sent = r.sender.Send(ctx, from, a, nil)
		})
	}
	return r
}

// cutAt cuts the connection at a point of the first batch.
func cutAt(point mca.Point) hook {
	return func(_ context.Context, at mca.Point) error {
		if at == point {
			return fmt.Errorf("cut at %d", at)
		}
		return nil
	}
}

// ends waits for both ends, which must give this cause. It returns the sender's ending.
func (r *run) ends(cause mca.Cause) mca.Ending {
	r.t.Helper()
	defer time.AfterFunc(20*time.Second, func() { r.stop() }).Stop()
	r.done.Wait()
	if r.sent.Cause != cause || r.received.Cause != cause {
		r.t.Fatalf("the sender ended with %+v and the receiver with %+v, want the cause %d", *r.sent, *r.received, cause)
	}
	return *r.sent
}

func (r *run) quiesce() {
	r.t.Helper()
	r.sender.Quiesce()
	r.ends(mca.Stopped)
}

// carry runs the channel until these messages have crossed.
func carry(a, b *end, words string) {
	a.t.Helper()
	a.put("Q", words)
	r := start(a, b, nil)
	b.gets(words)
	r.quiesce()
}

func same[T comparable](t testing.TB, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

func numbers(from, to int) string {
	var words []string
	for i := from; i <= to; i++ {
		words = append(words, fmt.Sprint(i))
	}
	return strings.Join(words, " ")
}
