package arrival

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/emcue-mq/emcue/engine/internal/message"
	"github.com/emcue-mq/emcue/engine/internal/qmgr"
	"github.com/emcue-mq/emcue/engine/internal/route"
	"github.com/emcue-mq/emcue/engine/internal/security/guard"
	"github.com/emcue-mq/emcue/internal/admin/grant"
	"github.com/emcue-mq/emcue/internal/admin/report"
	"github.com/emcue-mq/emcue/internal/mq"
)

// Rehearsal foretells what one end of a channel would decide, with no log entry or event.
type Rehearsal struct {
	report.ConnectionForecast
	end *End
	// lacking is the authority that the put in hand has been refused.
	lacking []report.Explanation
}

// Rehearse is Admit for a question. subject and issuer describe the peer's certificate, and are blank if it has none.
func Rehearse(m *qmgr.Manager, peer Peer, subject, issuer string) *Rehearsal {
	e := newEnd(m, peer)
	h := &Rehearsal{ConnectionForecast: report.ConnectionForecast{QueueManager: m.Name(), Allowed: true}, end: e}
	e.rehearsal = func(refusal report.Explanation) { h.lacking = append(h.lacking, refusal) }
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
		if decision := e.decide(need); h.Allowed && !decision.Allowed {
			explanation := m.Guard.Explain(&decision)
			h.Allowed, h.Connect = false, &explanation
		}
	}
	return h
}

// Put checks the authority for a message's put to one destination, and returns the MQSC that grants what is lacking.
// It gives m the Sender that it would have from then on.
func (h *Rehearsal) Put(r *route.Route, m *message.Message) (result mq.Result, fix []string) {
	h.lacking, m.Sender = nil, h.end.identity.Passing(m.Sender)
	sender, result := h.end.authorize(r, m)
	if !result.Failed() {
		m.Sender = sender
		return r.CheckOpenTo(m), nil
	}
	// A put stops at its first refusal, and this would be the next.
	if decision := h.end.decide(guard.OnQMgr(grant.SetAll)); !decision.Allowed {
		h.lacking = append(h.lacking, h.end.manager.Guard.Explain(&decision))
	}
	var causes []string
	for _, e := range h.lacking {
		causes = append(causes, fmt.Sprintf("%q lacks %s on %q", e.User, strings.Join(e.Missing, ", "), cmp.Or(e.Topic, e.Object)))
		fix = append(fix, e.Fix.MQSC...)
	}
	return mq.Fail(result.Reason, strings.Join(slices.Compact(causes), ", and ")), slices.Compact(fix)
}
