package admission

import (
	"cmp"
	"net/netip"
	"slices"
	"strings"

	"github.com/emcue-mq/emcue/internal/admin/mqsc"
	"github.com/emcue-mq/emcue/internal/admin/report"
	"github.com/emcue-mq/emcue/internal/attr"
	"github.com/emcue-mq/emcue/internal/mq"
)

// Blocks reports whether a BLOCKADDR record turns an address away, and records it if so.
func (p *Policy) Blocks(from netip.AddrPort) bool {
	h := p.newHearing(Applicant{From: from.Addr()})
	h.Allowed = h.passesBlockAddr()
	p.record(h)
	return !h.Allowed
}

// RunCheck returns the record that decides a connection with no password, or nil, and the user as whom it would run.
func (p *Policy) RunCheck(a Applicant) (decisive *attr.Object, user string) {
	h := p.newHearing(a)
	if h.passesBlockAddr() && h.passesMap() {
		h.passesBlockUser()
	}
	if h.rule != nil {
		decisive = h.rule.Object
	}
	return decisive, h.User
}

// block refuses the connection by a rule or, if that only warns, notes that it would have.
func (h *hearing) block(r *rule, kind, format string, args ...any) (passes bool) {
	if r.warns() {
		warned := *h
		warned.refuse(kind, format, args...)
		warned.Allowed, warned.Rule = true, mqsc.DescribeRule(r.Object)
		h.warnings = append(h.warnings, warned.Admission)
		return true
	}
	h.decidedBy(r)
	return h.refuse(kind, format, args...)
}

func (h *hearing) decidedBy(r *rule) { h.rule, h.Rule = r, mqsc.DescribeRule(r.Object) }

func (h *hearing) passesBlockAddr() bool {
	only := slices.IndexFunc(h.rules, func(r *rule) bool { return r.Kind() == attr.BlockAddr })
	if only < 0 {
		return true
	}
	r := h.rules[only]
	at := slices.IndexFunc(r.blocked, func(item blockedAddresses) bool { return item.matches(h.From) })
	if at < 0 || h.block(r, report.BlockedAddress, "The address is in the ADDRLIST of a CHLAUTH record.") {
		return h.passesBlockedHosts(r)
	}
	item := r.blocked[at].written
	h.suggest("This lets in every address that "+item+" covers.", mqsc.SetRule(attr.New(attr.BlockAddr, "*").With(attr.Texts(listIDs[attr.BlockAddr], item)), "REMOVE"))
	return false
}

// passesMap chooses the user. Each of these beats the one before: the asserted user, MCAUSER, the adopted user, a record's map.
func (h *hearing) passesMap() bool {
	client := h.User
	if !h.adopted {
		h.User = cmp.Or(strings.TrimSpace(h.Definition.Text(mq.MQCACH_MCA_USER_ID)), client)
	}
	unmapped := h.User
	for _, r := range h.rules {
		switch {
		case !r.Has(mq.MQIACH_USER_SOURCE) || !h.matches(r, client):
		case r.host != "":
			if !h.weighHost(r) {
				return false
			}
		case !r.denies():
			h.decidedBy(r)
			h.mapping, h.User = r, r.userOr(unmapped)
			return h.settlesDoubts(unmapped)
		case h.doubtful != nil && !r.warns():
			return h.refuseInDoubt(h.doubtful[0], "That host has access and others have none, so the client has none.")
		case !h.block(r, report.NoAccess, "The most specific CHLAUTH record that matches has USERSRC(NOACCESS)."):
			h.suggestAccess(r, client)
			return false
		}
	}
	return h.settlesDoubts(unmapped)
}

func (h *hearing) matches(r *rule, client string) bool {
	if !Covers(r.Name(), h.Channel) || !r.address.matches(h.From) {
		return false
	}
	switch r.Kind() {
	case attr.UserMap:
		return h.QMgrName == "" && client == r.Text(mq.MQCACH_CLIENT_USER_ID)
	case attr.QMgrMap:
		return h.QMgrName != "" && Covers(r.Text(mq.MQCA_REMOTE_Q_MGR_NAME), h.QMgrName)
	case attr.SSLPeerMap:
		anyIssuer := r.Text(mq.MQCA_SSL_CERT_ISSUER_NAME) == ""
		if h.Certificate != nil {
			return r.subject.MatchesSubject(h.Certificate) && (anyIssuer || r.issuer.MatchesIssuer(h.Certificate))
		}
		return h.SubjectName != "" && r.subject.MatchesName(h.SubjectName) && (anyIssuer || r.issuer.MatchesName(h.IssuerName))
	}
	return true
}

// passesBlockUser applies the most specific list for the channel, which hides the others unless it only warns.
func (h *hearing) passesBlockUser() bool {
	if h.Definition.Kind() != attr.ServerConn { // only MATCH(RUNCHECK) asks about another kind
		return true
	}
	names := func(item string) bool {
		return Covers(item, h.User) || strings.EqualFold(item, attr.AdministratorsToken) && h.policy.privileged(h.User)
	}
	for _, r := range h.rules {
		if r.Kind() != attr.BlockUser || !Covers(r.Name(), h.Channel) {
			continue
		}
		if slices.ContainsFunc(r.list(), names) && !h.block(r, report.BlockedUser, "The connection would run as %q, whom the USERLIST of a CHLAUTH record covers.", h.User) {
			h.suggestUnblocking(slices.DeleteFunc(r.list(), names))
			return false
		}
		if !r.warns() {
			break
		}
	}
	return true
}

func (h *hearing) meetsRuleDemand() bool {
	for _, r := range h.doubtful {
		if !h.meetsDemand(r.Int(mq.MQIA_CHECK_CLIENT_BINDING), cannotTell+"Its CHCKCLNT") {
			h.decidedBy(r)
			return false
		}
	}
	return h.mapping == nil || h.meetsDemand(h.mapping.Int(mq.MQIA_CHECK_CLIENT_BINDING), "The CHCKCLNT of a CHLAUTH record")
}
