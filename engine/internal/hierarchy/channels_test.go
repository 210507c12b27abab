package hierarchy_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/emcue-mq/emcue/engine"
	"github.com/emcue-mq/emcue/engine/internal/cluster/link/linktest"
	"github.com/emcue-mq/emcue/engine/internal/hierarchy"
	"github.com/emcue-mq/emcue/engine/internal/pubsub"
	"github.com/emcue-mq/emcue/engine/internal/security/authority"
	"github.com/emcue-mq/emcue/engine/internal/store"
	"github.com/emcue-mq/emcue/internal/testkit"
	"github.com/emcue-mq/emcue/mqi"
)

// These tests leave the moving of messages to channels, or to the cluster.

// channels is MQSC for a way to another queue manager through an alias, and for the way back.
func channels(own, other, connName string) string {
	return fmt.Sprintf(`DEFINE QLOCAL(TO.%[2]s) USAGE(XMITQ)
DEFINE QREMOTE(%[2]s) RQMNAME(%[2]s) XMITQ(TO.%[2]s)
DEFINE CHANNEL(%[1]s.%[2]s) CHLTYPE(SDR) CONNAME('%[3]s') XMITQ(TO.%[2]s) CONVERT(YES) PROPCTL(NONE) SHORTTMR(1)
DEFINE CHANNEL(%[2]s.%[1]s) CHLTYPE(RCVR)
START CHANNEL(%[1]s.%[2]s)
`, own, other, connName)
}

func TestJoinedQueueManagersShareTopicsFromTheStart(t *testing.T) {
	const nowhere = "127.0.0.1(1)"
	script := func(name, mqsc string) engine.Options {
		return engine.Options{Name: name, Setup: []engine.Script{{Name: name, Text: []byte(mqsc)}}}
	}
	w := newNetwork(t) // with no nodes, it moves nothing
	var nodes []*node
	for _, qmgr := range testkit.Value(engine.StartJoined(
		script("A", "ALTER QMGR PARENT(HUB)\n"+channels("A", "HUB", nowhere)),
		script("HUB", channels("HUB", "A", nowhere)+channels("HUB", "B", nowhere)),
		script("B", "ALTER QMGR PARENT(HUB)\n"+channels("B", "HUB", nowhere)+subscriber("OUT", "price/#", "")),
	))(t) {
		t.Cleanup(func() { _ = qmgr.Stop() })
		nodes = append(nodes, &node{network: w, name: qmgr.Name(), qmgr: qmgr, conn: testkit.Value(mqi.Conn(qmgr.Name()))(t)})
	}
	a, hub, b := nodes[0], nodes[1], nodes[2]
	a.publish("price/a", "at once")
	b.expect("OUT", "at once")

	if out := a.mqsc(`EMCUE ROUTE QUESTION('{"topic":"price/a","message":{"pubLevel":9}}')`); !strings.Contains(out, `"carries"`) || !strings.Contains(out, "A.HUB") {
		t.Errorf("the route does not lead to the parent: %s", out)
	}

	// The channel's user is an administrator, but a program has put this.
	posing := store.Builder{}.Int(1, 1).Int(2, 1).Int(3, 2).Text(4, "SPY").Int(6, 1).Text(10, "#")
	od := named(pubsub.InterBrokerQueue)
	od.ObjectQMgrName = "HUB"
	testkit.Must(t, put1(&a.conn, od, hierarchy.Format, posing, nil))
	hub.expectDead(mqi.MQRC_NOT_AUTHORIZED)
	hub.awaitRelatives("CHILD A ACTIVE", "CHILD B ACTIVE")
}

func TestAReceiverNeedsAUserWhoMayPutToTheInterBrokerQueue(t *testing.T) {
	testkit.Long(t)
	w, addresses := newNetwork(t), map[string]string{"P": testkit.FreeAddress(t), "C": testkit.FreeAddress(t)}
	serve := func(own, other, mqsc string) *node {
		_, port, _ := strings.Cut(addresses[own], ":")
		n := w.create(own, "ALTER QMGR DEADQ("+deadLetters+")\nDEFINE LISTENER(L) TRPTYPE(TCP) IPADDR('127.0.0.1') PORT("+port+")\n")
		n.mqsc("START LISTENER(L)\n" + channels(own, other, strings.Replace(addresses[other], ":", "(", 1)+")") + mqsc)
		n.deaf = true
		return n
	}
	p, c := serve("P", "C", ""), serve("C", "P", subscriber("OUT", "a", "")+"ALTER QMGR PARENT(P)")
	p.expectDead(mqi.MQRC_NOT_AUTHORIZED)
	p.awaitLog("MCAUSER")
	c.awaitLog("AMQ5821E.*MCAUSER")
	c.awaitRelatives("PARENT P STARTING")
	for _, n := range []struct {
		*node
		other string
	}{{p, "C"}, {c, "P"}} {
		n.mqsc(fmt.Sprintf(`SET AUTHREC OBJTYPE(QMGR) PRINCIPAL('relay') AUTHADD(CONNECT,INQ,SETALL)
SET AUTHREC PROFILE('SYSTEM.BROKER.**') OBJTYPE(QUEUE) PRINCIPAL('relay') AUTHADD(PUT,SETALL)
ALTER CHANNEL(%[1]s.%[2]s) CHLTYPE(RCVR) MCAUSER('relay')
STOP CHANNEL(%[1]s.%[2]s) MODE(FORCE) STATUS(INACTIVE)`, n.other, n.name))
	}
	p.awaitRelatives("CHILD C ACTIVE")
	p.publish("a", "trusted")
	c.expect("OUT", "trusted")
}

func TestAnAnonymousPeersPublicationReachesOnlyARelativesOrdinaryQueues(t *testing.T) {
	p, c := pair(t)
	c.mqsc("ALTER QMGR DEADQ(" + deadLetters + ")\nDEFINE SUB(CLOSED) TOPICSTR('price/#') DEST(SYSTEM.DEFAULT.LOCAL.QUEUE)")
	_, port, _ := strings.Cut(testkit.FreeAddress(t), ":")
	p.mqsc(`DEFINE TOPIC(PRICE) TOPICSTR('price/a')
DEFINE QALIAS(PRICE) TARGTYPE(TOPIC) TARGET(PRICE)
DEFINE CHANNEL(X.P) CHLTYPE(RCVR)
DEFINE LISTENER(L) TRPTYPE(TCP) IPADDR('127.0.0.1') PORT(` + port + `)
START LISTENER(L)`)
	stranger := newNetwork(t).create("X", channels("X", "P", "127.0.0.1("+port+")")+"DEFINE QREMOTE(PRICE) RNAME(PRICE) RQMNAME(P) XMITQ(TO.P)")
	testkit.Must(t, put1(&stranger.conn, named("PRICE"), mqi.MQFMT_STRING, []byte("unproven"), nil))
	c.expect("OUT", "unproven")
	c.awaitShown("DISPLAY QLOCAL(SYSTEM.DEFAULT.LOCAL.QUEUE) CURDEPTH", `CURDEPTH\((\d+)\)`, "0")
	c.expectDead(mqi.MQRC_NOT_AUTHORIZED)
}

func TestRelativesTalkThroughTheCluster(t *testing.T) {
	w, link := newNetwork(t), linktest.New(16<<10)
	w.cluster = func() *engine.Cluster { return link.Backend() }
	grantTo := func(member string) string {
		return fmt.Sprintf("SET AUTHREC PROFILE(%s) OBJTYPE(QUEUE) PRINCIPAL('%s:%s') AUTHADD(PUT)\n", pubsub.InterBrokerQueue, member, authority.NewDirectory(nil).Owner.User)
	}
	p, c := w.create("P", grantTo("C")), w.create("C", grantTo("P")+subscriber("OUT", "a", "")+"ALTER QMGR PARENT(P)")
	p.deaf, c.deaf = true, true
	p.awaitRelatives("CHILD C ACTIVE")
	p.publish("a", "no cluster topic")
	c.expect("OUT", "no cluster topic")
}
