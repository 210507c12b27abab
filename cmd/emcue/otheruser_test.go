//go:build root

package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/emcue-mq/emcue/internal/host/home"
)

// otherUser is an unprivileged account that every Linux has.
const (
	otherUser   = "nobody"
	otherUserID = 65534
)

// newSharedSite runs QM1 in a folder whose parents other users can enter. The umask lasts until the test ends.
func newSharedSite(t *testing.T, umask int) *site {
	if os.Geteuid() != 0 {
		t.Fatal("the tests with the tag root must run as root")
	}
	old := syscall.Umask(umask)
	t.Cleanup(func() { syscall.Umask(old) })
	s := newSite(t)
	parent := filepath.Dir(string(s.root))
	s.check(os.Chmod(parent, 0o755))
	s.check(os.Chmod(filepath.Dir(parent), 0o755))
	s.run("crtmqm", "-q", "QM1")
	s.run("strmqm", "QM1")
	return s
}

func asOtherUser(command *exec.Cmd) *exec.Cmd {
	command.Dir, command.SysProcAttr = "/", &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: otherUserID, Gid: otherUserID}}
	return command
}

func withInput(input string, command *exec.Cmd) *exec.Cmd {
	command.Stdin = strings.NewReader(input)
	return command
}

// program is like command, for one that is not among emcue's. Those are on its PATH.
func (s *site) program(path string, args ...string) *exec.Cmd {
	command := s.command("emcue")
	command.Path, command.Args = path, append([]string{path}, args...)
	command.Env = append(command.Env, "PATH="+filepath.Join(prefix, "bin")+":"+os.Getenv("PATH"), "LC_ALL=C")
	return command
}

// expect runs a command, checks its exit status and parts of its output, and returns all of that.
func (s *site) expect(command *exec.Cmd, status int, texts ...string) string {
	s.Helper()
	p := s.start(command)
	output := p.rest()
	if err := p.Wait(); p.ProcessState.ExitCode() != status {
		s.Fatalf("%q ended with %v, want status %d\n%s", command.Args, err, status, output)
	}
	for _, text := range texts {
		if !strings.Contains(output, text) {
			s.Errorf("%q printed this, without %q:\n%s", command.Args, text, output)
		}
	}
	return output
}

func (s *site) mqsc(script string) {
	s.Helper()
	s.expect(withInput(script, s.command("runmqsc")), 0)
}

const otherUserConnects = "SET AUTHREC OBJTYPE(QMGR) PRINCIPAL('" + otherUser + "') AUTHADD(CONNECT)\n"

func TestAnotherUserIsRefusedUntilGranted(t *testing.T) {
	s := newSharedSite(t, 0o022)
	display := func() *exec.Cmd { return asOtherUser(withInput("DISPLAY QMGR DEADQ", s.command("runmqsc", "QM1"))) }
	s.expect(display(), 20, "AMQ8135E")
	s.expect(s.command("emcue", "why"), 0, "QM1 refused "+otherUser, "Needs connect on qmgr QM1: refused")
	s.mqsc(otherUserConnects)
	s.expect(display(), 10, "AMQ8135E")
	s.mqsc(s.run("emcue", "why", "--fix"))
	s.expect(display(), 0, "QMNAME(QM1)")
	s.expect(s.command("emcue", "why"), 0, "Needs dsp on qmgr QM1: lacking then, but granted since")

	for _, report := range []string{"why", "topics", "subs", "audit"} {
		s.expect(asOtherUser(s.command("emcue", report)), 2, "AMQ8135E")
	}
	s.expect(asOtherUser(s.command("endmqm", "-i", "QM1")), 119, "AMQ7077E")
	s.expect(asOtherUser(s.command("endmqm", "-p", "QM1")), 119, "AMQ7077E")
	s.wantStatus(home.Running)

	s.run("endmqm", "-w", "QM1")
	s.expect(asOtherUser(s.command("strmqm", "QM1")), 119, "AMQ7077E")
	s.expect(asOtherUser(s.command("dltmqm", "QM1")), 119, "AMQ7077E")
	s.expect(asOtherUser(s.command("crtmqm", "QM2")), 119, "set EMCUE_DATA")
	s.wantStatus(home.EndedNormally)
}

func TestTheModeOfTheRootDecidesWhoCanEnterAndTheFilesStaySafe(t *testing.T) {
	for _, umask := range []int{0, 0o022, 0o077} {
		t.Run(fmt.Sprintf("umask %03o", umask), func(t *testing.T) {
			s := newSharedSite(t, umask)
			s.mqsc(otherUserConnects)
			if umask == 0o077 {
				s.expect(asOtherUser(s.command("runmqsc")), 20, "AMQ8135E", "chmod o+x")
				s.check(os.Chmod(string(s.root), 0o711))
			}
			s.expect(asOtherUser(s.command("runmqsc")), 0)
			s.expect(asOtherUser(s.command("dspmq")), 0, "STATUS(Running)")
			for _, attempt := range []string{
				"ls store", "cat store/EMCUE", "mv store taken", "cat lock", "cat errors/AMQERR01.LOG", "echo Running >status", "rm -f status",
				"rm -f socket", "mkdir ../QM2", "mv ../QM1 ../taken", "echo QM2 >../../default", "mv ../../qmgrs ../../taken",
			} {
				script := `cd "$0" && cat status && if ` + attempt + `; then exit 1; fi`
				s.expect(asOtherUser(s.program("/bin/sh", "-c", script, s.qm1().Dir)), 0, "Running", "Permission denied")
			}
		})
	}
}
