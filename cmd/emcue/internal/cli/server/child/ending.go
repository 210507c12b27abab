package child

import (
	"os"
	"runtime"
	"syscall"
	"unsafe"

	"golang.org/x/sys/unix"
)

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
