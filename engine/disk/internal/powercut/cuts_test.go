package powercut

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"path"
	"sync"
	"testing"

	"github.com/cockroachdb/pebble/v2/vfs"
)

var (
	wantedCuts = flag.Int("cuts", 0, "cut at every sync, until at least this many power cuts are checked; 0 checks a sample")
	firstSeed  = flag.Uint64("seed", 1, "the seed of the first workload")
)

// cut is a disk as a power cut left it, and what may be on it.
type cut struct {
	when   string
	disk   *vfs.MemFS
	doubts []doubt
}

// cutter collects cuts while a queue manager runs on, unharmed.
type cutter struct {
	disk *vfs.MemFS
	// doubtsAround is as workload's.
	doubtsAround func(snapshot func()) []doubt
	// oneIn samples the cuts. At 1 none is left out.
	oneIn int
	// onlyWhollyLost leaves out the cuts that keep some of what is unsynced.
	onlyWhollyLost bool

	mu      sync.Mutex
	random  *rand.Rand
	cuts    []cut
	stopped bool
}

func (c *cutter) fs() vfs.FS {
	return hookedFS{c.disk, func(name string, sync func() error) error {
		c.cutTwice("before a sync of " + path.Base(name))
		defer c.cutTwice("after a sync of " + path.Base(name))
		return sync()
	}}
}

// cutTwice loses all that is unsynced, and then a part of it.
func (c *cutter) cutTwice(when string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, percent := range []int{0, pick(c.random, 20, 50, 80, 95, 100)} {
		if c.stopped || c.onlyWhollyLost && percent > 0 || c.random.IntN(c.oneIn) != 0 {
			continue
		}
		made := cut{when: fmt.Sprintf("%s, keeping %d%% of the rest", when, percent)}
		made.doubts = c.doubtsAround(func() { made.disk = afterPowerCut(c.disk, percent, c.random) })
		c.cuts = append(c.cuts, made)
	}
}

func (c *cutter) stop() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.stopped = true
}

func forked(random *rand.Rand) *rand.Rand { return rand.New(rand.NewPCG(random.Uint64(), 0)) }

// campaign is the size of a test, and its count of the cuts that it has checked.
type campaign struct {
	actors, runs, steps, oneIn int

	duringWork, duringRecovery, inDoubt int
}

// follow takes one store from its creation through several runs. Each goes on from a cut in the one before.
func (c *campaign) follow(seed uint64) error {
	random := rand.New(rand.NewPCG(seed, 0))
	disk, models := vfs.NewCrashableMem(), newModels(c.actors)
	for run := range c.runs {
		work := newWorkload(models, forked(random), c.steps)
		cutter := &cutter{disk: disk, doubtsAround: work.doubtsAround, oneIn: c.oneIn, random: forked(random)}
		if err := work.run(cutter.fs(), nil, nil).err(); err != nil {
			return fmt.Errorf("run %d: %w", run, err)
		}
		cutter.stop()
		// A late cut, so that the store grows.
		chosen := len(cutter.cuts) - 1 - int(random.Float64()*float64(len(cutter.cuts)/3))
		for i, cut := range cutter.cuts {
			var resolved []doubt
			var err error
			if cutter.cuts[i].disk = nil; i == chosen {
				disk = copyOf(cut.disk)
				resolved, err = c.checkCutsInRecovery(cut, forked(random))
				models = modelsAfter(resolved)
			} else {
				_, o := check(cut.disk, cut.doubts, nil)
				err = o.err()
			}
			if err != nil {
				return fmt.Errorf("run %d, cut %s: %w", run, cut.when, err)
			}
			c.count(cut)
		}
	}
	return nil
}

func (c *campaign) count(checked cut) {
	c.duringWork++
	for _, d := range checked.doubts {
		if differences(d.states[d.first].restarted().facts(), d.states[d.last].restarted().facts()) != "" {
			c.inDoubt++
			return
		}
	}
}

// checkCutsInRecovery checks a cut, and then the cuts of its recovery. Each must lead to the very same state.
func (c *campaign) checkCutsInRecovery(first cut, random *rand.Rand) ([]doubt, error) {
	cutter := &cutter{disk: first.disk, oneIn: c.oneIn, random: random, doubtsAround: func(snapshot func()) []doubt {
		snapshot()
		return nil
	}}
	resolved, o := check(cutter.fs(), first.doubts, cutter.stop)
	if err := o.err(); err != nil {
		return nil, err
	}
	for _, second := range cutter.cuts {
		if _, o := check(second.disk, resolved, nil); o.err() != nil {
			return nil, fmt.Errorf("and again in recovery, %s: %w", second.when, o.err())
		}
		c.duringRecovery++
	}
	return resolved, nil
}

func TestAPowerCutLosesNothingAcknowledged(t *testing.T) {
	c, wanted := campaign{actors: 3, runs: 5, steps: 30, oneIn: 1}, *wantedCuts
	if wanted == 0 {
		c.runs, c.oneIn, wanted = 3, 8, 100
	}
	for seed := *firstSeed; c.duringWork+c.duringRecovery < wanted; seed++ {
		if err := c.follow(seed); err != nil {
			t.Fatalf("seed %d, %v", seed, err)
		}
		t.Logf("up to seed %d: %d cuts, of which %d fell in a change and %d in a second recovery", seed, c.duringWork+c.duringRecovery, c.inDoubt, c.duringRecovery)
	}
	if c.inDoubt == 0 || c.duringRecovery == 0 {
		t.Errorf("%d cuts fell in a change and %d in a recovery, want some of each", c.inDoubt, c.duringRecovery)
	}
}
