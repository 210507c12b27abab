package pebblestore

import (
	"errors"
	"testing"

	"github.com/cockroachdb/pebble/v2"
	"github.com/cockroachdb/pebble/v2/vfs"

	"github.com/emcue-mq/emcue/engine/internal/store"
	"github.com/emcue-mq/emcue/internal/testkit"
)

func TestASnapshotMeetsDamagedChunkCounts(t *testing.T) {
	dir := t.TempDir()
	s, err := Open(vfs.Default, dir)
	testkit.Must(t, err)
	testkit.Must(t, s.(*pebbleStore).db.Set(new(keys).bodyKey(aheadPrefix, 1), []byte("bad"), pebble.Sync))
	testkit.Must(t, s.Close())
	snapshot, err := Read(dir)
	testkit.Must(t, err)
	defer func() { _ = snapshot.Close() }() // it repeats the damage
	if err := snapshot.Bodies(func(store.Body) error { return nil }); !errors.Is(err, store.ErrDamaged) {
		t.Errorf("got %v, want ErrDamaged", err)
	}
}
