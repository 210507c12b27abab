// Package disk keeps a queue manager's persistent messages and definitions in a folder, so that they
// survive a crash or a power cut. docs/internals/storage.md says what it promises.
package disk

import (
	"fmt"
	"os"
	"path/filepath"

	"github.com/cockroachdb/pebble/v2/vfs"

	"github.com/emcue-mq/emcue/engine/disk/internal/pebblestore"
	"github.com/emcue-mq/emcue/engine/internal/store"
)

// At returns the store in dir, which is created when the queue manager first starts.
// Only the owner may enter the folder, and only one queue manager may use it at a time.
func At(dir string) *store.Backend {
	backend := store.NewBackend(func() (store.Store, error) {
		if err := makePrivateFolder(dir); err != nil {
			return nil, fmt.Errorf("cannot use %s for the store; choose a folder that you own: %w", dir, err)
		}
		return pebblestore.Open(vfs.Default, dir)
	})
	return store.WithReader(backend, func() (store.Snapshot, error) { return pebblestore.Read(dir) })
}

func makePrivateFolder(dir string) error {
	// The folders above stay open, since other users reach the queue manager's socket through them.
	if err := os.MkdirAll(filepath.Dir(filepath.Clean(dir)), 0o755); err != nil {
		return err
	}
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	return os.Chmod(dir, 0o700)
}
