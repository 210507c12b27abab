package home

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"syscall"
	"time"
)

// RunByCaller reports whether the queue manager was last started by the user of this process.
func (q QMgr) RunByCaller() bool {
	info, err := os.Stat(q.statusFile())
	return err == nil && int(info.Sys().(*syscall.Stat_t).Uid) == os.Geteuid()
}

// Suspended reports whether a signal or a debugger has stopped the queue manager's process, whose id came from Status.
// That id may come from another container, so it is false unless the process can be seen to hold the folder.
func (q QMgr) Suspended(pid int) bool {
	stat, _ := os.ReadFile(filepath.Join("/proc", strconv.Itoa(pid), "stat")) // a process that has gone is not suspended
	afterName := stat[bytes.LastIndexByte(stat, ')')+1:]
	stopped := bytes.HasPrefix(afterName, []byte(" T")) || bytes.HasPrefix(afterName, []byte(" t"))
	return stopped && (hasOpen(pid, q.lockFile()) || hasOpen(pid, q.instancesFile()))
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
		victim = cmp.Or(victim, pid)
		if !status.Active() || status == Standby || pid != 0 && pid != victim { // a standby may take over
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
