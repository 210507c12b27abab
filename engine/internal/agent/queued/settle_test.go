package queued_test

import (
	"testing"

	"github.com/emcue-mq/emcue/internal/format/header"
	"github.com/emcue-mq/emcue/mqi"
)

func datagram(report, persistence int32) *mqi.MQMD {
	md := request()
	md.MsgType, md.Report, md.Persistence = mqi.MQMT_DATAGRAM, report, persistence
	return md
}

func TestADatagramIsAnsweredAsItsReportOptionsSay(t *testing.T) {
	_, c := start(t, "")
	good, bad := command("RegSub", "a", toInbox), command("DeregSub", "b", toInbox)
	for _, report := range []int32{mqi.MQRO_NONE, mqi.MQRO_PAN, mqi.MQRO_NAN} {
		c.send(control, datagram(report, mqi.MQPER_NOT_PERSISTENT), bad)
		c.send(control, datagram(report, mqi.MQPER_NOT_PERSISTENT), good)
	}
	c.expect(replies, ok)
	c.expect(replies, ">3073<")
	c.ask(control, command("Last", "", ""), ">2336<")
	c.expectDeadLetter(mqi.MQRCCF_NOT_REGISTERED, bad)
	c.expectDeadLetter(mqi.MQRCCF_NOT_REGISTERED, bad)
	c.expectNone(deadLetters)
}

func TestAFailedCommandCanComeBackAsAnExceptionReport(t *testing.T) {
	_, c := start(t, "")
	report := mqi.MQRO_EXCEPTION_WITH_FULL_DATA | mqi.MQRO_DISCARD_MSG
	c.send(control, datagram(report, mqi.MQPER_PERSISTENT), command("RegSub", "a", toInbox))
	c.send(control, datagram(report, mqi.MQPER_PERSISTENT), command("DeregSub", "b", toInbox))
	if md, _ := c.expect(replies, "DeregSub", "body"); md.MsgType != mqi.MQMT_REPORT || md.Feedback != mqi.MQRCCF_NOT_REGISTERED {
		t.Errorf("got type %d and feedback %d", md.MsgType, md.Feedback)
	}
	c.expectNone(deadLetters)
}

func TestAVersion1CommandIsRefusedAndDeadLettered(t *testing.T) {
	_, c := start(t, "")
	c.putHeader(queueOD(control), request(), header.RFH1("MQPSCommand RegSub MQPSTopic a"))
	c.expect(replies, "MQPSCompCode 2 MQPSReason 2334")
	c.expectDeadLetter(mqi.MQRC_RFH_ERROR, "MQPSCommand RegSub")
}

func TestAnUndeliverablePublicationIsRetriedAndThenDeadLettered(t *testing.T) {
	q, c := start(t, "DEFINE TOPIC(A) TOPICSTR('a') USEDLQ(NO)\nALTER QMGR PSRTYCNT(1)\nDEFINE QLOCAL(SHUT) PUT(DISABLED)")
	c.ask(control, command("RegSub", "a", toInbox), ok)
	c.ask(control, command("RegSub", "a", "<QName>SHUT</QName>"), ok)
	c.ask(stream, command("Publish", "a", ""), ">2502<")
	c.expectDeadLetter(mqi.MQRC_PUBLICATION_FAILURE, "body")

	q.MQSC("ALTER QMGR PSRTYCNT(999999999)")
	c.send(stream, request(), command("Publish", "a", ""))
	c.ask(control, command("Overtake", "", ""), ">2336<")
	q.MQSC("ALTER QLOCAL(SHUT) PUT(ENABLED)")
	c.expect(replies, ok)
	c.expect(inbox, "body")
	c.expectNone(inbox)
}

func TestAFailureThatCannotBeDeadLetteredIsKeptOrDiscarded(t *testing.T) {
	for _, test := range []struct {
		policy      string
		persistence int32
		kept        bool
	}{{"DISCARD", mqi.MQPER_NOT_PERSISTENT, false}, {"KEEP", mqi.MQPER_NOT_PERSISTENT, true}, {"DISCARD", mqi.MQPER_PERSISTENT, true}} {
		q, c := start(t, "ALTER QMGR DEADQ(' ') PSNPMSG("+test.policy+")")
		c.send(stream, datagram(mqi.MQRO_NONE, test.persistence), command("Publish", "#", ""))
		for range 3 { // each queue has a turn in every round
			c.ask(control, command("Overtake", "", ""), ">2336<")
		}
		q.MQSC("ALTER QMGR DEADQ(" + deadLetters + ")")
		c.ask(stream, command("Publish", "a", ""), ok)
		if test.kept {
			c.expectDeadLetter(mqi.MQRCCF_TOPIC_ERROR)
		}
		c.expectNone(deadLetters)
	}
}

func TestPSNPRESDecidesWhatBecomesOfAnUndeliverableResponse(t *testing.T) {
	for _, test := range []struct{ settings, endsOn string }{
		{"PSNPRES(NORMAL)", deadLetters}, {"PSNPRES(NORMAL) DEADQ(' ')", ""}, {"PSNPRES(DISCARD)", ""},
		{"PSNPRES(SAFE)", deadLetters}, {"PSNPRES(SAFE) DEADQ(' ')", "SHUT"}, {"PSNPRES(KEEP)", "SHUT"},
	} {
		q, c := start(t, "DEFINE QLOCAL(SHUT) PUT(DISABLED)\nALTER QMGR "+test.settings)
		c.ask(control, command("RegSub", "a", toInbox), ok)
		md := datagram(mqi.MQRO_PAN, mqi.MQPER_NOT_PERSISTENT)
		md.ReplyToQ = "SHUT"
		c.send(control, md, command("DeregSub", "a", toInbox))
		for range 3 { // each queue has a turn in every round
			c.ask(stream, command("Publish", "b", ""), ok)
		}
		q.MQSC("ALTER QLOCAL(SHUT) PUT(ENABLED)")
		c.ask(control, command("Last", "", ""), ">2336<")
		if test.endsOn != "" {
			c.expect(test.endsOn, ok)
		}
		c.expectNone("SHUT")
		c.expectNone(deadLetters)
	}
}
