// Package route follows a queue's name through aliases and remote definitions, and delivers messages along the result.
package route

import (
	"github.com/emcue-mq/emcue/engine/internal/catalog"
	"github.com/emcue-mq/emcue/engine/internal/env"
	"github.com/emcue-mq/emcue/engine/internal/message"
	"github.com/emcue-mq/emcue/engine/internal/queue"
	"github.com/emcue-mq/emcue/engine/internal/route/workload"
	"github.com/emcue-mq/emcue/engine/internal/uow"
	"github.com/emcue-mq/emcue/internal/attr"
	"github.com/emcue-mq/emcue/internal/mq"
)

// Router resolves names and delivers messages for one queue manager.
type Router struct {
	env      *env.Env
	catalog  *catalog.Catalog
	listener Listener
	members  Members
	balancer workload.Balancer
	mayPut   func(sender *message.Identity, qName string) mq.Result
}

// Listener is told of what happens to local queues. Its caller may hold any lock of the catalog's or the broker's, but no queue's.
type Listener interface {
	// Arrived follows the put of e in a unit of work that has not ended.
	Arrived(o *catalog.Object, unit *uow.Unit, e *queue.Entry)
	// DepthChanged follows a put (MQRC_Q_DEPTH_HIGH), a get (MQRC_Q_DEPTH_LOW) or a put that found no room (MQRC_Q_FULL).
	DepthChanged(o *catalog.Object, reason int32)
	// Streamed publishes m in a unit of work that has not ended, for a STREAMQ that is an alias of a topic.
	Streamed(topic string, unit *uow.Unit, m *message.Message) mq.Result
	// KeptOut follows the refusal of a message from an anonymous sender. why includes the fix.
	KeptOut(qName, why string)
}

// Members is what a router asks of the cluster. Its callers may hold any lock.
type Members interface {
	// Knows reports whether another member has this name, and Running whether that has been heard from lately.
	Knows(member string) bool
	Running(member string) bool
	// Instances returns a new list of what other members advertise under a name. The catalog's version rises when the queues change.
	Instances(name string) []Instance
	// OwnInstance describes a local queue as a rival to them.
	OwnInstance(queue *attr.Object) Instance
	// OutOfTouch reports whether the cluster may have queues that this member has not been told of.
	OutOfTouch() bool
}

// New returns a router. members is nil unless the queue manager is in a cluster.
// mayPut is the authority check for replies and reports.
func New(e *env.Env, c *catalog.Catalog, listener Listener, members Members, mayPut func(sender *message.Identity, qName string) mq.Result) *Router {
	return &Router{env: e, catalog: c, listener: listener, members: members, mayPut: mayPut}
}
