package pebblestore

import (
	"errors"
	iofs "io/fs"
	"syscall"

	"github.com/cockroachdb/pebble/v2"
	"github.com/cockroachdb/pebble/v2/vfs"

	"github.com/emcue-mq/emcue/engine/internal/store"
)

// pebbleFormat is pinned, so that a newer Pebble never changes a store unasked. Raising it raises store.FormatVersion.
const pebbleFormat = pebble.FormatValueSeparation

// Open opens the store in the folder dir, which must exist. If the folder holds no store, Open creates one.
func Open(fs vfs.FS, dir string) (store.Store, error) {
	lock, err := fs.Lock(fs.PathJoin(dir, "LOCK"))
	if err != nil {
		return nil, lockFailure(dir, err)
	}
	fuse := newFuse(dir)
	s := &pebbleStore{fuse: fuse, lock: lock, marks: &markKeeper{fs: fs, dir: dir, fuse: fuse}}
	s.reclaimer = newReclaimer(s)
	s.gate.fs, s.gate.dir, s.gate.closed, s.gate.onGivingWay = fs, dir, s.reclaimer.closed, s.reclaimer.compactionGaveWay
	err = fuse.guard(func() error { return s.start(fusedFS{fs, fuse}, dir) })
	if err == nil {
		err = s.sweepOrphans()
	}
	if err != nil {
		s.reclaimer.close()
		fuse.dismiss()
		fuse.awaitWrites()
		return nil, errors.Join(err, lock.Close())
	}
	if s.short() {
		s.reclaimer.deleted(1) // perhaps by the last run, which ended before the space came back
	}
	return s, nil
}

func (s *pebbleStore) start(fs vfs.FS, dir string) error {
	marked, err := readMark(fs, dir)
	if errors.Is(err, iofs.ErrNotExist) {
		err = s.create(fs, dir)
	} else if err == nil {
		s.lastNumber, err = s.verify(fs, dir, marked)
	}
	if disk, known := measureDisk(fs, dir); err == nil && known && disk.free < disk.writeFloor() {
		err = s.makeRoom(fs, dir)
	}
	if err != nil {
		return err
	}
	options := s.options(gatedFS{fs, &s.gate})
	options.EventListener.CompactionEnd = s.gate.ended
	s.db, err = pebble.Open(dir, options)
	return err
}

// create makes an empty store and closes it, because Pebble cannot detect damage in the log that it starts with.
// The mark comes last, so a creation that was cut short is simply repeated.
func (s *pebbleStore) create(fs vfs.FS, dir string) error {
	found, err := openAndTally(dir, s.options(fs))
	if err != nil {
		return err
	}
	if found.count > 0 {
		return damaged("the file %s is missing", markName)
	}
	// The folders above may be new as well. One that cannot be read or synced was not made for this store.
	for child, parent := dir, fs.PathDir(dir); parent != child; child, parent = parent, fs.PathDir(parent) {
		if err := syncFolder(s.marks.fs, parent); err != nil && !errors.Is(err, iofs.ErrPermission) && !errors.Is(err, syscall.EINVAL) {
			return err
		}
	}
	return writeMark(fs, dir, 0)
}

// verify returns the last batch's number. It only reads, since opening for writing would delete a damaged log.
func (s *pebbleStore) verify(fs vfs.FS, dir string, marked uint64) (uint64, error) {
	options := s.options(fs)
	options.ReadOnly = true
	found, err := openAndTally(dir, options)
	if err != nil {
		return 0, asDamage(err) // it opened when it was marked
	}
	return found.last, found.check(marked)
}

func openAndTally(dir string, options *pebble.Options) (tally, error) {
	db, err := pebble.Open(dir, options)
	if err != nil {
		return tally{}, err
	}
	found, err := readTally(db)
	return found, errors.Join(err, db.Close())
}

func (s *pebbleStore) options(fs vfs.FS) *pebble.Options {
	options := &pebble.Options{
		FS: fs, FormatMajorVersion: pebbleFormat, Merger: tallyMerger,
		Logger: s.fuse, EventListener: s.fuse.eventListener(),
		// Pebble takes its memtables out of the cache. With nothing left, each read would parse a table's whole index.
		CacheSize: 28 << 20, MemTableSize: 4 << 20, MemTableStopWritesThreshold: 4,
		// Reads are rare, so a burst of writes may outrun compaction for a while instead of stalling.
		L0StopWritesThreshold: 100,
		MaxOpenFiles:          256,
	}
	// A deep queue is read in order, so one large block serves many gets. The other levels follow the first.
	options.Levels[0].BlockSize = 32 << 10
	return options
}

// sweepOrphans drops the chunks of bodies whose commit never came, and learns the chunk counts of the others.
func (s *pebbleStore) sweepOrphans() error {
	sweep := s.newChanges()
	err := s.scanBodyKeys(s.db, aheadPrefix, func(id, chunks uint64) error {
		var committed bool
		if err := s.fuse.guard(func() (err error) {
			_, committed, err = s.appendValue(nil, new(keys).bodyKey(lengthPrefix, id))
			return err
		}); err != nil {
			return err
		}
		if committed {
			s.chunks.Remember(id, uint32(chunks))
		} else {
			sweep.dropBody(id, uint32(chunks))
			sweep.delete(sweep.bodyKey(aheadPrefix, id))
		}
		return nil
	})
	if err != nil || sweep.batch.Empty() {
		return err
	}
	return s.commit(sweep, pebble.Sync)
}
