package soak

import (
	"bufio"
	"errors"
	"fmt"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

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
	t       *testing.T
	bin     string
	dataDir string
	process *exec.Cmd
	// ready is closed once it accepts connections, and ended once its output has ended.
	ready, ended chan struct{}
	output       strings.Builder
	port         string
}

func startServer(t *testing.T, objects string) *server {
	s := &server{t: t, bin: filepath.Join(testkit.Prefix(t), "bin"), dataDir: t.TempDir()}
	s.start()
	t.Cleanup(s.kill)
	s.mqsc(openChannel + objects)
	return s
}

func (s *server) launch() {
	s.process = exec.Command(filepath.Join(s.bin, "emcue"), "serve", "--listen", "127.0.0.1:0")
	s.process.Env = s.local()
	s.process.SysProcAttr = &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL}
	stderr, err := s.process.StderrPipe()
	testkit.Must(s.t, errors.Join(err, s.process.Start()))
	s.ready, s.ended = make(chan struct{}), make(chan struct{})
	s.output.Reset()
	go func() {
		defer close(s.ended)
		for lines := bufio.NewScanner(stderr); lines.Scan(); {
			fmt.Fprintln(&s.output, lines.Text())
			if _, port, found := strings.Cut(lines.Text(), ": listening on 127.0.0.1:"); found {
				s.port = port
				close(s.ready)
			}
		}
	}()
}

func (s *server) start() {
	s.t.Helper()
	s.launch()
	select {
	case <-s.ready:
	case <-s.ended:
		s.t.Fatalf("the queue manager did not start:\n%s", &s.output)
	case <-time.After(testkit.Patience):
		s.t.Fatal("the queue manager is stuck in its start")
	}
}

// kill sends SIGKILL, and fails the test if anything else had ended the process.
func (s *server) kill() {
	s.t.Helper()
	_ = s.process.Process.Kill() // its state is checked below
	<-s.ended
	_ = s.process.Wait() // likewise
	if state := s.process.ProcessState; state.Sys().(syscall.WaitStatus).Signal() != syscall.SIGKILL {
		s.t.Fatalf("the queue manager had ended by itself, with %v:\n%s", state, &s.output)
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
	command.Env, command.Stdin = s.local(), strings.NewReader(script)
	output, err := command.CombinedOutput()
	if err != nil {
		s.t.Fatalf("runmqsc: %v\n%s", err, output)
	}
	return string(output)
}

func (s *server) connected(c *load.Client) bool {
	return strings.Contains(s.mqsc("DISPLAY CONN(*) APPLTAG"), "APPLTAG("+c.Name+")")
}
