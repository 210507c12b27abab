package session_test

import (
	"fmt"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/emcue-mq/emcue/engine/internal/enginetest"
	"github.com/emcue-mq/emcue/engine/internal/qmgr"
	"github.com/emcue-mq/emcue/engine/internal/store"
	"github.com/emcue-mq/emcue/engine/internal/store/storetest"
	"github.com/emcue-mq/emcue/mqi"
)

// slowReads is a store that counts its reads, and can hold up the next one or refuse the next write.
type slowReads struct {
	store.Store
	records, bodies atomic.Int64
	next            atomic.Pointer[func()]
	full            atomic.Bool
}

func (s *slowReads) Apply(batch *store.Batch) error {
	if s.full.Swap(false) {
		return store.ErrFull
	}
	return s.Store.Apply(batch)
}

func (s *slowReads) ReadRecord(table store.Table, key []byte) ([]byte, error) {
	s.records.Add(1)
	if wait := s.next.Swap(nil); wait != nil {
		(*wait)()
	}
	return s.Store.ReadRecord(table, key)
}

func (s *slowReads) ReadBody(id uint64) ([]byte, error) {
	s.bodies.Add(1)
	return s.Store.ReadBody(id)
}

// pagedQueue is a queue manager whose every persistent message leaves memory, with a queue Q.
type pagedQueue struct {
	*enginetest.QMgr
	t     *testing.T
	reads *slowReads
	ahead atomic.Int64 // how far the clock has been advanced
}

func startPaged(t *testing.T) *pagedQueue {
	s, err := store.Open(storetest.NewMemory().Backend())
	if err != nil {
		t.Fatal(err)
	}
	p := &pagedQueue{t: t, reads: &slowReads{Store: s}}
	p.QMgr = enginetest.StartWith(t, "DEFINE QLOCAL(Q) DEFPSIST(YES) MAXDEPTH(99999)\nDEFINE QLOCAL(REPORTS)", qmgr.Config{
		Store: p.reads, Now: func() time.Time { return time.Now().Add(time.Duration(p.ahead.Load())) },
	})
	p.Env.Memory().Roomy = 0
	return p
}

// user is a connection with Q open.
type user struct {
	*mqi.MQQueueManager
	queue mqi.MQObject
}

func (p *pagedQueue) user(selector string) user {
	conn := p.Connect(enginetest.Owner)
	return user{conn, openWith(p.t, conn, queueNamed("Q", selector), mqi.MQOO_INPUT_SHARED|mqi.MQOO_BROWSE|mqi.MQOO_OUTPUT)}
}

const (
	wantedFeedback = 65537
	wantedSelector = "Root.MQMD.Feedback = 65537"
)

func (u user) put(text string, feedback int32) error {
	md := mqi.NewMQMD()
	md.Feedback = feedback
	return u.queue.Put(md, mqi.NewMQPMO(), []byte(text))
}

// get returns the text, or the reason for having none.
func (u user) get(options int32) string {
	gmo, buffer := mqi.NewMQGMO(), make([]byte, 100)
	gmo.Options, gmo.WaitInterval = options, 30_000
	length, err := u.queue.Get(mqi.NewMQMD(), gmo, buffer)
	if err != nil {
		return fmt.Sprint(enginetest.ReasonOf(err))
	}
	return string(buffer[:length])
}

func (p *pagedQueue) check(err error) {
	p.t.Helper()
	if err != nil {
		p.t.Error(err)
	}
}

func (p *pagedQueue) want(got, want string) {
	p.t.Helper()
	if got != want {
		p.t.Errorf("got %q, want %q", got, want)
	}
}

// duringRead runs call, and meanwhile while call's first read of the store is held up.
func (p *pagedQueue) duringRead(call, meanwhile func()) {
	p.t.Helper()
	var others sync.WaitGroup
	read := false
	p.reads.next.Store(new(func() {
		read = true
		done := make(chan struct{})
		others.Go(func() { defer close(done); meanwhile() })
		select {
		case <-done:
		case <-time.After(10 * time.Second):
			p.t.Error("other calls waited for a read of the store")
		}
	}))
	call()
	if others.Wait(); !read {
		p.t.Error("the store was not read")
	}
}

func TestAPutNeverWaitsForAReadOfItsQueue(t *testing.T) {
	for name, call := range map[string]func(p *pagedQueue){
		"selector": func(p *pagedQueue) { p.want(p.user(wantedSelector).get(0), "wanted") },
		"get":      func(p *pagedQueue) { p.want(p.user("").get(0), "other") },
		"browse":   func(p *pagedQueue) { p.want(p.user("").get(mqi.MQGMO_BROWSE_FIRST), "other") },
		"age":      func(p *pagedQueue) { p.MQSC("ALTER QLOCAL(Q) MONQ(HIGH)\nDISPLAY QSTATUS(Q) MSGAGE") },
	} {
		t.Run(name, func(t *testing.T) {
			p := startPaged(t)
			producer := p.user("")
			p.check(producer.put("other", 0))
			p.check(producer.put("wanted", wantedFeedback))
			p.duringRead(func() { call(p) }, func() { p.check(producer.put("later", wantedFeedback)) })
		})
	}
}

func TestAMessageMayBeGotWhileASelectorReadsIt(t *testing.T) {
	p := startPaged(t)
	other, selective := p.user(""), p.user(wantedSelector)
	p.check(other.put("first", wantedFeedback))
	p.check(other.put("second", wantedFeedback))
	p.duringRead(func() { p.want(selective.get(0), "second") }, func() { p.want(other.get(0), "first") })
}

func TestAMessageBackedOutWhileASelectorReadsIsNotPassedOver(t *testing.T) {
	p := startPaged(t)
	other, selective := p.user(""), p.user(wantedSelector)
	p.check(other.put("first", wantedFeedback))
	p.check(other.put("second", wantedFeedback))
	p.want(other.get(mqi.MQGMO_SYNCPOINT), "first")
	p.duringRead(func() { p.want(selective.get(0), "first") }, func() { p.check(other.Back()) })
}

func TestOthersBackoutsDoNotMakeASelectorReadTheBacklogAgain(t *testing.T) {
	const backlog = 1000
	p := startPaged(t)
	other, selective := p.user(""), p.user(wantedSelector)
	for range backlog {
		p.check(other.put("other", 0))
	}
	for range 20 {
		p.want(selective.get(0), "2033")
		p.want(other.get(mqi.MQGMO_SYNCPOINT), "other")
		p.check(other.Back())
	}
	if read := p.reads.records.Load(); read > backlog+100 {
		t.Errorf("%d records were read, of %d", read, backlog)
	}
}

// Each consumer sees its messages in order, and between them they get each once, whatever the others do meanwhile.
func TestConsumersShareAQueueThatIsOnDisk(t *testing.T) {
	const count, each = 900, 150
	p := startPaged(t)
	producer := p.user("")
	var consumers sync.WaitGroup
	var got sync.Map
	consume := func(u user) {
		last := ""
		for n := range each {
			if n%7 == 0 {
				u.get(mqi.MQGMO_WAIT | mqi.MQGMO_BROWSE_FIRST)
			}
			text := u.get(mqi.MQGMO_WAIT)
			if _, twice := got.LoadOrStore(text, true); twice || text <= last || text[0] != 'm' {
				t.Errorf("got %s after %s; twice: %t", text, last, twice)
				return
			}
			last = text
		}
	}
	for n := range count {
		if n == count/2 {
			for i := range count / each {
				u := p.user(fmt.Sprint("Root.MQMD.Feedback = ", wantedFeedback+i%3))
				consumers.Go(func() { consume(u) })
			}
		}
		p.check(producer.put(fmt.Sprintf("m%04d", n), int32(wantedFeedback+n%3)))
	}
	consumers.Wait()
	p.want(producer.get(0), "2033")
}

func TestABackoutReadsOnlyWhatMemoryHadNoRoomFor(t *testing.T) {
	const count = 300
	for name, c := range map[string]struct{ limit, reads int64 }{"with room": {1 << 30, 0}, "without": {1, count}} {
		t.Run(name, func(t *testing.T) {
			p := startPaged(t)
			u := p.user("Root.MQMD.BackoutCount = 0")
			for n := range count {
				p.check(u.put(fmt.Sprint(n), 0))
			}
			p.Env.Memory().Limit = c.limit
			for n := range count {
				p.want(u.get(mqi.MQGMO_SYNCPOINT), fmt.Sprint(n))
			}
			p.Env.Memory().Limit = 0
			before := p.reads.records.Load()
			p.check(u.Back())
			if read := p.reads.records.Load() - before; read != c.reads {
				t.Errorf("the backout read %d records, want %d", read, c.reads)
			}
			u = p.user("Root.MQMD.BackoutCount = 1")
			for n := range count {
				p.want(u.get(0), fmt.Sprint(n))
			}
		})
	}
}

func TestAWaitEndsOnTimeThoughItsSelectorNeverCatchesUp(t *testing.T) {
	const mostArrivals = 50_000
	p := startPaged(t)
	producer, selective := p.user(""), p.user(wantedSelector)
	arrivals := 0
	var arrive func()
	arrive = func() {
		p.check(producer.put("other", 0))
		if arrivals++; arrivals < mostArrivals {
			p.reads.next.Store(&arrive)
		}
	}
	arrive()
	gmo := mqi.NewMQGMO()
	gmo.Options, gmo.WaitInterval = mqi.MQGMO_WAIT, 1
	if _, err := selective.queue.Get(mqi.NewMQMD(), gmo, nil); enginetest.ReasonOf(err) != mqi.MQRC_NO_MSG_AVAILABLE || arrivals == mostArrivals {
		t.Errorf("the get gave %v after %d arrivals, want 2033 while they went on", err, arrivals)
	}
}

func TestAGetDoesNotWaitForAnothersExpiryReports(t *testing.T) {
	p := startPaged(t)
	finder, other := p.user(""), p.user("")
	md := mqi.NewMQMD()
	md.Expiry, md.Report, md.ReplyToQ = 1, mqi.MQRO_EXPIRATION, "REPORTS"
	p.check(finder.queue.Put(md, mqi.NewMQPMO(), nil))
	p.check(finder.put("first", 0))
	p.check(finder.put("second", 0))
	p.ahead.Store(int64(time.Minute))
	p.duringRead(func() { p.want(finder.get(0), "second") }, func() { p.want(other.get(0), "first") })
}
