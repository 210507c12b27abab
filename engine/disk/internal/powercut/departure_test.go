package powercut

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"regexp"
	"runtime"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/cockroachdb/pebble/v2/vfs"

	"github.com/emcue-mq/emcue/engine/internal/store"
	"github.com/emcue-mq/emcue/internal/testkit"
	"github.com/emcue-mq/emcue/mqi"
)

// departure plans a responder's commit, during which the connection that waits for its reply is ended.
// Until the commit returns, that get may have taken the reply, as any call that gives 2009 may. Afterwards the reply must be there.
func (p planner) departure(add func(*step)) {
	queue := p.queue()
	if _, managed := p.subscriptions[queue]; managed {
		return
	}
	add(p.ending(1, true))
	for p.clone().take(queue, noUnit) != nil {
		add(p.getFrom(queue, noUnit))
	}
	request, reply := p.newMessage(noUnit), p.newMessage(1)
	request.persistent, reply.persistent, reply.length = true, true, 200
	add(p.putOf(request, queue))
	add(p.getFrom(queue, 1))
	add(p.putOf(reply, queue))
	p.end(1, true)
	committed := p.clone()
	p.take(queue, noUnit)
	add(&step{name: "commit unit 1, and end the get that waits on " + queue, startsNext: true, run: func(r *program) error {
		return r.commitAsGetterGoes(queue, request)
	}})
	*p.model = *committed
	add(&step{name: "the commit returns", run: func(*program) error { return nil }})
	add(&step{name: "the get that was ended returns", run: (*program).replaceWaiter})
}

func (r *program) commitAsGetterGoes(queue string, request message) error {
	r.waiting = begin(func() error { return r.get(queue, false, waiter, nil) })
	if err := r.awaitWait(); err != nil {
		<-r.waiting.done
		return errors.Join(r.waiting.err, err)
	}
	stopped := errors.New("the commit did not remove the request")
	r.removals.before(request, func() { stopped = r.stopWaiter() })
	err := r.connection(1).Cmit()
	if err == nil {
		err = stopped
	}
	if err != nil {
		<-r.waiting.done
	}
	return err
}

// stopWaiter returns once the get has given up its wait. The commit that called it may still hold that get.
func (r *program) stopWaiter() error {
	shown, err := r.showWaiter()
	if err != nil {
		return err
	}
	stop := "STOP " + regexp.MustCompile(`\bCONN\(\w+\)`).FindString(shown)
	r.giving = begin(func() error {
		_, err := r.qmgr.MQSC(stop)
		return err
	})
	for deadline := time.Now().Add(longestWait * time.Millisecond); err == nil && strings.Contains(shown, waitingState); runtime.Gosched() {
		if shown, err = r.showWaiter(); time.Now().After(deadline) {
			return fmt.Errorf("%w: the get still waits after STOP CONN", errWrong)
		}
	}
	return err
}

func (r *program) replaceWaiter() error {
	<-r.giving.done
	if <-r.waiting.done; !errors.Is(r.waiting.err, mqi.Reason(mqi.MQRC_CONNECTION_BROKEN)) {
		return fmt.Errorf("%w: the get that was ended gave %w", errWrong, r.waiting.err)
	}
	_ = r.connection(waiter).Disc() // gives 2009
	return errors.Join(r.giving.err, r.dial(waiter))
}

// removals lets a program act in the middle of the commit that removes a message.
type removals struct {
	store.Store
	// headers has the start of each body that has been written, by its id. actions are by header.
	headers, actions sync.Map
}

func (s *removals) before(removed message, act func()) {
	s.actions.Store(string(removed.body()[:headerLength]), act)
}

func (s *removals) Apply(batch *store.Batch) error {
	for _, body := range batch.Bodies {
		s.headers.Store(body.ID, string(body.Data[:min(len(body.Data), headerLength)]))
	}
	for _, id := range batch.DroppedBodies {
		header, _ := s.headers.LoadAndDelete(id)
		if act, found := s.actions.LoadAndDelete(header); found {
			act.(func())()
		}
	}
	return s.Store.Apply(batch)
}

// Space implements store.Gauge.
func (s *removals) Space() (store.Space, bool) {
	if gauge, is := s.Store.(store.Gauge); is {
		return gauge.Space()
	}
	return store.Space{}, false
}

// The random workloads have such commits too, but a sample of their cuts may miss the moment.
func TestAReplyWhoseGetterIsEndedIsDurableOnceItsCommitReturns(t *testing.T) {
	random := rand.New(rand.NewPCG(*firstSeed, 0))
	p, made, add := startPlan(newModels(1)[0], random)
	for range 3 {
		p.departure(add)
	}
	work := workload{{plan: made}}
	cutter := &cutter{disk: vfs.NewCrashableMem(), doubtsAround: work.doubtsAround, oneIn: 1, random: random, onlyWhollyLost: true}
	for i, s := range made.steps {
		made.steps[i].run = func(r *program) error {
			cutter.cutTwice("before " + s.name)
			return s.run(r)
		}
	}
	testkit.Must(t, work.run(cutter.fs(), nil, nil).err())
	cutter.stop()
	for _, cut := range cutter.cuts {
		if _, o := check(cut.disk, cut.doubts, nil); o.err() != nil {
			t.Fatalf("cut %s: %v", cut.when, o.err())
		}
	}
}
