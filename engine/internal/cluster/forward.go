package cluster

import (
	"github.com/emcue-mq/emcue/engine/internal/catalog"
	"github.com/emcue-mq/emcue/engine/internal/message"
	"github.com/emcue-mq/emcue/engine/internal/pubsub"
	"github.com/emcue-mq/emcue/engine/internal/uow"
	"github.com/emcue-mq/emcue/internal/mq"
)

// SharedIn implements pubsub.Forwarder.
func (c *Cluster) SharedIn(topic string) string { return c.Catalog.ClusterOf(topic) }

// To implements pubsub.Forwarder.
func (c *Cluster) To(member string) (pubsub.Forward, string) {
	key := catalog.MemberKey(member)
	return func(unit *uow.Unit, m *message.Message, scope message.Scope) mq.Result {
		return c.Router.Transmit(unit, c.xmitq, pubsub.ForMember(m, scope), member, key)
	}, catalog.ClusterTransmitQueue
}
