package hierarchy

import (
	"bytes"
	"cmp"
	"errors"
	"time"

	"github.com/emcue-mq/emcue/engine/internal/catalog"
	"github.com/emcue-mq/emcue/engine/internal/message"
	"github.com/emcue-mq/emcue/engine/internal/pubsub"
	"github.com/emcue-mq/emcue/engine/internal/topic"
	"github.com/emcue-mq/emcue/engine/internal/transfer"
	"github.com/emcue-mq/emcue/engine/internal/uow"
	"github.com/emcue-mq/emcue/internal/mq"
)

// This file carries publications. Each travels whole inside a note, so that no setting of a channel or a queue can change it.

// SharedIn implements pubsub.Forwarder. Relatives share every topic but those on which a queue manager speaks of itself.
func (h *Hierarchy) SharedIn(text string) string {
	if topic.Within(text, catalog.AdminBranch) || topic.Within(text, pubsub.AdminStream+"/MQ") {
		return ""
	}
	return "SYSTEM.BROKER.DEFAULT.STREAM"
}

// To implements pubsub.Forwarder.
func (h *Hierarchy) To(name string) (pubsub.Forward, string) {
	return func(unit *uow.Unit, m *message.Message, scope message.Scope) mq.Result {
		return h.forward(unit, name, m, scope)
	}, name
}

func (h *Hierarchy) forward(unit *uow.Unit, name string, m *message.Message, scope message.Scope) mq.Result {
	to := relative{child, name}
	if name == *h.parent.Load() {
		to.role = parent
	}
	e := h.messageTo(to, &note{kind: kindPublication, publication: encodePublication(m, scope)})
	e.MD.Persistence, e.MD.Expiry, e.Expires, e.Hops = m.MD.Persistence, m.MD.Expiry, m.Expires, m.Hops
	e.MD.Report = m.MD.Report & mq.MQRO_DISCARD_MSG
	refusal := h.put(unit, name, e)
	if refusal.Failed() && e.MD.Report == 0 && h.Catalog.ResolveTopic(pubsub.TopicOf(m)).Int(mq.MQIA_USE_DEAD_LETTER_Q) == mq.MQUSEDLQ_YES &&
		!h.Router.DeadLetter(unit, e.Message, refusal.Reason, name, pubsub.InterBrokerQueue).Failed() {
		h.Log.HierarchyUndelivered(name, refusal, "is on the dead-letter queue")
		return mq.OK
	}
	return refusal
}

// encodePublication leaves out the publisher's CorrelId, which in IBM MQ does not cross a hierarchy, and the expiry, which the note has.
func encodePublication(m *message.Message, scope message.Scope) []byte {
	sent := new(message.Message)
	sent.CopyFrom(m)
	sent.Scope, sent.Expires, sent.MD.CorrelID = scope, 0, mq.ID{}
	return bytes.Join((&transfer.Envelope{Message: sent}).AppendTo(nil), nil)
}

func decodePublication(data []byte) (*message.Message, error) {
	envelopes, err := transfer.Decode(data, 1)
	if err != nil || len(envelopes) == 0 {
		return nil, cmp.Or(err, errors.New("it holds no publication"))
	}
	m := envelopes[0].Message
	if text := pubsub.TopicOf(m); text == "" || len(text) > mq.MaxVarStringLength || m.Scope < message.OutboundPublication || m.Scope > message.OutboundCatchUp {
		return nil, errors.New("its publication has no proper topic or kind")
	}
	return m, envelopes[0].Fault
}

// publish gives the publication in a note to this queue manager's subscribers, and passes it on.
func (c *receiver) publish(n *note, carrier *message.Message) mq.Result {
	m, err := decodePublication(n.publication)
	if err != nil {
		return c.deadLetter(carrier, mq.Fail(mq.MQRCCF_RECEIVED_DATA_ERROR, err.Error()), interBroker)
	}
	if text := pubsub.TopicOf(m); c.SharedIn(text) == "" {
		return c.deadLetter(carrier, mq.Failf(mq.MQRC_ADMIN_TOPIC_STRING_ERROR, "only this queue manager publishes on %.200q", text), interBroker)
	}
	reply, refusal := c.admit(n.from)
	if refusal.Failed() {
		c.reply(n.from, reply)
		return c.deadLetter(carrier, refusal, interBroker)
	}
	m.Sender, m.Expires, m.Hops, m.MD.BackoutCount = carrier.Sender.Passing(m.Sender), carrier.Expires, carrier.Hops, 0
	arrival := &pubsub.Arrival{
		Message: m, Scope: m.Scope, From: n.from.name, FromRelative: true, Crowded: c.isCrowded, ForceDeadLetter: c.deadLetter,
		Commit: func() mq.Result {
			c.consume()
			return c.unit.Commit()
		},
	}
	if n.from.role == parent { // what a former parent had yet to send is not news to the new one
		arrival.Except = *c.parent.Load()
	}
	return c.Broker.Arrive(c.unit, arrival)
}

// drainPatience is how long a subscriber has to take half of a nearly full queue, since a backlog arrives faster than most programs read.
// After that its queue is left to overflow, because every other subscriber waits too.
const drainPatience = 2 * time.Second

func (c *receiver) isCrowded(o *catalog.Object) bool {
	status, most := o.Queue.Status(), int(o.Definition().Int(mq.MQIA_MAX_Q_DEPTH))
	since, was := c.crowded[o]
	switch {
	case status.Inputs == 0 || status.Depth <= most/2:
		delete(c.crowded, o)
		return false
	case was:
		return time.Since(since) < drainPatience
	case status.Depth < most-most/8:
		return false
	}
	for other := range c.crowded {
		if other.Deleted() {
			delete(c.crowded, other)
		}
	}
	c.crowded[o] = time.Now()
	return true
}
