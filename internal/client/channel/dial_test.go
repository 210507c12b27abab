package channel

import (
	"net"
	"strings"
	"testing"
	"time"

	"github.com/emcue-mq/emcue/engine"
	"github.com/emcue-mq/emcue/internal/mq"
	"github.com/emcue-mq/emcue/internal/wire"
)

func routeTo(t *testing.T, addresses ...string) *Route {
	for i, address := range addresses {
		addresses[i] = strings.Replace(address, ":", "(", 1) + ")"
	}
	return env{"MQSERVER": "APP/TCP/" + strings.Join(addresses, ",")}.mustFind(t, "", &mq.CNO{})
}

// The first address is a paused instance. The second is a standby that becomes active only after its first refusal.
func TestASilentAddressDoesNotHideAnInstanceThatStartsLater(t *testing.T) {
	defer func(usual []time.Duration) { rounds = usual }(rounds)
	rounds = []time.Duration{20 * time.Millisecond, 20 * time.Millisecond, time.Second, 5 * time.Second}
	listen := func() net.Listener {
		listener, err := net.Listen("tcp", "127.0.0.1:0")
		if err != nil {
			t.Fatal(err)
		}
		t.Cleanup(func() { _ = listener.Close() })
		return listener
	}
	paused, standby := listen(), listen()
	started := make(chan *engine.QueueManager, 1)
	go func() {
		defer close(started)
		first, err := standby.Accept()
		if err != nil {
			return
		}
		defer first.Close()
		_ = standby.Close() // or else the start fails
		qmgr, err := engine.Start(engine.Options{Listen: []string{standby.Addr().String()}, Setup: []engine.Script{{Text: []byte(
			"ALTER QMGR CHLAUTH(DISABLED) CONNAUTH(' ')\nREFRESH SECURITY TYPE(CONNAUTH)\nDEFINE CHANNEL(APP) CHLTYPE(SVRCONN) MCAUSER('mqm')")}}})
		if err != nil {
			t.Error(err)
			return
		}
		started <- qmgr
	}()
	link, result := routeTo(t, paused.Addr().String(), standby.Addr().String()).Dial(t.Context(), &wire.ConnectCall{}, nil)
	_ = standby.Close() // in case nothing came
	if qmgr := <-started; qmgr != nil {
		defer func() { _ = qmgr.Stop() }()
	}
	if result.Failed() {
		t.Fatal(result)
	}
	link.Abandon()
}

func TestAClientOfAQueueManagerThatFailsOverTriesTheOthersFirstAndOften(t *testing.T) {
	route := routeTo(t, "127.0.0.1:1", "127.0.0.1:2")
	channel := route.channels[0]
	for _, c := range []struct {
		failsOver bool
		first     int
		longest   time.Duration
	}{{false, 1, 25 * time.Second}, {true, 2, 500 * time.Millisecond}} {
		route.used.Store(&connection{channel, channel.addresses[0], c.failsOver})
		delays := route.Reconnection().Delays
		if first, longest := route.candidates()[0].to.port, delays[len(delays)-1].Base; first != c.first || longest != c.longest {
			t.Errorf("%+v: port %d is tried first, and delays grow to %v", c, first, longest)
		}
	}
}
