package command

import (
	"github.com/emcue-mq/emcue/engine/internal/arrival"
	"github.com/emcue-mq/emcue/engine/internal/catalog"
	"github.com/emcue-mq/emcue/engine/internal/mca"
	"github.com/emcue-mq/emcue/engine/internal/security/admission"
	"github.com/emcue-mq/emcue/internal/mq"
)

// reportPeer foretells whether another queue manager gets in on a message channel.
func reportPeer(r *request, a admission.Applicant) (any, mq.Result) {
	name, kind := r.Options["QMNAME"].Text(), a.Definition.Kind()
	if !mq.ValidName(name) {
		return nil, mq.Failf(mq.MQRCCF_Q_MGR_NAME_ERROR, "%q is not one queue manager's name", name)
	}
	if !catalog.IsMessageChannel(a.Definition) {
		return nil, mq.Failf(mq.MQRCCF_CHANNEL_TYPE_ERROR, "queue managers call channels of type RCVR, RQSTR, SVR or SDR, and this is a %s", kind.Title())
	}
	peer := arrival.Peer{Definition: a.Definition, Hello: mca.Hello{QMgrName: name}, Address: a.From, Called: true}
	return arrival.Rehearse(r.manager, peer, r.Options["SSLPEER"].Text(), r.Options["SSLCERTI"].Text()).ConnectionForecast, mq.OK
}
