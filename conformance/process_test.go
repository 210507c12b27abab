package main

import (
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
	return testkit.Run(i.t, command, status)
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
	command := i.tool("emcue", "serve", "--dev", "--name", name, "--listen", "127.0.0.1:0")
	command.Env = append(slices.Clone(command.Env), "MQ_ADMIN_PASSWORD="+adminPassword)
	var server testkit.Process
	server.Start(i.t, command)
	i.t.Cleanup(func() {
		server.End(syscall.SIGTERM)
		if !command.ProcessState.Success() {
			i.t.Errorf("%s ended with %v", command, command.ProcessState)
		}
	})
	server.Await("AMQ5026I")
	return "127.0.0.1(" + server.Await(`listening on 127\.0\.0\.1:(\d+)\D`)[1] + ")"
}

func (i installation) mqsc(qmgr, script string) string {
	return i.expect(0, testkit.WithInput(script, i.tool("runmqsc", qmgr)))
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
