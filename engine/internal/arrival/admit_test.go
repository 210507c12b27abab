package arrival_test

import (
	"crypto/tls"
	"crypto/x509"
	"crypto/x509/pkix"
	"strings"
	"testing"

	"github.com/emcue-mq/emcue/engine/internal/arrival"
	"github.com/emcue-mq/emcue/internal/format/pcf"
	"github.com/emcue-mq/emcue/internal/keys/keystest"
	"github.com/emcue-mq/emcue/internal/mq"
)

func withCertificate(t *testing.T) func(*arrival.Peer) {
	far := keystest.NewAuthority(t, "authority").Issue(t, keystest.Request{Subject: pkix.Name{CommonName: "far"}})
	return func(p *arrival.Peer) {
		p.TLS = &tls.ConnectionState{PeerCertificates: []*x509.Certificate{far.Certificate}}
	}
}

func TestRecordsChooseThePeersUserInOrderOfPrecedence(t *testing.T) {
	r := start(t, "ALTER CHANNEL(C) CHLTYPE(RCVR) MCAUSER('own')")
	r.change = withCertificate(t)
	r.MQSC("SET AUTHREC OBJTYPE(QMGR) GROUP('nobody') AUTHADD(CONNECT,INQ)")
	for _, step := range []struct{ record, want string }{
		{"('*') TYPE(BLOCKUSER) USERLIST('own')", "own"},
		{"('*') TYPE(SSLPEERMAP) SSLPEER('CN=far') MCAUSER('anychannel')", "anychannel"},
		{"(C) TYPE(ADDRESSMAP) ADDRESS('192.0.2.*') MCAUSER('address') CHCKCLNT(REQUIRED)", "address"},
		{"(C) TYPE(QMGRMAP) QMNAME('OTHER') USERSRC(NOACCESS)", "address"},
		{"(C) TYPE(QMGRMAP) QMNAME('F*') MCAUSER('generic')", "generic"},
		{"(C) TYPE(QMGRMAP) QMNAME('FAR') USERSRC(CHANNEL)", "own"},
		{"(C) TYPE(QMGRMAP) QMNAME('FAR') ADDRESS('192.0.2.1') MCAUSER('mqm')", "mqm"},
		{"(C) TYPE(SSLPEERMAP) SSLPEER('CN=f*') USERSRC(NOACCESS) WARN(YES)", "mqm"},
		{"(C) TYPE(SSLPEERMAP) SSLPEER('CN=far') MCAUSER('certified')", "certified"},
	} {
		r.MQSC("SET CHLAUTH" + step.record + " ACTION(REPLACE)")
		if got := r.admit().User; got != step.want {
			t.Errorf("after %s it runs as %q, want %q", step.record, got, step.want)
		}
	}
}

func TestABlockedPeerIsExplainedAndItsFixLetsItIn(t *testing.T) {
	r := start(t, "ALTER QMGR CHLEV(ENABLED)\nSET CHLAUTH('*') TYPE(ADDRESSMAP) ADDRESS('*') USERSRC(NOACCESS)")
	if _, result := arrival.Admit(r.Manager, r.peer()); result.Reason != mq.MQRC_NOT_AUTHORIZED || strings.Contains(result.Why, "CHLAUTH") {
		t.Fatalf("the peer was told %v", result)
	}
	raised := r.take("SYSTEM.ADMIN.CHANNEL.EVENT")[0]
	event, _ := pcf.Decode(raised.Data, raised.MD.Encoding)
	if last := event.Parameters[len(event.Parameters)-1]; event.Reason != mq.MQRC_CHANNEL_BLOCKED || last.ID != mq.MQCA_REMOTE_Q_MGR_NAME {
		t.Errorf("the event is %+v", event)
	}
	for _, change := range []func(*arrival.Peer){func(p *arrival.Peer) { p.Trusted = true }, func(p *arrival.Peer) { p.Called = false }} {
		r.change = change
		r.admit()
	}
	r.change = nil
	if forecast := arrival.Rehearse(r.Manager, r.peer(), "", ""); forecast.Allowed || forecast.Admission.Fix == nil {
		t.Errorf("a question gets %+v", forecast)
	}
	refusals := r.Admission.Recent()
	if len(refusals) != 1 || refusals[0].PeerQMgr != "FAR" || refusals[0].Count != 1 {
		t.Fatalf("emcue why has %+v", refusals)
	}
	r.MQSC(refusals[0].Fix.MQSC[0])
	r.admit()
}

func TestTheDefaultRecordsAndASecurityExitKeepAPeerOut(t *testing.T) {
	r := start(t, "DEFINE CHANNEL(EXIT) CHLTYPE(RCVR) SCYEXIT('check(Peer)')")
	for _, name := range []string{"SYSTEM.DEF.RECEIVER", "EXIT"} {
		peer := r.peer()
		peer.Definition = r.Lookup(peer.Definition.Kind().Class(), name)
		if _, result := arrival.Admit(r.Manager, peer); result.Reason != mq.MQRC_NOT_AUTHORIZED {
			t.Errorf("%s: got %v", name, result)
		}
	}
}

func TestAServersUserMustBeAbleToConnectAndReadItsQueue(t *testing.T) {
	r := start(t, "DELETE CHANNEL(C)\nDEFINE CHANNEL(C) CHLTYPE(SVR) XMITQ(FAR) MCAUSER('mca')")
	for _, lacking := range []string{"inq,connect on QM1", "get on FAR"} {
		if _, result := arrival.Admit(r.Manager, r.peer()); result.Reason != mq.MQRC_NOT_AUTHORIZED {
			t.Fatalf("without %s: got %v", lacking, result)
		}
		r.expectRefusal("mca lacks " + lacking)
		r.MQSC(r.Guard.Recent()[0].Fix.MQSC[0])
	}
	r.admit()
	r.MQSC("ALTER CHANNEL(C) CHLTYPE(SVR) XMITQ(SYSTEM.CLUSTER.TRANSMIT.QUEUE) MCAUSER(' ')")
	if _, result := arrival.Admit(r.Manager, r.peer()); result.Reason != mq.MQRC_NOT_AUTHORIZED {
		t.Errorf("an anonymous caller of a server for a SYSTEM queue: got %v", result)
	}
}

func TestOnlyANamedCertificateAuthenticates(t *testing.T) {
	const queue = "SYSTEM.DEFAULT.LOCAL.QUEUE"
	for mqsc, reaches := range map[string]bool{
		"": false,
		"SET CHLAUTH(C) TYPE(QMGRMAP) QMNAME(FAR) USERSRC(CHANNEL)":          false,
		"SET CHLAUTH(C) TYPE(SSLPEERMAP) SSLPEER('CN=far') USERSRC(CHANNEL)": true,
		"ALTER CHANNEL(C) CHLTYPE(RCVR) SSLPEER('CN=far')":                   true,
	} {
		r := start(t, mqsc)
		r.send(queue, "without")
		r.change = withCertificate(t)
		r.send(queue, "with")
		if got := r.take(queue); reaches != (len(got) == 1) || len(got) > 1 {
			t.Errorf("with %q, %d messages arrived", mqsc, len(got))
		}
	}
}
