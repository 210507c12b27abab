package guide

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/emcue-mq/emcue/internal/testkit"
)

const (
	// A step may have to compile the engine with a cold cache, on a busy machine.
	stepDeadline = 5 * time.Minute
	// backgroundDeadline is for the output of a program that a finished step left running.
	backgroundDeadline = time.Minute
	endOfStep          = "end of step, with status "
)

// A shell is the reader's terminal. Commands arrive on its standard input, so one that starts another shell hands the later ones to it.
type shell struct {
	input  io.Writer
	output *os.File
	lines  *bufio.Reader
}

func startShell(t *testing.T, folder string, env []string) *shell {
	output, outputWriter, err := os.Pipe()
	testkit.Must(t, err)
	defer outputWriter.Close()
	bash := exec.Command("bash")
	bash.Dir, bash.Env, bash.Stdout, bash.Stderr = folder, env, outputWriter, outputWriter
	bash.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	input := testkit.Value(bash.StdinPipe())(t)
	testkit.Must(t, bash.Start())
	t.Cleanup(func() {
		// After a failed step, programs may still be running in the shell's process group.
		_ = syscall.Kill(-bash.Process.Pid, syscall.SIGKILL)
		_ = bash.Wait()
		output.Close()
	})
	return &shell{input, output, bufio.NewReader(output)}
}

// run returns what the step printed, and an error if that or its status is not what the page says.
func (sh *shell) run(s step) (printed string, err error) {
	stopOnFailure := "set -e"
	if s.status != 0 {
		stopOnFailure = "set +e"
	}
	_, err = fmt.Fprintf(sh.input, "%s\n%sprintf '\\n%s%%d\\n' $?\n", stopOnFailure, s.commands, endOfStep)
	if err != nil {
		return "", err
	}

	leavesProgramRunning := strings.HasSuffix(s.commands, "&\n")
	deadline, ended := time.Now().Add(stepDeadline), false
	for !ended || leavesProgramRunning && !s.shows(printed) {
		line, err := sh.readLine(deadline)
		if err != nil {
			return printed + line, fmt.Errorf("a command failed, or the output did not come: %w", err)
		}
		status, isEnd := strings.CutPrefix(line, endOfStep)
		switch {
		case !isEnd:
			printed += line
		case status != fmt.Sprintln(s.status):
			return printed, fmt.Errorf("the exit status should be %d, but is %s", s.status, status)
		default:
			deadline, ended = time.Now().Add(backgroundDeadline), true
		}
	}
	if !s.shows(printed) {
		return printed, fmt.Errorf("the page shows other output:\n%s", s.output)
	}
	return printed, nil
}

func (sh *shell) readLine(deadline time.Time) (string, error) {
	if err := sh.output.SetReadDeadline(deadline); err != nil {
		return "", err
	}
	return sh.lines.ReadString('\n')
}

func TestAStepThatGoesWrongFails(t *testing.T) {
	for _, wrong := range []step{
		{commands: "false\ntrue\n"},
		{commands: "true\n", status: 1},
		{commands: "echo one\n", output: "two\n"},
	} {
		if _, err := startShell(t, t.TempDir(), nil).run(wrong); err == nil {
			t.Errorf("%+v passed", wrong)
		}
	}
}
