package testkit

import (
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"sync"
	"syscall"
	"testing"
)

// Run runs a command, checks its exit status and parts of its output, and returns all of that output.
func Run(t testing.TB, command *exec.Cmd, status int, texts ...string) string {
	t.Helper()
	output, err := command.CombinedOutput()
	if command.ProcessState.ExitCode() != status {
		t.Fatalf("%s: %v, want status %d\n%s", command, err, status, output)
	}
	for _, text := range texts {
		if !strings.Contains(string(output), text) {
			t.Errorf("%s printed this, without %q:\n%s", command, text, output)
		}
	}
	return string(output)
}

// WithInput gives a command its standard input.
func WithInput(input string, command *exec.Cmd) *exec.Cmd {
	command.Stdin = strings.NewReader(input)
	return command
}

// Process is a program in the background, which can be started again. It is killed when its test ends.
type Process struct {
	// Command is the latest start. Ended is closed once that has ended and its ProcessState is set.
	Command *exec.Cmd
	Ended   chan struct{}

	t      testing.TB
	mu     sync.Mutex
	output strings.Builder
	// earlier is how much of the output came from earlier starts.
	earlier int
}

// Start runs the command. Any earlier one must have ended.
func (p *Process) Start(t testing.TB, command *exec.Cmd) {
	t.Helper()
	p.earlier = len(p.Output())
	command.Stdout, command.Stderr = p, p
	command.SysProcAttr = &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL}
	Must(t, command.Start())
	if p.Command == nil {
		t.Cleanup(func() {
			p.End(syscall.SIGKILL)
			if t.Failed() {
				t.Logf("%s printed:\n%s", p.Command, p.Output())
			}
		})
	}
	ended := make(chan struct{})
	p.t, p.Command, p.Ended = t, command, ended
	go func() {
		_ = command.Wait() // ProcessState keeps the outcome
		close(ended)
	}()
}

func (p *Process) Write(data []byte) (int, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.output.Write(data)
}

// Output returns what every start has printed so far.
func (p *Process) Output() string {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.output.String()
}

// HasEnded reports whether the latest start has ended.
func (p *Process) HasEnded() bool {
	select {
	case <-p.Ended:
		return true
	default:
		return false
	}
}

// Await waits until the latest start has printed a match for the pattern, and returns the match and its groups.
func (p *Process) Await(pattern string) (match []string) {
	p.t.Helper()
	wanted := regexp.MustCompile(pattern)
	Eventually(p.t, func() error {
		ended := p.HasEnded()
		match = wanted.FindStringSubmatch(p.Output()[p.earlier:])
		if match != nil {
			return nil
		}
		err := fmt.Errorf("%s has not printed %.200q", p.Command, pattern)
		if ended {
			p.t.Fatalf("%v, and has ended with %v", err, p.Command.ProcessState)
		}
		return err
	})
	return match
}

// End sends the signal, and waits for the end.
func (p *Process) End(signal os.Signal) {
	_ = p.Command.Process.Signal(signal) // it may have ended
	<-p.Ended
}
