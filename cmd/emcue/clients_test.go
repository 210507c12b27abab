package main

import (
	"errors"
	"fmt"
	"regexp"
	"strings"
	"syscall"
	"testing"

	"github.com/emcue-mq/emcue/internal/testkit"
	"github.com/emcue-mq/emcue/mqi"
)

// listening is a serve that has announced its listeners.
type listening struct {
	*process
	ports []string
	// log is what it has printed so far.
	log string
}

var announcedPort = regexp.MustCompile(`listening on 127\.0\.0\.1:(\d+)`)

func (p *process) awaitListening(count int) *listening {
	p.site.Helper()
	l := &listening{process: p}
	for len(l.ports) < count || strings.Count(l.log, "AMQ5026I: ") < count {
		if !p.output.Scan() {
			p.site.Fatalf("serve is not listening (%v):\n%s", p.output.Err(), l.log)
		}
		l.log += p.output.Text() + "\n"
		if match := announcedPort.FindStringSubmatch(p.output.Text()); match != nil {
			l.ports = append(l.ports, match[1])
		}
	}
	return l
}

func (l *listening) stop() {
	l.site.Helper()
	l.signal(syscall.SIGTERM)
	l.log += l.rest()
	l.wantEnd("exit status 0")
}

func (l *listening) via(channel string) []string { return mqserver(channel, l.ports[0]) }

func mqserver(channel, port string) []string {
	return []string{fmt.Sprintf("MQSERVER=%s/TCP/127.0.0.1(%s)", channel, port)}
}

// wantOutcome runs a command with more variables and some input, and checks its status and a part of its output.
func (s *site) wantOutcome(variables []string, input string, status int, text, name string, args ...string) {
	s.Helper()
	command := s.command(name, args...)
	command.Env = append(append(command.Env, "PATH="+installed("")), variables...)
	testkit.Run(s, testkit.WithInput(input, command), status, text)
}

func TestAdministeringRemotely(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	setup := s.write("setup.mqsc", `DEFINE CHANNEL(ADMIN) CHLTYPE(SVRCONN)
		SET CHLAUTH(ADMIN) TYPE(BLOCKUSER) USERLIST('nobody')
		SET CHLAUTH(ADMIN) TYPE(ADDRESSMAP) ADDRESS('*') USERSRC(CHANNEL) CHCKCLNT(REQUIRED)
		ALTER QMGR AUTHOREV(ENABLED)`)
	server := s.start(s.command("emcue", "serve", "--mqsc", setup, "--listen", "127.0.0.1:0", "--listen", "127.0.0.1:0")).awaitListening(2)
	remote := append(server.via("ADMIN"), "EMCUE_DATA="+t.TempDir())
	s.wantOutcome(nil, "first secret\n", 0, "is set", "emcue", "user", "add", "--group", "mqm", "boss")

	const grant = "SET AUTHREC OBJTYPE(QMGR) PRINCIPAL('ann') AUTHADD(CONNECT)\n"
	s.wantOutcome(remote, "wrong\n"+grant, 20, "AMQ8135E", "runmqsc", "-c", "-u", "boss", "QM1")
	s.wantOutcome(remote, grant, 20, "AMQ8135E", "runmqsc", "-c", "QM1")
	s.wantOutcome(remote, "first secret\r\n"+grant, 0, "One MQSC command read", "runmqsc", "-cuboss", "QM1")
	s.wantOutcome(nil, "", 0, "connect", "dspmqaut", "-t", "qmgr", "-p", "ann")
	s.wantOutcome(mqserver("ADMIN", server.ports[1]), "first secret", 0, "AMQ8862I", "runmqsc", "-c", "-u", "boss", "-f", s.write("grant.mqsc", grant))
	s.wantOutcome(server.via("ABSENT"), "", 20, "AMQ9520E", "runmqsc", "-c")

	s.wantOutcome(remote, "first secret\nsecond\n", 0, "is set", "emcue", "user", "add", "-c", "-u", "boss", "ann")
	s.wantOutcome(remote, "first secret\n", 0, "ann\nboss\tmqm\n", "emcue", "user", "list", "-c", "-u", "boss")
	s.wantOutcome(remote, "second\nmine\n", 1, "AMQ8135E", "emcue", "user", "add", "-c", "-u", "ann", "boss")
	s.wantOutcome(remote, "first secret\n", 0, "Not Authorized", "amqsevt", "-c", "-u", "boss", "-w", "0", "-q", "SYSTEM.ADMIN.QMGR.EVENT")
	s.wantOutcome(remote, "first secret\n", 0, "DEFINE CHANNEL('ADMIN')", "dmpmqcfg", "-c", "default", "-u", "boss", "-t", "channel")
	s.wantOutcome(remote, "wrong\n", 119, "AMQ8135E", "dmpmqcfg", "-c", "default", "-u", "boss")
	for report, text := range map[string]string{"why": "is wrong", "topics": "SYSTEM.BASE.TOPIC", "subs": "subscription", "audit": "no grant"} {
		s.wantOutcome(remote, "first secret\n", 0, text, "emcue", report, "-c", "-u", "boss")
	}
	// Without -c, MQSERVER must not send a tool to another machine.
	s.wantOutcome(remote, "first secret\n"+grant, 20, "given -c", "runmqsc", "-u", "boss", "QM1")
	s.wantOutcome(remote, "first secret\n", 16, "given -c", "dmpmqcfg", "-u", "boss", "-m", "QM1")
	s.wantOutcome(remote, "first secret\n", 2, "given -c", "emcue", "subs", "-u", "boss", "-m", "QM1")
	s.wantOutcome(remote, "first secret\n", 1, "no queue manager QM1", "amqsevt", "-u", "boss", "-m", "QM1", "-w", "0")
	s.wantOutcome(remote, "", 20, "no queue manager QM1", "runmqtrm", "-m", "QM1")
	s.wantOutcome(remote, "first secret\n", 0, "is removed", "emcue", "user", "remove", "-c", "-u", "boss", "ann")
	s.wantOutcome(remote, "second\n", 20, "AMQ8135E", "runmqsc", "-c", "-u", "ann")
}

// freePort is for the commands that, like IBM's, cannot be told to pick one.
func (s *site) freePort() string {
	return strings.TrimPrefix(testkit.FreeAddress(s), "127.0.0.1:")
}

func TestRunmqlsrListensUntilItIsEnded(t *testing.T) {
	s := newSite(t)
	s.run("crtmqm", "-q", "QM1")
	port := s.freePort()
	args := []string{"-t", "TCP", "-i", "127.0.0.1", "-p", port, "-m", "QM1"}
	s.wantOutcome(nil, "", 40, "AMQ8146E", "runmqlsr", args...)
	s.wantOutcome(nil, "", 0, "No IBM MQ listeners", "endmqlsr")
	s.wantOutcome(nil, "", 39, "give -t tcp", "runmqlsr", "-t", "lu62")
	s.run("strmqm")
	start := func() *process {
		listener := s.start(s.command("runmqlsr", args...))
		listener.wantLine("AMQ5026I")
		s.wantOutcome(mqserver("ABSENT", port), "", 20, "AMQ9520E", "runmqsc", "-c")
		return listener
	}
	for _, end := range []func(*process){
		func(listener *process) { listener.signal(syscall.SIGTERM) },
		func(*process) { s.run("endmqlsr", "-w", "-m", "QM1") },
	} {
		listener := start()
		s.wantOutcome(nil, "", 71, "already listens", "runmqlsr", args...)
		end(listener)
		listener.wantEnd("exit status 0")
		s.wantOutcome(nil, "DISPLAY LSSTATUS(*)\nDISPLAY LISTENER(RUNMQLSR*)", 10, "2 valid MQSC commands could not be processed", "runmqsc")
	}
	listener := start()
	s.run("endmqm", "-w", "QM1") // which does not wait for runmqlsr
	listener.wantEnd("exit status 0")
}

func TestOnlyEndmqmRMakesAClientReconnectCONN039(t *testing.T) {
	s := newSite(t)
	port := s.freePort()
	serve := func() *listening {
		command := s.command("emcue", "serve", "--dev", "--listen", "127.0.0.1:"+port)
		command.Env = append(command.Env, "EMCUE_CONTAINER_ROOT="+s.tmp)
		return s.start(command).awaitListening(1)
	}
	server := serve()
	cno := mqi.NewMQCNO()
	cno.Options, cno.ClientConn = mqi.MQCNO_CLIENT_BINDING|mqi.MQCNO_RECONNECT, mqi.NewMQCD()
	cno.ClientConn.ChannelName, cno.ClientConn.ConnectionName = "DEV.APP.SVRCONN", "127.0.0.1("+port+")"
	client := testkit.Value(mqi.Connx("QM1", cno))(s)
	defer func() { _ = client.Disc() }() // it is broken by then
	openAfter := func(flags ...string) error {
		s.run("endmqm", append(flags, "QM1")...)
		server.wantEnd("exit status 0")
		server = serve()
		od := mqi.NewMQOD()
		od.ObjectName = "DEV.QUEUE.1"
		_, err := client.Open(od, mqi.MQOO_OUTPUT)
		return err
	}
	s.check(openAfter("-i", "-r"))
	s.check(openAfter("-w", "-s"))
	if refusal, is := errors.AsType[*mqi.MQReturn](openAfter("-i")); !is || refusal.MQRC != mqi.MQRC_CONNECTION_BROKEN {
		t.Errorf("after a plain endmqm the client got %v", refusal)
	}
}

func TestCrtmqmDefinesAListenerWithoutStartingIt(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	s.run("crtmqm", "-p", "1", "QM1")
	// The script runs before listeners start, and keeps this one from doing so.
	keep := s.write("keep.mqsc", "DEFINE LISTENER(COPY) TRPTYPE(TCP) LIKE(SYSTEM.LISTENER.TCP.1) CONTROL(MANUAL)\nDELETE LISTENER(SYSTEM.LISTENER.TCP.1)")
	s.start(s.command("emcue", "serve", "--mqsc", keep)).wantLine("is ready")
	s.wantOutcome(nil, "DISPLAY LISTENER(COPY) PORT", 0, "PORT(1)", "runmqsc", "QM1")
}
