package main

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"

	"golang.org/x/term"

	"github.com/emcue-mq/emcue/conformance/internal/player"
)

// The ways to a queue manager.
const (
	local   = "local"
	overTCP = "tcp"
	overTLS = "tls"
)

var transports = []string{local, overTCP, overTLS}

// transportOf calls any client's way tcp, unless the runner has set TLS up itself.
func transportOf(target player.Target) string {
	switch {
	case target.CipherSpec != "":
		return overTLS
	case target.Client:
		return overTCP
	}
	return local
}

// findTarget returns the queue manager that the options describe, and a function that ends a throwaway one.
func findTarget(o options) (player.Target, func() error, error) {
	if o.emcue != "" {
		return startThrowaway(filepath.Join(o.emcue, "bin"), cmp.Or(o.qmgr, "EMCUE"), cmp.Or(o.transport, local))
	}
	target := player.Target{QMgr: o.qmgr, User: o.user, Password: o.password}
	for _, name := range player.ChannelVariables {
		target.Client = target.Client || os.Getenv(name) != ""
	}
	if words := strings.SplitN(os.Getenv("MQSERVER"), "/", 3); len(words) == 3 {
		target.Channel, target.Address = words[0], words[2]
	}
	target.ConnName = cmp.Or(o.address, target.Address)
	switch {
	case o.control != "":
		target.Control = func(action string) error { return execute(o.control, action) }
	case !target.Client && o.qmgr != "": // endmqm would not reach the far end of a channel
		target.Control = controlCommands("", o.qmgr)
	}
	return target, func() error { return nil }, nil
}

func readPassword(user string) (string, error) {
	if input := int(os.Stdin.Fd()); term.IsTerminal(input) {
		fmt.Fprintf(os.Stderr, "Password for %s: ", user)
		password, err := term.ReadPassword(input)
		fmt.Fprintln(os.Stderr)
		return string(password), err
	}
	line, err := bufio.NewReader(os.Stdin).ReadString('\n')
	if line == "" {
		return "", fmt.Errorf("-user needs the password as the first line of standard input: %w", err)
	}
	return strings.TrimRight(line, "\r\n"), nil
}

func controlCommands(bin, qmgr string) func(string) error {
	return func(action string) error {
		switch action {
		case "stop":
			return execute(filepath.Join(bin, "endmqm"), "-i", qmgr)
		case "reconnect":
			return execute(filepath.Join(bin, "endmqm"), "-i", "-r", qmgr)
		case "quiesce":
			return execute(filepath.Join(bin, "endmqm"), "-c", qmgr)
		default:
			return execute(filepath.Join(bin, "strmqm"), qmgr)
		}
	}
}

func execute(program string, args ...string) error { return executeWith(nil, program, args...) }

func executeWith(input io.Reader, program string, args ...string) error {
	// A file, not a pipe, which a started queue manager might hold open.
	output, err := os.CreateTemp("", "conformance-output")
	if err != nil {
		return err
	}
	command := exec.Command(program, args...)
	command.Stdin, command.Stdout, command.Stderr = input, output, output
	command.SysProcAttr = &syscall.SysProcAttr{Setpgid: true} // Ctrl-C must not end it half way
	if err = command.Run(); err != nil {
		text, _ := os.ReadFile(output.Name()) // the failure is reported with or without it
		err = fmt.Errorf("%s: %w: %s", command, err, strings.TrimSpace(string(text)))
	}
	return errors.Join(err, output.Close(), os.Remove(output.Name()))
}
