package pebblestore

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/cockroachdb/pebble/v2"
	"github.com/cockroachdb/pebble/v2/vfs"
	"github.com/emcue-mq/emcue/engine/internal/store"
)

const (
	// logReserve is for new logs, and the tables that they become. A small disk gives a quarter of itself instead.
	logReserve = 32 << 20
	// A compaction writes its tables before it deletes the old ones, so it needs their size again, up to about this.
	compactionReserve = 256 << 20
	// ballast is enough for a start to turn four full logs into tables. A small disk gives a sixteenth of itself instead.
	ballast = 16 << 20
)

// diskSpace is a measurement of the store's disk, in bytes.
type diskSpace struct{ free, logReserve, ballast int64 }

func measureDisk(fs vfs.FS, dir string) (disk diskSpace, known bool) {
	usage, err := fs.GetDiskUsage(dir)
	if err != nil || usage.TotalBytes == 0 { // some network file systems report zeros
		return disk, false
	}
	return diskSpace{
		free: int64(min(usage.AvailBytes, 1<<62)), logReserve: int64(min(logReserve, usage.TotalBytes/4)), ballast: int64(min(ballast, usage.TotalBytes/16)),
	}, true
}

// writeFloor is higher than compactionFloor, so that new writes give way to the compaction that makes room for them.
func (d diskSpace) writeFloor() int64      { return d.logReserve / 4 * 3 }
func (d diskSpace) compactionFloor() int64 { return d.logReserve / 2 }

// Space implements store.Gauge.
func (s *pebbleStore) Space() (space store.Space, known bool) {
	disk, known := measureDisk(s.marks.fs, s.fuse.dir)
	if !known {
		return space, false
	}
	tables, err := s.tablesSize()
	if err != nil {
		return space, false // the commit reports it
	}
	space = store.Space{Free: disk.free, Reserve: disk.logReserve + int64(min(compactionReserve, tables)), Floor: disk.writeFloor()}
	if space.Free >= space.Reserve+disk.ballast && !s.ballasted.Swap(true) {
		layBallast(s.marks.fs, s.fuse.dir, disk.ballast)
		return s.Space()
	}
	return space, true
}

func (s *pebbleStore) tablesSize() (uint64, error) {
	var size uint64
	if err := s.fuse.guard(func() (err error) {
		size, err = s.db.EstimateDiskUsage([]byte{0}, []byte{0xFF})
		return err
	}); err != nil {
		return 0, err
	}
	return size, nil
}

// short reports whether puts are being refused, or soon will be.
func (s *pebbleStore) short() bool {
	space, known := s.Space()
	return known && space.Free < space.Reserve+space.Floor
}

// Pebble turns its logs into tables before it deletes anything, so it cannot start on a full disk unless room is made first.

// ballastName is a file that holds disk space for that start. Its length is 0, so a copy of the folder does not carry it.
const ballastName = "BALLAST"

// layBallast does what it can, because the store works without. Some file systems cannot set space aside.
func layBallast(fs vfs.FS, dir string, size int64) {
	if file, err := fs.OpenReadWrite(fs.PathJoin(dir, ballastName), vfs.WriteCategoryUnspecified); err == nil {
		_, _ = file.Preallocate(0, size), file.Close()
	}
}

// makeRoom removes the ballast, and the tables and logs that Pebble would remove once it had started. The store has been verified.
func (s *pebbleStore) makeRoom(fs vfs.FS, dir string) error {
	firstLog, tables, err := s.filesInUse(fs, dir)
	if err != nil {
		return err
	}
	names, err := fs.List(dir)
	if err != nil {
		return err
	}
	// After a kill, the manifest's last edit may not be durable yet. Without it, a power cut would bring the need for those files back.
	for _, name := range names {
		if strings.HasPrefix(name, "MANIFEST-") {
			err = errors.Join(err, syncFile(fs, fs.PathJoin(dir, name)))
		}
	}
	if err := errors.Join(err, syncFolder(fs, dir)); err != nil {
		return err
	}
	for _, name := range names {
		log, isLog := fileNumber(name, ".log")
		table, isTable := fileNumber(name, ".sst")
		if name == ballastName || isLog && log < firstLog || isTable && !tables[table] {
			err = errors.Join(err, fs.Remove(fs.PathJoin(dir, name)))
		}
	}
	return err
}

// filesInUse returns the number of the first log that a start replays, or 0, and those of the tables that the manifest names.
func (s *pebbleStore) filesInUse(fs vfs.FS, dir string) (firstLog uint64, tables map[uint64]bool, err error) {
	watcher := &logWatcher{FS: fs}
	options := s.options(watcher)
	options.ReadOnly = true
	db, err := pebble.Open(dir, options)
	if err != nil {
		return 0, nil, fmt.Errorf("looking for files to remove from a full disk: %w", err)
	}
	levels, err := db.SSTables()
	tables = map[uint64]bool{}
	for _, table := range slices.Concat(levels...) {
		tables[uint64(table.BackingSSTNum)] = true
	}
	if len(watcher.opened) > 0 {
		firstLog = slices.Min(watcher.opened)
	}
	return firstLog, tables, errors.Join(err, db.Close())
}

// logWatcher notes the logs that are read.
type logWatcher struct {
	vfs.FS
	opened []uint64
}

func (w *logWatcher) Open(name string, options ...vfs.OpenOption) (vfs.File, error) {
	if number, isLog := fileNumber(w.PathBase(name), ".log"); isLog {
		w.opened = append(w.opened, number)
	}
	return w.FS.Open(name, options...)
}

func fileNumber(name, extension string) (number uint64, is bool) {
	digits, is := strings.CutSuffix(name, extension)
	number, err := strconv.ParseUint(digits, 10, 64)
	return number, is && err == nil
}

func syncFile(fs vfs.FS, path string) error {
	file, err := fs.Open(path)
	if err != nil {
		return err
	}
	return errors.Join(file.Sync(), file.Close())
}
