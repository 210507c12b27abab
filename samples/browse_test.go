package samples_test

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/emcue-mq/emcue/internal/testkit"
	"github.com/emcue-mq/emcue/mqi"
)

func wantInOrder(t *testing.T, printed string, parts ...string) {
	t.Helper()
	rest := printed
	for _, part := range parts {
		var found bool
		if _, rest, found = strings.Cut(rest, part); !found {
			t.Fatalf("%q is missing or out of order in:\n%.4000s", part, printed)
		}
	}
}

func TestBrowserDumpsMessagesAndLeavesThem(t *testing.T) {
	t.Parallel()
	qm := startQueueManager(t)
	qm.put("DEV.QUEUE.1", "0123456789abcdef\x1b\xffz\n"+strings.Repeat("x", 0x11000)+"\nlast\n")
	for range 2 {
		wantInOrder(t, qm.start("", "amqsbcg", "DEV.QUEUE.1", "QM1").finish(0),
			"AMQSBCG0 - starts here", " MQOPEN - 'DEV.QUEUE.1'\n", " MQGET of message number 1\n",
			"  StrucId  : 'MD  '  Version : 2\n  Report   : 0  MsgType : 8\n", "  Format : 'MQSTR   '\n", "  MsgId : X'414D5120514D31",
			"  PutApplName    : 'amqsput ", " length - 19 bytes\n \n"+
				"00000000:  3031 3233 3435 3637 3839 6162 6364 6566 '0123456789abcdef'\n"+
				"00000010:  1BFF 7A                                 '..z             '\n",
			" MQGET of message number 2\n", " length - 69632 bytes\n", "00010FF0:  7878",
			" MQGET of message number 3\n", "'last ", " No more messages \n MQCLOSE\n MQDISC\n")
	}
	wantInOrder(t, qm.start("", "amqsbcg", "MISSING").finish(0), "MQOPEN ended with reason code 2085\n MQDISC\n")
	wantInOrder(t, qm.start("", "amqsbcg", "DEV.QUEUE.1", "QM1", "5").finish(99), "usage:")
}

func TestBrowserShowsPropertiesAsAsked(t *testing.T) {
	t.Parallel()
	qm := startQueueManager(t)
	qm.put("DEV.QUEUE.1", "plain\n")
	qm.startProgram("DEFINE SUB(S) TOPICSTR('dev/#') DEST(DEV.QUEUE.1) PSPROP(MSGPROP)\n", filepath.Join(qm.prefix, "bin/runmqsc"), "QM1").finish(0)
	topic := "dev/" + strings.Repeat("long", 500)
	qm.publish(topic, "news\n")
	browse := func(properties string) string {
		return qm.start("", "amqsbcg", "DEV.QUEUE.1", "QM1", properties).finish(0)
	}
	wantInOrder(t, browse("1"), "****Message properties****\n\n  None\n", "number 2", "MQTopicString : '"+topic+"'\n", " length - 4 bytes")
	wantInOrder(t, browse("2"), "number 2", "Format : 'MQSTR   '", " length - 4 bytes")
	wantInOrder(t, browse("3"), "number 2", "Format : 'MQHRF2  '", "'RFH ")
}

func TestBrowserKeepsControlCharactersOutOfPropertyNames(t *testing.T) {
	qm := startQueueManager(t)
	for _, variable := range qm.environment {
		if folder, found := strings.CutPrefix(variable, "EMCUE_DATA="); found {
			t.Setenv("EMCUE_DATA", folder)
		}
	}
	conn, err := mqi.Conn("QM1")
	testkit.Must(t, err)
	od, pmo := mqi.NewMQOD(), mqi.NewMQPMO()
	od.ObjectName, pmo.Options = "DEV.QUEUE.1", mqi.MQPMO_NO_SYNCPOINT
	pmo.OriginalMsgHandle, err = conn.CrtMH(&mqi.MQCMHO{Options: mqi.MQCMHO_NO_VALIDATION})
	testkit.Must(t, err)
	testkit.Must(t, pmo.OriginalMsgHandle.SetMP(mqi.NewMQSMPO(), "a\x1bc", mqi.NewMQPD(), "value"))
	testkit.Must(t, conn.Put1(od, mqi.NewMQMD(), pmo, nil))
	testkit.Must(t, conn.Disc())
	wantInOrder(t, qm.start("", "amqsbcg", "DEV.QUEUE.1", "QM1", "1").finish(0), "  a.c : 'value'\n")
}
