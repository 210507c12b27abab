package main

import (
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"slices"
	"strings"
	"syscall"
	"time"
)

// patience bounds every wait for a child, so that a lost message fails the run and does not hang it.
const patience = 5 * time.Minute

type command struct{ args, env []string }

func (c command) with(args ...string) command {
	return command{slices.Concat(c.args, args), c.env}
}

// A process is a child in a process group of its own, with its output in a file.
type process struct {
	cmd    *exec.Cmd
	input  io.Closer
	log    string
	exited chan struct{}
}

// startProcess gives the child none of the caller's variables but PATH, so that none can send it to another server.
func startProcess(ctx context.Context, folder string, c command) (*process, error) {
	log, err := os.CreateTemp(folder, "log")
	if err != nil {
		return nil, err
	}
	defer log.Close()
	cmd := exec.CommandContext(ctx, c.args[0], c.args[1:]...)
	cmd.Dir, cmd.Stdout, cmd.Stderr = folder, log, log
	cmd.Env = append([]string{"PATH=" + os.Getenv("PATH"), "HOME=" + folder, "LANG=C.UTF-8"}, c.env...)
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true, Pdeathsig: syscall.SIGTERM}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
	p := &process{cmd: cmd, log: log.Name(), exited: make(chan struct{})}
	if p.input, err = cmd.StdinPipe(); err != nil {
		return nil, err
	}
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	go func() {
		_ = cmd.Wait() // ProcessState keeps the outcome.
		close(p.exited)
	}()
	return p, nil
}

func (p *process) output() string {
	text, err := os.ReadFile(p.log)
	if err != nil {
		return err.Error()
	}
	return strings.TrimSpace(string(text))
}

func (p *process) failure(what string) error {
	output := p.output()
	return fmt.Errorf("%s %s:\n%s", strings.Join(p.cmd.Args, " "), what, output[max(0, len(output)-2000):])
}

func (p *process) running() bool {
	select {
	case <-p.exited:
		return false
	default:
		return true
	}
}

func (p *process) awaitOutput(text string) error {
	for deadline := time.Now().Add(patience); time.Now().Before(deadline); time.Sleep(5 * time.Millisecond) {
		if strings.Contains(p.output(), text) {
			return nil
		}
		if !p.running() {
			return p.failure("ended before it was ready")
		}
	}
	return p.failure("was not ready in time")
}

// finish closes the child's input, which tells a driver to stop, and waits for it to succeed.
func (p *process) finish() error {
	_ = p.input.Close() // Already closed if the child has ended.
	select {
	case <-p.exited:
	case <-time.After(patience):
		p.kill()
	}
	if !p.cmd.ProcessState.Success() {
		return p.failure("ended with " + p.cmd.ProcessState.String())
	}
	return nil
}

func (p *process) kill() {
	if p.running() {
		_ = p.cmd.Cancel() // It may have just ended.
		<-p.exited
	}
}
