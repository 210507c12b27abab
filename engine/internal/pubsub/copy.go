package pubsub

import (
	"github.com/emcue-mq/emcue/engine/internal/message"
	"github.com/emcue-mq/emcue/engine/internal/queue"
	"github.com/emcue-mq/emcue/engine/internal/route"
	"github.com/emcue-mq/emcue/internal/mq"
)

// copier makes the copies of one publication. Those that differ only in their identifiers share one message.
type copier struct {
	publication *message.Message
	// template was made for an earlier subscriber, who then had this identity, and may have been altered since.
	template *message.Message
	identity message.IdentityContext
}

// copyFor returns a subscriber's copy. r is nil if its queue cannot be found.
func (c *copier) copyFor(b *Broker, s *Subscription, r *route.Route) *queue.Entry {
	m := c.publication
	msgID, correlID, priority := b.env.IDs.Next(), &m.MD.CorrelID, m.MD.Priority
	if s.correlID != (mq.ID{}) {
		correlID = &s.correlID
	}
	if s.priority >= 0 {
		priority = s.priority
	} else if s.priority == mq.MQPRI_PRIORITY_AS_Q_DEF && r != nil {
		priority = r.First().Definition().Int(mq.MQIA_DEF_PRIORITY)
	}
	if c.template == nil || c.template.MD.Priority != priority || c.identity != s.identity {
		c.template, c.identity = new(message.Message), s.identity
		c.template.CopyFrom(m)
		c.template.MD.Priority = priority
		s.identity.Apply(&c.template.MD)
	}
	e := queue.NewCopy(c.template, &msgID, correlID)
	if s.plain && s.registration == 0 && !route.Arrival.Asked(m) {
		return e
	}
	e.Own()
	s.addProperties(e.Message)
	if s.registration != 0 {
		b.describeRegistered(s, &e.MD, r)
	}
	// A body is stored by the first unit of work to name it. If it is retained only in memory, another's copy could commit before that.
	if e.Persistent() && !m.Persistent() && !e.OwnsBody() {
		e.SetData(e.Body.Data)
	}
	return e
}
