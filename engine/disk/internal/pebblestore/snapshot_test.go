package pebblestore

import (
	"errors"
	"testing"

	"github.com/cockroachdb/pebble/v2"
	"github.com/cockroachdb/pebble/v2/vfs"

	"github.com/emcue-mq/emcue/engine/internal/store"
)

func TestASnapshotMeetsDamagedChunkCounts(t *testing.T) {
	dir := t.TempDir()
	s, err := Open(vfs.Default, dir)
	must(t, err)
	must(t, s.(*pebbleStore).db.Set(new(keys).bodyKey(aheadPrefix, 1), []byte("bad"), pebble.Sync))
	must(t, s.Close())
	snapshot, err := Read(dir)
	must(t, err)
	defer func() { _ = snapshot.Close() }() // it repeats the damage
	if err := snapshot.Bodies(func(store.Body) error { return nil }); !errors.Is(err, store.ErrDamaged) {
		t.Errorf("got %v, want ErrDamaged", err)
	}
}
