package admission_test

import (
	"fmt"
	"net/netip"
	"strings"
	"testing"
	"time"

	"github.com/emcue-mq/emcue/engine/internal/enginetest"
	"github.com/emcue-mq/emcue/engine/internal/security/admission"
	"github.com/emcue-mq/emcue/internal/admin/report"
	"github.com/emcue-mq/emcue/internal/keys/keystest"
	"github.com/emcue-mq/emcue/internal/mq"
)

func TestWhoGetsIn(t *testing.T) {
	const (
		owner    = enginetest.Owner
		mcaUser  = "ALTER CHANNEL(APP) CHLTYPE(SVRCONN) MCAUSER('svc')\n"
		mapAll   = "SET CHLAUTH(APP) TYPE(ADDRESSMAP) ADDRESS('*') MCAUSER('mapped')\n"
		demand   = "SET CHLAUTH(APP) TYPE(ADDRESSMAP) ADDRESS('*') USERSRC(CHANNEL) CHCKCLNT(REQUIRED)\n"
		disabled = "ALTER QMGR CHLAUTH(DISABLED)\n"
		ldap     = "DEFINE AUTHINFO(L) AUTHTYPE(IDPWLDAP) CONNAME('h') SHORTUSR('uid')\nALTER QMGR CONNAUTH(L)\nREFRESH SECURITY TYPE(CONNAUTH)\n"
		noUsers  = "EMCUE DELUSER NAME('alice')\n"
	)
	right, wrong := credentials("alice", "right"), credentials("alice", "wrong")
	token := &mq.CSP{AuthenticationType: mq.MQCSP_AUTH_ID_TOKEN}
	for _, c := range []struct {
		name, mqsc, channel, asserted string
		csp                           *mq.CSP
		want                          string
	}{
		{"the asserted user", "", "APP", "bob", nil, "bob"},
		{"MCAUSER beats it", mcaUser, "APP", "mqm", nil, "svc"},
		{"an adopted user beats MCAUSER", mcaUser, "APP", "bob", right, "alice"},
		{"unless ADOPTCTX is off", mcaUser + connAuth("ADOPTCTX(NO)"), "APP", "bob", right, "svc"},
		{"a map beats them all", mcaUser + mapAll, "APP", "bob", right, "mapped"},
		{"CLNTUSER is the adopted user", "SET CHLAUTH(APP) TYPE(USERMAP) CLNTUSER('alice') MCAUSER('m')", "APP", "bob", right, "m"},
		{"a wrong password", "", "APP", "bob", wrong, report.WrongPassword},
		{"a password with a NUL after it", "", "APP", "bob", credentials("alice", "right\x00"), report.WrongPassword},
		{"an unknown user", noUsers, "APP", "bob", right, report.WrongPassword},
		{"NONE checks and adopts nothing", connAuth("CHCKCLNT(NONE)"), "APP", "bob", wrong, "bob"},
		{"REQUIRED", connAuth("CHCKCLNT(REQUIRED)"), "APP", "bob", nil, report.MissingPassword},
		{"REQUIRED, with blank credentials", connAuth("CHCKCLNT(REQUIRED)"), "APP", "bob", credentials("", ""), report.MissingPassword},
		{"not before a refresh", "ALTER AUTHINFO(DEV.AUTHINFO) AUTHTYPE(IDPWOS) CHCKCLNT(REQUIRED)", "APP", "bob", nil, "bob"},
		{"REQDADM", disabled, "APP", "mqm", nil, report.MissingAdminPassword},
		{"no checks at all", disabled + connAuth("CHCKCLNT(OPTIONAL)"), "APP", "mqm", nil, "mqm"},
		{"a record's demand", demand, "APP", "bob", nil, report.MissingPassword},
		{"a record's demand, met", demand, "APP", "bob", right, "alice"},
		{"a record's demand under NONE", demand + connAuth("CHCKCLNT(NONE)"), "APP", "bob", right, report.MissingPassword},
		{"a SYSTEM channel", "", "SYSTEM.DEF.SVRCONN", "bob", nil, report.NoAccess},
		{"the SYSTEM channel that is open", "DEFINE CHANNEL(SYSTEM.ADMIN.SVRCONN) CHLTYPE(SVRCONN)", "SYSTEM.ADMIN.SVRCONN", "bob", nil, "bob"},
		{"an MCAUSER who is an administrator", "ALTER CHANNEL(APP) CHLTYPE(SVRCONN) MCAUSER('mqm')", "APP", "bob", nil, report.BlockedUser},
		{"a user put in mqm", "EMCUE SETUSER NAME('alice') GROUP('mqm')", "APP", "bob", right, report.BlockedUser},
		{"a listed user", "SET CHLAUTH('A*') TYPE(BLOCKUSER) USERLIST('bob')", "APP", "bob", nil, report.BlockedUser},
		{"a list that only warns hides none", "SET CHLAUTH(APP) TYPE(BLOCKUSER) USERLIST('mqm') WARN(YES)", "APP", "mqm", nil, report.BlockedUser},
		{"a warning lets the next record decide", mapAll + "SET CHLAUTH(APP) TYPE(USERMAP) CLNTUSER('bob') USERSRC(NOACCESS) WARN(YES)", "APP", "bob", nil, "mapped"},
		{"a security exit", disabled + "ALTER CHANNEL(APP) CHLTYPE(SVRCONN) SCYEXIT('e(f)')", "APP", "bob", right, report.Unverifiable},
		{"a token", "", "APP", "bob", token, report.Unverifiable},
		{"LDAP", ldap, "APP", "bob", right, report.Unverifiable},
		{"a CONNAUTH that names nothing", "ALTER QMGR CONNAUTH(GONE)\nREFRESH SECURITY TYPE(CONNAUTH)", "APP", "bob", nil, report.Unverifiable},
		{"the developer's app", "", "DEV.APP.SVRCONN", owner, nil, "app"},
		{"the developer's admin, unproven", "", "DEV.ADMIN.SVRCONN", "admin", nil, report.MissingPassword},
		{"the developer's admin", setUser(t, "admin", "p"), "DEV.ADMIN.SVRCONN", "bob", credentials("admin", "p"), "mqm"},
		{"local, adopted", "", "", "bob", right, "alice"},
		{"local, wrong", "", "", "bob", wrong, report.WrongPassword},
		{"local, with no users to check against", noUsers, "", "bob", credentials(owner, "any"), "bob"},
		{"local, REQUIRED, with no users", noUsers + connAuth("CHCKLOCL(REQUIRED)"), "", "bob", right, report.WrongPassword},
		{"local, REQDADM", connAuth("CHCKLOCL(REQDADM)"), "", owner, nil, report.MissingAdminPassword},
		{"local, REQDADM, for others", connAuth("CHCKLOCL(REQDADM)"), "", "bob", nil, "bob"},
	} {
		t.Run(c.name, func(t *testing.T) {
			r := start(t, c.mqsc)
			r.expect(r.client(c.channel, c.asserted, c.csp), c.want)
		})
	}
}

func TestNoSpellingOfAnAdministratorGetsIn(t *testing.T) {
	r := start(t, connAuth("CHCKCLNT(OPTIONAL)"))
	r.SetGroups("carol", "mqm")
	for _, claim := range []string{"mqm", "MQM", "mqm         ", " mqm", "mqm\x00x", "owner", "Owner ", "carol", "CAROL", "", "   ", "\x00", "a\nb"} {
		r.expect(r.client("APP", claim, nil), report.BlockedUser)
	}
}

func TestAControlConnectionOverTheNetworkNeedsItsOwnPassword(t *testing.T) {
	r := start(t, "ALTER QMGR CHLAUTH(DISABLED)\n"+connAuth("CHCKCLNT(OPTIONAL) CHCKLOCL(REQUIRED) ADOPTCTX(NO)"))
	control := func(channel, asserted string, csp *mq.CSP) admission.Applicant {
		a := r.client(channel, asserted, csp)
		a.Control = true
		return a
	}
	r.expect(control("APP", "mqm", nil), report.MissingAdminPassword)
	r.expect(control("APP", "mqm", credentials("alice", "right")), report.MissingAdminPassword)
	r.expect(control("APP", "alice", credentials("alice", "right")), "alice")
	r.expect(control("", enginetest.Owner, nil), enginetest.Owner)
}

func TestAChangedOrDeletedPasswordStopsWorkingAtOnce(t *testing.T) {
	r := start(t, "")
	old := r.client("APP", "bob", credentials("alice", "right"))
	r.expect(old, "alice")
	r.MQSC(setUser(t, "alice", "new"))
	r.expect(old, report.WrongPassword)
	fresh := r.client("APP", "bob", credentials("alice", "new"))
	r.expect(fresh, "alice")
	r.MQSC("EMCUE DELUSER NAME('alice')")
	r.expect(fresh, report.WrongPassword)
}

func TestAClientCannotTellOneRefusalFromAnother(t *testing.T) {
	r := start(t, connAuth("FAILDLAY(7)"))
	_, wrongDelay, wrong := r.Admission.Admit(r.client("APP", "bob", credentials("alice", "wrong")))
	_, unknownDelay, unknown := r.Admission.Admit(r.client("APP", "bob", credentials("nobody", "wrong")))
	_, _, blocked := r.Admission.Admit(r.client("APP", "mqm", nil))
	if wrong != unknown || wrong != blocked || !strings.Contains(wrong.Why, "emcue why") || wrongDelay != 7*time.Second || unknownDelay != wrongDelay {
		t.Errorf("got %v after %v, %v after %v, and %v", wrong, wrongDelay, unknown, unknownDelay, blocked)
	}
}

func TestTheMostSpecificRecordWins(t *testing.T) {
	records := []string{ // in the order in which they win
		"(APP) TYPE(SSLPEERMAP) SSLPEER('CN=bob,O=Acme') SSLCERTI('CN=CA')",
		"(APP) TYPE(SSLPEERMAP) SSLPEER('CN=bob,O=Acme')",
		"(APP) TYPE(SSLPEERMAP) SSLPEER('O=Acme')",
		"(APP) TYPE(USERMAP) CLNTUSER('bob') ADDRESS('192.0.2.*')",
		"(APP) TYPE(USERMAP) CLNTUSER('bob')",
		"(APP) TYPE(ADDRESSMAP) ADDRESS('192.0.2.7')",
		"(APP) TYPE(ADDRESSMAP) ADDRESS('192.0.2.5-8')",
		"(APP) TYPE(ADDRESSMAP) ADDRESS('192.0.2.1-9')",
		"(APP) TYPE(ADDRESSMAP) ADDRESS('192.0.2.*')",
		"(APP) TYPE(ADDRESSMAP) ADDRESS('192.*.7')",
		"(APP) TYPE(ADDRESSMAP) ADDRESS('*')",
		"('APP*') TYPE(SSLPEERMAP) SSLPEER('CN=bob')",
		"('A*P') TYPE(ADDRESSMAP) ADDRESS('*')",
		"('A*') TYPE(USERMAP) CLNTUSER('bob')",
		"('*') TYPE(USERMAP) CLNTUSER('bob')",
	}
	r := start(t, `SET CHLAUTH(APP) TYPE(SSLPEERMAP) SSLPEER('CN=bob,O=Acme') SSLCERTI('CN=Other') USERSRC(NOACCESS)
SET CHLAUTH(APP) TYPE(QMGRMAP) QMNAME('*') USERSRC(NOACCESS)
SET CHLAUTH(APP) TYPE(ADDRESSMAP) ADDRESS('2001:DB8:*') USERSRC(NOACCESS)`)
	for i := range records {
		at := i * 7 % len(records) // the order of definition must not matter
		r.MQSC(fmt.Sprintf("SET CHLAUTH%s MCAUSER('u%d')", records[at], at))
	}
	a := r.client("APP", "bob", nil)
	a.SubjectName, a.IssuerName = "CN=bob,O=Acme", "CN=CA"
	for i, record := range records {
		r.expect(a, fmt.Sprint("u", i))
		r.MQSC("SET CHLAUTH" + record + " ACTION(REMOVE)")
	}
	r.expect(a, "bob")
}

func TestBlockedAddresses(t *testing.T) {
	r := start(t, `SET CHLAUTH('*') TYPE(BLOCKADDR) ADDRLIST('192.0.2.1-8','2001:DB8:*','198.*.9','2001:DB9::1-F')
SET CHLAUTH('**') TYPE(BLOCKUSER) USERLIST('x')`)
	blocks := func(address string) bool {
		return r.Admission.Blocks(netip.AddrPortFrom(netip.MustParseAddr(address), 1))
	}
	for address, want := range map[string]bool{
		"192.0.2.8": true, "192.0.2.9": false, "::ffff:192.0.2.1": true, "2001:db8:1::5%eth0": true, "2001:db7::1": false,
		"198.51.100.9": true, "198.51.100.10": false, "2001:db9::f": true, "2001:db9::10": false,
	} {
		if blocks(address) != want {
			t.Errorf("%s: want %v", address, want)
		}
	}
	if r.MQSC("ALTER QMGR CHLAUTH(DISABLED)"); blocks("192.0.2.8") {
		t.Error("a disabled record blocked")
	}
}

func TestAFixLetsInThatClientAndNoUnprovenAdministrator(t *testing.T) {
	r := start(t, "EMCUE SETUSER NAME('alice') GROUP('mqm')\nSET CHLAUTH(APP) TYPE(ADDRESSMAP) ADDRESS('*') USERSRC(NOACCESS)")
	admin := r.client("APP", "bob", credentials("alice", "right"))
	for _, kind := range []string{report.NoAccess, report.BlockedUser} {
		r.expect(admin, kind)
		r.MQSC(strings.Join(r.Admission.Recent()[0].Fix.MQSC, "\n"))
	}
	r.expect(admin, "alice")
	r.expect(r.client("APP", "alice", nil), report.MissingPassword)
	r.expect(r.client("APP", "mqm", nil), report.NoAccess)

	r = start(t, "")
	r.expect(r.client("APP", "mqm", nil), report.BlockedUser)
	if fix := r.Admission.Recent()[0].Fix; len(fix.MQSC) > 0 || fix.Warning == "" {
		t.Errorf("got %+v", fix)
	}
}

func TestAFloodHidesNoOtherAddress(t *testing.T) {
	r := start(t, "")
	reported := map[string]int{}
	r.Admission.OnRefusal = func(a *report.Admission, flood bool) {
		if !flood {
			reported[a.Address]++
		}
	}
	other := r.client("SYSTEM.DEF.SVRCONN", "bob", nil)
	other.From = netip.MustParseAddr("192.0.2.99")
	r.expect(other, report.NoAccess)
	for i := range 500 {
		r.expect(r.client("SYSTEM.DEF.SVRCONN", fmt.Sprint("user", i), nil), report.NoAccess)
	}
	if recent := r.Admission.Recent(); len(recent) != admission.MaxRecent || recent[len(recent)-1].AssertedUser != "bob" {
		t.Errorf("%d are remembered, and the oldest is %+v", len(recent), recent[len(recent)-1])
	}
	if r.expect(other, report.NoAccess); reported["192.0.2.99"] != 2 || reported["192.0.2.7"] > 200 || r.Admission.Recent()[0].Count != 2 {
		t.Errorf("reported %v, and remembered %+v", reported, r.Admission.Recent()[0])
	}
}

func TestACertificateIsMappedBySubjectAndIssuer(t *testing.T) {
	r := start(t, `SET CHLAUTH(APP) TYPE(SSLPEERMAP) SSLPEER('CN=Trusted') SSLCERTI('CN=Trusted') MCAUSER('svc')
SET CHLAUTH(APP) TYPE(SSLPEERMAP) SSLPEER('CN=Other') SSLCERTI('CN=Trusted') MCAUSER('svc')
SET CHLAUTH(APP) TYPE(ADDRESSMAP) ADDRESS('*') USERSRC(NOACCESS)`)
	a := r.client("APP", "bob", nil)
	r.expect(a, report.NoAccess)
	a.Certificate = keystest.NewAuthority(t, "Trusted").Certificate
	r.expect(a, "svc")
	a.Certificate = keystest.NewAuthority(t, "Other").Certificate
	r.expect(a, report.NoAccess)
}

func TestNoRecordIsOfferedToAnAdministratorWithoutAPassword(t *testing.T) {
	r := start(t, connAuth("CHCKCLNT(OPTIONAL)")+`SET CHLAUTH(APP*) TYPE(BLOCKUSER) USERLIST('nobody')
SET CHLAUTH(APP*) TYPE(ADDRESSMAP) ADDRESS('*') USERSRC(NOACCESS)
DEFINE CHANNEL(APP.MQM) CHLTYPE(SVRCONN) MCAUSER('mqm')`)
	for channel, claimed := range map[string]string{"APP": "mqm", "APP.MQM": "bob"} {
		r.expect(r.client(channel, claimed, nil), report.NoAccess)
		if fix := r.Admission.Recent()[0].Fix; len(fix.MQSC) > 0 || fix.Warning == "" {
			t.Errorf("%s on %s got %+v", claimed, channel, fix)
		}
	}
}
