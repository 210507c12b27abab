package main

import (
	"os"
	"strings"
	"syscall"
	"testing"

	"golang.org/x/sys/unix"

	"github.com/emcue-mq/emcue/internal/host/home"
	"github.com/emcue-mq/emcue/internal/link"
	"github.com/emcue-mq/emcue/internal/mq"
)

func TestWhatSurvivesKill(t *testing.T) {
	s := newSite(t)
	server := s.serve()
	c := s.connect()
	c.mqsc("DEFINE QLOCAL(ORDERS) DESCR('kept')")
	c.mqsc("DEFINE QLOCAL(IDLE)")
	c.subscribe(mq.MQSO_CREATE)
	for _, body := range []string{"consumed", "got but not committed", "untouched"} {
		c.put(queue("ORDERS"), body, mq.MQPER_PERSISTENT, mq.MQPMO_NO_SYNCPOINT)
	}
	c.put(queue("ORDERS"), "committed", mq.MQPER_PERSISTENT, mq.MQPMO_SYNCPOINT)
	s.wantReason(c.Commit(), mq.MQRC_NONE)
	c.put(queue("ORDERS"), "non-persistent", mq.MQPER_NOT_PERSISTENT, mq.MQPMO_NO_SYNCPOINT)
	c.put(topic("news"), "persistent news", mq.MQPER_PERSISTENT, mq.MQPMO_NO_SYNCPOINT)
	c.put(topic("news"), "non-persistent news", mq.MQPER_NOT_PERSISTENT, mq.MQPMO_NO_SYNCPOINT)
	orders := c.openInput("ORDERS")
	for _, options := range []int32{mq.MQGMO_NO_SYNCPOINT, mq.MQGMO_SYNCPOINT} {
		_, result := c.get(orders, options)
		s.wantReason(result, mq.MQRC_NONE)
	}
	c.put(queue("ORDERS"), "put but not committed", mq.MQPER_PERSISTENT, mq.MQPMO_SYNCPOINT)
	c.put(topic("news"), "published but not committed", mq.MQPER_PERSISTENT, mq.MQPMO_SYNCPOINT)
	waiter := s.connect()
	waiting := waiter.getLater(waiter.openInput("IDLE"), 0)

	server.signal(syscall.SIGKILL)
	server.wantEnd("signal: killed")
	s.wantReason(<-waiting, mq.MQRC_CONNECTION_BROKEN)
	s.wantStatus(home.EndedUnexpectedly)
	_, result := s.dial()
	s.wantReason(result, mq.MQRC_Q_MGR_NOT_AVAILABLE)

	s.run("strmqm", "QM1")
	c = s.connect()
	if shown := c.mqsc("DISPLAY QLOCAL(ORDERS) DESCR"); !strings.Contains(shown, "DESCR(kept)") {
		t.Errorf("the definition is now %s", shown)
	}
	c.wantMessages(c.openInput("ORDERS"), "got but not committed", "untouched", "committed")
	c.put(topic("news"), "later news", mq.MQPER_PERSISTENT, mq.MQPMO_NO_SYNCPOINT)
	c.wantMessages(c.subscribe(mq.MQSO_RESUME), "persistent news", "later news")
}

func TestEachWayToStopAtOnce(t *testing.T) {
	for name, way := range map[string]struct {
		stop   func(*site, *process)
		status home.Status
	}{
		"SIGTERM":   {func(_ *site, server *process) { server.signal(syscall.SIGTERM) }, home.EndedImmediately},
		"SIGINT":    {func(_ *site, server *process) { server.signal(syscall.SIGINT) }, home.EndedImmediately},
		"endmqm -i": {func(s *site, _ *process) { s.run("endmqm", "-i", "QM1") }, home.EndedImmediately},
		"endmqm -p": {func(s *site, _ *process) { s.run("endmqm", "-p", "QM1") }, home.EndedPreemptively},
	} {
		t.Run(name, func(t *testing.T) {
			s := newSite(t)
			server := s.serve()
			c := s.connect()
			c.mqsc("DEFINE QLOCAL(Q)")
			c.put(queue("Q"), "uncommitted", mq.MQPER_PERSISTENT, mq.MQPMO_SYNCPOINT)
			waiting := c.getLater(c.openInput("SYSTEM.DEFAULT.LOCAL.QUEUE"), 0)
			way.stop(s, server)
			s.wantReason(<-waiting, mq.MQRC_CONNECTION_BROKEN)
			server.wantLine("queue manager QM1 has ended")
			server.wantEnd("exit status 0")
			s.wantStatus(way.status)
			s.serve()
			c = s.connect()
			c.wantMessages(c.openInput("Q"))
		})
	}
}

func TestQuiescingWaitsForApplications(t *testing.T) {
	s := newSite(t)
	server := s.serve()
	c := s.connect()
	c.mqsc("DEFINE QLOCAL(Q)")
	waiting := c.getLater(c.openInput("Q"), mq.MQGMO_FAIL_IF_QUIESCING)
	s.run("endmqm", "QM1")
	s.wantReason(<-waiting, mq.MQRC_Q_MGR_QUIESCING)
	s.wantStatus(home.Quiescing)
	_, result := s.dial()
	s.wantReason(result, mq.MQRC_Q_MGR_QUIESCING)

	end := s.start(s.command("endmqm", "-w", "QM1"))
	end.wantLine("Waiting for queue manager 'QM1' to end.")
	c.put(queue("Q"), "last", mq.MQPER_PERSISTENT, mq.MQPMO_NO_SYNCPOINT)
	s.wantReason(c.Disconnect(), mq.MQRC_NONE)
	end.wantEnd("exit status 0")
	s.wantStatus(home.EndedNormally)
	server.wantEnd("exit status 0")
}

func TestQuiescingRefusesOnlyCallsThatAskForIt(t *testing.T) {
	for _, flag := range []string{"-c", "-w"} {
		t.Run(flag, func(t *testing.T) {
			s := newSite(t)
			server := s.serve()
			first, last := s.connect(), s.connect()
			first.mqsc("DEFINE QLOCAL(Q)")
			input := last.openInput("Q")
			patient := first.getLater(first.openInput("Q"), 0)
			end := s.start(s.command("endmqm", flag, "QM1"))
			s.eventually("new connections are refused", func() bool {
				conn, result := s.dial()
				if !result.Failed() {
					conn.Abandon()
				}
				return result.Reason == mq.MQRC_Q_MGR_QUIESCING
			})

			s.wantReason(last.Open(&link.OpenCall{OD: *queue("Q"), Options: mq.MQOO_OUTPUT | mq.MQOO_FAIL_IF_QUIESCING}), mq.MQRC_Q_MGR_QUIESCING)
			s.wantReason(last.tryPut(queue("Q"), "refused", mq.MQPER_PERSISTENT, mq.MQPMO_FAIL_IF_QUIESCING), mq.MQRC_Q_MGR_QUIESCING)
			_, result := last.get(input, mq.MQGMO_FAIL_IF_QUIESCING)
			s.wantReason(result, mq.MQRC_Q_MGR_QUIESCING)
			last.put(queue("Q"), "awaited", mq.MQPER_PERSISTENT, mq.MQPMO_NO_SYNCPOINT)
			s.wantReason(<-patient, mq.MQRC_NONE)

			s.wantReason(first.Disconnect(), mq.MQRC_NONE)
			last.put(queue("Q"), "committed", mq.MQPER_PERSISTENT, mq.MQPMO_SYNCPOINT)
			s.wantReason(last.Commit(), mq.MQRC_NONE)
			s.wantStatus(home.Quiescing)
			last.Abandon() // a program that dies counts as gone
			end.wantEnd("exit status 0")
			server.wantEnd("exit status 0")
			s.wantStatus(home.EndedNormally)
			s.serve()
			c := s.connect()
			c.wantMessages(c.openInput("Q"), "committed")
		})
	}
}

func TestQuiescingCanBeCutShort(t *testing.T) {
	for flag, status := range map[string]home.Status{"-i": home.EndedImmediately, "-p": home.EndedPreemptively} {
		t.Run(flag, func(t *testing.T) {
			s := newSite(t)
			server := s.serve()
			c := s.connect()
			waiting := c.getLater(c.openInput("SYSTEM.DEFAULT.LOCAL.QUEUE"), 0)
			s.run("endmqm", "-c", "QM1")
			s.wantStatus(home.Quiescing)
			s.run("endmqm", flag, "QM1")
			s.wantStatus(status)
			s.wantReason(<-waiting, mq.MQRC_CONNECTION_BROKEN)
			server.wantEnd("exit status 0")
		})
	}
}

func TestPreemptiveEndKillsAQueueManagerThatHangs(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	server := s.serve()
	server.signal(syscall.SIGSTOP)
	s.eventually("the server has stopped", func() bool { return strings.HasPrefix(s.processField(server.Process.Pid, "State"), "T") })
	if output := s.run("endmqm", "-p", "QM1"); !strings.Contains(output, "its process is being killed") {
		t.Errorf("endmqm printed %q", output)
	}
	server.wantEnd("signal: killed")
}

func TestServeFailsWhenItsStoreDoes(t *testing.T) {
	s := newSite(t)
	server := s.serve()
	c := s.connect()
	c.mqsc("DEFINE QLOCAL(Q)")
	c.put(queue("Q"), "stored", mq.MQPER_PERSISTENT, mq.MQPMO_NO_SYNCPOINT)
	const fileSizeLimit = 4096
	s.check(unix.Prlimit(server.Process.Pid, unix.RLIMIT_FSIZE, &unix.Rlimit{Cur: fileSizeLimit, Max: fileSizeLimit}, nil))
	if result := c.tryPut(queue("Q"), strings.Repeat("x", 2*fileSizeLimit), mq.MQPER_PERSISTENT, mq.MQPMO_NO_SYNCPOINT); !result.Failed() {
		t.Fatal("a put that could not be stored succeeded")
	}
	server.wantEnd("exit status 1")
	if output := server.rest(); !strings.Contains(output, "queue manager QM1 has failed") || !strings.Contains(output, syscall.EFBIG.Error()) {
		t.Errorf("serve printed %q", output)
	}
	s.wantStatus(home.EndedUnexpectedly)
	s.serve()
	c = s.connect()
	c.wantMessages(c.openInput("Q"), "stored")
}

func TestServeTakesTheDefaultOnlyIfItIsFreeAndTheQueueManagerNew(t *testing.T) {
	for name, test := range map[string]struct {
		crtmqm []string
		want   string
	}{
		"first of all":    {nil, "QM1"},
		"another default": {[]string{"-q", "OTHER"}, "OTHER"},
		"made by crtmqm":  {[]string{"QM1"}, ""},
	} {
		t.Run(name, func(t *testing.T) {
			s := newSite(t)
			if test.crtmqm != nil {
				s.run("crtmqm", test.crtmqm...)
			}
			s.serve()
			if s.root.Default() != test.want {
				t.Errorf("the default is %q, want %q", s.root.Default(), test.want)
			}
		})
	}
}

func TestStrmqmDetachesTheServer(t *testing.T) {
	s := newSite(t)
	s.run("crtmqm", "QM1")
	reader, writer, err := os.Pipe()
	s.check(err)
	command := s.command("strmqm", "QM1")
	command.Stdin, command.ExtraFiles = reader, []*os.File{reader, reader, reader}
	start := s.start(command)
	s.check(reader.Close())
	start.wantEnd("exit status 0")
	if output := start.rest(); !strings.Contains(output, "started") { // rest fails if the server holds stdout
		t.Errorf("strmqm printed %q", output)
	}
	if _, err := writer.WriteString("anyone there?"); err == nil {
		t.Error("the server holds a pipe of strmqm's caller")
	}
	s.check(writer.Close())
	_, pid := s.qm1().Status()
	if session, err := unix.Getsid(pid); err != nil || session != pid {
		t.Errorf("process %d is in session %d (%v), want its own", pid, session, err)
	}
	s.connect().mqsc("DISPLAY QMGR")
}
