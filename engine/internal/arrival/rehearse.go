package arrival

import (
	"github.com/emcue-mq/emcue/engine/internal/message"
	"github.com/emcue-mq/emcue/engine/internal/qmgr"
	"github.com/emcue-mq/emcue/engine/internal/route"
	"github.com/emcue-mq/emcue/internal/admin/report"
	"github.com/emcue-mq/emcue/internal/mq"
)

// Rehearsal foretells what one end of a channel would decide, with no log entry or event.
type Rehearsal struct {
	report.ConnectionForecast
	end *End
}

// Rehearse is Admit for a question. subject and issuer describe the peer's certificate, and are blank if it has none.
func Rehearse(m *qmgr.Manager, peer Peer, subject, issuer string) *Rehearsal {
	e := newEnd(m, peer)
	e.rehearsal = true
	h := &Rehearsal{report.ConnectionForecast{QueueManager: m.Name(), Allowed: true}, e}
	if peer.Trusted {
		return h
	}
	applicant := e.applicant()
	applicant.SubjectName, applicant.IssuerName = subject, issuer
	standing, result := m.Admission.RehearsePeer(applicant, peer.Called)
	e.assume(standing)
	h.Admission, h.Allowed, h.OrdinaryOnly = standing.Admission, !result.Failed(), e.identity.Anonymous != ""
	h.Admission.User = e.User
	for _, need := range e.needsToStart() {
		if decision := m.Guard.Decide(m.Guard.Directory.Principal(e.identity.User), need); h.Allowed && !decision.Allowed {
			explanation := m.Guard.Explain(&decision)
			h.Allowed, h.Connect = false, &explanation
		}
	}
	return h
}

// Put checks the authority for a message's put to one destination. It gives m the Sender that it would have from then on.
func (h *Rehearsal) Put(r *route.Route, m *message.Message) mq.Result {
	m.Sender = h.end.identity.Passing(m.Sender)
	sender, result := h.end.authorize(r, m)
	if result.Failed() {
		return result
	}
	m.Sender = sender
	return r.CheckOpenTo(m)
}
