package session

import (
	"github.com/emcue-mq/emcue/internal/attr"
	"github.com/emcue-mq/emcue/internal/mq"
	"github.com/emcue-mq/emcue/internal/wire"
)

// findChannel returns the server-connection channel that a client on the network asks for, or nil for a local one.
func (v *Service) findChannel(_ *wire.ConnectCall, peer wire.Peer) (*attr.Object, mq.Result) {
	if peer.Network != nil {
		return nil, mq.Unsupported("client channels")
	}
	return nil, mq.OK
}
