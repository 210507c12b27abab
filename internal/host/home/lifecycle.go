package home

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"syscall"
	"time"
)

// Create makes the queue manager's folder, and reports whether it did. Of two callers at once, one creates it.
func (q QMgr) Create() (created bool, err error) {
	all := filepath.Dir(q.Dir)
	if err = os.MkdirAll(filepath.Dir(all), 0o755); err == nil {
		if err = makeOpenFolder(all); err == nil || errors.Is(err, fs.ErrExist) {
			err = makeOpenFolder(q.Dir)
		}
	}
	if err == nil || errors.Is(err, fs.ErrExist) && q.Exists() {
		return err == nil, nil
	}
	return false, q.cannotCreate(err)
}

// makeOpenFolder ignores the umask, so that the mode of the root alone decides who can reach a queue manager.
func makeOpenFolder(path string) error {
	if err := os.Mkdir(path, 0o755); err != nil {
		return err
	}
	return os.Chmod(path, 0o755)
}

func (q QMgr) cannotCreate(cause error) error {
	return fmt.Errorf("cannot create the folder of queue manager %s; set EMCUE_DATA to a folder that you can write: %w", q.Name, cause)
}

// Delete removes a queue manager with all its data. It fails with ErrInUse if the queue manager is active.
func (r Root) Delete(q QMgr) (err error) {
	lock, err := q.Lock()
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, lock.Release()) }()
	// Moved aside first, so that an interrupted deletion never leaves half a store under the name.
	// No queue manager's name holds a hyphen, so List passes over the folder.
	aside, err := os.MkdirTemp(filepath.Dir(q.Dir), "deleted-")
	if err != nil {
		return err
	}
	if err = os.Rename(q.Dir, filepath.Join(aside, "qmgr")); err == nil && r.Default() == q.Name {
		err = r.SetDefault("")
	}
	return errors.Join(err, os.RemoveAll(aside))
}

// pollInterval is how often a waiter tests the lock. Blocking on it would take it, and refuse the next start.
const pollInterval = 5 * time.Millisecond

// AwaitEnd waits until the process pid has let go of the queue manager, and reports whether it did so in time.
// A pid of 0 stands for any process.
func (q QMgr) AwaitEnd(pid int, patience time.Duration) bool {
	for deadline := time.Now().Add(patience); ; time.Sleep(pollInterval) {
		if status, holder := q.Status(); !status.Active() || pid != 0 && holder != 0 && holder != pid {
			return true
		}
		if time.Now().After(deadline) {
			return false
		}
	}
}

// killPatience is how long Kill waits for a holder to name itself, and then to die.
const killPatience = 10 * time.Second

// Kill ends the process that holds the queue manager with SIGKILL, and waits until the lock is free.
func (q QMgr) Kill() error {
	victim := 0
	for deadline := time.Now().Add(killPatience); time.Now().Before(deadline); time.Sleep(pollInterval) {
		status, pid := q.Status()
		if victim = cmp.Or(victim, pid); !status.Active() || status == Standby || pid != 0 && pid != victim { // a standby may take over
			return nil
		}
		if err := signalIfHolder(pid, q.lockFile(), syscall.SIGKILL); err != nil {
			return fmt.Errorf("cannot kill process %d, which holds queue manager %s: %w", pid, q.Name, err)
		}
	}
	return fmt.Errorf("cannot end the process that has locked %s; it may belong to another user or container, so end it there", q.lockFile())
}

// signalIfHolder does not trust the recorded id, which may be stale or come from another container.
func signalIfHolder(pid int, lockFile string, signal syscall.Signal) error {
	if pid <= 0 || pid == os.Getpid() {
		return nil
	}
	process, err := os.FindProcess(pid) // pins the process, so that the id cannot be reused after the check
	if err != nil {
		return err
	}
	defer func() { _ = process.Release() }() // only closes a descriptor
	if !hasOpen(pid, lockFile) {
		return nil
	}
	if err := process.Signal(signal); !errors.Is(err, os.ErrProcessDone) {
		return err
	}
	return nil
}

func hasOpen(pid int, path string) bool {
	wanted, err := os.Stat(path)
	if err != nil {
		return false
	}
	descriptors := filepath.Join("/proc", strconv.Itoa(pid), "fd")
	entries, _ := os.ReadDir(descriptors) // a process that has gone, or is not ours, shows none
	for _, entry := range entries {
		if open, err := os.Stat(filepath.Join(descriptors, entry.Name())); err == nil && os.SameFile(open, wanted) {
			return true
		}
	}
	return false
}
