//go:build releases

package compat

import (
	"context"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"testing"
	"time"

	"github.com/emcue-mq/emcue/internal/testkit"
)

// user runs the programs of one build, over one transport.
type user struct {
	t                 *testing.T
	prefix, transport string
	env               []string
}

func newUser(t *testing.T, prefix, data, transport string) *user {
	env := []string{"EMCUE_DATA=" + data, "PATH=" + prefix + "/bin:" + os.Getenv("PATH"), "LD_LIBRARY_PATH=" + prefix + "/lib64"}
	if transport == socket {
		env = append(env, "EMCUE_SHARED_MEMORY=0")
	}
	return &user{t, prefix, transport, env}
}

const objects = `
DEFINE QLOCAL(Q) DEFPSIST(YES)
ALTER QMGR CHLAUTH(DISABLED) CONNAUTH(' ')
REFRESH SECURITY TYPE(CONNAUTH)
DEFINE CHANNEL(APP) CHLTYPE(SVRCONN) MCAUSER('mqm')
DEFINE LISTENER(L) TRPTYPE(TCP) CONTROL(QMGR) IPADDR('%s') PORT(%s)
START LISTENER(L)
`

// startQMgr runs QM1 from the server's build until the test ends. It returns a user of that build, and one of the client's.
func startQMgr(t *testing.T, p pairing, transport string) (admin, client *user) {
	data := t.TempDir()
	admin = newUser(t, p.server, data, sharedMemory)
	admin.expect("", "created", "crtmqm", "-q", "QM1")
	admin.expect("", "started", "strmqm")
	t.Cleanup(func() { admin.expect("", "ended", "endmqm", "-i", "QM1") })
	host, port, err := net.SplitHostPort(testkit.FreeAddress(t))
	testkit.Must(t, err)
	admin.mqsc(fmt.Sprintf(objects, host, port))
	if transport != tcp {
		return admin, newUser(t, p.client, data, transport)
	}
	client = newUser(t, p.client, t.TempDir(), transport) // with no local queue manager to fall back on
	client.env = append(client.env, fmt.Sprintf("MQSERVER=APP/TCP/%s(%s)", host, port))
	return admin, client
}

func (u *user) mqsc(script string) {
	u.t.Helper()
	u.expect(script, "All valid MQSC commands were processed", "runmqsc")
}

// sample returns the path of a C sample that is linked for the user's transport.
func (u *user) sample(name string) string {
	if u.transport == tcp {
		name += "c"
	}
	return filepath.Join(u.prefix, "samp", "bin", name)
}

func (u *user) command(words []string) *exec.Cmd {
	program := words[0]
	if !filepath.IsAbs(program) {
		program = filepath.Join(u.prefix, "bin", program)
	}
	ctx, cancel := context.WithTimeout(context.Background(), testkit.Patience) // not the test's, which ends before its clean-up
	u.t.Cleanup(cancel)
	command := exec.CommandContext(ctx, program, words[1:]...)
	command.Env, command.WaitDelay = u.env, time.Minute
	command.Cancel = func() error { return command.Process.Signal(os.Interrupt) } // so that it can clean up
	return command
}

func (u *user) expect(input, pattern string, words ...string) {
	u.t.Helper()
	u.expectStatus(0, input, pattern, words...)
}

func (u *user) expectStatus(status int, input, pattern string, words ...string) {
	u.t.Helper()
	output := testkit.Run(u.t, testkit.WithInput(input, u.command(words)), status)
	if !regexp.MustCompile(pattern).MatchString(output) {
		u.t.Errorf("%q printed no match for %q:\n%.4000s", words, pattern, output)
	}
}

// start writes input to a program in the background, and leaves its standard input open.
func (u *user) start(input string, words ...string) *testkit.Process {
	command, process := u.command(words), new(testkit.Process)
	stdin := testkit.Value(command.StdinPipe())(u.t)
	testkit.Value(fmt.Fprint(stdin, input))(u.t)
	process.Start(u.t, command)
	return process
}
