package hierarchy_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/emcue-mq/emcue/engine/internal/store"
	"github.com/emcue-mq/emcue/internal/testkit"
	"github.com/emcue-mq/emcue/mqi"
)

func TestAChildJoinsOnceThereIsAWayAndAParent(t *testing.T) {
	w := newNetwork(t)
	c := w.create("C", "ALTER QMGR PSMODE(COMPAT)")
	if out := c.mqsc("ALTER QMGR PARENT(P)"); !strings.Contains(out, "ALTER QMGR PSMODE(ENABLED)") {
		t.Errorf("there is no fix in %s", out)
	}
	c.awaitRelatives("PARENT P ERROR")
	c.mqsc("ALTER QMGR PSMODE(ENABLED)")
	c.awaitLog(`AMQ5821E.*DEFINE QLOCAL\('P'\) USAGE\(XMITQ\)`)
	c.awaitRelatives("PARENT P ERROR")
	c.mqsc(way("P"))
	c.awaitRelatives("PARENT P STARTING")
	p := w.create("P", "")
	p.awaitRelatives("CHILD C ERROR")
	p.mqsc(way("C"))
	p.awaitRelatives("CHILD C ACTIVE")
	c.awaitRelatives("PARENT P ACTIVE")
	p.awaitLog("AMQ5964I")
	c.awaitLog("AMQ5964I")
	p.awaitShown("DISPLAY PUBSUB TYPE(CHILD) ALL", `COUNT\((\w+)\)`, "NONE", "NONE")
	p.awaitShown("DISPLAY PUBSUB TYPE(LOCAL)", `QMNAME\((\w+)\)`, "P")
}

func TestALostCardIsRepeated(t *testing.T) {
	testkit.Long(t)
	w := newNetwork(t)
	c := w.create("C", childOf("P"))
	c.get("P", 0)
	w.create("P", way("C")).awaitRelatives("CHILD C ACTIVE")
}

func TestCardsDoNotPileUpBehindAStoppedChannel(t *testing.T) {
	p, c := pair(t)
	p.deaf = true
	want := []string{"C price/#"}
	for i := range 50 {
		c.mqsc(fmt.Sprintf("DEFINE SUB(S%d) TOPICSTR('t%[1]d') DEST(OUT)", i))
		want = append(want, fmt.Sprint("C t", i))
	}
	c.awaitShown("DISPLAY QLOCAL(P) CURDEPTH", `(CURDEPTH)\([12]\)`, "CURDEPTH")
	p.deaf = false
	p.awaitProxies(want...)
}

func TestLeavingAndChangingParents(t *testing.T) {
	root, left, right, leaf := tree(t)
	leaf.mqsc(subscriber("OUT", "a", ""))
	root.awaitProxies("LEFT a")
	left.deaf = true
	leaf.mqsc("ALTER QMGR PARENT(RIGHT)")
	leaf.awaitRelatives("PARENT LEFT STOPPING", "PARENT RIGHT ACTIVE")
	left.deaf = false
	leaf.awaitRelatives("PARENT RIGHT ACTIVE")
	left.awaitRelatives("PARENT ROOT ACTIVE")
	left.awaitLog("AMQ5965I")
	root.awaitProxies("RIGHT a")
	left.awaitProxies("ROOT a")
	left.publish("a", "one")
	leaf.expect("OUT", "one")
	leaf.mqsc("ALTER QMGR PARENT(' ')")
	leaf.awaitRelatives()
	right.awaitRelatives("PARENT ROOT ACTIVE")
	left.awaitProxies()
}

func TestAParentThatWouldMakeALoopRefuses(t *testing.T) {
	root, _, right, leaf := tree(t)
	root.mqsc("ALTER QMGR PARENT(LEAF)")
	root.awaitRelatives("PARENT LEAF REFUSED", "CHILD LEFT ACTIVE", "CHILD RIGHT ACTIVE")
	root.awaitLog("AMQ5822E.*the loop ROOT -> LEAF -> LEFT -> ROOT")
	leaf.awaitLog("AMQ5822E")
	leaf.awaitRelatives("PARENT LEFT ACTIVE")
	root.mqsc("ALTER QMGR PARENT(RIGHT)")
	root.awaitRelatives("PARENT RIGHT REFUSED", "CHILD LEFT ACTIVE", "CHILD RIGHT ACTIVE")
	right.awaitRelatives("PARENT ROOT ACTIVE")
	root.mqsc("ALTER QMGR PARENT(ROOT)")
	root.awaitRelatives("PARENT ROOT REFUSED", "CHILD LEFT ACTIVE", "CHILD RIGHT ACTIVE")
}

func TestALoopThatIsClosedEverywhereAtOnceIsBroken(t *testing.T) {
	w := newNetwork(t)
	nodes := []*node{w.create("A", childOf("B")+way("C")), w.create("B", childOf("C")+way("A")), w.create("C", childOf("A")+way("B"))}
	w.await(func() error {
		var all string
		for _, n := range nodes {
			all += n.mqsc("DISPLAY PUBSUB TYPE(PARENT) ALL")
		}
		if !strings.Contains(all, "STATUS(REFUSED)") {
			return fmt.Errorf("no parent has been refused: %s", all)
		}
		return nil
	})
}

func TestResetRemovesARelativeUntilItJoinsAgain(t *testing.T) {
	p, c := pair(t)
	p.mqsc("RESET QMGR TYPE(PUBSUB) CHILD(C)")
	p.awaitRelatives()
	p.awaitProxies()
	c.mqsc("REFRESH QMGR TYPE(PROXYSUB)")
	c.awaitRelatives("PARENT P REFUSED")
	c.mqsc("ALTER QMGR PARENT(P)")
	p.awaitProxies("C price/#")
	p.crash()
	c.mqsc("ALTER QMGR PARENT(' ')")
	c.awaitRelatives("PARENT P STOPPING")
	c.mqsc("RESET QMGR TYPE(PUBSUB) PARENT(P)")
	c.awaitRelatives()
	c.mqsc("ALTER QMGR PARENT(P)\nRESET QMGR TYPE(PUBSUB) PARENT(P)")
	c.awaitRelatives()
	for command, want := range map[string]string{
		"TYPE(PUBSUB) CHILD(X)": "X is not a child", "TYPE(PUBSUB)": "needs CHILD or PARENT", "TYPE(PUBSUB) CHILD(X) PARENT(Y)": "not both", "TYPE(STATISTICS)": "only TYPE(PUBSUB)",
	} {
		if _, err := c.qmgr.MQSC("RESET QMGR " + command); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("RESET QMGR %s gave %v, want %q", command, err, want)
		}
	}
}

func TestRelationsAndProxiesOutlastACrash(t *testing.T) {
	p, c := pair(t)
	p.publish("price/a", "one")
	c.crash()
	p.crash()
	p.start("")
	p.publish("price/a", "two")
	c.start("")
	p.publish("price/a", "three")
	c.expect("OUT", "one", "two", "three")
	c.awaitRelatives("PARENT P ACTIVE")
}

func TestARelativeThatIsCreatedAgainCatchesUp(t *testing.T) {
	p, c := pair(t)
	w := p.network
	p.publish("price/a", "kept", with(mqi.MQPMO_RETAIN))
	c.expect("OUT", "kept")
	c = w.create("C", childOf("P")+subscriber("OUT", "price/#", ""))
	c.expect("OUT", "kept")

	p.mqsc(subscriber("IN", "news", ""))
	c.awaitProxies("P news")
	w.settle()
	p = w.create("P", way("C")+subscriber("IN", "news", ""))
	c.publish("news", "to a parent that knows nothing")
	p.expect("IN", "to a parent that knows nothing")
	p.awaitProxies("C price/#")
	p.awaitRelatives("CHILD C ACTIVE")

	w.settle()
	p = w.create("P", way("C"))
	testkit.Must(t, new(c.xmitqs["P"]).Close(0)) // its channel starts again
	delete(c.xmitqs, "P")
	p.awaitProxies("C price/#")
	c.awaitProxies()

	w.create("C", way("P"))
	p.publish("price/a", "to one that is no child")
	p.awaitRelatives()
}

func TestAParentThatWasOnlyStoredOpensNoDoor(t *testing.T) {
	w := newNetwork(t)
	c := w.create("C", "ALTER QMGR PARENT(P)")
	c.crash()
	s := testkit.Value(store.Open(c.store.Backend()))(t)
	var earlier store.Batch
	earlier.Delete(store.Relatives, []byte("\x01P"))
	testkit.Must(t, s.Apply(&earlier))
	testkit.Must(t, s.Close())
	c.start(way("P") + "ALTER QMGR DESCR(UPGRADED)")
	p := w.create("P", way("C"))
	w.settle()
	c.awaitRelatives("PARENT P ERROR")
	p.awaitRelatives()
	c.mqsc("ALTER QMGR PARENT(P)")
	p.awaitRelatives("CHILD C ACTIVE")
}

func TestAHierarchyHasAtMost16Levels(t *testing.T) {
	testkit.Long(t)
	w := newNetwork(t)
	w.create("L1", way("L2"))
	for level := 2; level <= 17; level++ {
		above, status := fmt.Sprint("L", level-1), " ACTIVE"
		if level == 17 {
			status = " REFUSED"
		}
		w.create(fmt.Sprint("L", level), childOf(above)+way(fmt.Sprint("L", level+1))).awaitRelatives("PARENT " + above + status)
	}
	w.nodes["L17"].awaitLog("at most 16 levels")
}

func TestTheInterBrokerSubscription(t *testing.T) {
	n := newNetwork(t).create("QM1", "")
	const name = "QM1 SYSTEM.BROKER.INTER.BROKER.COMMUNICATIONS 414D51590101000000000000000000000000000000000000 SYSTEM.BROKER.ADMIN.STREAM MQ/%s/StreamSupport"
	padded := fmt.Sprintf("%-48s", "QM1")
	display := func(qmgr string) string {
		_, out, _ := strings.Cut(n.mqsc("DISPLAY SUB('"+fmt.Sprintf(name, qmgr)+"') ALL"), "AMQ8096I")
		return out
	}
	out := display(padded)
	for _, want := range []string{"SUB(" + fmt.Sprintf(name, padded) + ")", "DEST(SYSTEM.BROKER.INTER.BROKER.COMMUNICATIONS)", "DESTCORL(414D515901010", "DURABLE(YES)"} {
		if !strings.Contains(out, want) {
			t.Errorf("%s is missing from %s", want, out)
		}
	}
	if display(padded[:41]) != out {
		t.Error("it is not found with fewer blanks")
	}
	n.crash()
	n.start("")
	if again := display(padded); again != out {
		t.Errorf("it has changed from %s to %s", out, again)
	}
	n.mqsc("ALTER SUB('" + fmt.Sprintf(name, padded) + "') USERDATA(KEPT)")
	n.crash()
	n.start("")
	n.awaitShown("DISPLAY SUB(QM1*) USERDATA", `USERDATA\((.*?)\)`, "KEPT")
}
