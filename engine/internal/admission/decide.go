package admission

import (
	"cmp"
	"crypto/x509"
	"fmt"
	"net/netip"
	"strings"
	"time"

	"github.com/emcue-mq/emcue/engine/internal/authority"
	"github.com/emcue-mq/emcue/internal/attr"
	"github.com/emcue-mq/emcue/internal/format/grant"
	"github.com/emcue-mq/emcue/internal/format/report"
	"github.com/emcue-mq/emcue/internal/mq"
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
}

// hearing is one decision in the making. Each step reports whether the connection may go on to the next.
type hearing struct {
	Applicant
	report.Admission
	policy   *Policy
	connAuth *connAuth
	// rehearsal takes a known user's password to be right.
	rehearsal         bool
	verified, adopted bool
	// open is set if the program may be told the cause.
	open bool
}

// Admit returns the user as whom a connection runs. A refusal should be held back for delay.
func (p *Policy) Admit(a Applicant) (user string, delay time.Duration, result mq.Result) {
	h := p.hear(a, false)
	if h.Allowed {
		return h.User, 0, mq.OK
	}
	if p.OnRefusal != nil {
		p.OnRefusal(&h.Admission)
	}
	if h.Kind == report.WrongPassword {
		delay = h.connAuth.failDelay
	}
	return "", delay, h.result()
}

// Rehearse decides as Admit would, with no effect. It takes a known user's password to be right.
func (p *Policy) Rehearse(a Applicant) (report.Admission, mq.Result) {
	h := p.hear(a, true)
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

func (p *Policy) hear(a Applicant, rehearsal bool) *hearing {
	h := &hearing{Applicant: a, policy: p, connAuth: p.connAuth.Load(), rehearsal: rehearsal}
	h.AssertedUser, h.Program = a.Asserted, cleaned(a.ApplName, mq.MQ_APPL_NAME_LENGTH)
	if a.Credentials != nil && a.Credentials.AuthenticationType == mq.MQCSP_AUTH_USER_ID_AND_PWD {
		h.PasswordUser = cleaned(a.Credentials.UserID, mq.MQ_CLIENT_USER_ID_LENGTH)
	}
	if h.remote() {
		h.From = a.From.Unmap().WithZone("")
		h.Channel, h.Address, h.AssertedUser = a.Definition.Name(), h.From.String(), cleaned(a.Asserted, mq.MQ_CLIENT_USER_ID_LENGTH)
		h.User = h.AssertedUser
		h.Allowed = h.admitsClient()
	} else {
		h.User = h.AssertedUser
		// The control commands need no password, so that the owner can always end the queue manager.
		h.Allowed = h.authenticate() && (a.Control || h.meetsDemand(h.check(), "The CHCKLOCL of "+h.connAuth.name))
	}
	return h
}

// cleaned bounds a client's text, and drops the padding that could disguise a name.
func cleaned(text string, limit int) string {
	text, _, _ = strings.Cut(text[:min(len(text), limit)], "\x00")
	return strings.Clone(strings.TrimSpace(text))
}

func (h *hearing) remote() bool { return h.Definition != nil }

func (h *hearing) admitsClient() bool {
	return h.hasNoExit() && h.authenticate() && h.chooseUser() && h.hasUser() &&
		(!h.policy.privileged(h.User) || h.refuse(report.BlockedUser, "No administrator may use a channel.")) &&
		h.meetsDemand(h.check(), "The CHCKCLNT of "+h.connAuth.name) && h.mayControl()
}

func (h *hearing) chooseUser() bool {
	if !h.adopted {
		h.User = cmp.Or(h.Definition.Text(mq.MQCACH_MCA_USER_ID), h.User)
	}
	return true
}

func (h *hearing) hasNoExit() bool {
	return h.Definition.Text(mq.MQCACH_SEC_EXIT_NAME) == "" ||
		h.refuse(report.Unverifiable, "The channel has a security exit, and emcue runs no exits. Put CHLAUTH records or passwords in its place, and then clear SCYEXIT.")
}

// hasUser refuses a blank user, for whom IBM MQ would take the listener's own.
func (h *hearing) hasUser() bool {
	return h.User != "" && grant.Printable(h.User) ||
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
