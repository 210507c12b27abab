package command_test

import (
	"strings"
	"testing"

	"github.com/emcue-mq/emcue/engine/internal/enginetest"
	"github.com/emcue-mq/emcue/engine/internal/qmgr"
	"github.com/emcue-mq/emcue/internal/admin/fault"
)

func TestFaultsNeedPermissionAndAnAdministrator(t *testing.T) {
	allowing, ordinary := enginetest.StartWith(t, "", qmgr.Config{AllowFaults: true}), enginetest.Start(t, "")
	allowing.MQSC("SET AUTHREC OBJTYPE(QMGR) PRINCIPAL('ann') AUTHADD(ALL)")
	for _, text := range []string{"EMCUE ADDFAULT VERB(PUT) REASON(Q_FULL)", "EMCUE FAULTS", "EMCUE DELFAULT", "EMCUE CLOCK ADVANCE(1h)"} {
		if response := allowing.MQSCAs("ann", text); !strings.Contains(response, "AMQ8135") {
			t.Errorf("%s by ann: %s", text, response)
		}
		if response := ordinary.MQSCAs(enginetest.Owner, text); !strings.Contains(response, "emcue run") {
			t.Errorf("%s on an ordinary queue manager: %s", text, response)
		}
		allowing.MQSC(text)
	}
}

func TestFaultsAndTheClockHaveLimitsAndLeaveTheSwitchOff(t *testing.T) {
	q := enginetest.StartWith(t, strings.Repeat("EMCUE ADDFAULT VERB(PUT) DELAY(1s)\n", fault.MaxFaults), qmgr.Config{AllowFaults: true})
	for text, want := range map[string]string{
		"EMCUE ADDFAULT VERB(PUT) DELAY(1s)": "which is the limit", "EMCUE ADDFAULT VERB(PUT) DELAY(5)": "with its unit",
		"EMCUE CLOCK ADVANCE('-1s')": "only goes forward", "EMCUE CLOCK ADVANCE(900000h)": "100 years",
	} {
		if response := q.MQSCAs(enginetest.Owner, text); !strings.Contains(response, want) {
			t.Errorf("%s: %s", text, response)
		}
	}
	if q.MQSC("EMCUE DELFAULT"); q.Observers.On() {
		t.Error("calls still go to the observers")
	}
}
