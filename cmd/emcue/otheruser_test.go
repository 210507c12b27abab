//go:build root

package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"testing"

	"github.com/emcue-mq/emcue/internal/host/home"
	"github.com/emcue-mq/emcue/internal/testkit"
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

// program is like command, for one that is not among emcue's. Those are on its PATH.
func (s *site) program(path string, args ...string) *exec.Cmd {
	command := s.command("emcue")
	command.Path, command.Args = path, append([]string{path}, args...)
	command.Env = append(command.Env, "PATH="+filepath.Join(prefix, "bin")+":"+os.Getenv("PATH"), "LC_ALL=C")
	return command
}

const otherUserConnects = "SET AUTHREC OBJTYPE(QMGR) PRINCIPAL('" + otherUser + "') AUTHADD(CONNECT)\n"

func TestAnotherUserIsRefusedUntilGranted(t *testing.T) {
	s := newSharedSite(t, 0o022)
	display := func() *exec.Cmd {
		return asOtherUser(testkit.WithInput("DISPLAY QMGR DEADQ", s.command("runmqsc", "QM1")))
	}
	testkit.Run(s, display(), 20, "AMQ8135E")
	testkit.Run(s, s.command("emcue", "why"), 0, "QM1 refused "+otherUser, "Needs connect on qmgr QM1: refused")
	s.runmqsc(otherUserConnects)
	testkit.Run(s, display(), 10, "AMQ8135E")
	s.runmqsc(s.run("emcue", "why", "--fix"))
	testkit.Run(s, display(), 0, "QMNAME(QM1)")
	testkit.Run(s, s.command("emcue", "why"), 0, "Needs dsp on qmgr QM1: lacking then, but granted since")

	for _, report := range []string{"why", "topics", "subs", "audit"} {
		testkit.Run(s, asOtherUser(s.command("emcue", report)), 2, "AMQ8135E")
	}
	testkit.Run(s, asOtherUser(s.command("endmqm", "-i", "QM1")), 119, "AMQ7077E")
	testkit.Run(s, asOtherUser(s.command("endmqm", "-p", "QM1")), 119, "AMQ7077E")
	s.wantStatus(home.Running)

	s.run("endmqm", "-w", "QM1")
	testkit.Run(s, asOtherUser(s.command("strmqm", "QM1")), 119, "AMQ7077E")
	testkit.Run(s, asOtherUser(s.command("dltmqm", "QM1")), 119, "AMQ7077E")
	testkit.Run(s, asOtherUser(s.command("crtmqm", "QM2")), 119, "set EMCUE_DATA")
	s.wantStatus(home.EndedNormally)
}

func TestTheModeOfTheRootDecidesWhoCanEnterAndTheFilesStaySafe(t *testing.T) {
	for _, umask := range []int{0, 0o022, 0o077} {
		t.Run(fmt.Sprintf("umask %03o", umask), func(t *testing.T) {
			s := newSharedSite(t, umask)
			s.runmqsc(otherUserConnects)
			if umask == 0o077 {
				testkit.Run(s, asOtherUser(s.command("runmqsc")), 20, "AMQ8135E", "chmod o+x")
				s.check(os.Chmod(string(s.root), 0o711))
			}
			testkit.Run(s, asOtherUser(s.command("runmqsc")), 0)
			testkit.Run(s, asOtherUser(s.command("dspmq")), 0, "STATUS(Running)")
			for _, attempt := range []string{
				"ls store", "cat store/EMCUE", "mv store taken", "cat lock", "cat errors/AMQERR01.LOG", "echo Running >status", "rm -f status",
				"rm -f socket", "mkdir ../QM2", "mv ../QM1 ../taken", "echo QM2 >../../default", "mv ../../qmgrs ../../taken",
			} {
				script := `cd "$0" && cat status && if ` + attempt + `; then exit 1; fi`
				testkit.Run(s, asOtherUser(s.program("/bin/sh", "-c", script, s.qm1().Dir)), 0, "Running", "Permission denied")
			}
		})
	}
}
