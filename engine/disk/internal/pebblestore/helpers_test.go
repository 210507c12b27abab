package pebblestore

import (
	"bytes"
	"encoding/binary"
	"io"
	"slices"
	"strings"
	"testing"

	"github.com/cockroachdb/pebble/v2/vfs"

	"github.com/emcue-mq/emcue/engine/internal/store"
	"github.com/emcue-mq/emcue/engine/internal/store/storetest"
	"github.com/emcue-mq/emcue/internal/testkit"
)

const testDir = "/data/store"

// newDisk has the store's folder, not yet synced.
func newDisk(t *testing.T) *vfs.MemFS {
	disk := vfs.NewCrashableMem()
	testkit.Must(t, disk.MkdirAll(testDir, 0o700))
	return disk
}

func mustOpen(t *testing.T, fs vfs.FS) *pebbleStore {
	t.Helper()
	s, err := Open(fs, testDir)
	testkit.Must(t, err)
	return s.(*pebbleStore)
}

// afterPowerCut returns what was synced.
func afterPowerCut(t *testing.T, disk *vfs.MemFS) *vfs.MemFS {
	clone := disk.CrashClone(vfs.CrashCloneCfg{})
	testkit.Must(t, clone.MkdirAll(testDir, 0o700))
	return clone
}

// workload is a series of batches, each of which adds one message whose body has the given length.
type workload []int

func (w workload) batch(i int) *store.Batch {
	batch := &store.Batch{Bodies: []store.Body{storetest.Body(uint64(i), w[i])}}
	batch.Set(store.Messages, binary.BigEndian.AppendUint32(nil, uint32(i)), []byte("descriptor"))
	return batch
}

// apply returns how many batches succeeded.
func (w workload) apply(s store.Store) (int, error) {
	for i := range w {
		if err := s.Apply(w.batch(i)); err != nil {
			return i, err
		}
	}
	return len(w), nil
}

// recovered opens the store, checks that it holds some whole first batches and nothing else, and counts them.
func (w workload) recovered(t *testing.T, fs vfs.FS) (messages int) {
	t.Helper()
	s := mustOpen(t, fs)
	wantChunks := 0
	testkit.Must(t, s.Load(store.Messages, func(key, _ []byte) error {
		want := w.batch(messages)
		body, err := s.ReadBody(uint64(messages))
		if err == nil && (!bytes.Equal(key, want.Records[0].Key) || !bytes.Equal(body, want.Bodies[0].Data)) {
			t.Errorf("message %d is missing or changed", messages)
		}
		wantChunks += int(chunkCount(len(body)))
		messages++
		return err
	}))
	if bodies, chunks := countKeys(t, s, lengthPrefix), countKeys(t, s, chunkPrefix); bodies != messages || chunks != wantChunks {
		t.Errorf("%d messages of %d chunks came back with %d bodies and %d chunks", messages, wantChunks, bodies, chunks)
	}
	testkit.Must(t, s.Close())
	return messages
}

func countKeys(t *testing.T, s *pebbleStore, prefix byte) (n int) {
	testkit.Must(t, s.scan(s.db, []byte{prefix}, func(_, _ []byte) error { n++; return nil }))
	return n
}

// filesLike returns the paths of the store's files with that ending, oldest first.
func filesLike(t *testing.T, fs vfs.FS, ending string) (paths []string) {
	names, err := fs.List(testDir)
	testkit.Must(t, err)
	for _, name := range slices.Sorted(slices.Values(names)) {
		if strings.HasSuffix(name, ending) {
			paths = append(paths, fs.PathJoin(testDir, name))
		}
	}
	if paths == nil {
		t.Fatalf("none of %v ends in %s", names, ending)
	}
	return paths
}

func readFile(t *testing.T, fs vfs.FS, path string) []byte {
	t.Helper()
	file, err := fs.Open(path)
	testkit.Must(t, err)
	content, err := io.ReadAll(file)
	testkit.Must(t, err)
	testkit.Must(t, file.Close())
	return content
}

func writeFile(t *testing.T, fs vfs.FS, path string, content []byte) {
	file, err := fs.Create(path, vfs.WriteCategoryUnspecified)
	testkit.Must(t, err)
	_, err = file.Write(content)
	testkit.Must(t, err)
	testkit.Must(t, file.Close())
}
