package pebblestore

import (
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"strings"
	"sync"
	"time"

	"github.com/cockroachdb/pebble/v2"
	"github.com/cockroachdb/pebble/v2/vfs"
	"github.com/emcue-mq/emcue/engine/internal/store"
)

// The mark is a small text file beside Pebble's. It holds the format version, and the number of a batch that was
// synced, because Pebble takes a damaged end of its log for an unfinished write. In every format version
// its first line gives that version and its last line the CRC-32 of the rest.
const (
	markName      = "EMCUE"
	markVersion   = "emcue store format %d\n"
	markBatch     = "batch %d\n"
	markChecksum  = "crc32 %08x\n"
	maxMarkLength = 4 << 10
	// markInterval is how far the mark may lag behind the log.
	markInterval = time.Second
)

func sealMark(text string) string {
	return text + fmt.Sprintf(markChecksum, crc32.ChecksumIEEE([]byte(text)))
}

func readMark(fs vfs.FS, dir string) (batch uint64, err error) {
	file, err := fs.Open(fs.PathJoin(dir, markName))
	if err != nil {
		return 0, err
	}
	content, err := io.ReadAll(io.LimitReader(file, maxMarkLength))
	if err := errors.Join(err, file.Close()); err != nil {
		return 0, err
	}
	text := string(content[:max(0, len(content)-len(sealMark("")))])
	var version int
	if _, err := fmt.Sscanf(text, markVersion, &version); err != nil || sealMark(text) != string(content) {
		return 0, damaged("the file %s is corrupt", markName)
	}
	if version > store.FormatVersion {
		return 0, fmt.Errorf("it has format version %d and this release knows only those up to %d; use the newer emcue that wrote it",
			version, store.FormatVersion)
	}
	_, rest, _ := strings.Cut(text, "\n")
	if _, err := fmt.Sscanf(rest, markBatch, &batch); err != nil {
		return 0, damaged("the file %s names no batch", markName)
	}
	return batch, nil
}

// writeMark leaves either the old mark or the new one, whenever the power is cut.
func writeMark(fs vfs.FS, dir string, batch uint64) error {
	path := fs.PathJoin(dir, markName)
	file, err := fs.Create(path+".new", vfs.WriteCategoryUnspecified)
	if err != nil {
		return err
	}
	_, err = file.Write([]byte(sealMark(fmt.Sprintf(markVersion+markBatch, store.FormatVersion, batch))))
	if err := errors.Join(err, file.Sync(), file.Close()); err != nil {
		return err
	}
	if err := fs.Rename(path+".new", path); err != nil {
		return err
	}
	return syncFolder(fs, dir)
}

func syncFolder(fs vfs.FS, dir string) error {
	folder, err := fs.OpenDir(dir)
	if err != nil {
		return err
	}
	return errors.Join(folder.Sync(), folder.Close())
}

// markKeeper brings the mark up to date soon after a commit. While nothing changes it has no timer.
type markKeeper struct {
	fs   vfs.FS
	dir  string
	fuse *fuse

	mu     sync.Mutex
	newest uint64
	timer  *time.Timer // nil unless a write is due

	writing sync.Mutex
	written uint64
}

func (k *markKeeper) synced(batch uint64) {
	k.mu.Lock()
	defer k.mu.Unlock()
	k.newest = max(k.newest, batch)
	if k.timer == nil {
		k.timer = time.AfterFunc(markInterval, k.update)
	}
}

// update writes the mark if it is behind. A failure blows the fuse.
func (k *markKeeper) update() {
	k.writing.Lock()
	defer k.writing.Unlock()
	k.mu.Lock()
	if k.timer != nil {
		k.timer.Stop()
		k.timer = nil
	}
	newest := k.newest
	k.mu.Unlock()
	if newest <= k.written || k.fuse.err() != nil {
		return
	}
	if err := writeMark(k.fs, k.dir, newest); err != nil {
		_ = k.fuse.blow(err) // the next call reports it
		return
	}
	k.written = newest
}

func (k *markKeeper) close() error {
	k.update()
	return k.fuse.err()
}

// tally counts the commits that a store holds. Each commit merges its own number in, so the two
// fields differ exactly when one is missing from the middle, as when an older log file is lost.
type tally struct{ count, last uint64 }

var tallyMerger = &pebble.Merger{
	Name: "emcue.tally",
	Merge: func(_, value []byte) (pebble.ValueMerger, error) {
		t := new(tally)
		return t, t.MergeNewer(value)
	},
}

func (t tally) encode() []byte {
	return binary.BigEndian.AppendUint64(binary.BigEndian.AppendUint64(make([]byte, 0, 16), t.count), t.last)
}

func (t *tally) MergeNewer(value []byte) error {
	if len(value) != 16 {
		return damaged("the tally of batches has %d bytes", len(value))
	}
	t.count += binary.BigEndian.Uint64(value)
	t.last = max(t.last, binary.BigEndian.Uint64(value[8:]))
	return nil
}

func (t *tally) MergeOlder(value []byte) error { return t.MergeNewer(value) }

func (t *tally) Finish(bool) ([]byte, io.Closer, error) { return t.encode(), nil, nil }

func readTally(db *pebble.DB) (t tally, err error) {
	value, closer, err := db.Get([]byte{tallyKey})
	if errors.Is(err, pebble.ErrNotFound) {
		return t, nil
	} else if err != nil {
		return t, err
	}
	err = t.MergeNewer(value)
	return t, errors.Join(err, closer.Close())
}

// check compares the tally with the last batch that is known to have been synced.
func (t tally) check(marked uint64) error {
	switch {
	case t.count != t.last:
		return damaged("it holds only %d of its %d batches, so a log file or the manifest is lost or incomplete", t.count, t.last)
	case t.last < marked:
		return damaged("it ends at batch %d although batch %d was synced, so a log file is lost, cut short or corrupt", t.last, marked)
	}
	return nil
}
