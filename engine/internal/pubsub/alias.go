package pubsub

import (
	"github.com/emcue-mq/emcue/engine/internal/message"
	"github.com/emcue-mq/emcue/engine/internal/route"
	"github.com/emcue-mq/emcue/engine/internal/uow"
	"github.com/emcue-mq/emcue/internal/mq"
)

// PublishThrough publishes a message from another queue manager that names an alias of a topic. The caller commits the unit.
// m is changed, and must have a body that can be shared.
func (b *Broker) PublishThrough(alias *route.Route, unit *uow.Unit, m *message.Message) mq.Result {
	publisher, result := b.NewPublisher(mq.ID{}, alias.Topic)
	if !result.Failed() {
		result = alias.Check(mq.MQIA_INHIBIT_PUT)
	}
	if !result.Failed() {
		result = mq.CheckPublishable(m.MD.MsgFlags)
	}
	if result.Failed() {
		return result
	}
	m.CapExpiry(alias.First().Definition().CapExpiry(), b.env.Now)
	publisher.Batched = true
	return publisher.Publish(unit, m, &mq.PMO{PubLevel: MaxLevel})
}
