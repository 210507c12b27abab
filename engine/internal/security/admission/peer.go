package admission

import (
	"strings"

	"github.com/emcue-mq/emcue/internal/admin/report"
	"github.com/emcue-mq/emcue/internal/attr"
	"github.com/emcue-mq/emcue/internal/keys"
	"github.com/emcue-mq/emcue/internal/mq"
)

// This file admits other queue managers, on message channels. No password or BLOCKUSER record applies to them.

// Standing is what admission has found out about another queue manager.
type Standing struct {
	// Its User is the MCAUSER of the channel, or of a record, and is blank if neither gives one.
	report.Admission
	// Authenticated is set if its certificate has been verified, and the channel's SSLPEER or an SSLPEERMAP record names it.
	Authenticated bool
}

// AdmitPeer decides on a queue manager, which must have a QMgrName. Records apply only if it made the call.
// The listener has asked Blocks already.
func (p *Policy) AdmitPeer(a Applicant, called bool) (Standing, mq.Result) {
	h := p.newPeerHearing(a, called)
	h.Allowed = h.admits()
	p.record(h)
	return Standing{h.Admission, h.named()}, h.result()
}

// RehearsePeer decides as the listener and AdmitPeer would, with no effect.
func (p *Policy) RehearsePeer(a Applicant, called bool) (Standing, mq.Result) {
	h := p.newPeerHearing(a, called)
	h.Allowed = h.passesBlockAddr() && h.admits()
	return Standing{h.Admission, h.named()}, h.result()
}

func (p *Policy) newPeerHearing(a Applicant, called bool) *hearing {
	h := p.newHearing(a)
	if !called {
		h.rules = nil
	}
	return h
}

// named reports whether an SSLPEERMAP record has let the peer through, or the channel's SSLPEER matches its certificate.
func (h *hearing) named() bool {
	if h.mapping != nil && h.mapping.Kind() == attr.SSLPeerMap {
		return true
	}
	text := strings.TrimSpace(h.Definition.Text(mq.MQCACH_SSL_PEER_NAME))
	pattern, err := keys.ParsePattern(text)
	switch {
	case text == "" || err != nil:
		return false
	case h.Certificate != nil:
		return pattern.MatchesSubject(h.Certificate)
	}
	return h.SubjectName != "" && pattern.MatchesName(h.SubjectName)
}
