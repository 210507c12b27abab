package main

import (
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/emcue-mq/emcue/internal/testkit"
)

func TestBackupRestoreAndCheckDrawBarsOnATerminal(t *testing.T) {
	s := newSite(t)
	s.run("crtmqm", "QM1")
	file := filepath.Join(s.tmp, "backup")
	s.atTerminal(s.command("emcue", "backup", file)).await("Backing up [", "==] 100%", "Backed up")
	s.atTerminal(s.command("emcue", "check", file)).await("Checking [", "==] 100%", "No damage")
	s.atTerminal(s.command("emcue", "restore", "--name", "QM2", file)).await("Restoring [", "==] 100%", "Restored")
	s.atTerminal(s.command("emcue", "backup", "-m", "QM1", "-")).await("cannot go to a terminal")
	s.atTerminal(s.command("emcue", "restore", "-")).await("standard input is a terminal")
}

func TestAnInterruptedRestoreLeavesNoQueueManager(t *testing.T) {
	original := newSite(t)
	original.run("crtmqm", "QM1")
	backup := testkit.Value(original.command("emcue", "backup", "-").Output())(t)
	for sig, ending := range map[syscall.Signal]string{syscall.SIGTERM: "exit status 1", syscall.SIGKILL: "signal: killed"} {
		s := newSite(t)
		command := s.command("emcue", "restore", "-")
		input, err := command.StdinPipe()
		s.check(err)
		restore := s.start(command)
		_, err = input.Write(backup[:len(backup)-1])
		s.check(err)
		folders := filepath.Dir(s.qm1().Dir)
		s.eventually("the restore has made its store", func() bool {
			marks, _ := filepath.Glob(filepath.Join(folders, "*", "store", "EMCUE")) // the pattern is sound
			return len(marks) > 0
		})
		restore.signal(sig)
		restore.wantEnd(ending)
		if listed := s.run("dspmq"); strings.Contains(listed, "QMNAME") {
			t.Errorf("after %v, dspmq lists %s", sig, listed)
		}
		if left, err := os.ReadDir(folders); err != nil || sig == syscall.SIGTERM && len(left) > 0 {
			t.Errorf("after %v, %v is left (%v)", sig, left, err)
		}
	}
}
