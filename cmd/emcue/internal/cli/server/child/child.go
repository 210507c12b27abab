// Package child runs a command so that this process stands in for it: signals go down to the command,
// and the way it ended comes back up.
package child

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"os/signal"
	"runtime"
	"syscall"
	"unsafe"

	"golang.org/x/sys/unix"
)

// The statuses that a shell gives a command which it cannot start.
const (
	statusCannotRun = 126
	statusNotFound  = 127
)

// Signals holds the signals that have arrived for the command.
type Signals chan os.Signal

// CatchSignals keeps signals from ending this process, so that it can clean up. They wait for Run.
func CatchSignals() Signals {
	passed := []os.Signal{syscall.SIGHUP, syscall.SIGINT, syscall.SIGQUIT, syscall.SIGTERM, syscall.SIGUSR1, syscall.SIGUSR2, syscall.SIGALRM}
	signals := make(Signals, len(passed))
	for _, sig := range passed {
		// What the caller ignores, as nohup does, stays ignored in the command.
		if !signal.Ignored(sig) {
			signal.Notify(signals, sig)
		}
	}
	// Caught and dropped: a closed stderr must not end this process before it has cleaned up.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	return signals
}

// Run runs argv with this process's environment and files, and waits for it.
// If the command cannot be started, it returns an error as well as the ending that a shell would report.
func Run(argv []string, signals Signals) (Ending, error) {
	// The kernel sends Pdeathsig when the starting thread ends, so that thread must outlive the command.
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	command := exec.Command(argv[0], argv[1:]...)
	if errors.Is(command.Err, exec.ErrDot) {
		command.Err = nil // the user's PATH asks for the working folder
	}
	command.Stdin, command.Stdout, command.Stderr = os.Stdin, os.Stdout, os.Stderr
	command.SysProcAttr = &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL}

	bystander := startWitness()
	defer func() { bystander.dismiss() }()
	select {
	case early := <-signals:
		return Ending{Signal: early.(syscall.Signal)}, nil
	default:
	}
	if err := command.Start(); err != nil {
		return notStarted(argv[0], err)
	}
	ended := make(chan error, 1)
	go func() { ended <- command.Wait() }()
	for {
		select {
		case sig := <-signals:
			present := bystander
			bystander = startWitness()
			if present.dismiss() != sig || !inOurGroup(command.Process.Pid) {
				_ = command.Process.Signal(sig) // fails only if the command has just ended
			}
		case err := <-ended:
			if command.ProcessState == nil {
				return Ending{Status: statusCannotRun}, fmt.Errorf("cannot wait for %q: %w", argv[0], err)
			}
			return endingOf(command.ProcessState), nil
		}
	}
}

func inOurGroup(pid int) bool {
	group, err := syscall.Getpgid(pid)
	return err == nil && group == syscall.Getpgrp()
}

func notStarted(name string, err error) (Ending, error) {
	switch {
	case errors.Is(err, exec.ErrNotFound):
		return Ending{Status: statusNotFound}, fmt.Errorf("%q is not on PATH; give its path, such as %q", name, "./"+name)
	case name == "" || errors.Is(err, fs.ErrNotExist):
		return Ending{Status: statusNotFound}, fmt.Errorf("%q does not exist, or the interpreter that it names does not", name)
	}
	return Ending{Status: statusCannotRun}, fmt.Errorf("cannot run %q; it must be an executable program, or a script that starts with #!: %w", name, err)
}

// Ending is how a process ended: by Signal if that is not 0, or else with Status.
type Ending struct {
	Status int
	Signal syscall.Signal
}

func endingOf(state *os.ProcessState) Ending {
	if status, ok := state.Sys().(syscall.WaitStatus); ok && status.Signaled() {
		return Ending{Signal: status.Signal()}
	}
	return Ending{Status: state.ExitCode()}
}

// Repeat returns the status for this process to exit with, or kills it with the same signal: a shell stops
// a script on Ctrl-C only if the command died of it. Process 1 cannot die so, and gets a shell's 128+signal.
func (e Ending) Repeat() int {
	if e.Signal == 0 {
		return e.Status
	}
	// If a step fails, the status below still names the signal.
	_ = unix.Prctl(unix.PR_SET_DUMPABLE, 0, 0, 0, 0) // our core file must not replace the command's
	// os/signal cannot do this: Go would answer SIGQUIT or SIGSEGV with a stack dump. All zeros is SIG_DFL.
	var defaultAction [4]uint64
	const signalSetSize = 8
	_, _, _ = unix.RawSyscall6(unix.SYS_RT_SIGACTION, uintptr(e.Signal), uintptr(unsafe.Pointer(&defaultAction)), 0, signalSetSize, 0, 0)
	runtime.LockOSThread()
	_ = unix.Tgkill(os.Getpid(), unix.Gettid(), e.Signal)
	return 128 + int(e.Signal)
}
