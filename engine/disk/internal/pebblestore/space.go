package pebblestore

import "github.com/emcue-mq/emcue/engine/internal/store"

const (
	// logReserve is for new logs, and the tables that they become. A small disk gives a quarter of itself instead.
	logReserve = 32 << 20
	// A compaction writes its tables before it deletes the old ones, so it needs their size again, up to about this.
	compactionReserve = 256 << 20
)

// Space implements store.Gauge.
func (s *pebbleStore) Space() (space store.Space, known bool) {
	usage, err := s.marks.fs.GetDiskUsage(s.fuse.dir)
	if err != nil || usage.TotalBytes == 0 { // some network file systems report zeros
		return space, false
	}
	var tables uint64
	if s.fuse.guard(func() (err error) {
		tables, err = s.db.EstimateDiskUsage([]byte{0}, []byte{0xFF})
		return err
	}) != nil {
		return space, false // the commit reports it
	}
	reserve := min(logReserve, usage.TotalBytes/4) + min(compactionReserve, tables)
	return store.Space{Free: int64(min(usage.AvailBytes, 1<<62)), Reserve: int64(reserve), Floor: int64(min(logReserve, usage.TotalBytes/4) * 3 / 4)}, true
}
