package main

import (
	"fmt"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"testing"

	"github.com/emcue-mq/emcue/internal/host/home"
	"github.com/emcue-mq/emcue/internal/link"
	"github.com/emcue-mq/emcue/internal/mq"
	"github.com/emcue-mq/emcue/internal/testkit"
	"github.com/emcue-mq/emcue/internal/transport/dial"
	"github.com/emcue-mq/emcue/internal/transport/serve"
)

// verdict is how one command line should end.
type verdict struct {
	line   string
	status int
	text   string
}

// wantVerdicts runs the commands side by side, since each may wait out its patience.
func (s *site) wantVerdicts(variables []string, verdicts ...verdict) {
	s.Helper()
	var running []*process
	for _, v := range verdicts {
		words := strings.Fields(v.line)
		command := s.command(words[0], words[1:]...)
		command.Env = append(append(command.Env, "PATH="+installed("")), variables...)
		running = append(running, s.start(command))
	}
	for i, v := range verdicts {
		output := running[i].rest()
		if err := running[i].Wait(); running[i].ProcessState.ExitCode() != v.status || !strings.Contains(output, v.text) {
			s.Errorf("%s ended with %v, want status %d and %q:\n%s", v.line, err, v.status, v.text, output)
		}
	}
}

func (p *process) suspend() {
	p.site.Helper()
	p.signal(syscall.SIGSTOP)
	p.site.eventually("the process has stopped", func() bool { return strings.HasPrefix(p.site.processField(p.Process.Pid, "State"), "T") })
}

func TestASuspendedQueueManagerFailsEveryProbe(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	server := s.serveDev()
	server.suspend()
	cure := fmt.Sprint("resume it with kill -CONT ", server.Process.Pid)
	s.wantVerdicts(server.via("DEV.APP.SVRCONN"),
		verdict{"chkmqstarted", 1, cure}, verdict{"chkmqhealthy", 1, cure}, verdict{"chkmqready", 1, cure},
		verdict{"dspmq", 0, cure}, verdict{"dspmq -a -n", 0, "STATUS(STATUS NOT AVAILABLE)"},
		verdict{"emcue doctor -c", 1, "did not answer within 4s"})
	s.wantVerdicts(nil, verdict{"emcue doctor -m QM1", 1, "Fix: " + cure})

	server.signal(syscall.SIGCONT)
	s.wantVerdicts(server.via("DEV.APP.SVRCONN"),
		verdict{"chkmqstarted", 0, ""}, verdict{"chkmqhealthy", 0, ""}, verdict{"chkmqready", 0, ""},
		verdict{"dspmq", 0, "STATUS(Running)"}, verdict{"emcue doctor -c", 0, "All is well"})
}

// stuck is a queue manager that runs no command until the test ends. Unless it admits, it answers no connect either.
type stuck struct {
	link.Link
	admits bool
	freed  chan struct{}
}

func (q stuck) Connect(*link.ConnectCall, link.Peer) (link.Link, mq.Result) {
	if !q.admits {
		<-q.freed
	}
	return q, mq.OK
}

func (q stuck) Command(*link.CommandCall) mq.Result { return q.Disconnect() }
func (q stuck) Abandon()                            {}

func (q stuck) Disconnect() mq.Result {
	<-q.freed
	return mq.OK
}

// holdAs makes this process hold QM1 in a state, with a socket on which it is stuck.
func (s *site) holdAs(status home.Status, admits bool) {
	lock := testkit.Value(s.qm1().Lock())(s)
	s.check(lock.SetStatus(status))
	engine := stuck{admits: admits, freed: make(chan struct{})}
	server := testkit.Value(serve.Listen(s.qm1().Socket(), engine))(s)
	s.Cleanup(func() {
		close(engine.freed)
		s.check(server.Close())
		s.check(lock.Release())
	})
}

func TestAQueueManagerThatAcceptsAndNeverAnswersFailsEveryProbe(t *testing.T) {
	t.Parallel()
	const cause = "QM1 did not answer within 4s"
	for name, admits := range map[string]bool{"in the connect": false, "in a command": true} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := newSite(t)
			s.holdAs(home.Running, admits)
			s.wantVerdicts(nil,
				verdict{"chkmqstarted", 1, cause}, verdict{"chkmqhealthy", 1, "endmqm -p QM1"}, verdict{"chkmqready", 1, cause},
				verdict{"dspmq", 0, "STATUS(Status not available)"}, verdict{"emcue doctor -m QM1", 1, cause})
		})
	}
}

func TestASlowStartIsHealthyBesideTheSocketOfAPausedInstance(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	s.holdAs(home.Starting, false)
	s.wantVerdicts(nil, verdict{"chkmqhealthy", 0, ""}, verdict{"chkmqstarted", 1, "Starting"}, verdict{"dspmq", 0, "STATUS(Starting)"})
}

// socketlessArgument makes the test binary a queue manager's process that starts, or stands by, until its input ends.
const socketlessArgument = "hold-without-a-socket"

func init() {
	if len(os.Args) != 4 || os.Args[1] != socketlessArgument {
		return
	}

	q, err := home.Root(os.Args[2]).QMgr("QM1")
	var release func() error
	if home.Status(os.Args[3]) == home.Standby && err == nil {
		release, err = q.Enlist()
	} else if lock, lockErr := q.Lock(); lockErr == nil {
		release, err = lock.Release, lock.SetStatus(home.Starting)
	}
	if err != nil || release == nil {
		fmt.Println("cannot hold QM1:", err)
		os.Exit(1)
	}
	fmt.Println("holding")
	_, _ = os.Stdin.Read(make([]byte, 1)) // nothing comes
	_ = release()                         // the process ends
	os.Exit(0)
}

func TestAProcessWithNoSocketIsHealthyUnlessSuspended(t *testing.T) {
	t.Parallel()
	for status, end := range map[home.Status]string{home.Starting: "endmqm -p QM1", home.Standby: "kill -KILL"} {
		s := newSite(t)
		_, err := s.qm1().Create()
		s.check(err)
		command := exec.Command(os.Args[0], socketlessArgument, string(s.root), string(status))
		_, err = command.StdinPipe()
		s.check(err)
		holder := s.start(command)
		holder.wantLine("holding")
		s.wantVerdicts(nil, verdict{"chkmqhealthy", 0, ""}, verdict{"dspmq", 0, "STATUS(" + string(status) + ")"})
		holder.suspend()
		s.wantVerdicts(nil, verdict{"chkmqhealthy", 1, end}, verdict{"chkmqstarted", 1, "is suspended"})
	}
}

func TestAQueueManagerThatRefusesWorkIsHealthy(t *testing.T) {
	t.Parallel()
	for _, limit := range []string{"export EMCUE_MAX_CONNECTIONS=2", "export EMCUE_MEMORY_LIMIT=128M", "ulimit -n 200"} {
		t.Run(limit, func(t *testing.T) {
			s := newSite(t)
			go s.serveUnbounded(limit).discardOutput()
			if strings.Contains(limit, "MEMORY") {
				c, body := s.connect(), strings.Repeat("x", 1<<20)
				s.eventually("puts are refused", func() bool { return c.tryPut(queue("Q"), body, mq.MQPER_NOT_PERSISTENT, 0).Failed() })
			}
			for _, control := range []bool{false, true} { // the second kind takes the connections that are kept for commands
				s.eventually("connections are refused", func() bool {
					conn, result := dial.Local(dial.GoHost{}, s.qm1().Socket(), "QM1", &link.ConnectCall{Control: control})
					if !result.Failed() {
						t.Cleanup(conn.Abandon)
					}
					return result.Failed()
				})
			}
			s.wantVerdicts(nil, verdict{"chkmqhealthy", 0, ""}, verdict{"chkmqstarted", 0, ""}, verdict{"dspmq", 0, "STATUS(Running)"})
		})
	}
}
