package pebblestore

import (
	"bytes"
	"math/rand/v2"
	"slices"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/cockroachdb/pebble/v2/vfs"
	"github.com/cockroachdb/pebble/v2/vfs/errorfs"

	"github.com/emcue-mq/emcue/engine/internal/store"
	"github.com/emcue-mq/emcue/internal/testkit"
)

func setFree(disk *vfs.MemFS, bytes uint64) {
	disk.TestingSetDiskUsage(vfs.DiskUsage{AvailBytes: bytes, TotalBytes: 1 << 30})
}

// noise returns a body that cannot be compressed.
func noise(id uint64, length int) store.Body {
	body := store.Body{ID: id, Data: make([]byte, length)}
	_, _ = rand.NewChaCha8([32]byte{byte(id)}).Read(body.Data) // it never fails
	return body
}

func wantBody(t *testing.T, s store.Store, want store.Body) {
	t.Helper()
	if data, err := s.ReadBody(want.ID); err != nil || !bytes.Equal(data, want.Data) {
		t.Errorf("body %d has changed: %v", want.ID, err)
	}
}

func TestACompactionWithNoRoomGivesWayUntilMoreIsDeleted(t *testing.T) {
	disk := newDisk(t)
	s := mustOpen(t, disk)
	await := func(what string, holds func() bool) {
		t.Helper()
		deadline := time.After(time.Minute)
		for tick := time.Tick(5 * time.Millisecond); !holds(); {
			select {
			case <-tick:
			case <-deadline:
				t.Fatalf("gave up waiting until %s", what)
			}
		}
	}
	bodies := []store.Body{noise(0, chunkLength), noise(1, 3<<20), noise(2, chunkLength)}
	testkit.Must(t, s.Apply(&store.Batch{Bodies: bodies}))
	testkit.Must(t, s.db.Flush())
	setFree(disk, 1<<20)

	testkit.Must(t, s.Apply(&store.Batch{DroppedBodies: []uint64{0}}))
	await("a compaction has given way", func() bool { return s.gate.pauseSteps.Load() > 0 })
	wantBody(t, s, bodies[1])

	testkit.Must(t, s.Apply(&store.Batch{DroppedBodies: []uint64{1}}))
	await("the space has come back", func() bool {
		size, err := s.tablesSize()
		testkit.Must(t, err)
		return size < 2*chunkLength
	})
	wantBody(t, s, bodies[2])
	testkit.Must(t, s.Close())
}

func TestAStartOnAFullDiskFirstRemovesWhatItDoesNotNeed(t *testing.T) {
	disk := newDisk(t)
	s := mustOpen(t, disk)
	bodies := []store.Body{noise(0, 1000), noise(1, 1000)}
	testkit.Must(t, s.Apply(&store.Batch{Bodies: bodies[:1]}))
	spareLog := slices.Max(filesLike(t, disk, ".log"))
	testkit.Must(t, s.db.Flush()) // whose log is kept, to be used again
	testkit.Must(t, s.Apply(&store.Batch{Bodies: bodies[1:]}))
	full := afterPowerCut(t, disk)
	testkit.Must(t, s.Close())
	unneeded := []string{spareLog, full.PathJoin(testDir, "000999.sst"), full.PathJoin(testDir, ballastName)}
	writeFile(t, full, unneeded[1], []byte("an unfinished table"))
	writeFile(t, full, unneeded[2], nil)
	setFree(full, 0)

	var removed atomic.Int32
	s = mustOpen(t, errorfs.Wrap(full, errorfs.InjectorFunc(func(op errorfs.Op) error {
		if op.Kind == errorfs.OpRemove && slices.Contains(unneeded, op.Path) {
			removed.Add(1)
		} else if op.Kind == errorfs.OpFileWrite && strings.HasSuffix(op.Path, ".sst") && int(removed.Load()) < len(unneeded) {
			return syscall.ENOSPC
		}
		return nil
	})))
	for _, body := range bodies {
		wantBody(t, s, body)
	}
	testkit.Must(t, s.Close())
}
