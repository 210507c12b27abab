package reconnect_test

import (
	"net"
	"strings"
	"testing"

	"github.com/emcue-mq/emcue/engine"
	"github.com/emcue-mq/emcue/internal/testkit"
	"github.com/emcue-mq/emcue/mqi"
)

// The first address is a paused instance. The second is a standby that becomes active only after its first refusal.
func TestASilentAddressDoesNotHideAnInstanceThatStartsLater(t *testing.T) {
	var names []string
	listen := func() net.Listener {
		listener := testkit.Value(net.Listen("tcp", "127.0.0.1:0"))(t)
		t.Cleanup(func() { _ = listener.Close() })
		names = append(names, strings.Replace(listener.Addr().String(), ":", "(", 1)+")")
		return listener
	}
	_, standby := listen(), listen()
	started := make(chan *engine.QueueManager, 1)
	go func() {
		defer close(started)
		first, err := standby.Accept()
		if err != nil {
			return
		}
		defer first.Close()
		_ = standby.Close() // or else the start fails
		qmgr, err := engine.Start(engine.Options{Listen: []string{standby.Addr().String()}, Setup: []engine.Script{{Text: []byte(objects)}}})
		if err != nil {
			t.Error(err)
			return
		}
		started <- qmgr
	}()
	cno, cd := mqi.NewMQCNO(), mqi.NewMQCD()
	cno.Options, cno.ClientConn = mqi.MQCNO_CLIENT_BINDING, cd
	cd.ChannelName, cd.ConnectionName = "APP", strings.Join(names, ",")
	conn, err := mqi.Connx("", cno)
	_ = standby.Close() // in case nothing came
	if qmgr := <-started; qmgr != nil {
		defer func() { _ = qmgr.Stop() }()
	}
	testkit.Must(t, err)
	testkit.Must(t, conn.Disc())
}
