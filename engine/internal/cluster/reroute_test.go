package cluster_test

import (
	"fmt"
	"math/rand/v2"
	"strconv"
	"testing"

	"github.com/emcue-mq/emcue/engine/internal/cluster/link/linktest"
	"github.com/emcue-mq/emcue/internal/testkit"
	"github.com/emcue-mq/emcue/mqi"
)

func TestOnlyUnboundMessagesLeaveAMemberThatIsAway(t *testing.T) {
	a, b, c := shop(t, steadyNetwork(), "")
	b.mqsc("DEFINE QLOCAL(ONLY) CLUSTER(SHOP)")
	refresh(b, a)
	a.mqsc("ALTER QLOCAL(" + xmitq + ") GET(DISABLED)")
	testkit.Value(putTo(a.open("WORK", mqi.MQOO_OUTPUT), "bound"))(t)
	a.put("", "ONLY", "nowhere else")
	a.expectSpread("WORK", mqi.MQOO_BIND_NOT_FIXED, "BCBC")
	b.stop()
	a.awaitShown("DISPLAY CLUSQMGR(B) STATUS", "STATUS(RETRYING)", 1)
	a.mqsc("ALTER QLOCAL(" + xmitq + ") GET(ENABLED)")
	a.crash()
	a.start("")
	a.mqsc("STOP CHANNEL(SHOP.B)") // or the restart would give B two slow beats to be heard
	c.awaitDepth("WORK", 4)
	b.start("")
	a.mqsc("START CHANNEL(SHOP.B)")
	a.put("B", "WORK", "last")
	b.expect("WORK", "bound", "last")
	b.expect("ONLY", "nowhere else")
}

func TestAMemberPassesOnWhatItsInstanceNoLongerTakes(t *testing.T) {
	a, b, c := shop(t, steadyNetwork(), "")
	a.mqsc("ALTER QLOCAL(" + xmitq + ") GET(DISABLED)")
	a.expectSpread("WORK", mqi.MQOO_BIND_NOT_FIXED, "BC")
	b.mqsc("ALTER QLOCAL(WORK) PUT(DISABLED)")
	a.mqsc("ALTER QLOCAL(" + xmitq + ") GET(ENABLED)")
	c.awaitDepth("WORK", 2)
}

func TestAForgottenMembersUnboundMessagesAreRerouted(t *testing.T) {
	a, b, c := shop(t, steadyNetwork(), "")
	a.mqsc("ALTER QLOCAL(" + xmitq + ") GET(DISABLED)")
	a.expectSpread("WORK", mqi.MQOO_BIND_NOT_FIXED, "BC")
	b.stop()
	a.mqsc("RESET CLUSTER(SHOP) ACTION(FORCEREMOVE) QMNAME(B) QUEUES(YES)\nALTER QLOCAL(" + xmitq + ") GET(ENABLED)")
	a.put("C", "WORK", "work")
	c.awaitDepth("WORK", 3)
}

func TestAForgottenMembersBatchInDoubtIsNotRerouted(t *testing.T) {
	a, b, c := shop(t, steadyNetwork(), "")
	a.stop()
	options := a.options("ALTER QMGR DEADQ(" + lastResort + ")")
	options.AllowFaults = true
	a.startWith(options)
	refresh(a, b, c)
	a.mqsc("EMCUE ADDFAULT CHANNEL(SHOP.B) BREAK(AFTER) COUNT(99999)")
	a.expectSpread("WORK", mqi.MQOO_BIND_NOT_FIXED, "BC")
	b.expect("WORK", "work")
	b.stop()
	a.mqsc("RESET CLUSTER(SHOP) ACTION(FORCEREMOVE) QMNAME(B) QUEUES(YES)")
	a.awaitSent()
	a.put("C", "WORK", "last")
	c.expect("WORK", "work", "last")
	a.awaitDepth(lastResort, 1)
}

func TestSuspensionAndStoppedChannelsOutlastARestart(t *testing.T) {
	a, b, _ := shop(t, steadyNetwork(), "")
	b.mqsc("SUSPEND QMGR CLUSTER(SHOP) MODE(FORCE)\nSTOP CHANNEL(SHOP.C)")
	b.crash()
	b.start("")
	refresh(b, a)
	b.awaitShown("DISPLAY CLUSQMGR(*) STATUS", "STATUS(STOPPED)", 2)
	a.awaitShown("DISPLAY CLUSQMGR(B) SUSPEND", "SUSPEND(YES)", 1)
	a.put("B", "WORK", "held")
	a.awaitDepth(xmitq, 1)
	b.mqsc("RESUME QMGR CLUSTER(SHOP)")
	b.expect("WORK", "held")
}

func TestEachMessageArrivesOnceWhileMembersAreKilled(t *testing.T) {
	const count = 240
	random, network := rand.New(rand.NewPCG(1, 2)), linktest.New(frameBytes)
	a, b, c := shop(t, network, "")
	for i := range count {
		a.put("", "WORK", strconv.Itoa(i))
		switch victim := []*member{a, b, c}[random.IntN(3)]; {
		case i == count/2:
			b.crash()
			a.awaitShown("DISPLAY CLUSQMGR(B) STATUS", "STATUS(RETRYING)", 1)
		case i%20 == 0 && (victim != b || i < count/2):
			victim.crash()
			victim.start("")
		}
	}
	a.awaitSent() // although B is still away
	b.start("")
	seen := map[string]int{}
	for _, m := range []*member{b, c} {
		a.put(m.name, "WORK", "last")
		for _, text := m.get("WORK"); text != "last"; _, text = m.get("WORK") {
			seen[text]++
		}
	}
	for i := range count {
		if times := seen[fmt.Sprint(i)]; times != 1 {
			t.Errorf("message %d arrived %d times", i, times)
		}
	}
}
