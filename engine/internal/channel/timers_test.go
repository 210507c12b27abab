package channel

import (
	"net/netip"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/emcue-mq/emcue/engine/internal/qmgr"
	"github.com/emcue-mq/emcue/internal/attr"
	"github.com/emcue-mq/emcue/internal/link"
	"github.com/emcue-mq/emcue/internal/mq"
)

// These tests run on synctest's clock, so their sleeps take no time.

const channelName = "SYSTEM.DEF.SVRCONN"

type client struct {
	link.NetworkPeer
	*Instance
	inCall, asked, broken atomic.Bool
}

func (c *client) InCall() bool { return c.inCall.Load() }
func (c *client) AskToEnd()    { c.asked.Store(true) }

func (c *client) Break(link.Notice) <-chan struct{} {
	c.broken.Store(true)
	return nil
}

func connect(t *testing.T, disconnectAfter int32) *client {
	manager, err := qmgr.Open(qmgr.Config{Name: "QM1"})
	if err != nil {
		t.Fatal(err)
	}
	var result mq.Result
	c := new(client)
	definition := manager.Lookup(attr.ClassChannel, channelName).With(attr.Int(mq.MQIACH_DISC_INTERVAL, disconnectAfter))
	if c.Instance, result = New(manager, nil).Begin(definition, &c.NetworkPeer, c); result.Failed() {
		t.Fatal(result)
	}
	t.Cleanup(c.End)
	return c
}

func (c *client) after(t *testing.T, wait time.Duration, broken bool) {
	t.Helper()
	time.Sleep(wait)
	synctest.Wait()
	if c.broken.Load() != broken {
		t.Fatalf("broken should be %v", broken)
	}
}

func TestDISCINTCountsOnlyTheTimeBetweenCalls(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c := connect(t, 100)
		for range 5 {
			c.after(t, 99*time.Second, false)
			c.Traffic.Calls.Add(1)
		}
		c.inCall.Store(true)
		c.after(t, 1004*time.Second, false) // ends just before a look
		c.inCall.Store(false)
		c.after(t, 99*time.Second, false)
		c.after(t, 26*time.Second, true)
	})
}

func TestAQuiesceEndsAClientThatDoesNotGo(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c := connect(t, 0)
		c.after(t, time.Hour, false)
		if result := c.network.StopChannel(c.object, qmgr.ChannelStop{}); result.Failed() || !c.asked.Load() {
			t.Fatalf("got %+v, and asked is %v", result, c.asked.Load())
		}
		c.after(t, quiesceGrace-time.Second, false)
		c.after(t, time.Second, true)
	})
}

func TestAQuotaPassesRepeatsAndIsRenewed(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var q quota
		first := netip.MustParseAddr("127.0.0.1")
		from := first
		for range quotaEntries {
			q.allows(from, "why")
			from = from.Next()
		}
		if q.allows(from, "why") || !q.allows(first, "why") {
			t.Error("a full quota should pass only repeats")
		}
		time.Sleep(quotaInterval)
		if !q.allows(from, "why") {
			t.Error("the quota was not renewed")
		}
	})
}
