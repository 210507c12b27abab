package engine_test

import (
	"context"
	"crypto/tls"
	"log/slog"
	"net"
	"strings"
	"sync"
	"testing"

	"github.com/emcue-mq/emcue/engine"
	"github.com/emcue-mq/emcue/internal/format/pcf"
	"github.com/emcue-mq/emcue/internal/link"
	"github.com/emcue-mq/emcue/internal/mq"
	"github.com/emcue-mq/emcue/internal/testkit"
	"github.com/emcue-mq/emcue/internal/transport/dial"
)

// openChannel lets anyone in on channel C, as the user app.
const openChannel = `ALTER QMGR CHLAUTH(DISABLED) CONNAUTH(' ')
REFRESH SECURITY TYPE(CONNAUTH)
DEFINE CHANNEL(C) CHLTYPE(SVRCONN) MCAUSER('app') REPLACE
`

// site is a queue manager with a listener, a log and a local connection.
type site struct {
	*rig
	t       *testing.T
	address string
	log     *logBuffer
}

type logBuffer struct {
	mu   sync.Mutex
	text strings.Builder
}

func (b *logBuffer) Write(p []byte) (int, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.text.Write(p)
}

func (b *logBuffer) String() string {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.text.String()
}

func listen(t *testing.T, options engine.Options, mqsc string) *site {
	t.Helper()
	log := new(logBuffer)
	options.DeveloperObjects, options.Listen, options.Logger = true, []string{"127.0.0.1:0"}, slog.New(slog.NewTextHandler(log, nil))
	options.Setup = []engine.Script{{Name: "setup", Text: []byte(openChannel + mqsc)}}
	qmgr, err := engine.Start(options)
	testkit.Must(t, err)
	t.Cleanup(func() { _ = qmgr.Stop() }) // a test that cares has checked it
	return &site{(&rig{t: t, qmgr: qmgr}).another(), t, qmgr.Addresses()[0], log}
}

func (s *site) logs(texts ...string) {
	s.t.Helper()
	for _, text := range texts {
		awaitCondition(s.t, text+" in the log", func() bool { return strings.Contains(s.log.String(), text) })
	}
}

func (s *site) awaitShown(command, cell string) {
	s.t.Helper()
	awaitCondition(s.t, cell, func() bool {
		out, _ := s.qmgr.MQSC(command) // a failure lacks the cell too
		return strings.Contains(out, cell)
	})
}

func dialAt(t *testing.T, address string, config *tls.Config, call *link.ConnectCall) (link.Link, mq.Result) {
	link, result := dial.TCP(context.Background(), dial.GoHost{}, dial.Endpoint{Address: address, TLS: config}, call)
	if !result.Failed() {
		t.Cleanup(link.Abandon)
	}
	return link, result
}

func onChannel(name string) *link.ConnectCall {
	return &link.ConnectCall{ApplName: "tester", Channel: &link.ChannelCall{Name: name, User: "nobody", MaxMsgLength: 4 << 20, SharedConversations: 10}}
}

func (s *site) client(call *link.ConnectCall) link.Link {
	s.t.Helper()
	link, result := dialAt(s.t, s.address, nil, call)
	gives(s.t, result, mq.MQRC_NONE, "")
	return link
}

func (s *site) turnsAway(call *link.ConnectCall, reason int32, why string) {
	s.t.Helper()
	_, result := dialAt(s.t, s.address, nil, call)
	gives(s.t, result, reason, why)
}

func gives(t *testing.T, result mq.Result, reason int32, why string) {
	t.Helper()
	if result.Reason != reason || !strings.Contains(result.Why, why) {
		t.Fatalf("got %+v, want reason %d and %q", result, reason, why)
	}
}

func openOn(t *testing.T, conn link.Link, name string) mq.Hobj {
	t.Helper()
	call := &link.OpenCall{OD: mq.OD{ObjectType: mq.MQOT_Q, ObjectName: name}, Options: mq.MQOO_INPUT_SHARED | mq.MQOO_OUTPUT}
	gives(t, conn.Open(call), mq.MQRC_NONE, "")
	return call.Handle
}

func putOn(conn link.Link, handle mq.Hobj, options int32, length int) mq.Result {
	call := &link.PutCall{Handle: handle, MD: mq.DefaultMD(), PMO: mq.DefaultPMO(), Body: make([]byte, length)}
	call.PMO.Options = options
	return conn.Put(call)
}

// waitOn starts a get that waits for ever, and returns once the queue manager shows it.
func (s *site) waitOn(conn link.Link, options int32) <-chan mq.Result {
	s.t.Helper()
	call := &link.GetCall{Handle: openOn(s.t, conn, "DEV.QUEUE.2"), MD: mq.DefaultMD(), GMO: mq.DefaultGMO()}
	call.GMO.Options, call.GMO.WaitInterval = mq.MQGMO_WAIT|options, mq.MQWI_UNLIMITED
	ended := make(chan mq.Result, 1)
	go func() { ended <- conn.Get(context.Background(), call) }()
	s.awaitShown("DISPLAY CHSTATUS(*) SUBSTATE", "SUBSTATE(MQGET)")
	return ended
}

// takenPort returns a loopback port that is in use until free is called.
func takenPort(t *testing.T) (port int, free func()) {
	t.Helper()
	holder, err := net.Listen("tcp", "127.0.0.1:0")
	testkit.Must(t, err)
	free = func() { _ = holder.Close() } // closing twice does no harm
	t.Cleanup(free)
	return holder.Addr().(*net.TCPAddr).Port, free
}

func freePort(t *testing.T) int {
	port, free := takenPort(t)
	free()
	return port
}

// channelEvent reads the next event, and checks its reason.
func (s *site) channelEvent(reason int32) *pcf.Message {
	s.t.Helper()
	queue := s.open("SYSTEM.ADMIN.CHANNEL.EVENT")
	event := s.readPCF(queue)[0]
	testkit.Must(s.t, queue.Close(0))
	if event.Command != mq.MQCMD_CHANNEL_EVENT || event.Reason != reason {
		s.t.Fatalf("the event is %+v, want reason %d", event, reason)
	}
	return event
}
