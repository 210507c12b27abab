package home

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"golang.org/x/sys/unix"
)

// Status is the state of a queue manager, in dspmq's words.
type Status string

// The states.
const (
	Starting          Status = "Starting"
	Running           Status = "Running"
	Quiescing         Status = "Quiescing"
	Standby           Status = "Running as standby"
	EndedNormally     Status = "Ended normally"
	EndedImmediately  Status = "Ended immediately"
	EndedPreemptively Status = "Ended pre-emptively"
	EndedUnexpectedly Status = "Ended unexpectedly"
)

// Active reports whether a process holds the queue manager, or stands by to.
func (s Status) Active() bool { return s == Starting || s == Running || s == Quiescing || s == Standby }

// ErrInUse is wrapped by Lock's error when another process holds the queue manager.
var ErrInUse = errors.New("already running")

// Lock is the sole right to use a queue manager's data. The kernel releases it if the process dies.
type Lock struct {
	qmgr QMgr
	file *os.File
}

// Lock creates the queue manager's folder if need be, and takes it.
func (q QMgr) Lock() (*Lock, error) {
	if _, err := q.Create(); err != nil {
		return nil, err
	}
	// Only the owner can open the file, so nobody else can lock it to keep the queue manager from starting.
	file, err := os.OpenFile(q.lockFile(), os.O_RDWR|os.O_CREATE, 0o600)
	if err != nil {
		return nil, fmt.Errorf("cannot lock queue manager %s; run as its owner: %w", q.Name, err)
	}
	err = unix.FcntlFlock(file.Fd(), unix.F_OFD_SETLK, &unix.Flock_t{Type: unix.F_WRLCK})
	if errors.Is(err, unix.EAGAIN) || errors.Is(err, unix.EACCES) {
		err = fmt.Errorf("queue manager %s is %w on %s; end it with endmqm, or use another name or EMCUE_DATA", q.Name, ErrInUse, q.Dir)
	}
	if err != nil {
		return nil, errors.Join(err, file.Close())
	}
	return &Lock{q, file}, nil
}

// SetStatus records the state for Status to report.
func (l *Lock) SetStatus(status Status) error {
	if l.seized() {
		return nil
	}
	return replaceFile(l.qmgr.statusFile(), fmt.Sprintf("%s\n%d\n", status, os.Getpid()))
}

// Release gives up the lock.
func (l *Lock) Release() error { return l.file.Close() }

// Status returns the queue manager's state and, while it is active, its process id if that is known.
func (q QMgr) Status() (status Status, pid int) {
	// The holder writes its last state before it unlocks, so the lock is tested first.
	held, known := q.locked()
	text, _ := os.ReadFile(q.statusFile()) // absent until the first start
	recorded, rest, _ := strings.Cut(string(text), "\n")
	status = Status(recorded)
	_, _ = fmt.Sscan(rest, &pid) // stays 0 if absent
	if !known {
		held = status.Active() && pid > 0 && !errors.Is(unix.Kill(pid, 0), unix.ESRCH)
	}
	if !held {
		if standbys := q.instances(); len(standbys) > 0 {
			return Standby, standbys[0]
		}
	}
	switch {
	case held && status.Active():
		return status, pid
	case held:
		return Starting, 0
	case status.Active():
		return EndedUnexpectedly, 0
	case status == "":
		return EndedImmediately, 0
	}
	return status, 0
}

// locked tests the lock without taking it. Users other than the owner cannot tell.
func (q QMgr) locked() (held, known bool) {
	file, err := os.Open(q.lockFile())
	if err != nil {
		return false, false
	}
	defer func() { _ = file.Close() }() // nothing was written
	lock := unix.Flock_t{Type: unix.F_WRLCK}
	err = unix.FcntlFlock(file.Fd(), unix.F_OFD_GETLK, &lock)
	return lock.Type != unix.F_UNLCK, err == nil
}

func (q QMgr) lockFile() string   { return filepath.Join(q.Dir, "lock") }
func (q QMgr) statusFile() string { return filepath.Join(q.Dir, "status") }
