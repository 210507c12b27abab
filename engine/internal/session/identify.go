package session

import (
	"cmp"
	"time"

	"github.com/emcue-mq/emcue/engine/internal/message"
	"github.com/emcue-mq/emcue/engine/internal/security/admission"
	"github.com/emcue-mq/emcue/internal/attr"
	"github.com/emcue-mq/emcue/internal/link"
	"github.com/emcue-mq/emcue/internal/mq"
)

// identify decides whether a client gets in, and as whom. channel is nil for a local one.
func (v *Service) identify(call *link.ConnectCall, peer link.Peer, channel *attr.Object) (*message.Identity, mq.Result) {
	if peer.Web != nil {
		return v.identifyWeb(call, peer)
	}
	applicant := admission.Applicant{Definition: channel, Credentials: call.Credentials, ApplName: call.ApplName, Control: call.Control}
	identity := &message.Identity{UID: message.NoUID}
	if channel == nil {
		identity = v.manager.Guard.Directory.Identify(peer.UID)
		applicant.Asserted = identity.User
	} else {
		applicant.Asserted, applicant.From = call.Channel.User, peer.Network.Address.Addr()
		if state := peer.Network.TLS; state != nil && len(state.PeerCertificates) > 0 {
			applicant.Certificate = state.PeerCertificates[0]
		}
	}
	user, delay, result := v.manager.Admission.Admit(applicant)
	if result.Failed() {
		holdBack(peer.Parker, delay)
		return nil, result
	}
	if user != identity.User {
		identity = &message.Identity{User: user, UID: identity.UID}
	}
	return identity, mq.OK
}

func (v *Service) identifyWeb(call *link.ConnectCall, peer link.Peer) (_ *message.Identity, result mq.Result) {
	web, policy := peer.Web, v.manager.Admission
	var delay time.Duration
	switch {
	case web.Owner:
		return v.manager.Owner, mq.OK
	case web.Stamp != "":
		result = policy.StillSignedIn(web.User, web.Stamp)
	default:
		web.Stamp, delay, result = policy.SignIn(web.Address, web.User, web.Password, call.ApplName)
	}
	if result.Failed() {
		web.Stamp = ""
		holdBack(peer.Parker, delay)
		return nil, result
	}
	return &message.Identity{User: cmp.Or(web.RunAs, web.User), UID: message.NoUID}, mq.OK
}

// holdBack waits for FAILDLAY, or until the client has gone.
func holdBack(parker link.Parker, delay time.Duration) {
	for deadline := time.Now().Add(delay); time.Now().Before(deadline); {
		if !parker.Park(deadline) {
			return
		}
	}
}
