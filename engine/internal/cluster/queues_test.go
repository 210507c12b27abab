package cluster_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/emcue-mq/emcue/engine/internal/cluster/link/linktest"
	"github.com/emcue-mq/emcue/internal/testkit"
	"github.com/emcue-mq/emcue/mqi"
)

// receiver is MQSC that puts a member in a cluster.
func receiver(cluster, member, more string) string {
	return fmt.Sprintf("DEFINE CHANNEL(%[1]s.%[2]s) CHLTYPE(CLUSRCVR) CONNAME('127.0.0.1(1)') CLUSTER(%[1]s) %[3]s\n", cluster, member, more)
}

// steadyNetwork beats so slowly that no member seems to be away unless it has said so.
func steadyNetwork() *linktest.Network {
	network := linktest.New(frameBytes)
	network.Pace = 5 * time.Second
	return network
}

// shop returns the members A, B and C of the cluster SHOP. B and C have the queue WORK, with more attributes.
func shop(t *testing.T, network *linktest.Network, more string) (a, b, c *member) {
	t.Helper()
	work := "DEFINE QLOCAL(WORK) CLUSTER(SHOP) MAXDEPTH(99999) " + more
	a = join(t, network, "A", receiver("SHOP", "A", "")+"ALTER QMGR REPOS(SHOP)")
	b, c = join(t, network, "B", receiver("SHOP", "B", "")+work), join(t, network, "C", receiver("SHOP", "C", "")+work)
	refresh(a, b, c)
	return a, b, c
}

// refresh returns once each member knows the others' definitions.
func refresh(members ...*member) {
	for range 2 {
		for _, m := range members {
			m.mqsc("REFRESH CLUSTER(*)")
		}
	}
}

func (m *member) open(queue string, options int32) mqi.MQObject {
	m.t.Helper()
	return testkit.Value(m.conn.Open(queueAt("", queue), options))(m.t)
}

// putTo returns the queue manager that was chosen.
func putTo(queue mqi.MQObject, text string, tweaks ...tweak) (string, error) {
	md, pmo := mqi.NewMQMD(), mqi.NewMQPMO()
	md.Version, md.Persistence, pmo.Options = mqi.MQMD_VERSION_2, mqi.MQPER_PERSISTENT, 0
	for _, change := range tweaks {
		change(md, pmo)
	}
	err := queue.Put(md, pmo, []byte(text))
	return strings.TrimSpace(pmo.ResolvedQMgrName), err
}

// spread puts some messages through a new handle, and returns the queue managers that were chosen.
func (m *member) spread(queue string, options int32, count int) (chosen string) {
	m.t.Helper()
	o := m.open(queue, mqi.MQOO_OUTPUT|options)
	defer func() { _ = o.Close(0) }()
	for range count {
		chosen += testkit.Value(putTo(o, "work"))(m.t)
	}
	return chosen
}

func (m *member) expectSpread(queue string, options int32, want string) {
	m.t.Helper()
	got := m.spread(queue, options, len(want))
	for _, name := range want + got {
		if strings.Count(got, string(name)) != strings.Count(want, string(name)) {
			m.t.Fatalf("the puts to %s went to %s, want %s in any order", queue, got, want)
		}
	}
}

func wantReason(t *testing.T, what string, err error, reason int32) {
	t.Helper()
	if failure := new(mqi.MQReturn); !errors.As(err, &failure) || failure.MQRC != reason {
		t.Fatalf("%s gave %v, want reason %d", what, err, reason)
	}
}

func (m *member) refusesOpen(qmgr, queue string, options, reason int32) {
	m.t.Helper()
	_, err := m.conn.Open(queueAt(qmgr, queue), options)
	wantReason(m.t, "opening "+queue, err, reason)
}

func TestBindingSaysWhenAnInstanceIsChosen(t *testing.T) {
	a, b, c := shop(t, steadyNetwork(), "")
	a.expectSpread("WORK", 0, "BBB")
	a.expectSpread("WORK", mqi.MQOO_BIND_ON_OPEN, "CCC")
	a.expectSpread("WORK", mqi.MQOO_BIND_NOT_FIXED, "BCBC")
	a.mqsc("DEFINE QALIAS(ANY) TARGET(WORK) DEFBIND(NOTFIXED)")
	a.expectSpread("ANY", 0, "BC")

	o, chosen := a.open("WORK", mqi.MQOO_OUTPUT|mqi.MQOO_BIND_ON_GROUP), ""
	for _, flags := range []int32{mqi.MQMF_MSG_IN_GROUP, mqi.MQMF_LAST_MSG_IN_GROUP, mqi.MQMF_MSG_IN_GROUP, mqi.MQMF_LAST_MSG_IN_GROUP, 0, 0} {
		chosen += testkit.Value(putTo(o, "part", with(mqi.MQPMO_LOGICAL_ORDER), func(md *mqi.MQMD, _ *mqi.MQPMO) { md.MsgFlags = flags }))(t)
	}
	if chosen != "BBCCBC" {
		t.Errorf("two groups and two single messages went to %s", chosen)
	}
	b.awaitDepth("WORK", 9)
	c.awaitDepth("WORK", 9)
}

func TestAttributesSteerTheWork(t *testing.T) {
	const each = mqi.MQOO_BIND_NOT_FIXED
	a, b, c := shop(t, steadyNetwork(), "")
	for _, step := range []struct {
		on            *member
		do, want, end string
	}{
		{b, "ALTER QLOCAL(WORK) PUT(DISABLED)", "CC", "ALTER QLOCAL(WORK) PUT(ENABLED)"},
		{b, "ALTER QLOCAL(WORK) CLWLRANK(1)", "BB", "ALTER QLOCAL(WORK) CLWLRANK(0)"},
		{c, "ALTER CHANNEL(SHOP.C) CHLTYPE(CLUSRCVR) CLWLPRTY(1)", "CC", "ALTER CHANNEL(SHOP.C) CHLTYPE(CLUSRCVR) CLWLPRTY(0)"},
		{c, "SUSPEND QMGR CLUSTER(SHOP)", "BB", "RESUME QMGR CLUSTER(SHOP)"},
		{b, "STOP CHANNEL(SHOP.B)", "CC", "START CHANNEL(SHOP.B)"},
		{a, "STOP CHANNEL(SHOP.C)", "BB", "START CHANNEL(SHOP.C)"},
		{a, "DEFINE QLOCAL(WORK) CLUSTER(SHOP)", "AA", ""},
		{a, "ALTER QLOCAL(WORK) PUT(DISABLED)", "BC", "ALTER QLOCAL(WORK) PUT(ENABLED)"},
		{a, "ALTER QMGR CLWLUSEQ(ANY)", "AABC", "DELETE QLOCAL(WORK) PURGE"},
		{b, "ALTER CHANNEL(SHOP.B) CHLTYPE(CLUSRCVR) CLWLWGHT(25)", "BCCBCC", ""},
	} {
		t.Log(step.do)
		step.on.mqsc(step.do)
		refresh(step.on, a)
		a.expectSpread("WORK", each, step.want)
		a.awaitSent()
		step.on.mqsc(step.end)
		refresh(step.on, a)
	}
}

func TestOpeningAQueueThatOnlyOthersHave(t *testing.T) {
	a, b, c := shop(t, steadyNetwork(), "DEFPSIST(YES) DEFPRTY(7)")
	a.mqsc("DEFINE QALIAS(NEAR) TARGET(WORK)")
	a.refusesOpen("", "WORK", mqi.MQOO_INPUT_SHARED, mqi.MQRC_UNKNOWN_OBJECT_NAME)
	a.refusesOpen("", "WORK", mqi.MQOO_SET, mqi.MQRC_UNKNOWN_OBJECT_NAME)
	a.refusesOpen("A", "WORK", mqi.MQOO_OUTPUT, mqi.MQRC_UNKNOWN_OBJECT_NAME)
	a.refusesOpen("", "NEAR", mqi.MQOO_BROWSE, mqi.MQRC_UNKNOWN_ALIAS_BASE_Q)

	inquired := a.open("WORK", mqi.MQOO_INQUIRE)
	if got := testkit.Value(inquired.Inq([]int32{mqi.MQIA_Q_TYPE, mqi.MQIA_DEF_PRIORITY}))(t); got[mqi.MQIA_Q_TYPE] != mqi.MQQT_CLUSTER || got[mqi.MQIA_DEF_PRIORITY] != int32(7) {
		t.Errorf("MQINQ gave %v", got)
	}
	_, err := inquired.Inq([]int32{mqi.MQIA_CURRENT_Q_DEPTH})
	wantReason(t, "asking for the depth", err, mqi.MQRC_SELECTOR_NOT_FOR_TYPE)

	bound, unbound := a.open("WORK", mqi.MQOO_OUTPUT), a.open("WORK", mqi.MQOO_OUTPUT|mqi.MQOO_BIND_NOT_FIXED)
	testkit.Value(putTo(bound, "defaults", func(md *mqi.MQMD, _ *mqi.MQPMO) { md.Persistence = mqi.MQPER_PERSISTENCE_AS_Q_DEF }))(t)
	if md, _ := b.get("WORK"); md.Persistence != mqi.MQPER_PERSISTENT || md.Priority != 7 {
		t.Errorf("the message has persistence %d and priority %d", md.Persistence, md.Priority)
	}

	for _, step := range []struct {
		do                   string
		open, bound, unbound int32
	}{
		{"ALTER QLOCAL(WORK) PUT(DISABLED)", mqi.MQRC_CLUSTER_PUT_INHIBITED, mqi.MQRC_PUT_INHIBITED, mqi.MQRC_CLUSTER_PUT_INHIBITED},
		{"ALTER QLOCAL(WORK) CLUSTER(' ')", mqi.MQRC_UNKNOWN_OBJECT_NAME, mqi.MQRC_CLUSTER_RESOLUTION_ERROR, mqi.MQRC_NO_DESTINATIONS_AVAILABLE},
	} {
		b.mqsc(step.do)
		c.mqsc(step.do)
		refresh(a, b, c)
		a.refusesOpen("", "WORK", mqi.MQOO_OUTPUT, step.open)
		_, err = putTo(bound, "refused")
		wantReason(t, "a bound put", err, step.bound)
		_, err = putTo(unbound, "refused")
		wantReason(t, "an unbound put", err, step.unbound)
	}
}

func TestAMemberThatCannotAskDoesNotCallAQueueUnknown(t *testing.T) {
	network := linktest.New(frameBytes)
	network.SetDown(true)
	join(t, network, "A", receiver("SHOP", "A", "")).refusesOpen("", "WORK", mqi.MQOO_OUTPUT, mqi.MQRC_CLUSTER_RESOLUTION_ERROR)
}

func TestAGatewayJoinsClustersThatCannotSeeEachOther(t *testing.T) {
	network := steadyNetwork()
	_, b, c := shop(t, network, "")
	gateway := join(t, network, "G", `DEFINE NAMELIST(BOTH) NAMES(SHOP,BANK)
DEFINE CHANNEL(TO.G) CHLTYPE(CLUSRCVR) CONNAME('127.0.0.1(1)') CLUSNL(BOTH)
DEFINE QALIAS(ORDERS) TARGET(WORK) CLUSTER(BANK)
DEFINE QREMOTE(ANY.SHOP) CLUSNL(BOTH)
DEFINE QREMOTE(X) RQMNAME(X) CLUSTER(SHOP)`)
	x := join(t, network, "X", receiver("BANK", "X", "")+"DEFINE QLOCAL(REPORTS)")
	plain := join(t, network, "PLAIN", "DEFINE QLOCAL(IN) CLUSTER(SHOP)")
	b.mqsc(sharePrice + "DEFINE QREMOTE(REPORTS.AT.X) RNAME(REPORTS) RQMNAME(X)")
	refresh(b, c, gateway, x, plain)

	x.refusesOpen("", "WORK", mqi.MQOO_OUTPUT, mqi.MQRC_UNKNOWN_OBJECT_NAME)
	x.refusesOpen("B", "WORK", mqi.MQOO_OUTPUT, mqi.MQRC_UNKNOWN_REMOTE_Q_MGR)
	x.refuses("DISPLAY TCLUSTER(*)", "not found")
	x.refuses("DISPLAY CLUSQMGR(B)", "not found")
	x.put("", "ORDERS", "by alias")
	b.expect("WORK", "by alias")
	x.put("ANY.SHOP", "WORK", "by queue manager alias")
	c.expect("WORK", "by queue manager alias")
	b.put("", "REPORTS.AT.X", "back")
	x.expect("REPORTS", "back")

	// A member with no definitions is reached by name, and has no part in cluster queues.
	plain.refusesOpen("", "WORK", mqi.MQOO_OUTPUT, mqi.MQRC_UNKNOWN_OBJECT_NAME)
	b.refusesOpen("", "IN", mqi.MQOO_OUTPUT, mqi.MQRC_UNKNOWN_OBJECT_NAME)
	plain.put("B", "WORK", "by name")
	b.expect("WORK", "by name")
	b.put("PLAIN", "IN", "by name")
	plain.expect("IN", "by name")
}

func TestAPublicationStaysInItsCluster(t *testing.T) {
	network := steadyNetwork()
	gateway := join(t, network, "G", receiver("SHOP", "G", "")+receiver("BANK", "G", "")+sharePrice+"DEFINE TOPIC(RATES) TOPICSTR('rate') CLUSTER(BANK)")
	x := join(t, network, "X", receiver("BANK", "X", "")+subscriber("OUT", "#", ""))
	b := join(t, network, "B", receiver("SHOP", "B", "")+"DEFINE QLOCAL(WORK) CLUSTER(SHOP)")
	refresh(gateway, x, b)
	gateway.mqsc("DEFINE SUB(TO.WORK) TOPICSTR('price') DEST(WORK)")
	gateway.publish("price", "shop")
	gateway.publish("rate", "bank")
	x.expect("OUT", "bank")
	b.expect("WORK", "shop")
}

func TestDisplaysShowTheDefinitions(t *testing.T) {
	a, b, c := shop(t, steadyNetwork(), "DESCR('to do') CLWLPRTY(3)")
	b.mqsc(`DEFINE CHANNEL(SHOP.A) CHLTYPE(CLUSSDR) CONNAME('127.0.0.1(1)') CLUSTER(SHOP)
DEFINE CHANNEL(SHOP.Z) CHLTYPE(CLUSSDR) CONNAME('127.0.0.1(2)') CLUSTER(SHOP)
STOP CHANNEL(SHOP.C)`)
	c.mqsc("SUSPEND QMGR CLUSTER(SHOP)")
	refresh(a, b, c)
	b.awaitShown("DISPLAY CHSTATUS(SHOP.B)", "CHLTYPE(CLUSRCVR)", 2)
	for command, texts := range map[string][]string{
		"DISPLAY CLUSQMGR(A) ALL":                      {"CHANNEL(SHOP.A)", "CONNAME(127.0.0.1(1))", "QMTYPE(REPOS)", "DEFTYPE(CLUSSDRB)", "CLWLWGHT(50)", "STATUS(RUNNING)"},
		"DISPLAY CLUSQMGR(B) DEFTYPE":                  {"DEFTYPE(CLUSRCVR)", "CLUSTER(SHOP)", "CHANNEL(SHOP.B)"},
		"DISPLAY CLUSQMGR(*) WHERE(SUSPEND EQ YES)":    {"CLUSQMGR(C)"},
		"DISPLAY CLUSQMGR(C) ALL":                      {"DEFTYPE(CLUSSDRA)", "QMTYPE(NORMAL)", "STATUS(STOPPED)"},
		"DISPLAY CLUSQMGR(SYSTEM.*)":                   {"CLUSQMGR(SYSTEM.TEMPQMGR.127.0.0.1(2))"},
		"DISPLAY CHSTATUS(SHOP.C)":                     {"CHLTYPE(CLUSSDR)", "STATUS(STOPPED)", "RQMNAME(C)"},
		"DISPLAY QCLUSTER(*) ALL WHERE(CLUSQMGR EQ C)": {"QUEUE(WORK)", "TYPE(QCLUSTER)", "CLUSQT(QLOCAL)", "CLUSTER(SHOP)", "CLWLPRTY(3)", "DESCR(to do)"},
		"DISPLAY QUEUE(WORK) CLUSINFO CLUSQMGR":        {"TYPE(QLOCAL)", "CLUSQMGR(B)", "CLUSQMGR(C)"},
		"DISPLAY QUEUE(*) TYPE(QCLUSTER) CLUSQMGR":     {"CLUSQMGR(B)", "CLUSQMGR(C)"},
		"DISPLAY QUEUE(WORK)":                          {"QUEUE(WORK)"},
		"PING CHANNEL(SHOP.A)":                         {"8020"},
	} {
		for _, text := range texts {
			if b.shows(command, text) != 1 {
				out, err := b.qmgr.MQSC(command)
				t.Errorf("%s lacks a single %s: %v\n%s", command, text, err, out)
			}
		}
	}
}

func TestSegmentsMeetAgainWithNoHandleToBindThem(t *testing.T) {
	const messages, segments = 16, 3
	a, _, _ := shop(t, steadyNetwork(), "")
	groupsAt := map[string]int{}
	for group := range messages {
		chosen := map[string]bool{}
		for offset := range int32(segments) {
			md, pmo := mqi.NewMQMD(), mqi.NewMQPMO()
			md.Version, md.MsgFlags, md.Offset, md.GroupId[0] = mqi.MQMD_VERSION_2, mqi.MQMF_SEGMENT, offset, byte(group+1)
			testkit.Must(t, a.conn.Put1(queueAt("", "WORK"), md, pmo, []byte("x")))
			chosen[pmo.ResolvedQMgrName] = true
			groupsAt[pmo.ResolvedQMgrName]++
		}
		if len(chosen) != 1 {
			t.Errorf("the segments of message %d went to %v", group, chosen)
		}
	}
	if len(groupsAt) != 2 {
		t.Errorf("the messages were not shared: %v", groupsAt)
	}
}

func TestANarrowProfileServesForAClusterQueue(t *testing.T) {
	a, b, _ := shop(t, steadyNetwork(), "")
	b.mqsc("DEFINE QLOCAL(OTHER) CLUSTER(SHOP)")
	refresh(b, a)
	a.mqsc("SET AUTHREC PROFILE(WORK) OBJTYPE(QUEUE) PRINCIPAL('nobody') AUTHADD(PUT)\nSET AUTHREC PROFILE(C) OBJTYPE(RQMNAME) PRINCIPAL('nobody') AUTHADD(PUT)")
	open := func(qmgr, queue string) error {
		od := queueAt(qmgr, queue)
		od.AlternateUserId = "nobody"
		_, err := a.conn.Open(od, mqi.MQOO_OUTPUT|mqi.MQOO_ALTERNATE_USER_AUTHORITY)
		return err
	}
	testkit.Must(t, open("", "WORK"))
	testkit.Must(t, open("C", "ANY"))
	wantReason(t, "another queue", open("", "OTHER"), mqi.MQRC_NOT_AUTHORIZED)
	wantReason(t, "another member", open("B", "WORK"), mqi.MQRC_NOT_AUTHORIZED)
	a.mqsc("SET AUTHREC PROFILE(" + xmitq + ") OBJTYPE(QUEUE) PRINCIPAL('nobody') AUTHADD(PUT)")
	testkit.Must(t, open("", "OTHER"))
}
