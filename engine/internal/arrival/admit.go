// Package arrival decides who gets in on a message channel, and what becomes of each message at either end of it.
//
// A message leaves its sender only once it is on its queue, is a dead letter, or may be discarded. Otherwise the channel ends.
//
// A channel with no MCAUSER runs as an administrator, as in IBM MQ. If its peer has proved nothing, each message is also
// marked as anonymous, and package route keeps it and all that comes of it to ordinary queues.
package arrival

import (
	"crypto/tls"
	"net/netip"

	"github.com/emcue-mq/emcue/engine/internal/mca"
	"github.com/emcue-mq/emcue/engine/internal/message"
	"github.com/emcue-mq/emcue/engine/internal/qmgr"
	"github.com/emcue-mq/emcue/engine/internal/route"
	"github.com/emcue-mq/emcue/engine/internal/security/admission"
	"github.com/emcue-mq/emcue/engine/internal/security/authority"
	"github.com/emcue-mq/emcue/engine/internal/security/guard"
	"github.com/emcue-mq/emcue/internal/admin/grant"
	"github.com/emcue-mq/emcue/internal/admin/report"
	"github.com/emcue-mq/emcue/internal/attr"
	"github.com/emcue-mq/emcue/internal/mq"
)

// Peer is the queue manager at the other end of a channel.
type Peer struct {
	// Definition is this end's.
	Definition *attr.Object
	Hello      mca.Hello
	Address    netip.Addr
	// TLS is nil without it. Any certificate in it has been verified.
	TLS *tls.ConnectionState
	// Called is set if the peer made the call.
	Called bool
	// Trusted is a peer in this process, to which no record, MCAUSER or PUTAUT applies.
	Trusted bool
}

// End is this end of one conversation. It implements mca.Departure and mca.Arrival.
type End struct {
	// User is the channel's MCAUSER, or that of a record. It is blank if neither gives one.
	User string

	manager *qmgr.Manager
	peer    Peer
	// identity is whom the channel runs as.
	identity *message.Identity
	gateway  route.Gateway
	// rehearsal is set if there is no conversation, only a question about one. It is given each refusal.
	rehearsal func(report.Explanation)
}

// Admit decides whether a conversation may go on. A refusal has been logged, and says nothing that the peer may not know.
func Admit(m *qmgr.Manager, peer Peer) (*End, mq.Result) {
	e := newEnd(m, peer)
	if peer.Trusted {
		return e, mq.OK
	}
	if !mq.ValidName(peer.Hello.QMgrName) {
		return nil, mq.Fail(mq.MQRC_Q_MGR_NAME_ERROR, "the peer has not given a queue manager's name")
	}
	standing, result := m.Admission.AdmitPeer(e.applicant(), peer.Called)
	if result.Failed() {
		return nil, result
	}
	e.assume(standing)
	qualifier := int32(mq.MQRQ_OPEN_NOT_AUTHORIZED)
	if !e.decide(guard.ToConnect).Allowed {
		qualifier = mq.MQRQ_CONN_NOT_AUTHORIZED
	}
	for _, need := range e.needsToStart() {
		if m.Guard.Require(e.call(qualifier), need).Failed() {
			return nil, errNoAuthority
		}
	}
	return e, mq.OK
}

var errNoAuthority = mq.Fail(mq.MQRC_NOT_AUTHORIZED, "the channel's user lacks the authority to run it; an administrator of that queue manager can see the fix with emcue why")

func newEnd(m *qmgr.Manager, peer Peer) *End {
	return &End{manager: m, peer: peer, identity: &message.Identity{User: authority.AdminUser, UID: message.NoUID}}
}

func (e *End) applicant() admission.Applicant {
	a := admission.Applicant{Definition: e.peer.Definition, From: e.peer.Address, QMgrName: e.peer.Hello.QMgrName, ApplName: e.program()}
	if state := e.peer.TLS; state != nil && len(state.PeerCertificates) > 0 {
		a.Certificate = state.PeerCertificates[0]
	}
	return a
}

// assume chooses whom the channel runs as.
func (e *End) assume(standing admission.Standing) {
	switch channel := e.peer.Definition; {
	case standing.User != "" && channel.Kind() != attr.Sender: // IBM MQ does not use a sender's
		e.User, e.identity = standing.User, &message.Identity{User: standing.User, UID: message.ChannelUID}
	case !standing.Authenticated:
		e.identity.Anonymous = channel.Name() + " of " + e.manager.Name()
	}
}

// needsToStart returns the authority without which the channel's user cannot run it.
func (e *End) needsToStart() []guard.Need {
	// The two rights are one need, so that one fix grants both.
	needs, channel := []guard.Need{guard.OnQMgr(grant.Connect | grant.Inquire)}, e.peer.Definition
	if channel.Kind() != attr.Server {
		return needs
	}
	// Unlike a sender, a server gives its messages to whoever calls.
	xmitq := guard.OnObject(grant.Get, mq.MQOT_Q, channel.Text(mq.MQCACH_XMIT_Q_NAME))
	if e.peer.Called {
		xmitq.Closed = route.CheckReadableBy(e.identity, xmitq.Object).Why
	}
	return append(needs, xmitq)
}

// decide says whether the channel's user has some authority, and reports nothing.
func (e *End) decide(need guard.Need) guard.Decision {
	g := e.manager.Guard
	return g.Decide(g.Directory.Principal(e.identity.User), need)
}

// program is the name of the process in which IBM MQ would run this end.
func (e *End) program() string {
	if e.peer.Called {
		return "amqrmppa"
	}
	return "runmqchl"
}

func (e *End) address() string {
	if !e.peer.Address.IsValid() {
		return ""
	}
	return e.peer.Address.Unmap().String()
}

func (e *End) call(qualifier int32) *guard.Call {
	return &guard.Call{
		Qualifier: qualifier, User: e.identity.User, Program: e.program(), Channel: e.peer.Definition.Name(), Address: e.address(), Rehearsal: e.rehearsal,
	}
}
