package pebblestore

import (
	"context"
	"errors"
	"sync/atomic"
	"time"

	"github.com/cockroachdb/pebble/v2"
	"github.com/cockroachdb/pebble/v2/vfs"
)

const (
	// compactionCategory is how Pebble labels the tables that a compaction writes.
	compactionCategory vfs.DiskWriteCategory = "pebble-compaction"
	// measureStep is how much a compaction writes on one measurement of the disk.
	measureStep = 256 << 10
	// The pause after a compaction has given way doubles from one step to maxPauseSteps.
	pauseStep     = 250 * time.Millisecond
	maxPauseSteps = 256
)

// errGaveWay is the one error that Pebble is allowed to see. It deletes the compaction's tables, and tries again.
var errGaveWay = errors.New("a compaction gave way, because the disk is nearly full")

// compactionGate stops a compaction before it fills the disk. The logs then still have room, so gets go on,
// and the next attempt has less to keep.
type compactionGate struct {
	fs     vfs.FS
	dir    string
	closed context.Context
	// onGivingWay is called with Pebble locked.
	onGivingWay func()

	// written counts the bytes of the compaction in progress. Pebble runs one at a time.
	written    atomic.Int64
	pauseSteps atomic.Int64
}

// admit returns errGaveWay if the compaction must end.
func (g *compactionGate) admit(bytes int) error {
	written := g.written.Add(int64(bytes))
	if written/measureStep == (written-int64(bytes))/measureStep {
		return nil
	}
	// On a disk that was below the floor already it may take half of what is left, or no space would ever come back.
	if disk, known := measureDisk(g.fs, g.dir); known && disk.free < min(disk.compactionFloor(), written) {
		return errGaveWay
	}
	return nil
}

// pause comes before each table, since Pebble would repeat a failed compaction at once.
func (g *compactionGate) pause() {
	for step := int64(0); g.written.Load() == 0 && step < g.pauseSteps.Load(); step++ {
		select {
		case <-g.closed.Done():
			return
		case <-time.After(pauseStep):
		}
	}
}

// hasten shortens the pause, because something has been deleted.
func (g *compactionGate) hasten() {
	if g.pauseSteps.Load() > 1 {
		g.pauseSteps.Store(1)
	}
}

func (g *compactionGate) ended(info pebble.CompactionInfo) {
	g.written.Store(0)
	if errors.Is(info.Err, errGaveWay) {
		g.pauseSteps.Store(min(max(1, 2*g.pauseSteps.Load()), maxPauseSteps))
		g.onGivingWay()
	} else {
		g.pauseSteps.Store(0)
	}
}

// gatedFS passes the tables of compactions through the gate.
type gatedFS struct {
	vfs.FS
	gate *compactionGate
}

func (f gatedFS) Create(name string, category vfs.DiskWriteCategory) (vfs.File, error) {
	if category != compactionCategory {
		return f.FS.Create(name, category)
	}
	f.gate.pause()
	file, err := f.FS.Create(name, category)
	return gatedFile{file, f.gate}, err
}

func (f gatedFS) Unwrap() vfs.FS { return f.FS }

type gatedFile struct {
	vfs.File
	gate *compactionGate
}

func (f gatedFile) Write(p []byte) (int, error) {
	if err := f.gate.admit(len(p)); err != nil {
		return 0, err
	}
	return f.File.Write(p)
}
