package pebblestore

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/cockroachdb/pebble/v2"
	"github.com/cockroachdb/pebble/v2/vfs"
)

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
