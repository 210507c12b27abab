package attr

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/emcue-mq/emcue/internal/mq"
)

func everyAttribute(int32) bool { return true }

func TestEachSettingTakesEffectOrSaysWhyNot(t *testing.T) {
	for _, kind := range append(Kinds(), BlockUser, BlockAddr, SSLPeerMap, AddressMap, UserMap, QMgrMap) {
		for _, row := range kind.Attributes() {
			if kind.Caveat() == nil && row.Writable() && row.Effective == (row.Caveat != nil) {
				t.Errorf("%s of a %s needs either effective() or but(caveat)", row.Keyword, kind.Title())
			}
		}
	}
}

func TestANewQueueManagerHasNoNotes(t *testing.T) {
	for _, o := range slices.Concat(SystemObjects("QM1", time.Now()), DeveloperObjects(time.Now()), DefaultChannelRules(), DeveloperChannelRules()) {
		if notes := o.Notes(everyAttribute); notes != nil {
			t.Errorf("%s has %v", o.Name(), notes)
		}
	}
}

func TestNotes(t *testing.T) {
	qmgr := New(QMgr, "QM1")
	for want, o := range map[string]*Object{
		"":                            qmgr.With(Int(mq.MQIA_STATISTICS_Q, mq.MQMON_NONE), Text(mq.MQCA_PARENT, " ")),
		"SSLCRYP will not work":       qmgr.With(Text(mq.MQCA_SSL_CRYPTO_HARDWARE, "secret")),
		"CUSTOM will not work":        New(QLocal, "Q").With(Text(mq.MQCA_CUSTOM, "CAPEXPRY(10) OTHER(1)")),
		"DEFREADA(YES) differs":       New(QLocal, "Q").With(Text(mq.MQCA_CUSTOM, "CAPEXPRY(10)"), readAhead),
		"ACCTINT differs":             qmgr.With(Int(mq.MQIA_ACCOUNTING_INTERVAL, 5)),
		"SENDEXIT will not work":      New(Sender, "TO.B").With(Texts(mq.MQCACH_SEND_EXIT_NAME, "x(y)")),
		"TRPTYPE(LU62) will not work": New(ServerConn, "SYSTEM.DEF.SVRCONN").With(Int(mq.MQIACH_XMIT_PROTOCOL_TYPE, mq.MQXPT_LU62)),

		"STATMQI(ON) with STATQ(ON) will not work": qmgr.With(Int(mq.MQIA_STATISTICS_Q, mq.MQMON_ON), Int(mq.MQIA_STATISTICS_MQI, mq.MQMON_ON)),
	} {
		var verdicts []string
		for _, note := range o.Notes(everyAttribute) {
			verdict, _, _ := strings.Cut(note.String(), ":")
			verdicts = append(verdicts, verdict)
		}
		if got := strings.Join(verdicts, "; "); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
