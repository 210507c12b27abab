package backup

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"golang.org/x/sys/unix"

	"github.com/emcue-mq/emcue/engine"
	"github.com/emcue-mq/emcue/engine/disk"
	"github.com/emcue-mq/emcue/internal/host/home"
)

// stagedStore is a new store beside the place where it is to go, so that a queue manager is restored wholly or not at all.
type stagedStore struct {
	target, staged home.QMgr
	// replacing is set when the target exists. Then only its store changes, and its keys and log stay.
	replacing bool
}

// stage prepares to restore q.
func stage(q home.QMgr, replace bool) (s *stagedStore, err error) {
	s = &stagedStore{target: q, replacing: q.Exists()}
	if err := checkReplaceable(q, replace); err != nil {
		return nil, err
	}
	if s.staged, err = q.CreateAside("restoring"); err != nil {
		return nil, err
	}
	return s, nil
}

func checkReplaceable(q home.QMgr, replace bool) error {
	switch status, _ := q.Status(); {
	case q.Exists() && !replace:
		return qmgrExists(q)
	case status == home.Standby:
		return fmt.Errorf("queue manager %s has a standby instance here; end it first with endmqm -x %[1]s", q.Name)
	case status.Active():
		return fmt.Errorf("queue manager %s is running; end it first with endmqm -w %[1]s", q.Name)
	}
	return nil
}

func qmgrExists(q home.QMgr) error {
	return fmt.Errorf("queue manager %s exists; add --name to restore beside it, or --replace to discard its messages and definitions", q.Name)
}

// Store is the one to fill.
func (s *stagedStore) Store() *engine.Store { return disk.At(s.staged.StoreDir()) }

// Finish puts the store, which has been closed, in its place.
func (s *stagedStore) Finish() error {
	if !s.replacing {
		if err := renameToNew(s.staged.Dir, s.target.Dir); errors.Is(err, fs.ErrExist) {
			return qmgrExists(s.target)
		} else if err != nil {
			return err
		}
		return syncFolder(filepath.Dir(s.target.Dir))
	}
	lock, err := s.target.Lock()
	if err != nil {
		return err
	}
	if err = exchange(s.staged.StoreDir(), s.target.StoreDir()); err == nil {
		err = cmp.Or(syncFolder(s.target.Dir), lock.SetStatus(home.EndedNormally))
	}
	return errors.Join(err, lock.Release())
}

// exchange gives fresh the name of old, which need not exist, and leaves old in fresh's folder.
func exchange(fresh, old string) error {
	err := unix.Renameat2(unix.AT_FDCWD, fresh, unix.AT_FDCWD, old, unix.RENAME_EXCHANGE)
	if !unsupported(err) && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	aside := fresh + ".old"
	if err := os.Rename(old, aside); errors.Is(err, fs.ErrNotExist) {
		return os.Rename(fresh, old)
	} else if err != nil {
		return err
	}
	if err := os.Rename(fresh, old); err != nil {
		return errors.Join(err, os.Rename(aside, old))
	}
	return nil
}

// Tidy removes the unfinished store, or after Finish the replaced one.
func (s *stagedStore) Tidy() error { return os.RemoveAll(s.staged.Dir) }
