package admission

import (
	"crypto/hmac"
	"crypto/sha256"
	"net/netip"
	"time"

	"github.com/emcue-mq/emcue/internal/mq"
)

var errSignIn = mq.Fail(mq.MQRC_NOT_AUTHORIZED, "the user or the password is wrong")

// SignIn checks the password of a user of the web server, whatever CONNAUTH says, since nothing else vouches for one.
// The stamp is for StillSignedIn. A refusal should be held back for delay.
func (p *Policy) SignIn(from netip.Addr, name, password, program string) (stamp string, delay time.Duration, result mq.Result) {
	credentials := &mq.CSP{AuthenticationType: mq.MQCSP_AUTH_USER_ID_AND_PWD, UserID: name, Password: password}
	h := p.newHearing(Applicant{From: from, Credentials: credentials, ApplName: program})
	h.AssertedUser, h.User = h.PasswordUser, h.PasswordUser
	stamp = p.stampOf(h.PasswordUser) // first, so that an old password never earns a new one's stamp
	h.Allowed = (h.PasswordUser == name || h.refuseUnknownUser()) && h.checkPassword()
	p.record(h)
	if !h.Allowed {
		return "", h.connAuth.failDelay, errSignIn
	}
	return stamp, 0, mq.OK
}

// StillSignedIn refuses a user who has been deleted, or given a password, since SignIn returned the stamp.
func (p *Policy) StillSignedIn(name, stamp string) mq.Result {
	if stamp == "" || stamp != p.stampOf(name) {
		return mq.Fail(mq.MQRC_NOT_AUTHORIZED, "the user's password has changed, or the queue manager has restarted")
	}
	return mq.OK
}

func (p *Policy) stampOf(name string) string {
	u, exists := p.findUser(name)
	if !exists {
		return ""
	}
	mac := hmac.New(sha256.New, p.verifier.key[:])
	mac.Write([]byte("stamp\x00" + u.hash.Encode()))
	return string(mac.Sum(nil))
}
