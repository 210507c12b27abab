package admission

import (
	"strings"

	"github.com/emcue-mq/emcue/internal/attr"
	"github.com/emcue-mq/emcue/internal/keys"
	"github.com/emcue-mq/emcue/internal/mq"
)

// This file admits other queue managers, on message channels. No password or BLOCKUSER record applies to them.

// Standing is what admission has found out about another queue manager.
type Standing struct {
	// User is the MCAUSER of the channel, or of a record. It is blank if neither gives one.
	User string
	// Authenticated is set if its certificate has been verified, and the channel's SSLPEER or an SSLPEERMAP record names it.
	Authenticated bool
}

// AdmitPeer decides on a queue manager, which must have a QMgrName. Records apply only if it made the call.
// The listener has asked Blocks already.
func (p *Policy) AdmitPeer(a Applicant, called bool) (Standing, mq.Result) {
	h := p.newHearing(a)
	if !called {
		h.rules = nil
	}
	h.Allowed = h.admits()
	p.record(h)
	return Standing{User: h.User, Authenticated: h.named()}, h.result()
}

func (h *hearing) named() bool {
	if h.Certificate == nil {
		return false
	}
	if h.mapping != nil && h.mapping.Kind() == attr.SSLPeerMap {
		return true
	}
	text := strings.TrimSpace(h.Definition.Text(mq.MQCACH_SSL_PEER_NAME))
	pattern, err := keys.ParsePattern(text)
	return text != "" && err == nil && pattern.MatchesSubject(h.Certificate)
}
