package cluster_test

import (
	"fmt"
	"net"
	"testing"

	"github.com/emcue-mq/emcue/engine"
	"github.com/emcue-mq/emcue/engine/internal/cluster/link/linktest"
	"github.com/emcue-mq/emcue/internal/testkit"
	"github.com/emcue-mq/emcue/mqi"
)

// behindAGateway returns a queue manager in no cluster, whose messages for ANY go by a bare receiver to the cluster of A and B.
func behindAGateway(t *testing.T, objects string) (outside, a, b *member) {
	network := linktest.New(frameBytes)
	_, port, _ := net.SplitHostPort(testkit.FreeAddress(t))
	joinShop := func(name, mqsc string) *member {
		return join(t, network, name, "ALTER QMGR REPOS(SHOP)\nDEFINE CHANNEL(TO."+name+") CHLTYPE(CLUSRCVR) CONNAME('127.0.0.1') CLUSTER(SHOP)\n"+mqsc)
	}
	a, b = joinShop("A", objects), joinShop("B", objects)
	gateway := joinShop("GW", `ALTER QMGR CHLAUTH(DISABLED)
DEFINE QREMOTE(ANY) RQMNAME(' ')
DEFINE CHANNEL(IN) CHLTYPE(RCVR)
DEFINE LISTENER(L) TRPTYPE(TCP) IPADDR('127.0.0.1') PORT(`+port+`)
START LISTENER(L)`)
	gateway.awaitShown("DISPLAY QCLUSTER(Q)", "TYPE(QCLUSTER)", 2)
	outside = &member{t: t, name: "OUTSIDE"}
	outside.startWith(engine.Options{Name: outside.name})
	outside.mqsc("DEFINE QLOCAL(ANY) USAGE(XMITQ)\nDEFINE CHANNEL(IN) CHLTYPE(SDR) CONNAME('127.0.0.1(" + port + ")') XMITQ(ANY)\nSTART CHANNEL(IN)")
	return outside, a, b
}

// arrivals waits for a number of messages, and returns the texts at each member.
func arrivals(a, b *member, count int) (texts [2]string) {
	for range count {
		a.await("a message", func() bool {
			for i, m := range []*member{a, b} {
				if m.shows("DISPLAY QLOCAL(Q) CURDEPTH", "CURDEPTH(0)") == 0 {
					_, text := m.get("Q")
					texts[i] += text
					return true
				}
			}
			return false
		})
	}
	return [2]string{min(texts[0], texts[1]), max(texts[0], texts[1])}
}

func TestAGatewayBindsWhatAChannelBringsAsTheQueueAsks(t *testing.T) {
	for binding, want := range map[string][2]string{"OPEN": {"", "xxyy"}, "GROUP": {"xx", "yy"}, "NOTFIXED": {"xy", "xy"}} {
		t.Run(binding, func(t *testing.T) {
			outside, a, b := behindAGateway(t, fmt.Sprintf("DEFINE QLOCAL(Q) CLUSTER(SHOP) DEFBIND(%s)", binding))
			for i, group := range []string{"x", "x", "y", "y"} {
				outside.put("ANY", "Q", group, func(md *mqi.MQMD, _ *mqi.MQPMO) {
					if binding != "NOTFIXED" {
						md.Version, md.MsgFlags, md.MsgSeqNumber, md.GroupId[0] = mqi.MQMD_VERSION_2, mqi.MQMF_MSG_IN_GROUP, int32(i%2+1), group[0]
					}
				})
			}
			if got := arrivals(a, b, 4); got != want {
				t.Errorf("got %q, want %q", got, want)
			}
		})
	}
}

func TestAnAnonymousMessageStaysSoAcrossTheCluster(t *testing.T) {
	const open = "SYSTEM.DEFAULT.LOCAL.QUEUE" // to every user of the cluster
	outside, a, b := behindAGateway(t, "DEFINE QALIAS(Q) CLUSTER(SHOP) DEFBIND(NOTFIXED) TARGET("+open+")")
	outside.put("ANY", "Q", "x")
	outside.put("ANY", "Q", "x")
	a.expectDead(lastResort, mqi.MQRC_NOT_AUTHORIZED, "x")
	b.expectDead(lastResort, mqi.MQRC_NOT_AUTHORIZED, "x")
	a.awaitLog("unauthenticated peer on channel IN of GW")
}
