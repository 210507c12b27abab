package home

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"golang.org/x/sys/unix"
)

// Placement says which database holds a queue manager's store.
type Placement struct {
	// URL has no password. It is "" if the store is in the folder.
	URL string
	// Filled is set once the database is known to hold the queue manager, whose absence would then mean a loss.
	Filled bool
}

const filledLine = "filled\n"

// Placement reads what SetPlacement wrote.
func (q QMgr) Placement() (Placement, error) {
	text, err := os.ReadFile(q.placementFile())
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR) {
		return Placement{}, nil
	}
	url, rest, _ := strings.Cut(string(text), "\n")
	if err == nil && url == "" {
		err = fmt.Errorf("%s should name the database of queue manager %s, but is empty; delete it, and use --store", q.placementFile(), q.Name)
	}
	return Placement{url, rest == filledLine}, err
}

// SetPlacement records the database durably, so that no later start makes an empty store in the folder.
func (q QMgr) SetPlacement(p Placement) error {
	text := p.URL + "\n"
	if p.Filled {
		text += filledLine
	}
	return q.replaceFile(q.placementFile(), text)
}

// replaceFile writes a file in the folder durably, and all at once.
func (q QMgr) replaceFile(path, text string) error {
	file, err := os.CreateTemp(q.Dir, filepath.Base(path)+".")
	if err != nil {
		return err
	}
	_, err = file.WriteString(text)
	err = errors.Join(err, file.Sync(), file.Close())
	if err == nil {
		err = os.Rename(file.Name(), path)
	}
	if err != nil {
		return errors.Join(err, os.RemoveAll(file.Name()))
	}
	folder, err := os.Open(q.Dir)
	if err != nil {
		return err
	}
	_ = folder.Sync() // some file systems cannot
	return folder.Close()
}

// InDatabase reports whether the queue manager has a Placement. Any user can tell.
func (q QMgr) InDatabase() bool {
	_, err := os.Stat(q.placementFile())
	return err == nil
}

// Enlist makes this process an instance of the queue manager until leave is called or the process ends.
// An instance that does not have the Lock is a standby.
func (q QMgr) Enlist() (leave func() error, err error) {
	file, err := os.OpenFile(q.instancesFile(), os.O_RDWR|os.O_CREATE, 0o600)
	if err != nil {
		return nil, fmt.Errorf("cannot start an instance of queue manager %s; run as its owner: %w", q.Name, err)
	}
	// The place of the lock is the process id, which a test for it then gives.
	if err := unix.FcntlFlock(file.Fd(), unix.F_OFD_SETLK, &unix.Flock_t{Type: unix.F_RDLCK, Start: int64(os.Getpid()), Len: 1}); err != nil {
		return nil, errors.Join(err, file.Close())
	}
	return file.Close, nil
}

// Standbys returns the process ids of the folder's instances, apart from the active one. Only the owner can tell.
func (q QMgr) Standbys() []int {
	status, active := q.Status()
	return slices.DeleteFunc(q.instances(), func(pid int) bool { return pid == active && status != Standby })
}

func (q QMgr) instances() []int {
	file, err := os.Open(q.instancesFile())
	if err != nil {
		return nil
	}
	defer func() { _ = file.Close() }() // nothing was written
	return lockedBytes(file, 1, 1<<31)
}

func lockedBytes(file *os.File, from, below int64) []int {
	lock := unix.Flock_t{Type: unix.F_WRLCK, Start: from, Len: below - from}
	if from >= below || unix.FcntlFlock(file.Fd(), unix.F_OFD_GETLK, &lock) != nil || lock.Type == unix.F_UNLCK || lock.Len != 1 {
		return nil
	}
	return slices.Concat(lockedBytes(file, from, lock.Start), []int{int(lock.Start)}, lockedBytes(file, lock.Start+1, below))
}

// SignalInstance sends a signal to one of the folder's instances, unless it has gone.
func (q QMgr) SignalInstance(pid int, signal syscall.Signal) error {
	return signalIfHolder(pid, q.instancesFile(), signal)
}

// Seize is Lock for the instance that has just got the queue manager's lease. Another that still has the lock
// is paused or ending, and can do no more, so it is left holding a file that has no name.
func (q QMgr) Seize() (*Lock, error) {
	lock, err := q.Lock()
	if !errors.Is(err, ErrInUse) || !q.InDatabase() {
		return lock, err
	}
	if err := os.Remove(q.lockFile()); err != nil {
		return nil, err
	}
	return q.Lock()
}

func (l *Lock) seized() bool {
	own, ownErr := l.file.Stat()
	named, err := os.Stat(l.qmgr.lockFile())
	return ownErr == nil && err == nil && !os.SameFile(own, named)
}

func (q QMgr) placementFile() string { return filepath.Join(q.Dir, "database") }
func (q QMgr) instancesFile() string { return filepath.Join(q.Dir, "instances") }
