package samples_test

import (
	"bufio"
	"context"
	"errors"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/emcue-mq/emcue/internal/testkit"
)

// hangLimit ends a program that would otherwise hang a test.
const hangLimit = 2 * time.Minute

// queueManager is a throwaway queue manager, and the environment in which programs reach it.
type queueManager struct {
	t           *testing.T
	prefix      string
	environment []string
}

func startQueueManager(t *testing.T) queueManager {
	t.Helper()
	qm := queueManager{t: t, prefix: testkit.Prefix(t)}
	// The queue manager lives until cat's input is closed.
	cmd := exec.CommandContext(context.WithoutCancel(t.Context()), filepath.Join(qm.prefix, "bin/emcue"),
		"run", "--", "sh", "-c", `env -0; printf '\0'; exec cat`)
	input := testkit.Value(cmd.StdinPipe())(t)
	output := startWithOutput(t, cmd)
	t.Cleanup(func() {
		if err := errors.Join(input.Close(), cmd.Wait()); err != nil {
			t.Errorf("emcue run: %v", err)
		}
	})
	for {
		variable := testkit.Value(output.ReadString(0))(t)
		if variable == "\x00" {
			return qm
		}
		qm.environment = append(qm.environment, strings.TrimSuffix(variable, "\x00"))
	}
}

func startWithOutput(t *testing.T, cmd *exec.Cmd) *bufio.Reader {
	t.Helper()
	cmd.Stderr = os.Stderr
	output := testkit.Value(cmd.StdoutPipe())(t)
	testkit.Must(t, cmd.Start())
	return bufio.NewReader(output)
}

func (qm queueManager) withVariable(assignment string) queueManager {
	qm.environment = append(slices.Clone(qm.environment), assignment)
	return qm
}

// process is a running program, whose output a test reads line by line.
type process struct {
	t      *testing.T
	cmd    *exec.Cmd
	output *bufio.Reader
}

func (qm queueManager) startProgram(input, program string, args ...string) process {
	qm.t.Helper()
	ctx, cancel := context.WithTimeout(qm.t.Context(), hangLimit)
	qm.t.Cleanup(cancel)
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Env, cmd.Stdin = qm.environment, strings.NewReader(input)
	p := process{qm.t, cmd, startWithOutput(qm.t, cmd)}
	qm.t.Cleanup(p.kill)
	return p
}

func (qm queueManager) start(input, sample string, args ...string) process {
	qm.t.Helper()
	return qm.startProgram(input, filepath.Join(qm.prefix, "samp/bin", sample), args...)
}

func (p process) kill() {
	// Both fail harmlessly once the process has ended.
	_ = p.cmd.Process.Kill()
	_ = p.cmd.Wait()
}

// expect checks the next lines of output.
func (p process) expect(lines ...string) {
	p.t.Helper()
	for _, want := range lines {
		if got, err := p.output.ReadString('\n'); got != want+"\n" {
			p.t.Fatalf("%v printed %.200q (%v), want %.200q", p.cmd.Args, got, err, want)
		}
	}
}

// finish checks the exit status, and returns the rest of the output.
func (p process) finish(wantStatus int) string {
	p.t.Helper()
	rest := testkit.Value(io.ReadAll(p.output))(p.t)
	if err := p.cmd.Wait(); p.cmd.ProcessState.ExitCode() != wantStatus {
		p.t.Fatalf("%v ended with %v, want status %d. It printed:\n%s", p.cmd.Args, err, wantStatus, rest)
	}
	return string(rest)
}

// expectEnd checks the last lines of output and the exit status.
func (p process) expectEnd(status int, lines ...string) {
	p.t.Helper()
	p.expect(lines...)
	if rest := p.finish(status); rest != "" {
		p.t.Fatalf("%v also printed %.200q", p.cmd.Args, rest)
	}
}
