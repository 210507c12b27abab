package soak

import (
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/emcue-mq/emcue/internal/testkit"
	"github.com/emcue-mq/emcue/test/soak/internal/load"
)

const openChannel = `
ALTER QMGR CHLAUTH(DISABLED) CONNAUTH(' ')
REFRESH SECURITY TYPE(CONNAUTH)
DEFINE CHANNEL(APP) CHLTYPE(SVRCONN) MCAUSER('mqm')
`

// server is a real emcue serve, with its store on disk.
type server struct {
	testkit.Process
	t                  *testing.T
	bin, dataDir, port string
	// args follow serve.
	args []string
}

func startServer(t *testing.T, objects string) *server {
	return startServerWith(t, objects, "--listen", "127.0.0.1:0")
}

func startServerWith(t *testing.T, objects string, args ...string) *server {
	s := &server{t: t, bin: filepath.Join(testkit.Prefix(t), "bin"), dataDir: t.TempDir(), args: args}
	s.start()
	t.Cleanup(s.kill)
	s.mqsc(openChannel + objects)
	return s
}

func (s *server) launch() {
	command := exec.Command(filepath.Join(s.bin, "emcue"), append([]string{"serve"}, s.args...)...)
	command.Env = s.local()
	s.Start(s.t, command)
}

func (s *server) start() {
	s.t.Helper()
	s.launch()
	s.port = s.Await(`: listening on 127\.0\.0\.1:(\d+)\n`)[1]
}

// kill sends SIGKILL, and fails the test if anything else had ended the process.
func (s *server) kill() {
	s.t.Helper()
	s.End(syscall.SIGKILL)
	if state := s.Command.ProcessState; state.Sys().(syscall.WaitStatus).Signal() != syscall.SIGKILL {
		s.t.Fatalf("the queue manager had ended by itself, with %v", state)
	}
}

// local and overTCP return the environment of a client.
func (s *server) local() []string { return []string{"EMCUE_DATA=" + s.dataDir} }

func (s *server) overTCP() []string {
	return []string{"MQ_CONNECT_TYPE=CLIENT", "MQSERVER=APP/TCP/127.0.0.1(" + s.port + ")"}
}

func (s *server) mqsc(script string) string {
	s.t.Helper()
	command := exec.Command(filepath.Join(s.bin, "runmqsc"))
	command.Env = s.local()
	return testkit.Run(s.t, testkit.WithInput(script, command), 0)
}

func (s *server) connected(c *load.Client) bool {
	return strings.Contains(s.mqsc("DISPLAY CONN(*) APPLTAG"), "APPLTAG("+c.Name+")")
}
