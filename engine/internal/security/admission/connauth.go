package admission

import (
	"cmp"
	"fmt"
	"time"

	"github.com/emcue-mq/emcue/internal/admin/report"
	"github.com/emcue-mq/emcue/internal/attr"
	"github.com/emcue-mq/emcue/internal/keys/password"
	"github.com/emcue-mq/emcue/internal/mq"
)

// connAuth is what the object that CONNAUTH names asks for.
type connAuth struct {
	name string
	// local and client are MQCHK_ values.
	local, client int32
	adopt, ldap   bool
	// missing is set if the name is not that of an object which checks passwords.
	missing   bool
	failDelay time.Duration
}

func (p *Policy) definedConnAuth() *connAuth {
	c := &connAuth{name: p.catalog.QMgr().Text(mq.MQCA_CONN_AUTH), local: mq.MQCHK_NONE, client: mq.MQCHK_NONE}
	found := p.catalog.Find(attr.ClassAuthInfo, c.name)
	if found == nil || !found.Definition().Has(mq.MQIA_CHECK_LOCAL_BINDING) {
		c.missing = c.name != ""
		return c
	}
	o := found.Definition()
	c.local, c.client = o.Int(mq.MQIA_CHECK_LOCAL_BINDING), o.Int(mq.MQIA_CHECK_CLIENT_BINDING)
	c.adopt, c.ldap = o.Int(mq.MQIA_ADOPT_CONTEXT) == mq.MQADPCTX_YES, o.Kind() == attr.LDAPPasswords
	c.failDelay = time.Duration(o.Int(mq.MQIA_AUTHENTICATION_FAIL_DELAY)) * time.Second
	return c
}

// Refresh puts CONNAUTH and its object in force.
func (p *Policy) Refresh() {
	defer p.catalog.Freeze()()
	p.connAuth.Store(p.definedConnAuth())
}

// Lockout says which local programs the definitions keep out, and how to undo it. It is blank if they keep out none.
func (p *Policy) Lockout() string {
	c := p.definedConnAuth()
	who := map[int32]string{mq.MQCHK_REQUIRED: "local programs", mq.MQCHK_REQUIRED_ADMIN: "administrators' local programs"}[c.local]
	if who == "" {
		return ""
	}
	return fmt.Sprintf("%s, runmqsc included, cannot connect without a password: the CHCKLOCL of %s asks for one. %s", who, c.name, wayBackIn)
}

const wayBackIn = "An administrator who has one can set more with emcue user add. To undo it, run ALTER QMGR CONNAUTH(' ') and REFRESH SECURITY TYPE(CONNAUTH) " +
	"from a runmqsc that is still connected, or end the queue manager and give them to emcue serve --mqsc"

// authenticate checks the credentials, if there are any and CONNAUTH asks for that.
func (h *hearing) authenticate() bool {
	csp, c := h.Credentials, h.connAuth
	switch {
	case h.remote() && c.missing:
		return h.refuse(report.Unverifiable, "CONNAUTH names %s, which is not an AUTHINFO of type IDPWOS. Define it or change CONNAUTH, and run REFRESH SECURITY TYPE(CONNAUTH).", c.name)
	case csp == nil || csp.AuthenticationType == mq.MQCSP_AUTH_NONE || h.check() == mq.MQCHK_NONE:
		return true
	case csp.AuthenticationType != mq.MQCSP_AUTH_USER_ID_AND_PWD:
		return h.refuseOpenly(report.Unverifiable, "emcue does not check authentication tokens. Give a user and a password.")
	case h.PasswordUser == "" && csp.Password == "":
		return true
	case !h.remote() && h.check() == mq.MQCHK_OPTIONAL && h.policy.userCount() == 0:
		return true // the kernel has vouched for the program, and there is nothing to check a password against
	case c.ldap:
		return h.refuseOpenly(report.Unverifiable, "CONNAUTH names an AUTHINFO of type IDPWLDAP, and emcue does not use LDAP. Use one of type IDPWOS, and emcue user add.")
	case !h.rehearsal && !h.checkPassword():
		return false
	}
	if _, exists := h.policy.findUser(h.PasswordUser); !exists {
		return h.refuseUnknownUser()
	}
	h.verified = true
	if c.adopt {
		h.User, h.adopted = h.PasswordUser, true
	}
	return true
}

var decoy = password.Decoy()

// checkPassword does the same work whether or not the user exists.
func (h *hearing) checkPassword() bool {
	u, exists := h.policy.findUser(h.PasswordUser)
	matches, checked := h.policy.verifier.verify(h.source(), cmp.Or(u.hash, decoy), h.Credentials.Password)
	switch {
	case !checked:
		return h.refuse(report.Unverifiable, "Too many passwords were waiting to be checked. Look for a program that keeps giving a wrong one.")
	case !exists:
		return h.refuseUnknownUser()
	case !matches:
		return h.refuse(report.WrongPassword, "The password of user %q is wrong. To set a new one, run emcue user add.", h.PasswordUser)
	}
	return true
}

func (h *hearing) refuseUnknownUser() bool {
	return h.refuse(report.WrongPassword, "There is no user %q. Passwords are emcue's own, not the operating system's: set one with emcue user add.", h.PasswordUser)
}

// source is whose turn a password check uses. One IPv6 host can have a whole /64.
func (h *hearing) source() string {
	const hostPrefix = 64
	switch {
	case !h.remote() && !h.From.IsValid():
		return "local " + h.AssertedUser
	case h.From.Is6():
		prefix, _ := h.From.Prefix(hostPrefix)
		return prefix.String()
	}
	return h.Address
}

func (h *hearing) check() int32 {
	if h.remote() {
		return h.connAuth.client
	}
	return h.connAuth.local
}

// meetsDemand refuses a connection that has no checked password, if an MQCHK_ value asks for one.
func (h *hearing) meetsDemand(check int32, demander string) bool {
	kind, whom := report.MissingPassword, "everybody"
	if check == mq.MQCHK_REQUIRED_ADMIN {
		kind, whom = report.MissingAdminPassword, fmt.Sprintf("administrators, such as %q,", h.User)
	}
	switch {
	case h.verified || check != mq.MQCHK_REQUIRED && (check != mq.MQCHK_REQUIRED_ADMIN || !h.policy.privileged(h.User)):
		return true
	case !h.remote():
		return h.refuseOpenly(kind, "%s asks %s for a password, and none was given. %s.", demander, whom, wayBackIn)
	case h.check() == mq.MQCHK_NONE:
		return h.refuse(kind, "%s asks %s for a password, but CONNAUTH checks none. Name an AUTHINFO with CHCKCLNT(OPTIONAL) there, and run REFRESH SECURITY TYPE(CONNAUTH).", demander, whom)
	}
	return h.refuse(kind, "%s asks %s for a password, and none was given. Set one with emcue user add, and pass it in the MQCSP.", demander, whom)
}
