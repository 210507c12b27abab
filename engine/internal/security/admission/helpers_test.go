package admission_test

import (
	"crypto/pbkdf2"
	"crypto/sha512"
	"encoding/base64"
	"fmt"
	"net/netip"
	"testing"

	"github.com/emcue-mq/emcue/engine/internal/enginetest"
	"github.com/emcue-mq/emcue/engine/internal/security/admission"
	"github.com/emcue-mq/emcue/internal/attr"
	"github.com/emcue-mq/emcue/internal/mq"
)

type rig struct {
	*enginetest.QMgr
	t *testing.T
}

// start runs a queue manager with IBM's three default records, a channel APP without MCAUSER, and a user alice.
func start(t *testing.T, mqsc string) *rig {
	return &rig{enginetest.Start(t, "SET CHLAUTH('*') TYPE(ADDRESSMAP) ACTION(REMOVEALL)\nDEFINE CHANNEL(APP) CHLTYPE(SVRCONN)\n"+setUser(t, "alice", "right")+mqsc), t}
}

// setUser writes the hash's stored form by hand, with few rounds so that tests are quick.
func setUser(t *testing.T, name, secret string) string {
	const rounds = 1000
	salt := []byte("0123456789abcdef")
	key, err := pbkdf2.Key(sha512.New, secret, salt, rounds, 32)
	if err != nil {
		t.Fatal(err)
	}
	encode := base64.RawStdEncoding.EncodeToString
	return fmt.Sprintf("EMCUE SETUSER NAME('%s') HASH('pbkdf2-sha512$%d$%s$%s')\n", name, rounds, encode(salt), encode(key))
}

func connAuth(settings string) string {
	return "ALTER AUTHINFO(DEV.AUTHINFO) AUTHTYPE(IDPWOS) " + settings + "\nREFRESH SECURITY TYPE(CONNAUTH)\n"
}

func credentials(user, secret string) *mq.CSP {
	return &mq.CSP{Version: mq.MQCSP_VERSION_1, AuthenticationType: mq.MQCSP_AUTH_USER_ID_AND_PWD, UserID: user, Password: secret}
}

// client describes a connection from 192.0.2.7, or a local one if the channel is blank.
func (r *rig) client(channel, asserted string, csp *mq.CSP) admission.Applicant {
	a := admission.Applicant{Asserted: asserted, Credentials: csp, ApplName: "tester"}
	if channel != "" {
		if a.Definition, a.From = r.Lookup(attr.ClassChannel, channel), netip.MustParseAddr("192.0.2.7"); a.Definition == nil {
			r.t.Fatalf("there is no channel %s", channel)
		}
	}
	return a
}

// expect checks the user as whom an applicant runs, or the kind of its refusal.
func (r *rig) expect(a admission.Applicant, want string) {
	r.t.Helper()
	got, _, result := r.Admission.Admit(a)
	if result.Failed() {
		if got = r.Admission.Recent()[0].Kind; result.Reason != mq.MQRC_NOT_AUTHORIZED {
			r.t.Errorf("%q: reason %d", a.Asserted, result.Reason)
		}
	}
	if got != want {
		r.t.Errorf("%q from %s: got %s, want %s", a.Asserted, a.From, got, want)
	}
}
