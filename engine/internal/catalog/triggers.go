package catalog

import (
	"cmp"
	"maps"
	"slices"

	"github.com/emcue-mq/emcue/engine/internal/queue"
	"github.com/emcue-mq/emcue/engine/internal/uow"
	"github.com/emcue-mq/emcue/internal/attr"
	"github.com/emcue-mq/emcue/internal/mq"
)

// Triggers is told of what may cause a trigger event on a local queue. Its caller may hold Changes or the broker's locks, but no queue's.
type Triggers interface {
	// Arrived follows the put of e in a unit of work that has not ended.
	Arrived(o *Object, unit *uow.Unit, e *queue.Entry)
	// Altered follows a durable change from the old definition.
	Altered(o *Object, old *attr.Object)
	// Opened follows the opening of a queue for input when nothing else had it so, and Closed the closing of any input handle.
	Opened(o *Object)
	Closed(o *Object)
}

// Initiated returns the local queues that have this INITQ, oldest first.
func (c *Catalog) Initiated(initQ string) []*Object {
	c.mu.RLock()
	defer c.mu.RUnlock()
	queues := c.initiated[initQ]
	if queues == nil {
		return nil
	}
	return slices.SortedFunc(maps.Keys(queues), func(a, b *Object) int { return cmp.Compare(a.id, b.id) })
}

// indexInitQ brings an object's place in c.initiated up to date. It needs c.mu.
func (c *Catalog) indexInitQ(o *Object) {
	if delete(c.initiated[o.initQ], o); len(c.initiated[o.initQ]) == 0 {
		delete(c.initiated, o.initQ)
	}
	if o.initQ = o.Definition().Text(mq.MQCA_INITIATION_Q_NAME); o.initQ == "" || o.Queue == nil || o.Deleted() {
		return
	}
	if c.initiated[o.initQ] == nil {
		c.initiated[o.initQ] = map[*Object]bool{}
	}
	c.initiated[o.initQ][o] = true
}

// queueAltered follows a change to a local queue's definition.
func (c *Catalog) queueAltered(o *Object, old *attr.Object) {
	c.reindexInitQ(o)
	c.Triggers.Altered(o, old)
}

func (c *Catalog) reindexInitQ(o *Object) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.indexInitQ(o)
}

// SaveSwitch is SaveSwitches for one queue, by a caller that cannot take Changes.
func (c *Catalog) SaveSwitch(o *Object) {
	c.storing.Lock()
	defer c.storing.Unlock()
	// A queue that has not been added may yet be given up, and must leave no record.
	if c.Find(attr.ClassQueue, o.Definition().Name()) == o {
		c.saveSwitches(o)
	}
}
