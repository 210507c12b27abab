package hierarchy_test

import (
	"bytes"
	"fmt"
	"testing"

	"github.com/emcue-mq/emcue/engine"
	"github.com/emcue-mq/emcue/engine/internal/cluster/link/linktest"
	"github.com/emcue-mq/emcue/engine/internal/enginetest"
	"github.com/emcue-mq/emcue/internal/testkit"
	"github.com/emcue-mq/emcue/mqi"
)

func TestInterestsSpreadOnceAndAreWithdrawnWithTheLastSubscriber(t *testing.T) {
	root, left, right, leaf := tree(t)
	leaf.mqsc(subscriber("A", "price/#", "") + subscriber("B", "price/#", "") + subscriber("C", "pri*", "WSCHEMA(CHAR)"))
	root.mqsc(subscriber("A", "price/#", ""))
	right.awaitProxies("ROOT price/#", "ROOT pri*")
	left.awaitProxies("LEAF price/#", "LEAF pri*", "ROOT price/#")
	leaf.awaitProxies("LEFT price/#")
	var texts []string
	for i := range 30 {
		texts = append(texts, fmt.Sprint(i))
		right.publish("price/a", texts[i], func(md *mqi.MQMD, _ *mqi.MQPMO) { md.Persistence = int32(i % 2) })
	}
	root.expect("A", texts...)
	for _, queue := range []string{"A", "B", "C"} {
		leaf.expect(queue, texts...)
	}
	leaf.mqsc("DELETE SUB(A)\nDELETE SUB(C)")
	root.awaitProxies("LEFT price/#")
	leaf.mqsc("DELETE SUB(B)")
	root.mqsc("DELETE SUB(A)")
	for _, n := range []*node{root, left, right, leaf} {
		n.awaitProxies()
	}
}

func TestScopes(t *testing.T) {
	p, c := pair(t)
	p.mqsc("DEFINE TOPIC(HOME) TOPICSTR('price/home') PUBSCOPE(QMGR)")
	c.mqsc("DEFINE TOPIC(DEAF) TOPICSTR('price/deaf') SUBSCOPE(QMGR)\nDEFINE TOPIC(ALL) TOPICSTR('all') PROXYSUB(FORCE)\n" +
		subscriber("BYTOPIC", "price/deaf", "") + subscriber("OWN", "price/a", "SUBSCOPE(QMGR)") + subscriber("SYS", "$SYS/MQ/x", ""))
	p.awaitProxies("C price/#", "C all/#")
	p.publish("price/home", "by PUBSCOPE")
	p.publish("price/deaf", "by SUBSCOPE")
	p.publish("price/a", "by option", with(mqi.MQPMO_SCOPE_QMGR))
	p.publish("price/a", "crosses")
	c.expect("OUT", "crosses")
	c.publish("price/a", "local")
	c.expect("OWN", "local")
}

func TestRetainedPublicationsReachLateSubscribersOnce(t *testing.T) {
	root, _, right, leaf := tree(t)
	right.publish("state/a", "old", with(mqi.MQPMO_RETAIN))
	right.publish("state/b", "private", with(mqi.MQPMO_RETAIN|mqi.MQPMO_SCOPE_QMGR))
	root.mqsc(subscriber("OUT", "state/#", ""))
	root.expect("OUT", "old")
	leaf.mqsc(subscriber("OUT", "state/+", ""))
	leaf.expect("OUT", "old")
	right.awaitProxies("ROOT state/#", "ROOT state/+")
	right.publish("state/a", "new", with(mqi.MQPMO_RETAIN))
	root.expect("OUT", "new")
	leaf.expect("OUT", "new")
	leaf.mqsc(subscriber("LATE", "state/a", ""))
	if _, data := leaf.get("LATE", mqi.MQGMO_PROPERTIES_FORCE_MQRFH2); !bytes.HasSuffix(data, []byte("new")) || bytes.Contains(data, []byte("Trl")) {
		t.Errorf("the late subscriber got %q", data)
	}
}

var correlID = []byte("the publisher's CorrelId")

func correlated(md *mqi.MQMD, _ *mqi.MQPMO) { md.CorrelId, md.Priority = correlID, 7 }

const publishersCorrelID = "DESTCORL(000000000000000000000000000000000000000000000000)"

func TestAPublicationArrivesWholeButForItsCorrelID(t *testing.T) {
	root, _, _, leaf := tree(t)
	for _, n := range []*node{root, leaf} {
		n.mqsc(subscriber("OUT", "a", publishersCorrelID+" SELECTOR('colour = ''red''')"))
	}
	root.awaitProxies("LEFT a")
	for _, colour := range []string{"blue", "red"} {
		handle := testkit.Value(root.conn.CrtMH(mqi.NewMQCMHO()))(t)
		testkit.Must(t, handle.SetMP(mqi.NewMQSMPO(), "colour", mqi.NewMQPD(), colour))
		testkit.Must(t, handle.SetMP(mqi.NewMQSMPO(), "mcd.Msd", mqi.NewMQPD(), "jms_text"))
		root.publish("a", "text", correlated, func(md *mqi.MQMD, pmo *mqi.MQPMO) { md.Expiry, pmo.OriginalMsgHandle = 6000, handle })
	}
	near, want := root.get("OUT", mqi.MQGMO_PROPERTIES_FORCE_MQRFH2)
	far, got := leaf.get("OUT", mqi.MQGMO_PROPERTIES_FORCE_MQRFH2)
	if !bytes.Equal(got, want) || !bytes.Contains(got, []byte(">red<")) {
		t.Errorf("it arrived as %q, want %q", got, want)
	}
	if far.Priority != 7 || far.Persistence != mqi.MQPER_PERSISTENT || far.Expiry < 1 || far.Expiry > 6000 {
		t.Errorf("it arrived with %+v", far)
	}
	if !bytes.Equal(near.CorrelId, correlID) || !bytes.Equal(far.CorrelId, make([]byte, 24)) {
		t.Errorf("the CorrelId is %q at the publisher's, and %q at the relative", near.CorrelId, far.CorrelId)
	}
}

func TestAFullTransmissionQueueLosesNothing(t *testing.T) {
	p, c := pair(t)
	p.mqsc("ALTER QLOCAL(C) MAXDEPTH(0)")
	if err := p.tryPublish("price/a", "refused"); enginetest.ReasonOf(err) != mqi.MQRC_PUBLICATION_FAILURE {
		t.Fatalf("with no DEADQ the publication gave %v", err)
	}
	p.mqsc("ALTER QMGR DEADQ(" + deadLetters + ")")
	p.publish("price/a", "dead")
	p.expectDead(mqi.MQRC_Q_FULL)
	p.mqsc("ALTER QLOCAL(C) MAXDEPTH(10)")
	p.publish("price/a", "sent")
	c.expect("OUT", "sent")
}

func TestAMalformedMessageIsADeadLetterAndBlocksNothing(t *testing.T) {
	p, c := pair(t)
	c.put(mqi.MQFMT_STRING, []byte("hello"))
	c.put("EMCUEPSH", []byte("\x01\x7fcut short"))
	p.publish("price/a", "after")
	c.expect("OUT", "after")
	c.expectDead(mqi.MQRCCF_MD_FORMAT_ERROR)
	c.expectDead(mqi.MQRCCF_RECEIVED_DATA_ERROR)
	c.awaitLog("AMQ5882E")
}

const sharePrice = "DEFINE TOPIC(PRICES) TOPICSTR('price') CLUSTER(SHOP)\n"

// withMembers returns the two members of a cluster, once A knows of B's subscription.
func withMembers(t *testing.T, forA, forB string) (w *network, a, b *node) {
	t.Helper()
	w, link := newNetwork(t), linktest.New(16<<10)
	w.cluster = func() *engine.Cluster { return link.Backend() }
	out := subscriber("OUT", "price/#", publishersCorrelID)
	a, b = w.create("A", sharePrice+out+forA), w.create("B", out+forB)
	w.cluster = nil
	a.awaitShown("DISPLAY SUB(*) SUBTYPE(PROXY)", `PROXY.(B SHOP) price/#`, "B SHOP")
	b.awaitShown("DISPLAY SUB(*) SUBTYPE(PROXY)", `PROXY.(A SHOP) price/#`, "A SHOP")
	return w, a, b
}

func TestAHierarchyJoinedToACluster(t *testing.T) {
	w, a, b := withMembers(t, way("B"), childOf("A")+way("C"))
	c := w.create("C", childOf("B")+subscriber("OUT", "price/#", publishersCorrelID)+subscriber("NEWS", "news", "")+subscriber("FAR", "price/far", ""))
	a.awaitProxies("B price/#", "B news", "B price/far")
	a.awaitShown("DISPLAY SUB(*) SUBTYPE(PROXY)", `PROXY.B SHOP (price/far)`, "price/far")
	c.awaitProxies("B price/#")
	for _, from := range []*node{a, b, c, a} {
		from.publish("price/a", "from "+from.name, correlated)
		for _, n := range []*node{a, b, c} {
			md, data := n.get("OUT", mqi.MQGMO_NO_PROPERTIES)
			if crosses := (from == c) == (n == c); string(data) != "from "+from.name || bytes.Equal(md.CorrelId, correlID) != crosses {
				t.Fatalf("%s got %q from %s, with the CorrelId %q", n.name, data, from.name, md.CorrelId)
			}
		}
	}
	a.publish("news", "is no cluster topic")
	c.expect("NEWS", "is no cluster topic")
	for _, n := range []*node{a, b, c} {
		n.mqsc("DELETE SUB(OUT)")
	}
	c.mqsc("DELETE SUB(NEWS)\nDELETE SUB(FAR)")
	for _, n := range []*node{a, b, c} {
		n.awaitShown("DISPLAY SUB(*) SUBTYPE(PROXY)", `(SYSTEM.PROXY.*)`)
	}
}

func TestAPublicationThatComesRoundAgainIsADeadLetter(t *testing.T) {
	w, a, b := withMembers(t, way("H"), childOf("H"))
	h := w.create("H", childOf("A")+way("B"))
	h.awaitProxies("A price/#", "B price/#")
	a.awaitProxies("H price/#")
	b.awaitProxies("H price/#")
	a.publish("price/a", "round")
	for range 2 { // once each way
		a.expectDead(mqi.MQRC_LOOPING_PUBLICATION)
	}
	a.awaitLog("has come round again, through A B H")
	a.awaitShown("DISPLAY QLOCAL(OUT) CURDEPTH", `CURDEPTH\((\d+)\)`, "1")
}
