package powercut

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/cockroachdb/pebble/v2/vfs"

	"github.com/emcue-mq/emcue/engine"
	"github.com/emcue-mq/emcue/engine/disk/internal/pebblestore"
	"github.com/emcue-mq/emcue/engine/internal/store"
	"github.com/emcue-mq/emcue/mqi"
)

const storeDir = "/data/store"

// running is a queue manager on a simulated disk.
type running struct {
	*engine.QueueManager
	store    store.Store
	removals *removals
	programs []*program
}

// start runs a queue manager. tamper, if set, comes between it and its store.
func start(disk vfs.FS, tamper func(store.Store) store.Store, setup ...engine.Script) (q *running, err error) {
	return startWith(engine.Options{Setup: setup}, disk, tamper)
}

func startWith(options engine.Options, disk vfs.FS, tamper func(store.Store) store.Store) (q *running, err error) {
	q = &running{}
	options.Store = store.NewBackend(func() (store.Store, error) {
		err := vfs.Root(disk).MkdirAll(storeDir, 0o700)
		if err == nil {
			q.store, err = pebblestore.Open(disk, storeDir)
		}
		if err != nil {
			return nil, err
		}
		if q.removals = (&removals{Store: q.store}); tamper != nil {
			q.removals.Store = tamper(q.store)
		}
		return q.removals, nil
	})
	q.QueueManager, err = engine.Start(options)
	return q, err
}

func (q *running) stop() error {
	err := q.Stop()
	for _, r := range q.programs {
		r.release()
	}
	return err
}

// actor works through a plan, and says at any moment how far it has come.
type actor struct {
	*plan
	begun, acknowledged atomic.Int32
}

func (a *actor) work(r *program) error {
	for i, s := range a.steps {
		if a.begun.Store(int32(i + 1)); s.startsNext {
			a.begun.Add(1)
		}
		if err := s.run(r); err != nil {
			return fmt.Errorf("step %d of %s, %s: %w", i+1, r.actor, s.name, err)
		}
		a.acknowledged.Add(1)
	}
	return nil
}

// workload is the work of one run of a queue manager. Its actors work at the same time.
type workload []*actor

func newWorkload(from []*model, random *rand.Rand, steps int) (w workload) {
	for _, m := range from {
		w = append(w, &actor{plan: newPlan(m, random, steps)})
	}
	return w
}

// outcome is the errors of one run.
type outcome struct{ start, work, stop error }

func (o outcome) err() error { return errors.Join(o.start, o.work, o.stop) }

// checkCalls allows programs one way to learn that the store has failed.
func (o outcome) checkCalls() error {
	allowed := []int32{mqi.MQRC_CONNECTION_BROKEN, mqi.MQRC_Q_MGR_NOT_AVAILABLE, mqi.MQRC_Q_MGR_NAME_ERROR} // the last two for a late connect
	if call, failed := errors.AsType[*mqi.MQReturn](o.work); errors.Is(o.work, errWrong) || failed && !slices.Contains(allowed, call.MQRC) {
		return fmt.Errorf("want 2009: %w", o.work)
	}
	return nil
}

// run starts a queue manager, lets each actor work until it ends or a step fails, calls beforeStop if it is set, and stops.
func (w workload) run(disk vfs.FS, tamper func(store.Store) store.Store, beforeStop func(q *running, workErr error)) (o outcome) {
	q, err := start(disk, tamper, engine.Script{Name: "setup", Text: []byte("DEFINE QLOCAL(" + sharedQueue + ") REPLACE")})
	if err != nil {
		return outcome{start: err}
	}
	failures := make([]error, len(w))
	var actors sync.WaitGroup
	for i, a := range w {
		var r *program
		if r, failures[i] = q.connect(a.states[0].actor); r != nil {
			actors.Go(func() { failures[i] = a.work(r) })
		}
	}
	actors.Wait()
	if o.work = errors.Join(failures...); beforeStop != nil {
		beforeStop(q, o.work)
	}
	o.stop = q.stop()
	return o
}

// doubt is the states in which an actor may find its objects: from its last acknowledged step to the last that it began.
type doubt struct {
	*plan
	first, last int
}

// doubtsAround returns what may be on a copy of the disk that snapshot takes, while the actors go on.
func (w workload) doubtsAround(snapshot func()) (doubts []doubt) {
	for _, a := range w {
		doubts = append(doubts, doubt{plan: a.plan, first: int(a.acknowledged.Load())})
	}
	snapshot()
	for i, a := range w {
		doubts[i].last = int(a.begun.Load())
	}
	return doubts
}

// doubts is for a workload that has ended.
func (w workload) doubts() []doubt { return w.doubtsAround(func() {}) }

// resolve narrows a doubt to the state that was found.
func (d doubt) resolve(found facts) (doubt, error) {
	var report strings.Builder
	for n := d.first; n <= d.last; n++ {
		different := differences(found, d.states[n].restarted().facts())
		if different == "" {
			return doubt{d.plan, n, n}, nil
		}
		if n > 0 {
			fmt.Fprintf(&report, "after step %d, %s:\n", n, d.steps[n-1].name)
		}
		report.WriteString(different)
	}
	return d, fmt.Errorf("%w: %s had %d steps acknowledged and %d begun, but finds none of those states\n%s", errWrong, d.states[0].actor, d.first, d.last, &report)
}

// check starts a queue manager on the disk, and returns which of the allowed states it has. started, if set, is called once it runs.
func check(disk vfs.FS, doubts []doubt, started func()) (resolved []doubt, o outcome) {
	q, err := start(disk, nil)
	if err != nil {
		return nil, outcome{start: err}
	}
	if started != nil {
		started()
	}
	var actors []string
	for _, d := range doubts {
		actors = append(actors, d.states[0].actor)
	}
	found, err := takeSurvey(q, actors)
	for i := 0; i < len(doubts) && err == nil; i++ {
		var d doubt
		d, err = doubts[i].resolve(found[actors[i]])
		resolved = append(resolved, d)
	}
	return resolved, outcome{work: err, stop: q.stop()}
}

// modelsAfter returns the models with which the next run begins.
func modelsAfter(resolved []doubt) (models []*model) {
	for _, d := range resolved {
		models = append(models, d.states[d.first].restarted())
	}
	return models
}
