package main

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/emcue-mq/emcue/internal/host/home"
	"github.com/emcue-mq/emcue/internal/testkit"
)

// patience bounds every wait and every process, so that a fault is a failure and not a hang.
const patience = 3 * time.Minute

// prefix is an installation of the commands alone. Its path has a blank and a quote in it.
var prefix string

func TestMain(m *testing.M) {
	if len(os.Args) == 2 && os.Args[1] == signalReporterArgument {
		reportSignals()
	}
	scratch, err := os.MkdirTemp("", "emcue-commands-")
	if err == nil {
		if err = installCommands(scratch); err == nil {
			m.Run()
		}
		err = errors.Join(err, os.RemoveAll(scratch))
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func installCommands(scratch string) error {
	scratch, err := filepath.EvalSymlinks(scratch)
	if err != nil {
		return err
	}
	prefix = filepath.Join(scratch, "o'ur prefix")
	build := exec.Command("go", "build", "-trimpath", "-buildvcs=false", "-o", installed("emcue"), ".")
	build.Env = append(os.Environ(), "CGO_ENABLED=0")
	if output, err := build.CombinedOutput(); err != nil {
		return fmt.Errorf("go build: %w\n%s", err, output)
	}
	names, err := exec.Command(installed("emcue"), "links").Output()
	for name := range strings.FieldsSeq(string(names)) {
		err = errors.Join(err, os.Symlink("emcue", installed(name)))
	}
	return errors.Join(err, os.Chmod(scratch, 0o755)) // for the tests that run as another user
}

func installed(name string) string { return filepath.Join(prefix, "bin", name) }

// site is one test's EMCUE_DATA. Its commands run with no HOME.
type site struct {
	testing.TB
	root home.Root
	tmp  string
}

func newSite(t testing.TB) *site {
	s := &site{t, home.Root(filepath.Join(t.TempDir(), "data")), t.TempDir()}
	t.Cleanup(func() { s.check(killQMgrs(s.root)) })
	return s
}

func killQMgrs(root home.Root) error {
	qmgrs, err := root.List()
	for _, q := range qmgrs {
		err = errors.Join(err, q.Kill())
	}
	return err
}

func (s *site) check(err error) {
	s.Helper()
	testkit.Must(s, err)
}

func (s *site) qm1() home.QMgr {
	q := testkit.Value(s.root.QMgr("QM1"))(s)
	return q
}

func (s *site) command(name string, args ...string) *exec.Cmd {
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	s.Cleanup(cancel)
	command := exec.CommandContext(ctx, installed(name), args...)
	command.Env = []string{"PATH=" + os.Getenv("PATH"), "EMCUE_DATA=" + string(s.root), "TMPDIR=" + s.tmp}
	command.WaitDelay = patience
	return command
}

// run returns the output of a command that must succeed.
func (s *site) run(name string, args ...string) string {
	s.Helper()
	return testkit.Run(s, s.command(name, args...), 0)
}

func (s *site) wantStatus(want home.Status) {
	s.Helper()
	if output := s.run("dspmq", "-m", "QM1"); !strings.Contains(output, "STATUS("+string(want)+")") {
		s.Fatalf("dspmq shows %q, want %s", output, want)
	}
}

// eventually waits for a condition that no event announces.
func (s *site) eventually(what string, holds func() bool) {
	s.Helper()
	timeout := time.After(patience)
	for tick := time.Tick(2 * time.Millisecond); !holds(); {
		select {
		case <-tick:
		case <-timeout:
			s.Fatalf("gave up waiting until %s", what)
		}
	}
}

// process is a command that has been started, with its stdout and stderr on one pipe.
type process struct {
	*exec.Cmd
	site   *site
	output *bufio.Scanner
}

func (s *site) start(command *exec.Cmd) *process {
	s.Helper()
	reader, writer, err := os.Pipe()
	s.check(err)
	s.check(reader.SetReadDeadline(time.Now().Add(patience)))
	command.Stdout, command.Stderr = writer, writer
	s.check(errors.Join(command.Start(), writer.Close()))
	s.Cleanup(func() {
		_, _, _ = command.Process.Kill(), command.Wait(), reader.Close() // most tests have ended it already
	})
	return &process{command, s, bufio.NewScanner(reader)}
}

func (s *site) serve() *process {
	s.Helper()
	server := s.start(s.command("emcue", "serve"))
	server.wantLine("queue manager QM1 is ready")
	return server
}

// wantLine checks that the very next line holds the text.
func (p *process) wantLine(text string) {
	p.site.Helper()
	p.output.Scan()
	if !strings.Contains(p.output.Text(), text) {
		p.site.Fatalf("%q printed %q (%v), want %q", p.Args, p.output.Text(), p.output.Err(), text)
	}
}

// rest returns the remaining output, once every holder of the pipe has closed it.
func (p *process) rest() string {
	p.site.Helper()
	var text strings.Builder
	for p.output.Scan() {
		text.WriteString(p.output.Text() + "\n")
	}
	p.site.check(p.output.Err())
	return text.String()
}

func (p *process) signal(sig syscall.Signal) {
	p.site.Helper()
	p.site.check(p.Process.Signal(sig))
}

// wantEnd compares with the words of os.ProcessState, such as "exit status 0" and "signal: killed".
func (p *process) wantEnd(want string) {
	p.site.Helper()
	if err := p.Wait(); p.ProcessState.String() != want {
		p.site.Fatalf("%q ended with %v (%v), want %s\n%s", p.Args, p.ProcessState, err, want, p.rest())
	}
}
