package session

import (
	"github.com/emcue-mq/emcue/engine/internal/message"
	"github.com/emcue-mq/emcue/internal/attr"
	"github.com/emcue-mq/emcue/internal/mq"
	"github.com/emcue-mq/emcue/internal/wire"
)

// identify decides whether a client gets in, and as whom. channel is nil for a local one.
func (v *Service) identify(_ *wire.ConnectCall, peer wire.Peer, channel *attr.Object) (*message.Identity, mq.Result) {
	if channel != nil {
		return nil, mq.Unsupported("client channels")
	}
	return v.manager.Guard.Directory.Identify(peer.UID), mq.OK
}
