package pebblestore

import (
	"math/rand/v2"
	"slices"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/cockroachdb/pebble/v2/vfs"
	"github.com/cockroachdb/pebble/v2/vfs/errorfs"

	"github.com/emcue-mq/emcue/engine/internal/store"
	"github.com/emcue-mq/emcue/internal/testkit"
)

func isSync(op errorfs.Op) bool {
	return op.Kind == errorfs.OpFileSync || op.Kind == errorfs.OpFileSyncData
}

// The workload is long enough for Pebble to change logs and flush, and the cuts include the store's creation.
func TestAPowerCutBeforeAnySyncLosesNothingAcknowledged(t *testing.T) {
	work := workload{0, 2048, 600 << 10, 100, 1 << 20, 2048, 200 << 10, 5}
	type cut struct {
		disk         *vfs.MemFS
		acknowledged int
	}
	var (
		mu           sync.Mutex
		cuts         []cut
		acknowledged atomic.Int32
		random       = rand.New(rand.NewPCG(1, 2))
		disk         = newDisk(t)
	)
	cutBeforeSyncs := errorfs.InjectorFunc(func(op errorfs.Op) error {
		if isSync(op) {
			mu.Lock()
			defer mu.Unlock()
			for _, percent := range []int{0, 50, 100} {
				done := int(acknowledged.Load())
				cuts = append(cuts, cut{disk.CrashClone(vfs.CrashCloneCfg{UnsyncedDataPercent: percent, RNG: random}), done})
			}
		}
		return nil
	})
	s := mustOpen(t, errorfs.Wrap(disk, cutBeforeSyncs))
	for i := range work {
		testkit.Must(t, s.Apply(work.batch(i)))
		acknowledged.Add(1)
	}
	testkit.Must(t, s.Close())
	if len(cuts) < 3*len(work) {
		t.Fatalf("only %d cuts were made", len(cuts))
	}
	for i, cut := range cuts {
		testkit.Must(t, cut.disk.MkdirAll(testDir, 0o700))
		if got := work.recovered(t, cut.disk); got < cut.acknowledged {
			t.Errorf("cut %d kept %d of %d acknowledged batches", i, got, cut.acknowledged)
		}
	}
}

func TestChunksWithoutACommitAreSwept(t *testing.T) {
	disk := newDisk(t)
	s := mustOpen(t, disk)
	work := workload{10, 1 << 20, 200 << 10, 200 << 10}
	uncommitted := slices.Concat(work.batch(1).Bodies, work.batch(2).Bodies, work.batch(3).Bodies)
	testkit.Must(t, s.addBodies(s.newChanges(), uncommitted))
	testkit.Must(t, s.Apply(work.batch(0)))
	if chunks := countKeys(t, s, chunkPrefix); chunks != 6 {
		t.Fatalf("%d chunks were written, want 5 ahead and 1 committed", chunks)
	}
	crashed := afterPowerCut(t, disk)
	testkit.Must(t, s.Close())
	if got := work.recovered(t, crashed); got != 1 {
		t.Fatalf("%d messages came back, want 1", got)
	}
}

func TestDroppedBodiesLeaveNoKeys(t *testing.T) {
	disk := newDisk(t)
	s := mustOpen(t, disk)
	work := workload{1 << 20, 200 << 10, 200 << 10, 0}
	var batch store.Batch
	for i := range work {
		batch.Bodies = append(batch.Bodies, work.batch(i).Bodies...)
	}
	testkit.Must(t, s.Apply(&batch))
	testkit.Must(t, s.Close())
	s = mustOpen(t, disk)
	testkit.Must(t, s.Apply(&store.Batch{DroppedBodies: []uint64{0, 1, 2, 3}}))
	for _, prefix := range []byte{aheadPrefix, chunkPrefix, lengthPrefix} {
		if n := countKeys(t, s, prefix); n != 0 {
			t.Errorf("%d keys remain under %q", n, prefix)
		}
	}
	testkit.Must(t, s.Close())
}
