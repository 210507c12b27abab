package main

import (
	"bytes"
	"errors"
	"math/rand/v2"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/emcue-mq/emcue/internal/mq"
	"github.com/emcue-mq/emcue/internal/testkit"
)

// withObjects serves QM1, and runs MQSC on it.
func withObjects(t testing.TB, mqsc string) *site {
	s := newSite(t)
	s.serve()
	s.feed([]byte(mqsc), "runmqsc")
	return s
}

// feed returns the standard output of a command that must succeed.
func (s *site) feed(input []byte, name string, args ...string) []byte {
	s.Helper()
	var complaints strings.Builder
	command := s.command(name, args...)
	command.Stdin, command.Stderr = bytes.NewReader(input), &complaints
	output, err := command.Output()
	if err != nil {
		s.Fatalf("%s %q: %v\n%.2000s%s", name, args, err, output, complaints.String())
	}
	return output
}

// wantExit returns the output of emcue, which must end with the status.
func (s *site) wantExit(status int, args ...string) string {
	s.Helper()
	return testkit.Run(s, s.command("emcue", args...), status)
}

func TestLongestMessageSurvivesAStuckGet(t *testing.T) {
	testkit.Long(t)
	s := withObjects(t, "ALTER QMGR MAXMSGL(104857600)\nDEFINE QLOCAL(Q) MAXMSGL(104857600)\n")
	data := make([]byte, mq.MaxMessageLength)
	_, _ = rand.NewChaCha8([32]byte{}).Read(data) // it never fails
	s.feed(data, "emcue", "put", "Q")

	for want, stop := range map[string]func(get *exec.Cmd, reader *os.File) error{
		"exit status 1":   func(get *exec.Cmd, _ *os.File) error { return get.Process.Signal(syscall.SIGINT) },
		"exit status 141": func(_ *exec.Cmd, reader *os.File) error { return reader.Close() },
	} {
		reader, writer, err := os.Pipe()
		s.check(err)
		get := s.command("emcue", "get", "Q")
		get.Stdout = writer
		s.check(errors.Join(get.Start(), writer.Close(), reader.SetReadDeadline(time.Now().Add(patience))))
		_, err = reader.Read(make([]byte, 1))
		s.check(errors.Join(err, stop(get, reader)))
		_ = get.Wait()
		if get.ProcessState.String() != want {
			t.Errorf("get ended with %v, want %s", get.ProcessState, want)
		}
		_ = reader.Close() // one case has closed it
	}
	if got := s.feed(nil, "emcue", "get", "Q"); !bytes.Equal(got, data) {
		t.Errorf("got %d bytes that are not those put", len(got))
	}
	s.wantExit(1, "get", "Q")
}

func TestGetEndsForAReaderThatWaitsForIt(t *testing.T) {
	t.Parallel()
	s := withObjects(t, "DEFINE QLOCAL(Q)")
	s.run("emcue", "put", "Q", "x", "-n", "100")
	get := s.start(s.command("emcue", "get", "Q", "--all"))
	get.wantEnd("exit status 0")
	if get.rest() != strings.Repeat("x\n", 100) {
		t.Error("the messages are not all in the pipe")
	}
}

func TestUsersTextStaysTextOnATerminal(t *testing.T) {
	const hostile, shown = "\x1b]0;x\a\u009b2J\r", `\x1b]0;x\a\u009b2J\r`
	s := withObjects(t, "DEFINE QLOCAL(Q)")
	sub := s.atTerminal(s.command("emcue", "sub", "#"))
	sub.await("ready")
	s.run("emcue", "pub", "a"+hostile, hostile+"\n[forged] line")
	sub.await(`["a` + shown + `"] ` + shown + "\r\n  [forged] line")
	sub.signal(syscall.SIGINT)
	sub.wantEnd("exit status 0")

	s.run("emcue", "put", "Q", hostile, "-p", "note="+hostile, "--format", "\x1b[2J")
	s.atTerminal(s.command("emcue", "browse", "Q")).await("DATA", `\x1b[2J`, "0x1B5D")
	s.atTerminal(s.command("emcue", "browse", "Q", "--full")).await("Format", `\x1b[2J`, "note", shown, "1B 5D 30")
	s.atTerminal(s.command("emcue", "get", "Q", "--raw")).await(shown)
}
