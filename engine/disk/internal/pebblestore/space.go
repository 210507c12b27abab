package pebblestore

import (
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
