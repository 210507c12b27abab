package queued_test

import (
	"testing"

	"github.com/emcue-mq/emcue/engine"
	"github.com/emcue-mq/emcue/engine/internal/store/storetest"
	"github.com/emcue-mq/emcue/internal/format/rfh2"
	"github.com/emcue-mq/emcue/mqi"
)

func TestAPublicationLeavesItsCommandsGroup(t *testing.T) {
	_, c := start(t, "DEFINE SUB(S) TOPICSTR('a') DEST("+inbox+")")
	md := mqi.NewMQMD()
	md.Version, md.MsgFlags, md.MsgSeqNumber = mqi.MQMD_VERSION_2, mqi.MQMF_MSG_IN_GROUP, 2
	c.send(stream, md, command("Publish", "a", ""))
	if got, data := c.expect(inbox); data != "body" || got.MsgFlags != 0 {
		t.Errorf("got %q with the flags %d", data, got.MsgFlags)
	}
}

func TestPropertiesInAHeaderArePublishedAsThoseInAHandle(t *testing.T) {
	q, c := start(t, "DEFINE SUB(S) TOPICSTR('a') DEST(DEV.QUEUE.3) SELECTOR('MQIsRetained IS NULL AND kept = 1')")
	c.ask(control, command("RegSub", "a", toInbox), ok)
	// This is what a program publishes when it passes on a copy that it got without a handle.
	earlier, user := "<mqps><Top>old</Top><Ret>1</Ret><Sud>private</Sud></mqps>", "<usr><kept dt='i4'>1</kept><local copy='none'>2</local></usr>"
	c.send(stream, request(), command("Publish", "a", ""), earlier, user)
	c.expect(replies, ok)
	c.putHeader(topicOD("a"), mqi.NewMQMD(), rfh2.Build([]byte(earlier), []byte(user)))
	holds(t, q.MQSC("DISPLAY QLOCAL(DEV.QUEUE.3) CURDEPTH"), "CURDEPTH(2)")
	for range 2 {
		c.expect("DEV.QUEUE.3", "<Top>a<", "<kept ", "!<local", "!<Ret>", "!private", "body")
		c.expect(inbox, "<Topic>a<", "<kept ", "!<local", "!<mqps>", "body")
	}
}

func TestARegistrationChoosesWhichCopiesSurviveARestart(t *testing.T) {
	for _, each := range []struct {
		option, queueDefault string
		published            int32
		survives             bool
	}{
		{"Pers", "NO", mqi.MQPER_NOT_PERSISTENT, true},
		{"NonPers", "YES", mqi.MQPER_PERSISTENT, false},
		{"PersAsQueue", "YES", mqi.MQPER_NOT_PERSISTENT, true},
		{"PersAsQueue", "NO", mqi.MQPER_PERSISTENT, false},
		{"PersAsPub", "NO", mqi.MQPER_PERSISTENT, true},
		{"PersAsPub", "YES", mqi.MQPER_NOT_PERSISTENT, false},
	} {
		t.Run(each.option+each.queueDefault, func(t *testing.T) {
			memory := storetest.NewMemory()
			boot := func() (*engine.QueueManager, client) {
				qmgr, err := engine.Start(engine.Options{DeveloperObjects: true, Store: memory.Backend()})
				client{t: t}.must(err)
				t.Cleanup(func() { client{t: t}.must(qmgr.Stop()) })
				conn, err := mqi.Conn(qmgr.Name())
				client{t: t}.must(err)
				return qmgr, client{t, &conn}
			}
			qmgr, c := boot()
			_, err := qmgr.MQSC("ALTER QLOCAL(" + inbox + ") DEFPSIST(" + each.queueDefault + ")")
			c.must(err)
			c.ask(control, command("RegSub", "a", toInbox+"<RegOpt>"+each.option+"</RegOpt>"), ok)
			publish := func() {
				md := request()
				md.Persistence = each.published
				c.send(stream, md, command("Publish", "a", ""), "<usr><colour>red</colour></usr>")
				c.expect(replies, ok)
			}
			publish()
			c.must(qmgr.Stop())

			_, c = boot()
			if each.survives {
				c.expect(inbox, "<Topic>a<", ">red<", "body")
			}
			c.expectNone(inbox)
			publish()
			if md, _ := c.expect(inbox, "body"); (md.Persistence == mqi.MQPER_PERSISTENT) != each.survives {
				t.Errorf("after the restart, a copy has Persistence %d", md.Persistence)
			}
		})
	}
}

func TestASubscriptionExpiresWithItsRegSub(t *testing.T) {
	_, c := start(t, "")
	regSub := command("RegSub", "a", toInbox+"<SubName>brief</SubName>")
	md := request()
	md.Expiry = 10
	c.send(control, md, regSub)
	c.expect(replies, ok)
	await(t, func() string {
		c.send(control, request(), command("ReqUpdate", "a", toInbox))
		_, response := c.expect(replies)
		return response
	}, ">3073<")
	c.ask(stream, command("Publish", "a", ""), ok)
	c.expectNone(inbox)
	c.ask(control, command("DeregSub", "", "<SubName>brief</SubName>"), ">3073<")
	c.ask(control, regSub, ok)
	c.ask(stream, command("Publish", "a", ""), ok)
	c.expect(inbox, "body")
	c.expectNone(inbox)
}
