package arrival_test

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/emcue-mq/emcue/engine/internal/mca"
	"github.com/emcue-mq/emcue/engine/internal/message"
	"github.com/emcue-mq/emcue/internal/attr"
	"github.com/emcue-mq/emcue/internal/mq"
	"github.com/emcue-mq/emcue/internal/testkit"
	"github.com/emcue-mq/emcue/mqi"
)

const closed = "SYSTEM.DEFAULT.LOCAL.QUEUE"

const waysRound = `DEFINE QLOCAL(STARTS)
DEFINE QLOCAL(WORK) INITQ(STARTS)
DEFINE QALIAS(ALIAS) TARGET(` + closed + `)
DEFINE QREMOTE(ME) RQMNAME(QM1)
DEFINE QREMOTE(REMOTE) RNAME(` + commandQueue + `) RQMNAME(FAR)
DEFINE QLOCAL(STREAMED) STREAMQ(ALIAS) STRMQOS(MUSTDUP)
DEFINE TOPIC(T) TOPICSTR('t') USEDLQ(NO)
DEFINE QALIAS(TOPIC) TARGTYPE(TOPIC) TARGET(T)
DEFINE SUB(S) TOPICSTR('t') DEST(` + closed + `)
`

func TestAnAnonymousPeerHasNoWayRound(t *testing.T) {
	for _, putAuthority := range []string{"DEF", "CTX"} {
		r := start(t, waysRound+"ALTER CHANNEL(C) CHLTYPE(RCVR) PUTAUT("+putAuthority+")")
		for _, way := range []struct {
			to, format, want string
		}{
			{closed + "@QM1", mq.MQFMT_STRING, "2035"},
			{closed + "@ME", mq.MQFMT_STRING, "2035"},
			{"STARTS@QM1", mq.MQFMT_STRING, "2035"},
			{"ALIAS@QM1", mq.MQFMT_STRING, "2035"},
			{"REMOTE@QM1", mq.MQFMT_STRING, "2035"},
			{commandQueue + "@FAR", mq.MQFMT_STRING, "2035"},
			{"IN@SYSTEM.CLUSTER.TRANSMIT.QUEUE", mq.MQFMT_STRING, "2035"},
			{"STREAMED@QM1", mq.MQFMT_STRING, "2035"},
			{"TOPIC@QM1", mq.MQFMT_STRING, "2502"},
			{"FAR@QM1", mq.MQFMT_XMIT_Q_HEADER, "2035"},
			{"IN@QM1", mq.MQFMT_TRIGGER, "2035"},
			{"DLQ@QM1", mq.MQFMT_DEAD_LETTER_HEADER, "2035"},
		} {
			r.send(way.to, "x", formatted(way.format))
			r.expect("DLQ", "dead "+way.want+" for "+way.to+": x")
		}
		for _, name := range []string{closed, "STARTS", "FAR", "STREAMED", "IN"} {
			r.expect(name)
		}
	}
}

func TestAnAnonymousPeersReportsReachOnlyOrdinaryQueues(t *testing.T) {
	r := start(t, "")
	const all = mq.MQRO_COA | mq.MQRO_COD | mq.MQRO_EXCEPTION | mq.MQRO_EXPIRATION | mq.MQRO_DISCARD_MSG
	sendAll := func(reports option) {
		r.send("IN", "x", reports, from("stranger"))
		r.send("NOWHERE", "x", reports)
		r.send("IN", "x", reports, func(t *mca.Transmission) { t.Expires, t.MD.Report = 1, mq.MQRO_EXPIRATION })
		r.take("IN")
	}
	for _, test := range []struct{ qmgrName, qName, at, prefix string }{
		{"QM1", closed, "DLQ", "dead 2035 for " + closed + "@QM1: "},
		{"FAR", "R", "FAR", "for R@FAR: "},
	} {
		sendAll(reporting(all, test.qmgrName, test.qName))
		var got, want []string
		for _, m := range r.take(test.at) {
			got = append(got, describe(m))
		}
		for _, feedback := range []string{"2085", "258", "259", "260"} {
			want = append(want, test.prefix+"report "+feedback+": ")
		}
		if slices.Sort(got); !slices.Equal(got, want) {
			t.Errorf("%s has %q, want %q", test.at, got, want)
		}
	}
	r.expect(closed)
}

func TestAnAnonymousPeerReachesSubscribersAndTriggersPrograms(t *testing.T) {
	r := start(t, waysRound+"DELETE SUB(S)\nDEFINE PROCESS(P) APPLICID('p')\nALTER QLOCAL(WORK) TRIGGER PROCESS(P)")
	sd := mqi.NewMQSD()
	sd.Options, sd.ObjectString = mqi.MQSO_CREATE|mqi.MQSO_MANAGED, "t"
	var managed mqi.MQObject
	testkit.Value(r.admin.Sub(sd, &managed))(t)
	monitor := r.open("STARTS")
	r.send("TOPIC", "news")
	r.send("WORK", "job")
	if copies, triggers := r.takeFrom(managed), r.takeFrom(monitor); len(copies) != 1 || len(triggers) != 1 {
		t.Errorf("got %d publications and %d trigger messages", len(copies), len(triggers))
	}
	for _, o := range r.List(attr.ClassQueue) {
		if strings.HasPrefix(o.Name(), "SYSTEM.MANAGED.NDURABLE.") {
			r.send(o.Name(), "forged", fast, func(t *mca.Transmission) { t.Origin = message.Published })
			r.expect("DLQ", "dead 2035 for "+o.Name()+"@QM1: forged")
			return
		}
	}
	t.Error("there is no managed queue")
}

func TestAMessageStaysAnonymousOnAnAdministratorsChannel(t *testing.T) {
	r := start(t, "ALTER CHANNEL(C) CHLTYPE(RCVR) MCAUSER('mqm')")
	r.send(closed, "known")
	r.send(closed, "passed on", func(t *mca.Transmission) { t.Sender = &message.Identity{Anonymous: "OPEN of GW"} })
	r.expect(closed, "known")
	refusal := r.Guard.Review()[0]
	if warning := refusal.Fix.Warning; refusal.AllowedNow || len(refusal.Fix.MQSC) > 0 || !strings.Contains(warning, "OPEN of GW") || !strings.Contains(warning, "MCAUSER") {
		t.Errorf("emcue why has %+v, with %+v", refusal, refusal.Fix)
	}
}

func TestAStreamRunsNoCommandOfAnAnonymousPeer(t *testing.T) {
	r := start(t, "ALTER NAMELIST(SYSTEM.QPUBSUB.QUEUE.NAMELIST) NAMES(SYSTEM.BROKER.DEFAULT.STREAM,IN)")
	r.send("IN", "x")
	testkit.Eventually(t, func() error {
		if shown := r.MQSC("DISPLAY QSTATUS(DLQ) CURDEPTH UNCOM"); !strings.Contains(shown, "CURDEPTH(1)") || !strings.Contains(shown, "UNCOM(NO)") {
			return errors.New("there is no dead letter")
		}
		return nil
	})
	r.expect("DLQ", "dead 2035 for IN@QM1: x")
}
