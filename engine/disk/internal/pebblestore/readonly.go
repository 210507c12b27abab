package pebblestore

import (
	"errors"
	"fmt"
	iofs "io/fs"
	"os"
	"path/filepath"
	"syscall"

	"github.com/cockroachdb/pebble/v2"
	"github.com/cockroachdb/pebble/v2/vfs"

	"github.com/emcue-mq/emcue/engine/internal/store"
)

// Read returns the content of the store in dir, which no queue manager may be using. It writes nothing.
func Read(dir string) (store.Snapshot, error) {
	unlock, err := lockForReading(dir)
	if err != nil {
		return nil, fmt.Errorf("cannot read the store in %s: %w", dir, err)
	}
	s := &pebbleStore{fuse: newFuse(dir)}
	if err := s.fuse.guard(func() error { return s.startReadOnly(fusedFS{vfs.Default, s.fuse}, dir) }); err != nil {
		return nil, errors.Join(err, unlock())
	}
	return readOnlyStore{snapshot{s, s.db}, unlock}, nil
}

func (s *pebbleStore) startReadOnly(fs vfs.FS, dir string) error {
	marked, err := readMark(fs, dir)
	if errors.Is(err, iofs.ErrNotExist) {
		if manifests, _ := filepath.Glob(filepath.Join(dir, "MANIFEST-*")); len(manifests) > 0 { // a bad pattern finds none
			return damaged("the file %s is missing", markName)
		}
		return errors.New("the folder holds no store")
	} else if err != nil {
		return err
	}
	if _, err := s.verify(fs, dir, marked); err != nil {
		return err
	}
	options := s.options(fs)
	options.ReadOnly = true
	s.db, err = pebble.Open(dir, options)
	return err
}

type readOnlyStore struct {
	snapshot
	unlock func() error
}

func (s readOnlyStore) Close() error {
	err := s.snapshot.Close()
	s.store.fuse.dismiss()
	return errors.Join(err, s.unlock())
}

// lockForReading keeps queue managers out. Pebble's own lock would write to the file, and keep out other readers.
func lockForReading(dir string) (unlock func() error, err error) {
	file, err := os.Open(filepath.Join(dir, "LOCK"))
	if errors.Is(err, iofs.ErrNotExist) { // a copy may lack it
		return func() error { return nil }, nil
	} else if err != nil {
		return nil, fmt.Errorf("%w; run as the queue manager's owner", err)
	}
	const setOpenFileLock = 37 // F_OFD_SETLK, which also meets a lock that this process holds
	if err := syscall.FcntlFlock(file.Fd(), setOpenFileLock, &syscall.Flock_t{Type: syscall.F_RDLCK}); err != nil {
		return nil, errors.Join(fmt.Errorf("a queue manager is using it (%w); end that first", err), file.Close())
	}
	return file.Close, nil
}
