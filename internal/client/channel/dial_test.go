package channel

import (
	"testing"
	"time"

	"github.com/emcue-mq/emcue/internal/mq"
)

func TestAClientOfAQueueManagerThatFailsOverTriesTheOthersFirstAndOften(t *testing.T) {
	route := env{"MQSERVER": "APP/TCP/127.0.0.1(1),127.0.0.1(2)"}.mustFind(t, "", &mq.CNO{})
	channel := route.channels[0]
	for _, c := range []struct {
		failsOver bool
		first     int
		longest   time.Duration
	}{{false, 1, 25 * time.Second}, {true, 2, 500 * time.Millisecond}} {
		route.used.Store(&connection{channel, channel.addresses[0], c.failsOver})
		delays := route.Reconnection().Delays
		if first, longest := route.candidates()[0].to.Port, delays[len(delays)-1].Base; first != c.first || longest != c.longest {
			t.Errorf("%+v: port %d is tried first, and delays grow to %v", c, first, longest)
		}
	}
}
