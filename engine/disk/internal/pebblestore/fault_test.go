package pebblestore

import (
	"errors"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/cockroachdb/pebble/v2/vfs/errorfs"
	"github.com/emcue-mq/emcue/internal/testkit"
)

func isLogSync(op errorfs.Op) bool { return isSync(op) && strings.HasSuffix(op.Path, ".log") }

func TestAFailedSyncFailsThatBatchAndEveryLaterOne(t *testing.T) {
	var failNext atomic.Bool
	disk := newDisk(t)
	s := mustOpen(t, errorfs.Wrap(disk, errorfs.InjectorFunc(func(op errorfs.Op) error {
		if isLogSync(op) && failNext.Swap(false) {
			return syscall.EIO
		}
		return nil
	})))
	work := workload{10, 10, 10}
	testkit.Must(t, s.Apply(work.batch(0)))
	failNext.Store(true)
	for i, err := range []error{s.Apply(work.batch(1)), s.Apply(work.batch(2)), s.Close()} {
		if !errors.Is(err, syscall.EIO) || !strings.Contains(err.Error(), testDir) {
			t.Errorf("call %d gave %v, want the disk's error and the folder", i, err)
		}
	}
	if got := work.recovered(t, afterPowerCut(t, disk)); got != 1 {
		t.Errorf("%d messages came back, want 1", got)
	}
}

// Each round fills the disk one operation later, from creation through changes of log and flushes to the stop.
func TestAFullDiskGivesAnErrorWheneverItStrikes(t *testing.T) {
	work := workload{10, 300 << 10, 10, 400 << 10, 10}
	for room, struck := int32(0), true; struck; room++ {
		var used atomic.Int32
		disk := newDisk(t)
		s, err := Open(errorfs.Wrap(disk, errorfs.InjectorFunc(func(op errorfs.Op) error {
			needsRoom := isSync(op) || op.Kind == errorfs.OpCreate || op.Kind == errorfs.OpFileWrite
			if needsRoom && used.Add(1) > room {
				return syscall.ENOSPC
			}
			return nil
		})), testDir)
		acknowledged := 0
		if err == nil {
			acknowledged, err = work.apply(s)
			err = errors.Join(err, s.Close())
		}
		if struck = used.Load() > room; struck != errors.Is(err, syscall.ENOSPC) {
			t.Fatalf("with room for %d of %d operations the store gave %v", room, used.Load(), err)
		}
		// The same files, not a copy: the lock must be free and the failed store must have stopped writing.
		if got := work.recovered(t, disk); got < acknowledged {
			t.Fatalf("with room for %d operations, %d of %d acknowledged batches were kept", room, got, acknowledged)
		}
	}
}

func TestAFailedFlushEndsWritesInsteadOfStallingThem(t *testing.T) {
	s := mustOpen(t, errorfs.Wrap(newDisk(t), errorfs.InjectorFunc(func(op errorfs.Op) error {
		if op.Kind == errorfs.OpCreate && strings.HasSuffix(op.Path, ".sst") {
			return syscall.ENOSPC
		}
		return nil
	})))
	_, err := slices.Repeat(workload{1 << 20}, 50).apply(s)
	if closeErr := s.Close(); !errors.Is(err, syscall.ENOSPC) || !errors.Is(closeErr, syscall.ENOSPC) {
		t.Fatalf("got %v and then %v, want a full disk", err, closeErr)
	}
}

func TestPebblesFatalErrorsAndPanicsBecomeErrors(t *testing.T) {
	for name, fail := range map[string]func(*fuse){
		"Fatalf":     func(f *fuse) { f.Fatalf("lost %s", "manifest") },
		"background": func(f *fuse) { f.eventListener().BackgroundError(errors.New("lost manifest")) },
		"panic":      func(*fuse) { panic("lost manifest") },
	} {
		f := newFuse(testDir)
		err := f.guard(func() error {
			fail(f)
			t.Errorf("%s returned", name)
			return nil
		})
		if err == nil || !strings.Contains(err.Error(), "lost manifest") {
			t.Errorf("%s gave %v", name, err)
		}
	}
}

func TestBatchesAppliedTogetherShareASync(t *testing.T) {
	var syncs atomic.Int32
	var diskBusy sync.Mutex
	s := mustOpen(t, errorfs.Wrap(newDisk(t), errorfs.InjectorFunc(func(op errorfs.Op) error {
		if isLogSync(op) {
			diskBusy.Lock()
			defer diskBusy.Unlock()
			syncs.Add(1)
		}
		return nil
	})))
	work := slices.Repeat(workload{100}, 20)
	diskBusy.Lock()
	before := syncs.Load()
	var writers sync.WaitGroup
	for i := range work {
		writers.Go(func() {
			if err := s.Apply(work.batch(i)); err != nil {
				t.Error(err)
			}
		})
	}
	for deadline := time.Now().Add(time.Minute); countKeys(t, s, lengthPrefix) < len(work); runtime.Gosched() {
		if time.Now().After(deadline) {
			t.Error("the batches did not all enter the log while a sync was in progress")
			break
		}
	}
	diskBusy.Unlock()
	writers.Wait()
	if used := syncs.Load() - before; used < 1 || used > 2 {
		t.Errorf("%d batches took %d syncs, want the one in progress and one more", len(work), used)
	}
	testkit.Must(t, s.Close())
}
