package engine_test

import (
	"errors"
	"fmt"
	"io"
	"net"
	"strings"
	"testing"

	"github.com/emcue-mq/emcue/engine"
	"github.com/emcue-mq/emcue/engine/internal/store"
	"github.com/emcue-mq/emcue/engine/internal/store/storetest"
	"github.com/emcue-mq/emcue/internal/format/pcf"
	"github.com/emcue-mq/emcue/internal/link"
	"github.com/emcue-mq/emcue/internal/mq"
	"github.com/emcue-mq/emcue/internal/testkit"
	"github.com/emcue-mq/emcue/internal/transport/dial"
)

func TestAListenerStartsAndStopsAndLeavesItsClients(t *testing.T) {
	port, free := takenPort(t)
	s := listen(t, engine.Options{}, fmt.Sprintf("DEFINE LISTENER(L) TRPTYPE(TCP) PORT(%d) DESCR('mine')", port))
	s.refuses("START LISTENER(L)", "another program has that port")
	s.logs("AMQ9218E")
	free()
	s.mqsc("START LISTENER(L)")
	s.logs("AMQ5026I: The listener 'L' has started")
	s.shows("DISPLAY LSSTATUS(L)", "STATUS(RUNNING)", "IPADDR(127.0.0.1)", fmt.Sprintf("PORT(%d)", port), "DESCR(mine)", "CONTROL(MANUAL)")
	s.refuses("START LISTENER(L)", "AMQ8730W")
	s.mqsc("START LISTENER(L) IGNSTATE(YES)")
	s.refuses("DELETE LISTENER(L)", "stop it first")
	s.shows("DEFINE LISTENER(TWIN) TRPTYPE(TCP) LIKE(L)\nSTART LISTENER(TWIN)", "AMQ8021I", "listener L has that port")

	s.sendPCF("DEV.QUEUE.3", mq.MQCMD_INQUIRE_LISTENER_STATUS, pcf.String(mq.MQCACH_LISTENER_NAME, "*"))
	if replies := s.readPCF(s.open("DEV.QUEUE.3")); len(replies) != 2 || parameter(t, replies[0], mq.MQIACH_PORT).Ints[0] != int64(port) {
		t.Errorf("the replies are %+v", replies)
	}

	s.address = fmt.Sprint("127.0.0.1:", port)
	client := s.client(onChannel("C"))
	s.mqsc("STOP LISTENER(L)\nDELETE LISTENER(L)")
	s.logs("AMQ5027I")
	s.turnsAway(onChannel("C"), mq.MQRC_HOST_NOT_AVAILABLE, "nothing listens")
	gives(t, client.Commit(), mq.MQRC_NONE, "")
	testkit.Must(t, s.qmgr.Stop())
	gives(t, client.Commit(), mq.MQRC_CONNECTION_BROKEN, "")
}

func TestWithNoNameTheDefaultListenerIsMeant(t *testing.T) {
	s := listen(t, engine.Options{}, fmt.Sprintf("ALTER LISTENER(SYSTEM.DEFAULT.LISTENER.TCP) TRPTYPE(TCP) PORT(%d)\nSTART LISTENER", freePort(t)))
	s.shows("DISPLAY LSSTATUS(SYSTEM.DEFAULT.LISTENER.TCP)", "STATUS(RUNNING)")
	s.sendPCF("DEV.QUEUE.3", mq.MQCMD_STOP_CHANNEL_LISTENER)
	if reply := s.readPCF(s.open("DEV.QUEUE.3"))[0]; reply.Reason != mq.MQRC_NONE {
		t.Errorf("the reply is %+v", reply)
	}
	s.refuses("STOP LISTENER", "AMQ8731W")
}

func TestOptionsListenHasAStatusAndFailsTheStart(t *testing.T) {
	s := listen(t, engine.Options{}, "")
	_, port, _ := strings.Cut(s.address, ":")
	s.shows("DISPLAY LSSTATUS(*) PORT", "LISTENER(SYSTEM.LISTENER.TCP.1)", "PORT("+port+")", "!DEV.LISTENER.TCP")
	spare := fmt.Sprint("127.0.0.1:", freePort(t))
	for address, want := range map[string]string{s.address: "another program has that port", "1414": "HOST:PORT", "127.0.0.1:70000": "invalid port"} {
		// Each attempt takes the spare port, so each failure must have freed it.
		if _, err := engine.Start(engine.Options{Name: "QM2", Listen: []string{spare, address}}); err == nil || !strings.Contains(err.Error(), want) || !strings.Contains(err.Error(), address) {
			t.Errorf("%s: %v, want %q", address, err, want)
		}
	}
	s.mqsc("STOP LISTENER(SYSTEM.LISTENER.TCP.1)")
	s.turnsAway(onChannel("C"), mq.MQRC_HOST_NOT_AVAILABLE, "nothing listens")
}

func TestControlDecidesWhichListenersStartWithTheQueueManager(t *testing.T) {
	options := engine.Options{Store: storetest.NewMemory().Backend()}
	s := listen(t, options, "")
	busy, _ := takenPort(t)
	const define = "DEFINE LISTENER(%s) TRPTYPE(TCP) IPADDR('127.0.0.1') PORT(%d) CONTROL(%s)"
	first, free := takenPort(t)
	s.mqsc(fmt.Sprintf(define, "WITH", first, "QMGR"))
	s.mqsc(fmt.Sprintf(define, "ONLY", freePort(t), "STARTONLY"))
	s.mqsc(fmt.Sprintf(define, "BYHAND", freePort(t), "MANUAL"))
	s.mqsc(fmt.Sprintf(define, "BUSY", busy, "QMGR"))
	testkit.Must(t, s.qmgr.Stop())
	free()
	s = listen(t, options, "")
	s.shows("DISPLAY LSSTATUS(*)", "(WITH)", "(ONLY)", "!BYHAND", "!BUSY")
	s.logs("The listener 'BUSY' could not start")
}

func TestNoClientGetsInUntilSetupHasFinished(t *testing.T) {
	port := freePort(t)
	script := fmt.Sprintf("%sDEFINE LISTENER(L) TRPTYPE(TCP) PORT(%d)\nSTART LISTENER(L)\nSTOP LISTENER(L)\nSTART LISTENER(L)\nPAUSE HERE\n", openChannel, port) +
		strings.Repeat("DISPLAY QLOCAL(*) ALL\n", 20) + "STOP CHANNEL(C)"
	answer := make(chan mq.Result, 1)
	qmgr, err := engine.Start(engine.Options{DeveloperObjects: true, Setup: []engine.Script{{Name: "setup", Text: []byte(script)}}, OnSetupError: func(error) {
		greeted := make(signallingHost, 1)
		go func() {
			_, result := dial.TCP(t.Context(), greeted, dial.Endpoint{Address: fmt.Sprint("127.0.0.1:", port)}, onChannel("C"))
			answer <- result
		}()
		<-greeted
	}})
	testkit.Must(t, err)
	gives(t, <-answer, mq.MQRC_CHANNEL_NOT_AVAILABLE, "is stopped")
	testkit.Must(t, qmgr.Stop())
}

func TestAFailedRequiredScriptStopsTheStartWhateverOnSetupErrorForgives(t *testing.T) {
	forgiven := 0
	_, err := engine.Start(engine.Options{Listen: []string{"127.0.0.1:0"}, OnSetupError: func(error) { forgiven++ }, Setup: []engine.Script{
		{Name: "optional", Text: []byte("NONSENSE")}, {Name: "rules", Text: []byte("NONSENSE"), Required: true},
	}})
	if err == nil || !strings.Contains(err.Error(), "rules:1") || forgiven != 1 {
		t.Errorf("got %v, with %d failures forgiven", err, forgiven)
	}
}

// signallingHost says when its client has a socket.
type signallingHost chan struct{}

func (signallingHost) Getenv(string) string   { return "" }
func (signallingHost) NewParker() link.Parker { return link.NewParker() }

func (signallingHost) Yield() {}

func (h signallingHost) Socket(fd int) (io.ReadWriteCloser, error) {
	h <- struct{}{}
	return dial.GoHost{}.Socket(fd)
}

func (s *site) sendAsStranger(data string) {
	s.t.Helper()
	conn, err := net.Dial("tcp", s.address)
	testkit.Must(s.t, err)
	_, err = io.WriteString(conn, data)
	testkit.Must(s.t, err)
	_, _ = io.Copy(io.Discard, conn) // the hang-up may be a reset
	testkit.Must(s.t, conn.Close())
}

func TestStrangersAreNamedAndCannotFloodTheLog(t *testing.T) {
	s := listen(t, engine.Options{}, "")
	s.sendAsStranger("TSH \x00\x00\x01\x0c")
	s.sendAsStranger("GET / HTTP/1.1\r\n\r\n")
	s.logs("AMQ9207E", "IBM's own channel protocol", "speaks HTTP")
	for i := range 200 {
		s.sendAsStranger(fmt.Sprintf("%03d is garbage", i))
	}
	s.turnsAway(onChannel("MISSPELT"), mq.MQRC_UNKNOWN_CHANNEL_NAME, "")
	s.client(onChannel("C"))
	testkit.Must(t, s.qmgr.Stop())
	s.logs("MISSPELT", "More peers are being refused than are logged")
	if entries := strings.Count(s.log.String(), "\n"); entries > 60 {
		t.Errorf("the log has %d entries", entries)
	}
}

func reconnectable() *link.ConnectCall {
	call := onChannel("C")
	call.Channel.Resumable = true
	return call
}

func TestOnlySomeEndsAskAClientToReconnect(t *testing.T) {
	for command, reconnects := range map[string]bool{
		"EMCUE END MODE(IMMEDIATE)": false, "EMCUE END MODE(IMMEDIATE) RECONNECT(YES)": true, "EMCUE END MODE(QUIESCE) RECONNECT(YES)": true,
		"STOP CHANNEL(C) MODE(FORCE)": false, "STOP CHANNEL(C) MODE(TERMINATE) STATUS(INACTIVE)": false, "STOP CONN(%X)": false,
	} {
		t.Run(command, func(t *testing.T) {
			s, call := listen(t, engine.Options{}, ""), reconnectable()
			client := s.client(call)
			ended := s.waitOn(client, 0)
			s.mqsc(strings.Replace(command, "%X", fmt.Sprintf("%X", call.ConnectionID[16:]), 1))
			gives(t, <-ended, mq.MQRC_CONNECTION_BROKEN, "")
			if dial.AfterBreak(client).Deliberate == reconnects {
				t.Errorf("reconnecting should be %v", reconnects)
			}
		})
	}
}

func TestAFailedStoreAsksClientsToReconnect(t *testing.T) {
	backend, watch := watched(storetest.NewMemory())
	s := listen(t, engine.Options{Store: backend}, "")
	client := s.client(reconnectable())
	ended := s.waitOn(client, 0)
	watch(func(*store.Batch) error { return errors.New("disk full") })
	s.refuses("DEFINE QLOCAL(Q)", "")
	gives(t, <-ended, mq.MQRC_CONNECTION_BROKEN, "")
	if dial.AfterBreak(client).Deliberate {
		t.Error("the client was told not to reconnect")
	}
}

func TestAQuiesceWaitsForClientsThatCannotReconnect(t *testing.T) {
	s := listen(t, engine.Options{}, "")
	testkit.Must(t, s.conn.Disc())
	s.client(reconnectable())
	client := s.client(onChannel("C"))
	ended := s.waitOn(client, mq.MQGMO_FAIL_IF_QUIESCING)
	s.mqsc("EMCUE END MODE(QUIESCE) RECONNECT(YES)")
	gives(t, <-ended, mq.MQRC_Q_MGR_QUIESCING, "")
	s.turnsAway(onChannel("C"), mq.MQRC_Q_MGR_QUIESCING, "")
	gives(t, putOn(client, openOn(t, client, "DEV.QUEUE.1"), 0, 1), mq.MQRC_NONE, "")
	gives(t, client.Disconnect(), mq.MQRC_NONE, "")
	<-s.qmgr.Done()
}
