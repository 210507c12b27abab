package main

import (
	"bytes"
	"context"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/emcue-mq/emcue/internal/link"
	"github.com/emcue-mq/emcue/internal/mq"
	"github.com/emcue-mq/emcue/internal/testkit"
	"github.com/emcue-mq/emcue/internal/transport/dial"
)

// unbounded lifts every limit that MQSC sets, and lets anyone in on channel C.
const unbounded = `ALTER QMGR MAXMSGL(104857600) MAXUMSGS(999999999) CHLAUTH(DISABLED) CONNAUTH(' ')
REFRESH SECURITY TYPE(CONNAUTH)
DEFINE QLOCAL(Q) MAXMSGL(104857600) MAXDEPTH(999999999)
DEFINE QLOCAL(OTHER)
DEFINE CHANNEL(C) CHLTYPE(SVRCONN) MCAUSER('app') MAXMSGL(104857600)
SET AUTHREC PROFILE(Q) OBJTYPE(QUEUE) PRINCIPAL('app') AUTHADD(ALLMQI)
SET AUTHREC OBJTYPE(QMGR) PRINCIPAL('app') AUTHADD(CONNECT)
`

// after makes a command run once a shell has prepared its process, as with ulimit.
func after(preparation string, command *exec.Cmd) *exec.Cmd {
	command.Args = append([]string{"sh", "-c", preparation + ` && exec "$@"`, "sh"}, command.Args...)
	command.Path = "/bin/sh"
	return command
}

func (s *site) serveUnbounded(preparation string) *listening {
	s.Helper()
	serve := s.command("emcue", "serve", "--mqsc", s.write("unbounded.mqsc", unbounded), "--listen", "127.0.0.1:0")
	return s.start(after(preparation, serve)).awaitListening(1)
}

// dialEither takes a socket's path or a listener's address.
func dialEither(address string) (link.Link, mq.Result) {
	if filepath.IsAbs(address) {
		return dial.Local(dial.GoHost{}, address, "QM1", &link.ConnectCall{})
	}
	channel := &link.ChannelCall{Name: "C", MaxMsgLength: mq.MaxMessageLength}
	return dial.TCP(context.Background(), dial.GoHost{}, dial.Endpoint{Address: address}, &link.ConnectCall{Channel: channel})
}

func getFrom(conn link.Link, handle mq.Hobj, options int32) ([]byte, mq.Result) {
	call := &link.GetCall{Handle: handle, MD: mq.DefaultMD(), GMO: mq.DefaultGMO(), Room: mq.MaxMessageLength}
	call.GMO.Options, call.GMO.WaitInterval = options, mq.MQWI_UNLIMITED
	result := conn.Get(context.Background(), call)
	return call.Data, result
}

func (c connection) wantServed(name, body string) {
	c.site.Helper()
	c.put(queue(name), body, mq.MQPER_PERSISTENT, 0)
	handle := c.openInput(name)
	data, result := getFrom(c, handle, 0)
	c.site.wantReason(result, mq.MQRC_NONE)
	if string(data) != body {
		c.site.Fatalf("%d bytes came back of %d", len(data), len(body))
	}
	c.site.wantReason(c.Close(&link.CloseCall{Handle: handle}), mq.MQRC_NONE)
}

const getterArgument = "wait-for-one-message"

// With getterArgument and an address, the test binary is a program that gets one message and says what it holds.
func init() {
	if len(os.Args) != 3 || os.Args[1] != getterArgument {
		return
	}
	var data []byte
	open := link.OpenCall{OD: *queue("Q"), Options: mq.MQOO_INPUT_SHARED}
	link, result := dialEither(os.Args[2])
	if !result.Failed() {
		result = link.Open(&open)
	}
	if !result.Failed() {
		data, result = getFrom(link, open.Handle, mq.MQGMO_WAIT)
	}
	fmt.Printf("got %d x with reason %d\n", bytes.Count(data, []byte("x")), result.Reason)
	os.Exit(0)
}

func TestAClientStoppedInTheMiddleOfAReplyDelaysNobody(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	server, c := s.serveUnbounded("true"), s.connect()
	self := testkit.Value(os.Executable())(s)
	long := strings.Repeat("x", 16<<20) // more than any socket buffers
	for _, address := range []string{s.qm1().Socket(), "127.0.0.1:" + server.ports[0]} {
		getter := s.start(exec.Command(self, getterArgument, address))
		s.eventually("the get waits", func() bool {
			display := link.CommandCall{Text: "DISPLAY QSTATUS(Q) TYPE(HANDLE) ALL"}
			return !c.Command(&display).Failed() && strings.Contains(display.Response, "HSTATE(ACTIVE)")
		})
		getter.signal(syscall.SIGSTOP)
		s.eventually("the getter stops", func() bool { return strings.HasPrefix(s.processField(getter.Process.Pid, "State"), "T") })
		c.put(queue("Q"), long, mq.MQPER_NOT_PERSISTENT, 0)

		for range 8 { // local connections share a few threads
			s.connect().wantServed("Q", "short")
		}
		c.wantServed("Q", long[:1<<20])
		s.runmqsc("DISPLAY CONN(*) ALL\nDISPLAY QSTATUS(Q)\nALTER QLOCAL(Q) DESCR('altered')")

		getter.signal(syscall.SIGCONT)
		getter.wantLine(fmt.Sprintf("got %d x with reason 0", len(long)))
	}
}

func TestRunningOutOfDescriptorsRefusesAndRecovers(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	server := s.serveUnbounded("ulimit -n 128")
	go server.discardOutput()
	first := s.connect()
	var last link.Link
	for {
		link, result := s.dial()
		if result.Failed() {
			s.wantReason(result, mq.MQRC_MAX_CONNS_LIMIT_REACHED)
			if !strings.Contains(result.Why, "ulimit -n") {
				t.Fatalf("the refusal is %q", result.Why)
			}
			break
		}
		last = link
		t.Cleanup(link.Abandon)
	}
	for range 200 { // peers that say nothing must not take what the store needs
		silent := testkit.Value(net.Dial("tcp", "127.0.0.1:"+server.ports[0]))(s)
		t.Cleanup(func() { _ = silent.Close() })
	}
	first.wantServed("Q", strings.Repeat("x", 10<<20))
	s.runmqsc("DISPLAY CONN(*)")
	s.wantReason(last.Disconnect(), mq.MQRC_NONE)
	s.connect().wantServed("Q", "again")
}

// discardOutput keeps a process that logs a lot from filling its pipe.
func (p *process) discardOutput() {
	for p.output.Scan() {
		continue
	}
}
