package main

import (
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"golang.org/x/sys/unix"

	"github.com/emcue-mq/emcue/internal/host/home"
	"github.com/emcue-mq/emcue/internal/testkit"
)

// signalReporterArgument turns the test binary into a command for emcue run.
const signalReporterArgument = "report-signals"

// reportSignals prints each signal that it gets, and exits with 7 on SIGTERM.
func reportSignals() {
	signals := make(chan os.Signal, 8)
	signal.Notify(signals, syscall.SIGHUP, syscall.SIGINT, syscall.SIGQUIT, syscall.SIGTERM, syscall.SIGUSR1, syscall.SIGUSR2)
	fmt.Println("listening")
	for sig := range signals {
		fmt.Println(sig)
		if sig == syscall.SIGTERM {
			os.Exit(7)
		}
	}
}

func (s *site) signalReporter() *exec.Cmd {
	self := testkit.Value(os.Executable())(s)
	return s.command("emcue", "run", "--", self, signalReporterArgument)
}

func (s *site) wantNothingLeft() {
	s.Helper()
	if left, err := os.ReadDir(s.tmp); err != nil || len(left) > 0 {
		s.Fatalf("TMPDIR holds %v (%v)", left, err)
	}
}

func TestRunPassesSignalsOn(t *testing.T) {
	s := newSite(t)
	run := s.start(s.signalReporter())
	run.wantLine("listening")
	for _, sig := range []syscall.Signal{syscall.SIGQUIT, syscall.SIGUSR1, syscall.SIGUSR1, syscall.SIGUSR2, syscall.SIGTERM} {
		run.signal(sig)
		run.wantLine(sig.String())
	}
	run.wantEnd("exit status 7")
	s.wantNothingLeft()
}

func TestRunDiesOfTheSignalThatKilledTheCommand(t *testing.T) {
	for _, sig := range []syscall.Signal{syscall.SIGTERM, syscall.SIGKILL, syscall.SIGSEGV, syscall.SIGABRT, syscall.SIGPIPE} {
		t.Run(sig.String(), func(t *testing.T) {
			s := newSite(t)
			run := s.start(s.command("emcue", "run", "--", "sh", "-c", fmt.Sprintf("ulimit -c 0; kill -%d $$", sig)))
			run.wantEnd("signal: " + sig.String())
			if output := run.rest(); output != "" {
				t.Errorf("printed %q", output)
			}
			s.wantNothingLeft()
		})
	}
}

func TestKillingRunKillsTheCommand(t *testing.T) {
	s := newSite(t)
	run := s.start(s.signalReporter())
	run.wantLine("listening")
	run.signal(syscall.SIGKILL)
	if output := run.rest(); output != "" { // rest fails while the command lives to hold the pipe
		t.Errorf("printed %q", output)
	}
}

func TestRunDoesNotDoubleCtrlC(t *testing.T) {
	s := newSite(t)
	keyboard, terminal := s.openTerminal()
	// The caller may have SIGINT ignored, as a background job does. A signal that is caught reverts to its default in a child.
	caught := make(chan os.Signal, 1)
	signal.Notify(caught, syscall.SIGINT)
	defer signal.Stop(caught)
	command := s.signalReporter()
	command.Stdin, command.SysProcAttr = terminal, &syscall.SysProcAttr{Setsid: true, Setctty: true}
	run := s.start(command)
	run.wantLine("listening")

	// emcue is held back until the command has taken the first signal, or a second could merge with it unseen.
	run.signal(syscall.SIGSTOP)
	s.eventually("emcue has stopped", func() bool { return strings.HasPrefix(s.processField(run.Process.Pid, "State"), "T") })
	_, err := keyboard.WriteString("\x03")
	s.check(err)
	run.wantLine("interrupt")
	run.signal(syscall.SIGCONT)
	run.signal(syscall.SIGUSR1)
	run.wantLine(syscall.SIGUSR1.String())

	// The same signal, sent to emcue alone, still reaches the command.
	run.signal(syscall.SIGINT)
	run.wantLine("interrupt")
	run.signal(syscall.SIGTERM)
	run.wantLine("terminated")
	run.wantEnd("exit status 7")
}

func (s *site) openTerminal() (keyboard, terminal *os.File) {
	fd, err := unix.Open("/dev/ptmx", unix.O_RDWR|unix.O_NOCTTY|unix.O_CLOEXEC|unix.O_NONBLOCK, 0) // so that deadlines work
	s.check(err)
	keyboard = os.NewFile(uintptr(fd), "keyboard")
	s.check(unix.IoctlSetPointerInt(fd, unix.TIOCSPTLCK, 0))
	number, err := unix.IoctlGetUint32(fd, unix.TIOCGPTN)
	s.check(err)
	terminal, err = os.OpenFile(fmt.Sprint("/dev/pts/", number), os.O_RDWR|unix.O_NOCTTY, 0)
	s.check(err)
	s.Cleanup(func() {
		s.check(terminal.Close())
		s.check(keyboard.Close())
	})
	return keyboard, terminal
}

// processField returns one field of /proc/PID/status, or "" if the process has gone.
func (s *site) processField(pid int, name string) string {
	status, _ := os.ReadFile(filepath.Join("/proc", strconv.Itoa(pid), "status"))
	_, value, _ := strings.Cut(string(status), "\n"+name+":")
	value, _, _ = strings.Cut(value, "\n")
	return strings.TrimSpace(value)
}

func TestRunEndsTheQueueManagersThatTheCommandStarted(t *testing.T) {
	s := newSite(t)
	command := s.command("emcue", "run", "--", "sh", "-c", "crtmqm -z QM2 && strmqm -z QM2 && echo started && cat")
	input := testkit.Value(command.StdinPipe())(s)
	run := s.start(command)
	run.wantLine("started")
	roots, err := filepath.Glob(filepath.Join(s.tmp, "*"))
	if err != nil || len(roots) != 1 {
		t.Fatalf("TMPDIR holds %v (%v), want one folder", roots, err)
	}
	q := testkit.Value(home.Root(roots[0]).QMgr("QM2"))(s)
	status, pid := q.Status()
	if status != home.Running {
		t.Fatalf("QM2 is %s", status)
	}
	s.check(input.Close())
	run.wantEnd("exit status 0")
	s.wantNothingLeft()
	s.eventually("QM2's process has died", func() bool {
		state := s.processField(pid, "State")
		return state == "" || state[0] == 'Z'
	})
}
