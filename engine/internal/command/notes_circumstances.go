package command

import (
	"slices"
	"strings"

	"github.com/emcue-mq/emcue/engine/internal/agent/service"
	"github.com/emcue-mq/emcue/engine/internal/qmgr"
	"github.com/emcue-mq/emcue/internal/attr"
	"github.com/emcue-mq/emcue/internal/keys"
	"github.com/emcue-mq/emcue/internal/mq"
	"github.com/emcue-mq/emcue/internal/unsettled"
)

// circumstances are the caveats that the table of attributes cannot decide, because they depend on more than a value.
var circumstances = append([]circumstance{
	{attr.QMgr, mq.MQCA_CONN_AUTH, connAuthType},
	{attr.QMgr, mq.MQCA_SSL_KEY_REPO_PASSWORD, maskedPassword},
	{attr.OSPasswords, mq.MQIA_CHECK_CLIENT_BINDING, withoutUsers},
	{attr.Sub, mq.MQCACF_SUB_SELECTOR, unreadableSelector},
	{attr.Service, mq.MQCA_SERVICE_START_COMMAND, withoutSwitch},
	{attr.ServerConn, mq.MQCACH_SSL_CIPHER_SPEC, unknownCipherSpec},
	{attr.ServerConn, mq.MQCACH_SSL_PEER_NAME, malformedPeerName},
	{attr.Sender, mq.MQCACH_SSL_CIPHER_SPEC, unknownCipherSpec},
	{attr.Sender, mq.MQCACH_SSL_PEER_NAME, malformedPeerName},
	{attr.Server, mq.MQCACH_SSL_CIPHER_SPEC, unknownCipherSpec},
	{attr.Server, mq.MQCACH_SSL_PEER_NAME, malformedPeerName},
	{attr.Receiver, mq.MQCACH_SSL_CIPHER_SPEC, unknownCipherSpec},
	{attr.Receiver, mq.MQCACH_SSL_PEER_NAME, malformedPeerName},
	{attr.Requester, mq.MQCACH_SSL_CIPHER_SPEC, unknownCipherSpec},
	{attr.Requester, mq.MQCACH_SSL_PEER_NAME, malformedPeerName},
}, clusterCircumstances()...)

type circumstance struct {
	kind   attr.Kind
	id     int32
	caveat func(*qmgr.Manager, *attr.Object) *attr.Caveat
}

var (
	noUsers = &attr.Caveat{Grade: attr.Differs, Fix: "Set each user's password with emcue user add.",
		Effect: "emcue checks its own passwords and not the operating system's, and it has none yet."}
	onlyAMask = &attr.Caveat{Grade: attr.WillNotWork, Fix: "Set the real one.",
		Effect: "It is only the asterisks that stand for a password in a dump, so the key repository will not open."}
	servicesOff = &attr.Caveat{Grade: attr.WillNotWork, Fix: "Start the queue manager with " + service.Switch + "=1 in its environment.",
		Effect: "Services run no programs unless they are switched on."}
	noCipherSpec = &attr.Caveat{Grade: attr.WillNotWork, Fix: "Use ANY_TLS12_OR_HIGHER at both ends, or another from docs/reference/tls.md.",
		Effect: "emcue does not have that CipherSpec, so every connection on this channel fails."}
	noPeerPattern = &attr.Caveat{Grade: attr.WillNotWork, Fix: "Write it like CN=name,O=company, as docs/reference/tls.md says.",
		Effect: "It is not a pattern of distinguished names, so every TLS connection on this channel fails."}
	noAuthInfo = &attr.Caveat{Grade: attr.WillNotWork, Fix: "Define an AUTHINFO of type IDPWOS with that name, or change CONNAUTH.",
		Effect: "It names no object that checks passwords, so every client is refused, and no local program is asked for one."}
	keptCCSID = &attr.Caveat{Grade: attr.WillNotWork, Fix: "Use 1208, or another from docs/reference/conversion.md that is neither EBCDIC nor UTF-16.",
		Effect: "A queue manager cannot have that character set, so it keeps its own. The rest of the command is done, since it sets security."}
)

func when(holds bool, caveat *attr.Caveat) *attr.Caveat {
	if !holds {
		return nil
	}
	return caveat
}

func connAuthType(m *qmgr.Manager, o *attr.Object) *attr.Caveat {
	named := m.Lookup(attr.ClassAuthInfo, o.Text(mq.MQCA_CONN_AUTH))
	if named == nil || !named.Has(mq.MQIA_CHECK_CLIENT_BINDING) {
		return nil
	}
	return named.Kind().Caveat()
}

// unknownConnAuth is not among the circumstances, because scripts and dumps set CONNAUTH before they define its object.
func unknownConnAuth(m *qmgr.Manager) []attr.Note {
	name := m.Catalog.QMgr().Text(mq.MQCA_CONN_AUTH)
	if named := m.Lookup(attr.ClassAuthInfo, name); name == "" || named != nil && named.Has(mq.MQIA_CHECK_CLIENT_BINDING) {
		return nil
	}
	return []attr.Note{{Caveat: noAuthInfo, About: "CONNAUTH"}}
}

// connAuthNotes is for when CONNAUTH is put in force.
func connAuthNotes(m *qmgr.Manager) []attr.Note {
	return append(notesOn(m, m.Catalog.QMgr(), func(id int32) bool { return id == mq.MQCA_CONN_AUTH }), unknownConnAuth(m)...)
}

func maskedPassword(_ *qmgr.Manager, o *attr.Object) *attr.Caveat {
	password := o.Text(mq.MQCA_SSL_KEY_REPO_PASSWORD)
	return when(password != "" && strings.Trim(password, "*") == "", onlyAMask)
}

func withoutUsers(m *qmgr.Manager, o *attr.Object) *attr.Caveat {
	return when(o.Int(mq.MQIA_CHECK_CLIENT_BINDING) == mq.MQCHK_REQUIRED && len(m.Admission.Users()) == 0, noUsers)
}

func withoutSwitch(m *qmgr.Manager, o *attr.Object) *attr.Caveat {
	return when(o.Text(mq.MQCA_SERVICE_START_COMMAND) != "" && !o.Shipped() && !m.Services.Enabled(), servicesOff)
}

func unknownCipherSpec(_ *qmgr.Manager, o *attr.Object) *attr.Caveat {
	name := o.Text(mq.MQCACH_SSL_CIPHER_SPEC)
	return when(name != "" && keys.CheckCipherSpec(name).Failed(), noCipherSpec)
}

func malformedPeerName(_ *qmgr.Manager, o *attr.Object) *attr.Caveat {
	_, err := keys.ParsePattern(o.Text(mq.MQCACH_SSL_PEER_NAME))
	return when(err != nil, noPeerPattern)
}

// guarding are the queue manager's attributes that keep programs out.
var guarding = []int32{mq.MQCA_CONN_AUTH, mq.MQIA_CHLAUTH_RECORDS, mq.MQIA_CHANNEL_AUTO_DEF, mq.MQIA_REVERSE_DNS_LOOKUP,
	mq.MQCA_SSL_CRL_NAMELIST, mq.MQIA_SSL_FIPS_REQUIRED, mq.MQIA_SUITE_B_STRENGTH}

// spareSecurity keeps a CCSID that emcue lacks from failing an ALTER QMGR that also says who gets in, as a dump's does.
// It goes by what the command names and not by what it changes, so that a script gives the same result each time it runs.
func (r *request) spareSecurity() {
	if r.checkCCSID().Failed() && slices.ContainsFunc(r.Settings, func(s attr.Setting) bool { return slices.Contains(guarding, s.ID) }) {
		r.Settings = slices.DeleteFunc(r.Settings, func(s attr.Setting) bool { return s.ID == mq.MQIA_CODED_CHAR_SET_ID })
		r.notes = append(r.notes, attr.Note{Caveat: keptCCSID, About: "CCSID"})
		r.Doubts = append(r.Doubts, unsettled.UnknownQMgrCCSID)
	}
}
