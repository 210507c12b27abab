package admission_test

import (
	"strings"
	"testing"

	"github.com/emcue-mq/emcue/engine/internal/command"
	"github.com/emcue-mq/emcue/engine/internal/qmgr"
	"github.com/emcue-mq/emcue/engine/internal/security/admission"
	"github.com/emcue-mq/emcue/engine/internal/store"
	"github.com/emcue-mq/emcue/engine/internal/store/storetest"
	"github.com/emcue-mq/emcue/internal/testkit"
)

// session starts a queue manager on a store, runs a script and more, and ends it.
func session(t *testing.T, memory *storetest.Memory, script string, more func(*qmgr.Manager)) string {
	t.Helper()
	opened, err := store.Open(memory.Backend())
	testkit.Must(t, err)
	m, err := qmgr.Open(qmgr.Config{Name: "QM1", Store: opened})
	testkit.Must(t, err)
	out, err := command.New(m).RunScript(m.Owner, "script", []byte(script), nil)
	testkit.Must(t, err)
	if more != nil {
		more(m)
	}
	testkit.Must(t, m.Close(qmgr.EndImmediate))
	return out
}

func TestAnOlderStoreGetsTheDefaultRecordsOnce(t *testing.T) {
	memory := storetest.NewMemory()
	session(t, memory, "", nil)
	opened, err := store.Open(memory.Backend())
	testkit.Must(t, err)
	var forget store.Batch
	testkit.Must(t, opened.Load(store.ChannelRules, func(key, _ []byte) error {
		forget.Delete(store.ChannelRules, []byte(string(key)))
		return nil
	}))
	testkit.Must(t, opened.Apply(&forget))
	testkit.Must(t, opened.Close())

	removeAll := "DISPLAY CHLAUTH(*)\nSET CHLAUTH('*') TYPE(BLOCKUSER) ACTION(REMOVEALL)\nSET CHLAUTH('SYSTEM.*') TYPE(ADDRESSMAP) ADDRESS('*') ACTION(REMOVE)\n" +
		"SET CHLAUTH(SYSTEM.ADMIN.SVRCONN) TYPE(ADDRESSMAP) ACTION(REMOVEALL)"
	if out := session(t, memory, removeAll, nil); strings.Count(out, "AMQ8878I") != 3 {
		t.Error(out)
	}
	session(t, memory, "", func(m *qmgr.Manager) {
		if rules := m.Admission.Rules(); len(rules) > 0 {
			t.Errorf("%d records came back", len(rules))
		}
	})
}

func TestUsersAndRecordsSurviveARestart(t *testing.T) {
	memory := storetest.NewMemory()
	session(t, memory, setUser(t, "alice", "right")+setUser(t, "gone", "p")+`EMCUE SETUSER NAME('alice') GROUP('mqm')
EMCUE DELUSER NAME('gone')
SET CHLAUTH(APP) TYPE(SSLPEERMAP) SSLPEER('CN=a,O=b') MCAUSER('first')
SET CHLAUTH(APP) TYPE(SSLPEERMAP) SSLPEER('O=b, CN=a') MCAUSER('second') ACTION(REPLACE)`, nil)
	out := session(t, memory, "EMCUE USERS\nEMCUE DUMP ALL", func(m *qmgr.Manager) {
		user, _, result := m.Admission.Admit(admission.Applicant{Asserted: "bob", Credentials: credentials("alice", "right")})
		if user != "alice" || !m.Guard.Directory.Principal(user).Administrator {
			t.Errorf("got %q, %v", user, result)
		}
	})
	for text, want := range map[string]bool{"MCAUSER('second')": true, "MCAUSER('first')": false, `"alice"`: true, `"gone"`: false, "pbkdf2": false} {
		if strings.Contains(out, text) != want {
			t.Errorf("%s: want %v", text, want)
		}
	}
}
