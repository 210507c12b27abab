// Package route follows a queue's name through aliases and remote definitions, and delivers messages along the result.
package route

import (
	"github.com/emcue-mq/emcue/engine/internal/catalog"
	"github.com/emcue-mq/emcue/engine/internal/env"
	"github.com/emcue-mq/emcue/engine/internal/message"
	"github.com/emcue-mq/emcue/engine/internal/queue"
	"github.com/emcue-mq/emcue/engine/internal/uow"
	"github.com/emcue-mq/emcue/internal/mq"
)

// Router resolves names and delivers messages for one queue manager.
type Router struct {
	env      *env.Env
	catalog  *catalog.Catalog
	listener Listener
	members  Members
	// workload is nil unless the cluster shares queues.
	workload Workload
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
}

// Workload is a Members whose queues can have an instance on each of several queue managers.
type Workload interface {
	// Hosts returns the other members that have a queue of this name. The catalog's version must rise when the answer changes.
	Hosts(qName string) []string
	// Choose picks the destination of one put from two or more. This queue manager's own, if it has one, is the first.
	Choose(destinations []*Route, m *message.Message) *Route
}

// New returns a router. members is nil unless the queue manager is in a cluster, and may be a Workload.
// mayPut is the authority check for replies and reports.
func New(e *env.Env, c *catalog.Catalog, listener Listener, members Members, mayPut func(sender *message.Identity, qName string) mq.Result) *Router {
	workload, _ := members.(Workload)
	return &Router{e, c, listener, members, workload, mayPut}
}
