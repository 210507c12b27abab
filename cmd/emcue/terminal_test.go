package main

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"testing"
	"time"

	"golang.org/x/sys/unix"

	"github.com/emcue-mq/emcue/internal/testkit"
)

// terminal is a command on a pseudo-terminal.
type terminal struct {
	process
	keyboard, tty *os.File
	unread        []byte
}

func (s *site) runmqscAtTerminal(stateFolder string) *terminal {
	s.Helper()
	command := s.command("runmqsc")
	command.Env = append(command.Env, "TERM=xterm", "XDG_STATE_HOME="+stateFolder)
	return s.atTerminal(command)
}

func (s *site) atTerminal(command *exec.Cmd) *terminal {
	s.Helper()
	t := &terminal{process: process{Cmd: command, site: s}}
	t.keyboard, t.tty = s.openTerminal()
	s.check(unix.IoctlSetWinsize(int(t.tty.Fd()), unix.TIOCSWINSZ, &unix.Winsize{Row: 24, Col: 80}))
	s.check(t.keyboard.SetReadDeadline(time.Now().Add(patience)))
	t.Stdin, t.Stdout, t.Stderr = t.tty, t.tty, t.tty
	t.SysProcAttr = &syscall.SysProcAttr{Setsid: true, Setctty: true}
	s.check(t.Start())
	s.Cleanup(func() { _, _ = t.Process.Kill(), t.Wait() }) // most tests have ended it
	return t
}

func (t *terminal) has(mode uint32) bool {
	modes := testkit.Value(unix.IoctlGetTermios(int(t.tty.Fd()), unix.TCGETS))(t.site)
	return modes.Lflag&mode != 0
}

// press types once the editor is reading, and then waits for each text to be shown, in order.
func (t *terminal) press(keys string, shown ...string) {
	t.site.Helper()
	t.site.eventually("the editor is reading", func() bool { return !t.has(unix.ISIG) })
	_, err := t.keyboard.WriteString(keys)
	t.site.check(err)
	t.await(shown...)
}

func (t *terminal) await(shown ...string) {
	t.site.Helper()
	for _, text := range shown {
		for !bytes.Contains(t.unread, []byte(text)) {
			chunk := make([]byte, 4096)
			n, err := t.keyboard.Read(chunk)
			t.unread = append(t.unread, chunk[:n]...)
			if err != nil {
				t.site.Fatalf("want %q, got %q: %v", text, t.unread, err)
			}
		}
		_, t.unread, _ = bytes.Cut(t.unread, []byte(text))
	}
}

func (t *terminal) wantRestoredAfter(ending string) {
	t.site.Helper()
	if err := t.Wait(); t.ProcessState.String() != ending || !t.has(unix.ECHO) || !t.has(unix.ICANON) {
		t.site.Fatalf("ended with %v and echo %t, want %s and a restored terminal", err, t.has(unix.ECHO), ending)
	}
}

// answer types a line once a prompt has been shown and echo is off.
func (t *terminal) answer(prompt, keys string) {
	t.site.Helper()
	t.await(prompt)
	t.site.eventually("echo is off", func() bool { return !t.has(unix.ECHO) })
	_, err := t.keyboard.WriteString(keys)
	t.site.check(err)
}

func TestANewPasswordIsTypedTwiceAndUnseen(t *testing.T) {
	s := newSite(t)
	s.serve()
	for _, each := range []struct{ again, shown, ending, users string }{
		{"\x03", "", "signal: interrupt", ""},
		{"other\r", "differ", "exit status 1", ""},
		{"hush\r", "is set", "exit status 0", "ann\n"},
	} {
		add := s.atTerminal(s.command("emcue", "user", "add", "ann"))
		add.answer("New password for ann: ", "hush\r")
		add.answer("Again: ", each.again)
		add.await(each.shown)
		add.wantRestoredAfter(each.ending)
		if users := s.run("emcue", "user", "list"); users != each.users {
			t.Errorf("after %q the users are %q", each.again, users)
		}
	}
}

func TestRunmqscAtATerminal(t *testing.T) {
	const ctrlA, ctrlC, ctrlD, up = "\x01", "\x03", "\x04", "\x1b[A"
	s := newSite(t)
	s.serve()
	state := t.TempDir()
	first := s.runmqscAtTerminal(state)
	first.press("defi\tql\t'Orders') +\r", "     1 : define qlocal('Orders') +\r\n")
	first.press("defpsi\ty\t\r", "       : defpsist(yes) \r\nAMQ8006I")
	first.press("delete ql('Orders') +\r", "     2 : delete")
	first.press("pur", "pur")
	first.press(ctrlC, "^C", "\n")
	first.press("DEFPSIST"+ctrlA+"DIS QL(or\t\r", "     2 : DIS QL('Orders') DEFPSIST\r\n", "DEFPSIST(YES)")
	first.press("alter qmgr keyrpwd('hush')\r", "AMQ8005I")
	first.press("alter qmgr keyrpdw('hush')\r", "AMQ8405I", "Did you mean KEYRPWD?")
	first.press("delete ql('Orders') +\r", "     5 : delete")
	first.press(ctrlD, "4 MQSC commands read.")
	first.wantRestoredAfter("exit status 10")

	file := filepath.Join(state, "emcue", "runmqsc_history")
	kept := testkit.Value(os.ReadFile(file))(s)
	info := testkit.Value(os.Stat(file))(s)
	if string(kept) != "define qlocal('Orders') defpsist(yes)\nDIS QL('Orders') DEFPSIST\n" || info.Mode() != 0o600 {
		t.Errorf("the history has mode %v and holds %q", info.Mode(), kept)
	}

	second := s.runmqscAtTerminal(state)
	second.press(up+"\r", "     1 : DIS QL('Orders') DEFPSIST\r\n", "DEFPSIST(YES)")
	second.signal(syscall.SIGTERM)
	second.wantRestoredAfter("signal: terminated")
}
