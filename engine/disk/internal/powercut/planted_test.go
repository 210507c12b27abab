package powercut

import (
	"errors"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/cockroachdb/pebble/v2/vfs"

	"github.com/emcue-mq/emcue/engine/internal/store"
	"github.com/emcue-mq/emcue/internal/testkit"
)

// faultyStore changes batches on their way to the disk.
type faultyStore struct {
	store.Store
	rewrite func(store.Batch) []store.Batch
}

func (s faultyStore) Apply(batch *store.Batch) (err error) {
	for _, part := range s.rewrite(store.Batch{Records: slices.Clone(batch.Records), Bodies: slices.Clone(batch.Bodies), DroppedBodies: batch.DroppedBodies}) {
		err = errors.Join(err, s.Store.Apply(&part))
	}
	return err
}

func losing(table store.Table) func(store.Batch) []store.Batch {
	return func(b store.Batch) []store.Batch {
		b.Records = slices.DeleteFunc(b.Records, func(r store.Record) bool { return r.Table == table })
		return []store.Batch{b}
	}
}

func keepingWhatWasGot(b store.Batch) []store.Batch {
	b.Records, b.DroppedBodies = slices.DeleteFunc(b.Records, func(r store.Record) bool { return r.Table == store.Messages && r.Value == nil }), nil
	return []store.Batch{b}
}

func splittingUnits(b store.Batch) []store.Batch {
	if len(b.Records) < 2 || slices.ContainsFunc(b.Records, func(r store.Record) bool { return r.Table != store.Messages }) {
		return []store.Batch{b}
	}
	return []store.Batch{{Records: b.Records[:1], Bodies: b.Bodies}, {Records: b.Records[1:], DroppedBodies: b.DroppedBodies}}
}

// reversingOrder turns round the ids by which queues are ordered.
func reversingOrder(b store.Batch) []store.Batch {
	for i, r := range b.Records {
		if r.Table == store.Messages {
			key := slices.Clone(r.Key)
			key[len(key)-1], key[len(key)-2] = ^key[len(key)-1], ^key[len(key)-2]
			b.Records[i].Key = key
		}
	}
	return []store.Batch{b}
}

func changingBodies(b store.Batch) []store.Batch {
	for i := range b.Bodies {
		data := slices.Clone(b.Bodies[i].Data)
		data[len(data)-1]++
		b.Bodies[i].Data = data
	}
	return []store.Batch{b}
}

// workloadOnEveryTable returns the first seeded workload that has each kind of step.
func workloadOnEveryTable(random *rand.Rand) workload {
	for {
		work := newWorkload(newModels(1), random, 60)
		if !slices.ContainsFunc([]string{"SET AUTHREC", "EMCUE SETUSER", "SET CHLAUTH", "DEFINE SUB"}, func(kind string) bool {
			return !slices.ContainsFunc(work[0].steps, func(s step) bool { return strings.HasPrefix(s.name, kind) })
		}) {
			return work
		}
	}
}

// wantCaught runs a workload with a fault, and checks cuts from the last backwards until one gives a wrong answer.
// A store that refuses to start does not count, since then the model has found nothing.
func wantCaught(t *testing.T, skipsSync func(path string) bool, tamper func(store.Store) store.Store) {
	random := rand.New(rand.NewPCG(1, 0))
	work := workloadOnEveryTable(random)
	cutter := &cutter{disk: vfs.NewCrashableMem(), doubtsAround: work.doubtsAround, oneIn: 1, random: random, onlyWhollyLost: true}
	testkit.Must(t, work.run(hookedFS{cutter.fs(), func(path string, sync func() error) error {
		if work[0].begun.Load() > 0 && skipsSync(path) {
			cutter.cutTwice("at a sync that was left out")
			return nil
		}
		return sync()
	}}, tamper, nil).err())
	cutter.stop()
	for _, cut := range slices.Backward(cutter.cuts) {
		if _, o := check(cut.disk, cut.doubts, nil); errors.Is(o.err(), errWrong) {
			t.Logf("caught %s: %.500v", cut.when, o.err())
			return
		}
	}
	t.Errorf("none of %d cuts showed the fault", len(cutter.cuts))
}

func TestTheCheckerFailsWhenTheLogsSyncIsRemoved(t *testing.T) {
	wantCaught(t, func(path string) bool { return strings.HasSuffix(path, ".log") }, nil)
}

func TestTheCheckerFindsPlantedFaults(t *testing.T) {
	for name, rewrite := range map[string]func(store.Batch) []store.Batch{
		"lost messages": losing(store.Messages), "lost subscriptions": losing(store.Subscriptions), "lost retained publications": losing(store.Retained),
		"lost grants": losing(store.Authorities), "lost users": losing(store.Users), "lost channel rules": losing(store.ChannelRules),
		"duplicates": keepingWhatWasGot, "half a unit of work": splittingUnits, "reordering": reversingOrder, "changed bodies": changingBodies,
	} {
		t.Run(name, func(t *testing.T) {
			wantCaught(t, func(string) bool { return false }, func(s store.Store) store.Store { return faultyStore{s, rewrite} })
		})
	}
}
