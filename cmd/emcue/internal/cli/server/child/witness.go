package child

import (
	"io"
	"os/exec"
	"syscall"

	"golang.org/x/sys/unix"
)

// witness is an idle process in our process group. A signal that kills it was sent to the whole group, as a
// terminal's Ctrl-C is, so the command has had it already. Go does not say who sent a signal, and giving the
// command a group of its own would take the terminal from the rest of a pipeline.
type witness struct {
	command *exec.Cmd
	input   io.Closer
}

// startWitness returns nil on a system with no cat. Every signal is then passed on.
func startWitness() *witness {
	command := exec.Command("/bin/cat")
	command.Env = []string{}
	input, err := command.StdinPipe()
	if err != nil || command.Start() != nil {
		return nil
	}
	_ = unix.Prlimit(command.Process.Pid, unix.RLIMIT_CORE, &unix.Rlimit{}, nil) // at worst, SIGQUIT leaves a core file
	return &witness{command, input}
}

// dismiss ends the witness, and returns the signal that had reached it, or 0.
func (w *witness) dismiss() syscall.Signal {
	if w == nil {
		return 0
	}
	_ = w.input.Close()                        // a pipe has nothing to flush
	_ = w.command.Process.Signal(unix.SIGCONT) // it may have been stopped with its group, and not resumed
	_ = w.command.Wait()
	if w.command.ProcessState == nil {
		return 0
	}
	return endingOf(w.command.ProcessState).Signal
}
