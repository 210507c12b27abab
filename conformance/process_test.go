package main

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"

	"github.com/emcue-mq/emcue/conformance/internal/player"
	"github.com/emcue-mq/emcue/internal/testkit"
)

// installation runs programs with the built library and a data folder of its own.
type installation struct {
	t      *testing.T
	prefix string
	env    []string
}

func install(t *testing.T) installation {
	prefix := testkit.Prefix(t)
	env := append(os.Environ(), "EMCUE_DATA="+t.TempDir(), "LD_LIBRARY_PATH="+prefix+"/lib64", "PATH="+prefix+"/bin:"+os.Getenv("PATH"), "MAKEFLAGS=")
	for _, variable := range player.ChannelVariables {
		env = append(env, variable+"=")
	}
	return installation{t, prefix, env}
}

func (i installation) command(program string, args ...string) *exec.Cmd {
	command := exec.Command(program, args...)
	command.Env = i.env
	return command
}

// expect runs a command and returns its output, failing the test on any other exit status.
func (i installation) expect(status int, command *exec.Cmd) string {
	i.t.Helper()
	output, err := command.CombinedOutput()
	if _, exited := errors.AsType[*exec.ExitError](err); err != nil && !exited || command.ProcessState.ExitCode() != status {
		i.t.Fatalf("%s: %v, want status %d\n%s", command, err, status, output)
	}
	return string(output)
}

var building sync.Mutex

// runner builds the program under test into the installation, where Go links it only if it has changed.
// The target is conformance or conformance-ibmmq.
func (i installation) runner(target string) string {
	building.Lock()
	defer building.Unlock()
	path := filepath.Join(i.prefix, "obj", target)
	i.expect(0, i.command("make", "-C", "..", "BUILD="+i.prefix, "RUNNER_PREFIX="+i.prefix, path))
	return path
}

func (i installation) tool(name string, args ...string) *exec.Cmd {
	return i.command(filepath.Join(i.prefix, "bin", name), args...)
}

func (i installation) startQMgr(name string) {
	i.expect(0, i.tool("crtmqm", name))
	i.expect(0, i.tool("strmqm", name))
	i.t.Cleanup(func() { i.expect(0, i.tool("endmqm", "-i", name)) })
}

// serveDeveloper runs "emcue serve --dev" until the test ends, and returns its connection name.
func (i installation) serveDeveloper(name, adminPassword string) string {
	port, err := freePort()
	testkit.Must(i.t, err)
	command := i.tool("emcue", "serve", "--dev", "--name", name, "--listen", fmt.Sprint("127.0.0.1:", port))
	command.Env = append(slices.Clone(command.Env), "MQ_ADMIN_PASSWORD="+adminPassword)
	pipe, err := command.StdoutPipe()
	if err == nil {
		command.Stderr = command.Stdout
		err = command.Start()
	}
	testkit.Must(i.t, err)
	i.t.Cleanup(func() {
		if err := errors.Join(command.Process.Signal(syscall.SIGTERM), command.Wait()); err != nil {
			i.t.Error(err)
		}
	})
	log := ""
	for lines := bufio.NewScanner(pipe); !strings.Contains(log, "AMQ5026I"); log += lines.Text() + "\n" {
		if !lines.Scan() {
			i.t.Fatalf("%s ended before it was ready:\n%s", command, log)
		}
	}
	go func() { _, _ = io.Copy(io.Discard, pipe) }() // a full pipe would stall it
	return fmt.Sprintf("127.0.0.1(%d)", port)
}

func (i installation) mqsc(qmgr, script string) string {
	command := i.tool("runmqsc", qmgr)
	command.Stdin = strings.NewReader(script)
	return i.expect(0, command)
}

var volatile = regexp.MustCompile(`\b(ALTDATE|ALTTIME|IPPROCS|OPPROCS)\([^)]*\)`)

// definitions lists every object with its attributes and depth.
func (i installation) definitions(qmgr string) string {
	text := i.mqsc(qmgr, "DISPLAY QMGR ALL\nDISPLAY QUEUE(*) ALL\nDISPLAY TOPIC(*) ALL\nDISPLAY SUB(*) ALL\n"+
		"DISPLAY CHANNEL(*) ALL\nDISPLAY CHLAUTH(*) ALL\n")
	return strings.Join(strings.Fields(volatile.ReplaceAllString(text, "")), "\n")
}

func contains(t *testing.T, output string, patterns ...string) {
	t.Helper()
	for _, pattern := range patterns {
		if !regexp.MustCompile(pattern).MatchString(output) {
			t.Errorf("no match for %q in:\n%s", pattern, output)
		}
	}
}
