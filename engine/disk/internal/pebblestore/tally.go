package pebblestore

import (
	"encoding/binary"
	"errors"
	"io"

	"github.com/cockroachdb/pebble/v2"
)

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
