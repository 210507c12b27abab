package main

import (
	"fmt"
	"os"
	"strings"
	"syscall"
	"testing"

	"github.com/emcue-mq/emcue/internal/mq"
	"github.com/emcue-mq/emcue/internal/testkit"
	"github.com/emcue-mq/emcue/mqi"
)

const (
	// waitingGetArgument turns the test binary into a program that waits in a get outside syncpoint.
	waitingGetArgument = "wait-in-get"
	awaitedQueue       = "SYSTEM.DEFAULT.LOCAL.QUEUE"
)

func init() {
	if len(os.Args) == 2 && os.Args[1] == waitingGetArgument {
		fmt.Println(waitInGet())
		os.Exit(1)
	}
}

func waitInGet() error {
	conn, err := mqi.Conn("QM1")
	if err != nil {
		return err
	}
	od, gmo := mqi.NewMQOD(), mqi.NewMQGMO()
	od.ObjectName, gmo.Options, gmo.WaitInterval = awaitedQueue, mqi.MQGMO_WAIT|mqi.MQGMO_NO_SYNCPOINT, int32(patience.Milliseconds())
	q, err := conn.Open(od, mqi.MQOO_INPUT_SHARED)
	if err == nil {
		_, err = q.Get(mqi.NewMQMD(), gmo, make([]byte, 100))
	}
	return err
}

func (s *site) startWaitingGet(c connection, env ...string) *process {
	self := testkit.Value(os.Executable())(s)
	command := s.command("emcue", waitingGetArgument)
	command.Path, command.Env = self, append(command.Env, env...)
	c.openInput(awaitedQueue) // so that there is always a handle to display
	getter := s.start(command)
	s.eventually("the get waits", func() bool {
		return strings.Contains(c.mqsc("DISPLAY QSTATUS("+awaitedQueue+") TYPE(HANDLE) HSTATE"), "HSTATE(ACTIVE)")
	})
	return getter
}

func TestAPutOutlivesAKilledGetterAndAKilledQueueManager(t *testing.T) {
	const rounds = 4
	for _, env := range []string{"EMCUE_SHARED_MEMORY=1", "EMCUE_SHARED_MEMORY=0"} {
		t.Run(env, func(t *testing.T) {
			s := newSite(t)
			server := s.serve()
			for round := range rounds {
				c := s.connect()
				getter := s.startWaitingGet(c, env)
				// Until the getter has ended, its socket is still open.
				getter.signal(syscall.SIGKILL)
				if round%2 == 0 {
					getter.wantEnd("signal: killed")
				}
				c.put(queue(awaitedQueue), "acknowledged", mq.MQPER_PERSISTENT, mq.MQPMO_NO_SYNCPOINT)
				server.signal(syscall.SIGKILL)
				server.wantEnd("signal: killed")

				server = s.serve()
				c = s.connect()
				c.wantMessages(c.openInput(awaitedQueue), "acknowledged")
			}
		})
	}
}
