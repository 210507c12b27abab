package powercut

import (
	"errors"
	"flag"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"

	"github.com/cockroachdb/pebble/v2/vfs"
	"github.com/cockroachdb/pebble/v2/vfs/errorfs"

	"github.com/emcue-mq/emcue/engine/internal/store"
	"github.com/emcue-mq/emcue/internal/testkit"
)

var thorough = flag.Bool("thorough", false, "try every fault and many places of damage, not a sample")

// usedStore returns a stopped store with tables and a log, and what it holds.
func usedStore(t *testing.T, random *rand.Rand) (*vfs.MemFS, []doubt) {
	disk, models := vfs.NewCrashableMem(), newModels(2)
	var doubts []doubt
	for range 2 {
		work := newWorkload(models, random, 30)
		testkit.Must(t, work.run(disk, nil, nil).err())
		doubts = work.doubts()
		models = modelsAfter(doubts)
	}
	return copyOf(disk), doubts
}

// fault is one way for a disk to fail.
type fault struct {
	name  string
	cause syscall.Errno
	kinds []errorfs.OpKind
	// permanent makes every later operation of these kinds fail too.
	permanent bool
	// mayPass is set if the store can do without some of them, such as the size of a file that it is deleting.
	mayPass bool
}

var faults = []fault{
	{name: "full disk", cause: syscall.ENOSPC, permanent: true, kinds: []errorfs.OpKind{
		errorfs.OpCreate, errorfs.OpFileWrite, errorfs.OpFileWriteAt, errorfs.OpFileSync, errorfs.OpFileSyncData,
	}},
	{name: "one failed change", cause: syscall.EIO, kinds: []errorfs.OpKind{
		errorfs.OpCreate, errorfs.OpFileWrite, errorfs.OpFileWriteAt, errorfs.OpFileSync, errorfs.OpFileSyncData, errorfs.OpFileSyncTo,
		errorfs.OpRename, errorfs.OpLink, errorfs.OpRemove, errorfs.OpReuseForWrite,
	}},
	{name: "one failed read", cause: syscall.EIO, mayPass: true, kinds: []errorfs.OpKind{
		errorfs.OpOpen, errorfs.OpOpenDir, errorfs.OpList, errorfs.OpStat, errorfs.OpFileRead, errorfs.OpFileReadAt, errorfs.OpFileStat,
	}},
}

// strike runs a workload whose nth operation fails. It returns that operation, or nil if there were fewer.
func (f fault) strike(n int32, disk *vfs.MemFS, work workload) (*errorfs.Op, error) {
	var count atomic.Int32
	var struck atomic.Pointer[errorfs.Op]
	o := work.run(errorfs.Wrap(disk, errorfs.InjectorFunc(func(op errorfs.Op) error {
		if !slices.Contains(f.kinds, op.Kind) {
			return nil
		}
		if at := count.Add(1); at == n || at > n && f.permanent {
			struck.CompareAndSwap(nil, &op)
			return f.cause
		}
		return nil
	})), nil, func(q *running, workErr error) {
		if workErr != nil && !errors.Is(workErr, errWrong) && struck.Load() != nil {
			<-q.Done() // it must stop by itself
		}
	})
	if struck.Load() == nil {
		return nil, o.err()
	}
	if err := f.checkReport(o); err != nil {
		return struck.Load(), err
	}
	// The same files, as after a restart of the process alone. What is seen then must outlast a power cut too.
	var later *vfs.MemFS
	resolved, o := check(disk, work.doubts(), func() { later = afterPowerCut(disk, 0, nil) })
	if o.err() == nil {
		_, o = check(later, resolved, nil)
	}
	return struck.Load(), o.err()
}

func (f fault) checkReport(o outcome) error {
	if err := o.checkCalls(); err != nil {
		return err
	}
	ended := errors.Join(o.start, o.stop)
	if o.err() == nil && f.mayPass {
		return nil
	} else if ended == nil {
		return fmt.Errorf("the queue manager ended as if nothing had happened; its programs saw %v", fmt.Sprint(o.work))
	}
	for _, want := range []string{f.cause.Error(), storeDir, "start the queue manager again"} {
		if !strings.Contains(ended.Error(), want) {
			return fmt.Errorf("the report lacks %q: %w", want, ended)
		}
	}
	if errors.Is(ended, store.ErrDamaged) {
		return fmt.Errorf("a sound store is called damaged: %w", ended)
	}
	return nil
}

// tryEach moves the fault on by stride until it no longer strikes, and returns how often it did.
func (f fault) tryEach(t *testing.T, disk *vfs.MemFS, models []*model, steps int, stride func() int32) (tried int) {
	for n := stride(); ; n, tried = n+stride(), tried+1 {
		op, err := f.strike(n, copyOf(disk), newWorkload(models, rand.New(rand.NewPCG(*firstSeed, 2)), steps))
		if err != nil {
			t.Errorf("operation %d, %+v: %v", n, op, err)
		}
		if op == nil {
			return tried
		}
	}
}

func TestAFailingDiskNeverGivesAFalseSuccess(t *testing.T) {
	used, doubts := usedStore(t, rand.New(rand.NewPCG(*firstSeed, 0)))
	for _, f := range faults {
		for name, from := range map[string]struct {
			disk   *vfs.MemFS
			models []*model
		}{"new store": {vfs.NewCrashableMem(), newModels(2)}, "used store": {used, modelsAfter(doubts)}} {
			t.Run(f.name+" of a "+name, func(t *testing.T) {
				sample := rand.New(rand.NewPCG(*firstSeed, 1))
				tried := f.tryEach(t, from.disk, from.models, 20, func() int32 {
					if *thorough {
						return 1
					}
					return 1 + sample.Int32N(30)
				})
				if t.Logf("%d faults", tried); tried == 0 {
					t.Error("no fault struck")
				}
			})
		}
	}
}

// Once a start has flushed the log, Pebble reads tables in the background, and a failure must not pull them away.
func TestAFailedListingAtStartDoesNotEndTheProcess(t *testing.T) {
	used, doubts := usedStore(t, rand.New(rand.NewPCG(1, 0)))
	listing := fault{cause: syscall.EMFILE, kinds: []errorfs.OpKind{errorfs.OpList}}
	if tried := listing.tryEach(t, used, modelsAfter(doubts), 0, func() int32 { return 1 }); tried < 2 {
		t.Errorf("only %d listings failed", tried)
	}
}
