package control_test

import (
	"testing"

	"github.com/emcue-mq/emcue/engine"
)

func TestARunningChannelMovesMessagesAndHoldsItsQueue(t *testing.T) {
	a, b := running(t, "")
	a.send()
	b.receives(1)
	a.await(status, "RQMNAME("+b.name()+")", " MSGS(1)", "CONNAME("+b.connName()+")")
	b.says(status, "RQMNAME("+a.name()+")", "CONNAME(127.0.0.1)")
	a.says("START CHANNEL(C)", "AMQ9514E")
	a.says("PING CHANNEL(C)", "AMQ9514E")
	a.says("DELETE CHANNEL(C)", "is active")
	b.says("DELETE CHANNEL(C)", "is active")
	a.says("DELETE QLOCAL(X)", "AMQ8148E")

	// A second channel cannot have the queue, and must not disable it.
	a.run("DEFINE CHANNEL(RIVAL) CHLTYPE(SDR) LIKE(C)\nSTART CHANNEL(RIVAL)")
	a.await("DISPLAY CHSTATUS(RIVAL)", "STATUS(RETRYING)")
	a.run("STOP CHANNEL(RIVAL)")
	a.says(queueState, "GET(ENABLED)")
	a.send()
	b.receives(2)
}

func TestRetriesAreCountedDownUntilTheChannelStops(t *testing.T) {
	a, b := pair(t, "SHORTRTY(2) SHORTTMR(1000) LONGRTY(1) LONGTMR(100000)")
	a.run(triggered)
	b.run("STOP CHANNEL(C)")
	a.fails("is stopped")
	a.says(status, "SHORTRTS(1)", "LONGRTS(1)")
	a.says(queueState, "GET(DISABLED)", "NOTRIGGER")
	a.advance("1000s")
	a.await(status, "STATUS(RETRYING)", "SHORTRTS(0)", "LONGRTS(1)")
	a.advance("1000s")
	a.await(status, "STATUS(RETRYING)", "LONGRTS(0)")
	a.advance("100000s")
	a.await(status, "STATUS(STOPPED)")

	b.run("START CHANNEL(C)")
	a.startChannel()
	a.says(status, "SHORTRTS(2)", "LONGRTS(1)")
	a.says(queueState, "GET(ENABLED)", " TRIGGER")
}

func TestAStoppedReceiverMakesTheSenderRetryUntilAMessageResetsTheCounts(t *testing.T) {
	a, b := running(t, "")
	b.run("STOP CHANNEL(C)")
	b.await(status, "STATUS(STOPPED)")
	a.await(status, "STATUS(RETRYING)", "SHORTRTS(9)")
	b.run("START CHANNEL(C)")
	a.advance("60s")
	a.await(status, "STATUS(RUNNING)", "SHORTRTS(9)")
	a.send()
	a.await(status, "STATUS(RUNNING)", "SHORTRTS(10)")
	b.receives(1)
}

func TestEachWayToStopASender(t *testing.T) {
	for _, mode := range []string{"QUIESCE", "FORCE", "TERMINATE"} {
		a, b := running(t, "")
		a.run("STOP CHANNEL(C) MODE(%s) STATUS(INACTIVE)", mode)
		a.await(status, inactive)
		b.await(status, inactive)
		a.says(queueState, "GET(ENABLED)")
		a.startChannel()
		a.run("STOP CHANNEL(C) MODE(%s)", mode)
		a.await(status, "STATUS(STOPPED)")
		b.await(status, inactive)
		a.says(queueState, "GET(DISABLED)")
		a.says("STOP CHANNEL(C)", "AMQ9533")
		a.run("STOP CHANNEL(C) STATUS(INACTIVE)")
		a.says(status, inactive)
		a.says(queueState, "GET(ENABLED)", "NOTRIGGER")
	}
}

func TestARetryingChannelCanBeHastenedStoppedAndDeleted(t *testing.T) {
	a, b := pair(t, "")
	b.run("DELETE CHANNEL(C)")
	a.fails("has no channel")
	a.run("STOP CHANNEL(C) STATUS(INACTIVE)")
	a.await(status, inactive)
	a.says(queueState, "GET(ENABLED)")
	a.fails()
	b.run("DEFINE CHANNEL(C) CHLTYPE(RCVR)")
	a.startChannel()
	b.run("STOP CHANNEL(C) MODE(FORCE)")
	a.await(status, "STATUS(RETRYING)")
	a.run("DELETE CHANNEL(C)")
	a.says(status, inactive)
}

func TestStopChoosesAReceiversInstancesByPartner(t *testing.T) {
	a, b := running(t, "")
	other := start(t, engine.Options{})
	other.join(b, "")
	other.startChannel()
	b.says("STOP CHANNEL(C) CONNAME('127.0.0.9')", "AMQ9533")
	b.run("STOP CHANNEL(C) QMNAME(%s)", other.name())
	other.await(status, "STATUS(RETRYING)")
	a.send()
	b.receives(1)
	b.run("STOP CHANNEL(C) CONNAME('127.0.0.1')")
	a.await(status, "STATUS(RETRYING)")
	b.await(status, inactive)
}

func TestDisablingTheQueueEndsTheChannelUntilItRetries(t *testing.T) {
	a, b := running(t, "")
	a.run("ALTER QLOCAL(X) GET(DISABLED)")
	a.await(status, "STATUS(RETRYING)")
	a.send()
	a.advance("60s")
	b.receives(1)
}

func TestASequenceMismatchStopsTheSender(t *testing.T) {
	a, b := running(t, "")
	a.send()
	b.receives(1)
	a.run("STOP CHANNEL(C)")
	b.await(status, inactive)
	b.run("RESET CHANNEL(C) SEQNUM(50)")
	a.send()
	a.run("START CHANNEL(C)")
	a.logs("AMQ9526E")
	a.await(status, "STATUS(STOPPED)")
	a.run("RESET CHANNEL(C)\nSTART CHANNEL(C)")
	b.receives(2)
}

func TestExitsAndOtherTransportsAreRefused(t *testing.T) {
	for attributes, cause := range map[string]string{"SCYEXIT('e(f)')": "has a SCYEXIT", "MSGEXIT('e(f)')": "has a MSGEXIT", "TRPTYPE(LU62)": "only TCP"} {
		a, b := pair(t, attributes)
		a.says("START CHANNEL(C)", cause)
		a.await(status, "STATUS(STOPPED)", cause)
		a.run("DEFINE CHANNEL(C) CHLTYPE(SDR) XMITQ(X) CONNAME('%s') REPLACE", b.connName())
		b.run("ALTER CHANNEL(C) CHLTYPE(RCVR) %s", attributes)
		a.fails()
		b.logs(cause)
	}
}

func TestMaxChannelsCountsMessageChannels(t *testing.T) {
	b := start(t, engine.Options{Ini: []engine.Script{{Name: "ini", Text: []byte("Channels:\n MaxChannels=1\n")}}})
	a, other := two(t)
	a.join(b, "")
	other.join(b, "")
	a.startChannel()
	other.fails()
	b.logs("MaxChannels=1")
	a.run("STOP CHANNEL(C)")
	b.await(status, inactive)
	other.startChannel()
}

func TestAMessageThatIsNeverDeliveredUsesUpTheRetries(t *testing.T) {
	a, b := pair(t, "SHORTRTY(2) SHORTTMR(0) LONGRTY(0)")
	b.run("DELETE QLOCAL(IN)\nALTER CHANNEL(C) CHLTYPE(RCVR) USEDLQ(NO)")
	a.send()
	a.run("START CHANNEL(C)")
	a.await(status, "STATUS(STOPPED)")
	a.says("DISPLAY QLOCAL(X) CURDEPTH", "CURDEPTH(1)")
}

func TestASendersDeadLetterCannotTakeItsOwnChannel(t *testing.T) {
	a, _ := pair(t, "MAXMSGL(4)")
	a.run("ALTER QMGR DEADQ(OUT)")
	a.send()
	a.fails("DEADQ leads back")
	a.says("DISPLAY QLOCAL(X) CURDEPTH", "CURDEPTH(1)")
}
