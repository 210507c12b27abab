package engine_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/emcue-mq/emcue/engine"
	"github.com/emcue-mq/emcue/internal/format/pcf"
	"github.com/emcue-mq/emcue/internal/link"
	"github.com/emcue-mq/emcue/internal/mq"
)

// operatedPair has a sender A.B, which is not started, and its receiver. A put to FAR at a reaches IN at b.
func operatedPair(t *testing.T, senderSettings string) (a, b *site) {
	b = listen(t, engine.Options{Name: "OPB"}, "ALTER QMGR CHLEV(ENABLED)\nDEFINE QLOCAL(IN)\nDEFINE CHANNEL(A.B) CHLTYPE(RCVR) BATCHSZ(7)")
	a = listen(t, engine.Options{Name: "OPA", AllowFaults: true}, fmt.Sprintf(`ALTER QMGR CHLEV(ENABLED)
DEFINE QLOCAL(OPB) USAGE(XMITQ)
DEFINE QLOCAL(REPLIES)
DEFINE QREMOTE(FAR) RNAME(IN) RQMNAME(OPB)
DEFINE CHANNEL(A.B) CHLTYPE(SDR) XMITQ(OPB) CONNAME('%s)') %s`, strings.Replace(b.address, ":", "(", 1), senderSettings))
	return a, b
}

// sendOver starts A.B, and waits until both ends have committed so many more messages.
func sendOver(a, b *site, messages, lastSequence int) {
	a.t.Helper()
	for range messages {
		a.put(queueOD("FAR"), "m", 0)
	}
	a.mqsc("START CHANNEL(A.B)")
	for _, end := range []*site{a, b} {
		end.awaitShown("DISPLAY CHSTATUS(A.B) LSTSEQNO", fmt.Sprintf("LSTSEQNO(%d)", lastSequence))
	}
}

func (s *site) channelCommandGives(command, reason int32) {
	s.t.Helper()
	s.sendPCF("REPLIES", command, pcf.String(mq.MQCACH_CHANNEL_NAME, "A.B"))
	if got := s.readPCF(s.open("REPLIES"))[0].Reason; got != reason {
		s.t.Errorf("%s gave %d, want %d", mq.NameOf("MQCMD", command), got, reason)
	}
}

func (s *site) stopEvent(qualifier, identifier int64) {
	s.t.Helper()
	event := s.channelEvent(mq.MQRC_CHANNEL_STOPPED)
	if parameter(s.t, event, mq.MQIACF_REASON_QUALIFIER).Ints[0] != qualifier || parameter(s.t, event, mq.MQIACF_ERROR_IDENTIFIER).Ints[0] != identifier {
		s.t.Errorf("the event is %+v, want qualifier %d and identifier %X", event, qualifier, identifier)
	}
}

func TestTheStatusOfAMessageChannel(t *testing.T) {
	a, b := operatedPair(t, "MONCHL(LOW)")
	a.refuses("DISPLAY CHSTATUS(A.B) SAVED", "AMQ8420I")
	sendOver(a, b, 10, 10)
	a.awaitShown("DISPLAY CHSTATUS(A.B)", fmt.Sprintf(`AMQ8417I: Display Channel Status details.
   CHANNEL(A.B)                            CHLTYPE(SDR)
   %-40sCURRENT
   RQMNAME(OPB)                            STATUS(RUNNING)
   SUBSTATE(MQGET)                         XMITQ(OPB)
`, "CONNAME("+strings.Replace(b.address, ":", "(", 1)+"))"))
	a.shows("DISPLAY CHSTATUS(A.B) ALL", "BATCHES(2)", "BATCHSZ(7)", "MSGS(10)", "CURSEQNO(10)", "INDOUBT(NO)", "SHORTRTS(10)", "MCASTAT(RUNNING)",
		"NPMSPEED(FAST)", "MONCHL(LOW)", "RPRODUCT(MQMM)", "!XBATCHSZ(0,0)", "!BYTSSENT(0)", "!LSTLUWID(0000000000000000)", "!MCAUSER")
	b.shows("DISPLAY CHSTATUS(*) ALL WHERE(RQMNAME EQ OPA)", "CHLTYPE(RCVR)", "CONNAME(127.0.0.1)", " MSGS(10)", "MONCHL(OFF)", "XBATCHSZ(0,0)", "!XMITQ", "!SHORTRTS")
	a.shows("DISPLAY CHSTATUS(*) XMITQ(OPB)", "CHANNEL(A.B)")
	a.refuses("DISPLAY CHSTATUS(*) XMITQ(OTHER)", "AMQ8420I")
	b.refuses("DISPLAY CHSTATUS(*) CONNAME('127.0.0.2')", "AMQ8420I")
	a.shows("DISPLAY CHSTATUS(A.B) SAVED", "STATUS(RUNNING)")
	a.shows("DISPLAY QMSTATUS CHINIT", "CHINIT(RUNNING)")
	a.shows("EMCUE METRICS", "ibmmq_channel_batches{", `rqmname="OPB"`)

	a.mqsc("STOP CHANNEL(A.B) STATUS(INACTIVE)")
	b.awaitShown("DISPLAY CHSTATUS(A.B) SAVED", "STATUS(INACTIVE)")
	b.shows("DISPLAY CHSTATUS(A.B) SAVED ALL", "SAVED", "LSTSEQNO(10)", "RQMNAME(OPA)", "!SUBSTATE", "!BATCHES")
}

func TestARunningChannelIsInUse(t *testing.T) {
	a, b := operatedPair(t, "")
	a.shows("PING CHANNEL(A.B) DATALEN(32768)", "AMQ8020I") // MSC-009
	sendOver(a, b, 1, 1)
	for _, command := range []string{"START CHANNEL(A.B)", "PING CHANNEL(A.B)", "DELETE CHANNEL(A.B)", "RESOLVE CHANNEL(A.B) ACTION(COMMIT)"} {
		a.refuses(command, "AMQ9514E: Channel 'A.B' is in use.")
	}
	a.channelCommandGives(mq.MQCMD_START_CHANNEL, mq.MQRCCF_CHANNEL_IN_USE)
	a.mqsc("START CHANNEL(A.B) IGNSTATE(YES)")
	a.refuses("CLEAR QLOCAL(OPB)", "AMQ8148E")
	a.refuses("DELETE QLOCAL(OPB)", "AMQ8148E")
	a.shows("DISPLAY QSTATUS(OPB)", "IPPROCS(1)")
	a.shows("DISPLAY QSTATUS(OPB) TYPE(HANDLE) ALL", "CHANNEL(A.B)", "INPUT(EXCL)", "APPLTAG(runmqchl)")
	b.shows("DISPLAY CONN(*) ALL WHERE(CHANNEL EQ A.B)", "APPLDESC(IBM MQ Channel)", "CONNAME(127.0.0.1)")
	a.refuses("STOP CHANNEL(A.B) QMNAME(OTHER)", "AMQ9533W")
	a.mqsc("STOP CHANNEL(A.B) MODE(FORCE)")
	a.shows("DISPLAY CHSTATUS(A.B) MCASTAT", "STATUS(STOPPED)", "MCASTAT(NOT RUNNING)")
	a.refuses("STOP CHANNEL(A.B)", "AMQ9533W")
	a.mqsc("STOP CHANNEL(A.B) IGNSTATE(YES)\nRESOLVE CHANNEL(A.B) ACTION(BACKOUT)\nDELETE CHANNEL(A.B)\nDELETE QLOCAL(OPB)")
}

func TestPingSaysWhatIsWrong(t *testing.T) {
	a, b := operatedPair(t, "")
	for _, step := range []struct {
		atA, atB, message string
		reason            int32
	}{
		{"", "STOP CHANNEL(A.B)", "AMQ9558E", mq.MQRCCF_REMOTE_QM_UNAVAILABLE},
		{"", "START CHANNEL(A.B)\nALTER CHANNEL(A.B) CHLTYPE(RCVR) SEQWRAP(100)", "AMQ9505E", mq.MQRCCF_BIND_FAILED},
		{"", "DELETE CHANNEL(A.B)", "AMQ9520E", mq.MQRCCF_UNKNOWN_REMOTE_CHANNEL},
		{"", "DEFINE CHANNEL(A.B) CHLTYPE(SVRCONN)", "AMQ9547E", mq.MQRCCF_REMOTE_CHL_TYPE_ERROR},
		{fmt.Sprintf("CONNAME('127.0.0.1(%d)')", freePort(t)), "", "AMQ9202E", mq.MQRCCF_HOST_NOT_AVAILABLE},
		{"CONNAME('127.0.0.1(port)')", "", "AMQ9213E", mq.MQRCCF_CONFIGURATION_ERROR},
		{"MSGEXIT('a(b)')", "", "AMQ9535E", mq.MQRCCF_USER_EXIT_NOT_AVAILABLE},
	} {
		a.mqsc("ALTER CHANNEL(A.B) CHLTYPE(SDR) " + step.atA)
		b.mqsc(step.atB)
		a.refuses("PING CHANNEL(A.B)", step.message)
		a.channelCommandGives(mq.MQCMD_PING_CHANNEL, step.reason)
	}
	b.logs("AMQ9534E", "AMQ9519E", "AMQ9502E")
}

func TestAChannelsLifeIsInTheLogAndInEvents(t *testing.T) { // MEV-044
	a, b := operatedPair(t, "")
	sendOver(a, b, 1, 1)
	if started := a.channelEvent(mq.MQRC_CHANNEL_STARTED); strings.TrimSpace(parameter(t, started, mq.MQCACH_XMIT_Q_NAME).Strings[0]) != "OPB" {
		t.Errorf("the event is %+v", started)
	}
	b.channelEvent(mq.MQRC_CHANNEL_STARTED)
	b.mqsc("STOP CHANNEL(A.B)")
	b.channelEvent(mq.MQRC_CHANNEL_STOPPED_BY_USER)
	b.stopEvent(mq.MQRQ_CHANNEL_STOPPED_DISABLED, 0x10009528)
	b.logs("AMQ9002I", "AMQ9528W", "AMQ9001I")
	a.put(queueOD("FAR"), "m", 0)
	a.stopEvent(mq.MQRQ_CHANNEL_STOPPED_RETRY, 0x20009558)
	a.logs("AMQ9002I", "AMQ9558E", "AMQ9999E")
	a.shows("EMCUE CHANNELS", `"status": "RETRYING"`, `"waiting": 1`, "AMQ9558E")

	b.mqsc("START CHANNEL(A.B)\nALTER QMGR CHLEV(EXCEPTION)")
	a.mqsc("ALTER CHANNEL(A.B) CHLTYPE(SDR) DISCINT(1)")
	sendOver(a, b, 0, 2)
	a.channelEvent(mq.MQRC_CHANNEL_STARTED)
	awaitCondition(t, "DISCINT", func() bool {
		a.mqsc("EMCUE CLOCK ADVANCE('2s')")
		return strings.Contains(a.log.String(), "AMQ9545I")
	})
	a.stopEvent(mq.MQRQ_CHANNEL_STOPPED_OK, 0x9545)
	b.awaitShown("DISPLAY CHSTATUS(A.B) SAVED", "STATUS(INACTIVE)")
	b.shows("DISPLAY QLOCAL(SYSTEM.ADMIN.CHANNEL.EVENT) CURDEPTH", "CURDEPTH(0)")
}

func TestTheLogsFixMendsASequenceError(t *testing.T) {
	a, b := operatedPair(t, "")
	sendOver(a, b, 3, 3)
	a.mqsc("STOP CHANNEL(A.B)")
	b.awaitShown("DISPLAY CHSTATUS(A.B) SAVED", "STATUS(INACTIVE)")
	b.mqsc("DELETE CHANNEL(A.B)\nDEFINE CHANNEL(A.B) CHLTYPE(RCVR)")
	a.put(queueOD("FAR"), "m", 0)
	a.mqsc("START CHANNEL(A.B)")
	const fix = "RESET CHANNEL('A.B') SEQNUM(1)"
	for _, end := range []*site{a, b} {
		end.logs("AMQ9526E", "sequence number 4 has been sent when sequence number 1 was expected", fix)
	}
	a.awaitShown("DISPLAY CHSTATUS(A.B)", "STATUS(STOPPED)")
	a.shows(fix+"\nDISPLAY CHANNEL(A.B) RESETSEQ", "RESETSEQ(1)")
	sendOver(a, b, 0, 1)
	a.shows("DISPLAY CHANNEL(A.B) RESETSEQ", "RESETSEQ(NO)")
	b.expect(b.open("IN"), "m m m m")
}

func TestARetryingChannelDoesNotFloodTheLog(t *testing.T) {
	a, _ := operatedPair(t, "SHORTRTY(40) LONGRTY(0)")
	a.mqsc(fmt.Sprintf("ALTER CHANNEL(A.B) CHLTYPE(SDR) CONNAME('127.0.0.1(%d)')\nSTART CHANNEL(A.B)", freePort(t)))
	awaitCondition(t, "the last retry", func() bool {
		a.mqsc("EMCUE CLOCK ADVANCE('61s')")
		return strings.Contains(a.log.String(), "It is STOPPED")
	})
	if entries := strings.Count(a.log.String(), "AMQ9202E"); entries < 1 || entries > 6 {
		t.Errorf("41 failures made %d entries:\n%s", entries, a.log)
	}
	a.shows("DISPLAY QLOCAL(SYSTEM.ADMIN.CHANNEL.EVENT) CURDEPTH", "CURDEPTH(0)") // it never started
}

func TestEachChannelCommandNeedsItsAuthority(t *testing.T) {
	a, _ := operatedPair(t, "")
	operator := a.client(onChannel("C"))
	for _, step := range []struct{ rights, allowed, refused string }{
		{"DSP", "DISPLAY CHANNEL(A.B)", "PING CHANNEL(A.B)|START CHANNEL(A.B)|STOP CHANNEL(A.B)"},
		{"CTRL", "PING CHANNEL(A.B)|START CHANNEL(A.B)|STOP CHANNEL(A.B) MODE(FORCE)", "RESET CHANNEL(A.B)|RESOLVE CHANNEL(A.B) ACTION(COMMIT)|START CHINIT"},
		{"CTRLX", "RESET CHANNEL(A.B)|RESOLVE CHANNEL(A.B) ACTION(COMMIT)", "DELETE CHANNEL(A.B)"},
	} {
		a.mqsc("SET AUTHREC PROFILE(A.B) OBJTYPE(CHANNEL) PRINCIPAL('app') AUTHADD(" + step.rights + ")")
		for reason, commands := range map[int32]string{mq.MQRC_NONE: step.allowed, mq.MQRC_NOT_AUTHORIZED: step.refused} {
			for command := range strings.SplitSeq(commands, "|") {
				call := link.CommandCall{Text: command}
				if result := operator.Command(&call); result.Failed() || call.Reason != reason {
					t.Errorf("with %s, %s gave %v and %s", step.rights, command, result, call.Response)
				}
			}
		}
	}
}

func TestABatchInDoubtIsShownAndResolved(t *testing.T) {
	a, b := operatedPair(t, "SHORTRTY(0) LONGRTY(0)")
	a.mqsc("EMCUE ADDFAULT CHANNEL(A.B) BREAK(AFTER)")
	a.put(queueOD("FAR"), "one", 0)
	a.put(queueOD("FAR"), "two", 0)
	a.mqsc("START CHANNEL(A.B)")
	a.awaitShown("DISPLAY CHSTATUS(A.B)", "STATUS(STOPPED)")
	a.shows("DISPLAY CHSTATUS(A.B) ALL", "INDOUBT(YES)", "CURMSGS(2)")
	a.shows("EMCUE CHANNELS", `"inDoubt": 2`, `"partner": "OPB"`)
	a.refuses("DELETE CHANNEL(A.B)", "AMQ9507E")
	a.refuses("CLEAR QLOCAL(OPB)", "AMQ814")
	a.refuses("DELETE QLOCAL(OPB) PURGE", "AMQ814")
	_, batch, _ := strings.Cut(a.shows("DISPLAY CHSTATUS(A.B) SAVED CURLUWID"), "CURLUWID")
	b.shows("DISPLAY CHSTATUS(A.B) SAVED LSTLUWID", "LSTLUWID"+batch[:len("(0123456789ABCDEF)")])
	a.mqsc("RESOLVE CHANNEL(A.B) ACTION(COMMIT)")
	a.shows("DISPLAY CHSTATUS(A.B) INDOUBT LSTSEQNO", "INDOUBT(NO)", "LSTSEQNO(2)")
	sendOver(a, b, 1, 3)
	b.expect(b.open("IN"), "one two m")
}
