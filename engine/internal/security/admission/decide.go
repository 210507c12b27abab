package admission

import (
	"crypto/x509"
	"fmt"
	"net/netip"
	"strings"
	"time"

	"github.com/emcue-mq/emcue/engine/internal/security/authority"
	"github.com/emcue-mq/emcue/internal/admin/report"
	"github.com/emcue-mq/emcue/internal/attr"
	"github.com/emcue-mq/emcue/internal/keys"
	"github.com/emcue-mq/emcue/internal/mq"
	"github.com/emcue-mq/emcue/internal/text"
)

// Applicant is a connection that asks to get in.
type Applicant struct {
	// Definition is the channel's. It is nil for a local connection, which has no From or Certificate either.
	Definition  *attr.Object
	From        netip.Addr
	Certificate *x509.Certificate
	// Asserted is the user whom the kernel reports, or whom a client claims to be.
	Asserted    string
	Credentials *mq.CSP
	ApplName    string
	Control     bool
	// QMgrName is the name that another queue manager gives itself. It has no Asserted user.
	QMgrName string
	// These describe the partner in a question, where there is no Certificate.
	SubjectName, IssuerName string
}

// hearing is one decision in the making. Each step reports whether the connection may go on to the next.
type hearing struct {
	Applicant
	report.Admission
	policy   *Policy
	connAuth *connAuth
	rules    []*rule
	// rule is the last to have had a say, and mapping the one that let the connection through.
	rule, mapping *rule
	warnings      []report.Admission
	// doubtful are the records that would have let it through sooner, if it is the host that they name.
	doubtful []*rule
	// rehearsal takes a known user's password to be right.
	rehearsal         bool
	verified, adopted bool
	// open is set if the program may be told the cause.
	open bool
}

// Admit returns the user as whom a connection runs. A refusal should be held back for delay.
// The listener has asked Blocks already.
func (p *Policy) Admit(a Applicant) (user string, delay time.Duration, result mq.Result) {
	h := p.newHearing(a)
	h.Allowed = h.admits()
	p.record(h)
	if h.Allowed {
		return h.User, 0, mq.OK
	}
	if h.Kind == report.WrongPassword {
		delay = h.connAuth.failDelay
	}
	return "", delay, h.result()
}

// Rehearse decides as Admit would, with no effect. It takes a known user's password to be right.
func (p *Policy) Rehearse(a Applicant) (report.Admission, mq.Result) {
	h := p.newHearing(a)
	h.rehearsal = true
	h.Allowed = (!h.remote() || h.passesBlockAddr()) && h.admits()
	return h.Admission, h.result()
}

func (h *hearing) result() mq.Result {
	switch {
	case h.Allowed:
		return mq.OK
	case h.open:
		return mq.Fail(mq.MQRC_NOT_AUTHORIZED, strings.TrimSuffix(h.Cause, "."))
	}
	return mq.Fail(mq.MQRC_NOT_AUTHORIZED, "the queue manager refused the connection; its error log has the cause, and an administrator can see it with emcue why")
}

func (p *Policy) newHearing(a Applicant) *hearing {
	h := &hearing{Applicant: a, policy: p, connAuth: p.connAuth.Load(), rules: p.rulesInForce()}
	h.AssertedUser, h.Program, h.Subject = a.Asserted, cleaned(a.ApplName, mq.MQ_APPL_NAME_LENGTH), a.SubjectName
	if a.Credentials != nil && a.Credentials.AuthenticationType == mq.MQCSP_AUTH_USER_ID_AND_PWD {
		h.PasswordUser = cleaned(a.Credentials.UserID, mq.MQ_CLIENT_USER_ID_LENGTH)
	}
	h.PeerQMgr, h.From = a.QMgrName, a.From.Unmap().WithZone("")
	if h.From.IsValid() {
		h.Address = h.From.String()
	}
	if h.remote() {
		h.Channel, h.AssertedUser = a.Definition.Name(), cleaned(a.Asserted, mq.MQ_CLIENT_USER_ID_LENGTH)
	}
	if a.Certificate != nil {
		h.Subject = cleaned(keys.Subject(a.Certificate), mq.MQ_SSL_PEER_NAME_LENGTH)
	}
	h.User = h.AssertedUser
	return h
}

func (h *hearing) admits() bool {
	if h.QMgrName != "" {
		return h.hasNoExit() && h.passesMap()
	}
	if h.remote() {
		return h.admitsClient()
	}
	// The control commands need no password, so that the owner can always end the queue manager.
	return h.authenticate() && (h.Control || h.meetsDemand(h.check(), "The CHCKLOCL of "+h.connAuth.name))
}

// cleaned bounds a client's text, and drops the padding that could disguise a name.
func cleaned(text string, limit int) string {
	text, _, _ = strings.Cut(text[:min(len(text), limit)], "\x00")
	return strings.Clone(strings.TrimSpace(text))
}

func (h *hearing) remote() bool { return h.Definition != nil }

func (h *hearing) admitsClient() bool {
	return h.hasNoExit() && h.authenticate() && h.passesMap() && h.hasUser() && h.passesBlockUser() &&
		h.meetsRuleDemand() && h.meetsDemand(h.check(), "The CHCKCLNT of "+h.connAuth.name) && h.mayControl()
}

func (h *hearing) hasNoExit() bool {
	return h.Definition.Text(mq.MQCACH_SEC_EXIT_NAME) == "" ||
		h.refuse(report.Unverifiable, "The channel has a security exit, and emcue runs no exits. Put CHLAUTH records or passwords in its place, and then clear SCYEXIT.")
}

// hasUser refuses a blank user, for whom IBM MQ would take the listener's own.
func (h *hearing) hasUser() bool {
	return h.User != "" && text.Printable(h.User) ||
		h.refuse(report.BlockedUser, "The client's user id is blank or unprintable. Give the channel an MCAUSER, or connect with a user and a password.")
}

// mayControl asks for proof of who the client is. The guard then checks that it is an administrator.
func (h *hearing) mayControl() bool {
	return !h.Control || h.verified && (h.adopted || h.PasswordUser == h.AssertedUser) ||
		h.refuse(report.MissingAdminPassword, "A control connection over the network needs an administrator's own password.")
}

// privileged is *MQADMIN. It ignores letter case, since a user database may.
func (p *Policy) privileged(name string) bool {
	return strings.EqualFold(name, authority.AdminUser) || strings.EqualFold(name, p.directory.Owner.User) ||
		p.directory.Principal(name).Administrator || p.directory.Principal(strings.ToLower(name)).Administrator
}

func (h *hearing) refuse(kind, format string, args ...any) bool {
	h.Kind, h.Cause = kind, fmt.Sprintf(format, args...)
	return false
}

func (h *hearing) refuseOpenly(kind, format string, args ...any) bool {
	h.open = true
	return h.refuse(kind, format, args...)
}
