package cluster_test

import (
	"bytes"
	"fmt"
	"strings"
	"testing"

	"github.com/emcue-mq/emcue/engine/internal/cluster/link/linktest"
	"github.com/emcue-mq/emcue/engine/internal/enginetest"
	"github.com/emcue-mq/emcue/internal/format/header"
	"github.com/emcue-mq/emcue/internal/format/pcf"
	"github.com/emcue-mq/emcue/internal/format/rfh2"
	"github.com/emcue-mq/emcue/internal/mq"
	"github.com/emcue-mq/emcue/internal/testkit"
	"github.com/emcue-mq/emcue/mqi"
)

func TestEachSubscriberGetsEachPublicationOnceAndInOrder(t *testing.T) {
	a, b := pair(t)
	b.mqsc(subscriber("EXACT", "price/tea", "") + subscriber("ABOVE", "#", "") + subscriber("CHARS", "pri*", "WSCHEMA(CHAR)"))
	c := join(t, a.network, "C", subscriber("OUT", "price/+", ""))
	a.mqsc(subscriber("OUT", "price/#", ""))
	a.awaitProxies(5)
	b.awaitProxies(2)
	var texts []string
	for i := range 60 {
		texts = append(texts, fmt.Sprint(i))
		a.publish("price/tea", texts[i], func(md *mqi.MQMD, _ *mqi.MQPMO) { md.Persistence = int32(i % 2) })
	}
	a.publish("private", "stays at A")
	b.awaitDepth("OUT", 60)
	c.awaitDepth("OUT", 60)
	b.publish("price/tea", "from B") // behind any echo
	texts = append(texts, "from B")
	for _, queue := range []string{"OUT", "EXACT", "ABOVE", "CHARS"} {
		b.expect(queue, texts...)
	}
	a.expect("OUT", texts...)
	c.expect("OUT", texts...)
}

func TestPriorityDoesNotOvertakeOnTheWay(t *testing.T) {
	a, b := pair(t)
	b.mqsc("ALTER QLOCAL(OUT) MSGDLVSQ(FIFO)")
	a.mqsc("ALTER QLOCAL(" + xmitq + ") GET(DISABLED)")
	a.publish("price", "low")
	a.publish("price", "high", func(md *mqi.MQMD, _ *mqi.MQPMO) { md.Priority = 9 })
	a.mqsc("ALTER QLOCAL(" + xmitq + ") GET(ENABLED)")
	b.expect("OUT", "low", "high")
}

func TestPublicationsGoOnlyWhereThereIsInterest(t *testing.T) {
	network := linktest.New(frameBytes)
	a, b := join(t, network, "A", sharePrice), join(t, network, "B", subscriber("OTHER", "other/#", ""))
	unmatched := func(topic string) bool {
		return enginetest.ReasonOf(a.tryPublish(topic, "x", with(mqi.MQPMO_WARN_IF_NO_SUBS_MATCHED))) == mqi.MQRC_NO_SUBS_MATCHED
	}
	first, _ := b.subscribe("price/tea", 0)
	second, _ := b.subscribe("price/tea", 0)
	a.awaitProxies(1)
	if unmatched("price/tea") || !unmatched("price/jam") || !unmatched("other/x") {
		t.Error("only price/tea has interest")
	}
	a.refuses("DELETE SUB('SYSTEM.PROXY.B SHOP price/tea')", "proxy subscription")
	a.refuses("ALTER SUB('SYSTEM.PROXY.B SHOP price/tea') USERDATA(X)", "AMQ8469E: IBM MQ subscription SYSTEM.PROXY.B SHOP price/tea in use") // MPS-055
	if a.shows("DISPLAY SUB(*)", "PROXY") != 0 || a.shows("EMCUE DUMP", "SYSTEM.PROXY") != 0 {
		t.Error("a proxy subscription shows unasked")
	}
	testkit.Must(t, first.Close(0))
	testkit.Must(t, second.Close(0))
	a.awaitProxies(0)

	b.subscribe("price/jam", 0)
	a.awaitProxies(1)
	b.stop()
	a.awaitProxies(0)
	b.start("")
	a.mqsc("ALTER TOPIC(PRICES) PROXYSUB(FORCE)")
	a.awaitProxies(1)
	a.mqsc("DELETE TOPIC(PRICES)")
	a.awaitProxies(0)
	b.awaitShown("DISPLAY TCLUSTER(*)", "TOPIC(", 0)
}

func TestScopes(t *testing.T) {
	a, b := pair(t)
	a.mqsc("DEFINE TOPIC(MINE) TOPICSTR('price/mine') PUBSCOPE(QMGR)\n" + subscriber("HERE", "price/#", "SUBSCOPE(QMGR)"))
	b.mqsc("DEFINE TOPIC(DEAF) TOPICSTR('price/deaf') SUBSCOPE(QMGR)\n" + subscriber("DEAF", "price/deaf", "") + subscriber("LOCAL", "price/+", "SUBSCOPE(QMGR)"))
	_, local := b.subscribe("price/tea", mqi.MQSO_SCOPE_QMGR)
	b.subscribe("price/last", 0)
	a.awaitShown("DISPLAY SUB(*) SUBTYPE(PROXY)", "price/last", 1)
	a.awaitProxies(2)
	a.publish("price/mine", "1")
	a.publish("price/tea", "2", with(mqi.MQPMO_SCOPE_QMGR))
	a.publish("price/deaf", "3")
	a.expect("HERE", "1", "2", "3")
	command := header.Chain{Headers: []header.Header{rfh2.Build([]byte("<psc><Command>Publish</Command><Topic>price/tea</Topic><PubOpt>Local</PubOpt></psc>"))}}
	description, data := command.Join()
	a.put("", "SYSTEM.BROKER.DEFAULT.STREAM", string(data), func(md *mqi.MQMD, _ *mqi.MQPMO) { md.Format = string(description.Format[:]) })
	a.get("HERE")
	a.publish("price/tea", "4")
	b.expect("OUT", "4")
	b.awaitDepth("DEAF", 0)
	b.publish("price/tea", "own")
	b.expect("LOCAL", "own")
	if _, got := getFrom(t, local); got != "own" {
		t.Errorf("MQSO_SCOPE_QMGR let in %q", got)
	}
}

func TestAMemberCanStayOutOfPublishSubscribe(t *testing.T) {
	a, b := pair(t)
	a.mqsc("ALTER QLOCAL(" + xmitq + ") GET(DISABLED)")
	a.publish("price", "too late")
	b.mqsc("ALTER QMGR PSCLUS(DISABLED)")
	a.awaitProxies(0)
	a.mqsc("ALTER QLOCAL(" + xmitq + ") GET(ENABLED)")
	b.expectDead(lastResort, mqi.MQRC_NOT_AUTHORIZED, "too late")
	b.refuses("DEFINE TOPIC(X) TOPICSTR(X) CLUSTER(SHOP)", "PSCLUS")
}

func TestCopiesFollowTheLocalRules(t *testing.T) {
	a, b := pair(t)
	b.mqsc(subscriber("PUBLISHERS", "price/tea", "DESTCORL(0)") + subscriber("CHOSEN", "price/tea", "DESTCORL(AB) SELECTOR('colour = ''green''')"))
	a.awaitProxies(2)
	for _, colour := range []string{"black", "green"} {
		handle := testkit.Value(a.conn.CrtMH(mqi.NewMQCMHO()))(t)
		testkit.Must(t, handle.SetMP(mqi.NewMQSMPO(), "colour", mqi.NewMQPD(), colour))
		a.publish("price/tea", colour, func(md *mqi.MQMD, pmo *mqi.MQPMO) {
			md.CorrelId, md.Priority, md.Expiry, md.ReplyToQ, pmo.OriginalMsgHandle = []byte("the publisher's CorrelId"), 7, 99999, "BACK", handle
		})
	}
	md, _ := b.get("PUBLISHERS")
	if string(md.CorrelId) != "the publisher's CorrelId" || md.Priority != 7 || md.Expiry < 1 || md.Expiry > 99999 || md.ReplyToQMgr != "A" || md.Persistence != 1 {
		t.Errorf("got %+v", md)
	}
	if md, text := b.get("CHOSEN"); text != "green" || bytes.Trim(md.CorrelId, "\x00")[0] != 0xAB {
		t.Errorf("got %q with CorrelId %X", text, md.CorrelId)
	}
	if md, _ := b.get("OUT"); b.shows("DISPLAY SUB(OUT) DESTCORL", fmt.Sprintf("DESTCORL(%X)", md.CorrelId)) != 1 {
		t.Errorf("the CorrelId %X is not the subscription's", md.CorrelId)
	}
	out, gmo, buffer := testkit.Value(b.conn.Open(queueAt("", "OUT"), mqi.MQOO_INPUT_SHARED))(t), mqi.NewMQGMO(), make([]byte, 1000)
	gmo.Options = mqi.MQGMO_PROPERTIES_FORCE_MQRFH2
	if got := string(buffer[:testkit.Value(out.Get(mqi.NewMQMD(), gmo, buffer))(t)]); !strings.Contains(got, "<mqps><Top>price/tea</Top></mqps>") || !strings.Contains(got, "<colour>green") {
		t.Errorf("the properties are %q", got)
	}
}

func TestSyncpoint(t *testing.T) {
	a, b := pair(t)
	a.publish("price", "backed out", with(mqi.MQPMO_SYNCPOINT))
	testkit.Must(t, a.conn.Back())
	a.publish("price", "committed late", with(mqi.MQPMO_SYNCPOINT))
	a.publish("price", "at once")
	b.expect("OUT", "at once")
	testkit.Must(t, a.conn.Cmit())
	b.expect("OUT", "committed late")
}

func TestAPublicationExpiresOnItsWay(t *testing.T) {
	a, b := pair(t)
	a.mqsc(subscriber("HERE", "price", ""))
	b.stop()
	a.publish("price", "stale", func(md *mqi.MQMD, _ *mqi.MQPMO) { md.Expiry = 1 })
	a.publish("price", "fresh")
	here, gmo := testkit.Value(a.conn.Open(queueAt("", "HERE"), mqi.MQOO_BROWSE))(t), mqi.NewMQGMO()
	gmo.Options = mqi.MQGMO_BROWSE_FIRST | mqi.MQGMO_NO_PROPERTIES
	a.await("the expiry", func() bool {
		first, _, _ := here.GetSlice(mqi.NewMQMD(), gmo, make([]byte, 0, 10))
		return string(first) == "fresh"
	})
	b.start("")
	b.expect("OUT", "fresh")
}

func TestAnInterceptorKeepsAPublicationFromLeaving(t *testing.T) {
	a, b := pair(t)
	a.mqsc(subscriber("CENSOR", "price/secret", "SUBLEVEL(5)"))
	a.publish("price/secret", "secret")
	a.publish("price/open", "open")
	a.expect("CENSOR", "secret")
	b.expect("OUT", "open")
}

func TestRetainedPublications(t *testing.T) {
	network := linktest.New(frameBytes)
	a, b := join(t, network, "A", sharePrice), join(t, network, "B", "")
	retain := with(mqi.MQPMO_RETAIN)
	a.publish("price/tea", "old", retain)
	a.publish("price/tea", "tea", retain)
	a.publish("price/kept", "not for others", retain, with(mqi.MQPMO_SCOPE_QMGR))
	a.stop()
	a.start("")
	_, fresh := b.subscribe("price/+", mqi.MQSO_NEW_PUBLICATIONS_ONLY)
	b.awaitShown("DISPLAY TPSTATUS('price/tea') RETAINED", "RETAINED(YES)", 1)
	b.mqsc(subscriber("FIRST", "price/#", "") + subscriber("SECOND", "price/tea", ""))
	a.awaitProxies(3)
	c := join(t, network, "C", subscriber("OUT", "price/#", ""))
	a.awaitProxies(4)
	b.awaitProxies(1)
	a.publish("price/tea", "dearer", retain)
	b.expect("FIRST", "tea", "dearer")
	b.expect("SECOND", "tea", "dearer")
	if _, got := getFrom(t, fresh); got != "dearer" {
		t.Errorf("MQSO_NEW_PUBLICATIONS_ONLY got %q", got)
	}
	b.publish("price/end", "end")
	c.awaitDepth("OUT", 3)
	b.stop()
	b.start(subscriber("THIRD", "price/tea", ""))
	b.expect("THIRD", "dearer")
	c.expect("OUT", "tea")
}

func TestClusterTopicsGovernEveryMember(t *testing.T) {
	a, b := pair(t)
	a.mqsc("DEFINE TOPIC(NEWS) TOPICSTR('news') CLUSTER(PRESS) DEFPSIST(NO) DEFPRTY(0) PUB(DISABLED) WILDCARD(BLOCK) DESCR('all of it')")
	b.awaitShown("DISPLAY TCLUSTER(*)", "CLUSQMGR(A)", 2)
	if err := b.tryPublish("news/x", ""); enginetest.ReasonOf(err) != mqi.MQRC_PUT_INHIBITED {
		t.Errorf("PUB(DISABLED) gave %v", err)
	}
	b.mqsc("DEFINE QLOCAL(Q)\nDEFINE SUB(BYOBJECT) TOPICOBJ(NEWS) DEST(Q)\nDEFINE TOPIC(OVERRIDE) TOPICSTR('news') PUB(ENABLED)")
	b.publish("news", "allowed here")
	a.awaitProxies(2)
	for command, wanted := range map[string][]string{
		"DISPLAY TCLUSTER(NEWS)":                     {"TYPE(CLUSTER)", "CLUSTER(PRESS)", "CLSTATE(ACTIVE)", "DESCR(all of it)", "DEFPSIST(NO)", "DEFPRTY(0)", "QMID(A_"},
		"DISPLAY TCLUSTER(*) CLUSTER(SHOP)":          {"TOPIC("},
		"DISPLAY TOPIC(NEWS) TYPE(ALL)":              {"CLUSQMGR(A)"},
		"DISPLAY TOPIC(N*) CLUSINFO":                 {"TYPE(CLUSTER)"},
		"DISPLAY TPSTATUS('news')":                   {"CLUSTER(PRESS)", "ADMIN(OVERRIDE)"},
		"DISPLAY CLUSQMGR(*) CLUSTER(SHOP) ALL":      {"CLUSQMGR(A)", "CLUSQMGR(B)", "DEFTYPE(CLUSRCVR)", "DEFTYPE(CLUSSDRA)"},
		"DISPLAY CLUSQMGR(A) WHERE(CLUSTER EQ SHOP)": {"STATUS(RUNNING)"},
	} {
		for _, text := range wanted {
			b.awaitShown(command, text, 1)
		}
	}
	b.refuses("DISPLAY TOPIC(NEWS)", "not found")
	b.refuses("DISPLAY QCLUSTER(*)", "not found")
	a.crash()
	b.awaitShown("DISPLAY CLUSQMGR(A) CLUSTER(SHOP)", "STATUS(RETRYING)", 1)
}

func inquiry(code int32, parameters ...pcf.Parameter) (string, tweak) {
	request := pcf.Message{Type: mq.MQCFT_COMMAND, Version: 3, Command: code, MsgSeqNumber: 1, Control: mq.MQCFC_LAST, Parameters: parameters}
	return string(request.Encode(mq.MQENC_NATIVE)), func(md *mqi.MQMD, _ *mqi.MQPMO) {
		md.Format, md.MsgType, md.ReplyToQ = mqi.MQFMT_ADMIN, mqi.MQMT_REQUEST, "REPLY"
	}
}

func TestPCFShowsTheCluster(t *testing.T) {
	_, b := pair(t)
	b.mqsc("DEFINE QLOCAL(REPLY)")
	for code, parameters := range map[int32][]pcf.Parameter{
		mq.MQCMD_INQUIRE_CLUSTER_Q_MGR: {pcf.String(mq.MQCA_CLUSTER_Q_MGR_NAME, "A")},
		mq.MQCMD_INQUIRE_TOPIC:         {pcf.String(mq.MQCA_TOPIC_NAME, "*"), pcf.Int(mq.MQIA_TOPIC_TYPE, mq.MQTOPT_CLUSTER)},
	} {
		request, asCommand := inquiry(code, parameters...)
		b.put("", "SYSTEM.ADMIN.COMMAND.QUEUE", request, asCommand)
		_, data := b.get("REPLY")
		reply, _ := pcf.Decode([]byte(data), mq.MQENC_NATIVE)
		got := map[int32]string{}
		for _, p := range reply.Parameters {
			got[p.ID] = strings.TrimSpace(strings.Join(p.Strings, ""))
		}
		if reply.Control != mq.MQCFC_LAST || got[mq.MQCA_CLUSTER_Q_MGR_NAME] != "A" || got[mq.MQCA_CLUSTER_NAME] != "SHOP" {
			t.Errorf("command %d gave %+v", code, reply)
		}
	}
}

func TestInterestThatDoesNotFitAsksForEverything(t *testing.T) {
	a, b := pair(t)
	long := "price/" + strings.Repeat("x", 10_000)
	b.subscribe(long+"1", 0)
	_, queue := b.subscribe(long+"2", 0)
	a.awaitShown("DISPLAY SUB(*) SUBTYPE(PROXY) TOPICSTR", "TOPICSTR(#)", 1)
	a.publish(long+"2", "found")
	if _, got := getFrom(t, queue); got != "found" {
		t.Errorf("got %q", got)
	}
}

func TestOneMemberHostsOnlySoManyTopics(t *testing.T) {
	a := join(t, linktest.New(512<<10), "A", "")
	define := func(i int) string {
		return fmt.Sprintf("DEFINE TOPIC(T%d) TOPICSTR('%[1]d%s') CLUSTER(C)\n", i, strings.Repeat("x", 10_000))
	}
	for i := range 26 {
		a.mqsc(define(i))
	}
	a.refuses(define(26), "256 KB")
}

func TestAPublicationMayArriveWithoutItsTopic(t *testing.T) {
	network := linktest.New(frameBytes)
	a, b := join(t, network, "A", sharePrice), join(t, network, "B", subscriber("OUT", "#", ""))
	a.awaitProxies(1)
	b.stop()
	a.mqsc("DEFINE TOPIC(NEWS) TOPICSTR('news') CLUSTER(SHOP)")
	a.publish("news", "B never hears of this topic")
	a.mqsc("DELETE TOPIC(NEWS)")
	a.publish("price", "end")
	a.stop()
	b.start("")
	b.expect("OUT", "B never hears of this topic", "end")
}
