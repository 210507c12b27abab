// Package catalog holds a queue manager's named objects, and the rules for defining, changing and deleting them.
package catalog

import (
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/emcue-mq/emcue/engine/internal/env"
	"github.com/emcue-mq/emcue/engine/internal/queue"
	"github.com/emcue-mq/emcue/engine/internal/security/authority"
	"github.com/emcue-mq/emcue/engine/internal/topic"
	"github.com/emcue-mq/emcue/internal/attr"
	"github.com/emcue-mq/emcue/internal/mq"
)

// Catalog is the objects of one queue manager.
type Catalog struct {
	// Authority is changed through Grant.
	Authority authority.Table

	env      *env.Env
	listener Listener
	// cluster is nil unless the queue manager is in one.
	cluster           Cluster
	membershipVersion atomic.Uint64

	// changes is held for the whole of any change to objects, its sync included, except for making and dropping a managed queue.
	// Opens, puts, gets and subscriptions never take it.
	changes sync.Mutex
	// storing orders the writes of stored definitions, since SaveSwitch does without changes. It comes just before mu.
	storing sync.Mutex

	qmgr    *Object
	version atomic.Uint64
	// defaultWay has no definition. It counts the routes that DEFXMITQ resolved, and its generation breaks them.
	defaultWay Object

	mu      sync.RWMutex
	objects map[key]*Object
	topics  map[string]*Object // by topic string
	shared  sharedTopics
	// clustered holds the channels and queues that name a cluster.
	clustered clusterIndex
	// blocking holds the strings of the topics, local or shared, that have WILDCARD(BLOCK).
	blocking topic.Set
	// inTree holds the strings of all topics, local or shared.
	inTree topic.Set
	// coming counts the objects that have been given room, and are not yet added.
	coming atomic.Int64
	// initiated holds the local queues by INITQ, so that an open need not search them all.
	initiated map[string]map[*Object]bool
	// streamed counts the local queues that have each STREAMQ.
	streamed map[string]int
}

type key struct {
	class attr.Class
	name  string
}

// Object is a named object. Handles keep hold of it while its definition changes.
type Object struct {
	// Queue holds the messages of a local queue, and is nil for any other object.
	Queue *queue.Queue

	// Stopped is set on a channel from STOP CHANNEL until START CHANNEL or a restart.
	Stopped atomic.Bool
	// Triggered is the time of a queue's last trigger event, in nanoseconds since the queue manager started.
	Triggered atomic.Int64

	id         uint64
	definition atomic.Pointer[attr.Object]
	marks      atomic.Pointer[Marks]
	// stored is set while the store has the definition. Clearing it needs storing and, unless the queue is managed, c.changes.
	stored bool
	// initQ and streamQ are its keys in Catalog.initiated and Catalog.streamed.
	initQ, streamQ string
	// managed marks the queue of a managed subscription.
	managed bool
	// bytes is what the object counts for in memory.
	bytes int64

	users, outputs atomic.Int32
	generation     atomic.Uint32
	abandoned      atomic.Bool // to be dropped with its last user
	deleted        atomic.Bool
	switched       atomic.Bool // since the definition was stored
}

// Definition returns the object's attributes as they are now.
func (o *Object) Definition() *attr.Object { return o.definition.Load() }

// Generation rises when a forced change makes the object's open handles useless.
func (o *Object) Generation() uint32 { return o.generation.Load() }

// Deleted reports whether the object has gone.
func (o *Object) Deleted() bool { return o.deleted.Load() }

// Managed reports whether the object is the queue of a managed subscription.
func (o *Object) Managed() bool { return o.managed }

// InUse reports whether any handle has the object open.
func (o *Object) InUse() bool { return o.users.Load() > 0 }

// Stored reports whether the store has the object's definition. Its caller has frozen the catalog, or is the last to use it.
func (o *Object) Stored() bool { return o.stored }

// CountOutput adds to the number of handles that have a queue open for output.
func (o *Object) CountOutput(delta int32) { o.outputs.Add(delta) }

// Outputs returns that number.
func (o *Object) Outputs() int { return int(o.outputs.Load()) }

// Snapshot returns the object's attributes, with those that are worked out on request.
func (o *Object) Snapshot() *attr.Object {
	if o.Queue == nil {
		definition := o.Definition()
		if definition.Kind() == attr.Namelist {
			return definition.With(attr.Int(mq.MQIA_NAME_COUNT, int32(len(definition.Get(mq.MQCA_NAMES).Texts()))))
		}
		return definition
	}
	status := o.Queue.Status()
	return o.Definition().With(
		attr.Int(mq.MQIA_CURRENT_Q_DEPTH, int32(status.Depth)),
		attr.Int(mq.MQIA_OPEN_INPUT_COUNT, int32(status.Inputs)),
		attr.Int(mq.MQIA_OPEN_OUTPUT_COUNT, o.outputs.Load()))
}

func (o *Object) key() key { return key{o.Definition().Kind().Class(), o.Definition().Name()} }

// New returns an empty catalog. Load fills it. cluster is nil unless the queue manager is in one.
func New(e *env.Env, listener Listener, cluster Cluster) *Catalog {
	return &Catalog{
		env: e, listener: listener, cluster: cluster,
		clustered: clusterIndex{channels: map[*Object]bool{}, queues: map[*Object]int{}},
		objects:   make(map[key]*Object, 128), topics: map[string]*Object{}, initiated: map[string]map[*Object]bool{}, streamed: map[string]int{},
	}
}

// Freeze keeps every definition as it is until thaw is called. Its caller may change definitions that it keeps itself.
func (c *Catalog) Freeze() (thaw func()) {
	c.changes.Lock()
	return c.changes.Unlock
}

// QMgr returns the queue manager's own attributes.
func (c *Catalog) QMgr() *attr.Object { return c.qmgr.Definition() }

// Version rises with each change to a durable object, so that what was worked out from them can be kept until then.
func (c *Catalog) Version() uint64 { return c.version.Load() }

func (c *Catalog) raiseVersion() {
	c.version.Add(1)
	c.listener.VersionRaised()
}

// Monitoring returns the level of monitoring in force for a local queue.
func (c *Catalog) Monitoring(o *Object) int32 {
	level, general := o.Definition().Int(mq.MQIA_MONITORING_Q), c.QMgr().Int(mq.MQIA_MONITORING_Q)
	switch {
	case general == mq.MQMON_NONE:
		return mq.MQMON_OFF
	case level == mq.MQMON_Q_MGR:
		return general
	}
	return level
}

// Find returns an object, or nil.
func (c *Catalog) Find(class attr.Class, name string) *Object {
	c.mu.RLock()
	defer c.mu.RUnlock()
	return c.objects[key{class, name}]
}

// Use is Find for a handle: the object counts as open until Release.
func (c *Catalog) Use(class attr.Class, name string) *Object {
	c.mu.RLock()
	defer c.mu.RUnlock()
	o := c.objects[key{class, name}]
	if o != nil {
		o.users.Add(1)
	}
	return o
}

// UseDefaultWay is Use for the queue manager's DEFXMITQ attribute, which then cannot change without force.
func (c *Catalog) UseDefaultWay() *Object {
	c.defaultWay.users.Add(1)
	return &c.defaultWay
}

// Release undoes a Use.
func (c *Catalog) Release(o *Object) {
	if o.users.Add(-1) == 0 && o.abandoned.Load() {
		c.dropIfUnused(o)
	}
}

// List returns the objects of a class in name order.
func (c *Catalog) List(class attr.Class) []*Object {
	found := c.Unsorted(class)
	slices.SortFunc(found, func(a, b *Object) int { return strings.Compare(a.Definition().Name(), b.Definition().Name()) })
	return found
}

// Unsorted is List in any order.
func (c *Catalog) Unsorted(class attr.Class) (found []*Object) {
	c.mu.RLock()
	defer c.mu.RUnlock()
	for k, o := range c.objects {
		if k.class == class {
			found = append(found, o)
		}
	}
	return found
}

func (c *Catalog) newObject(id uint64, definition *attr.Object, durable bool) *Object {
	o := &Object{id: id, stored: durable}
	o.definition.Store(definition)
	if definition.Kind() == attr.QLocal {
		o.Queue = queue.New(&c.env.Queues, id, durable, func() bool { return c.Monitoring(o) != mq.MQMON_OFF })
	}
	return o
}

// Add makes an object visible, once its definition is durable.
func (c *Catalog) Add(o *Object) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.objects[o.key()] = o
	o.bytes = bytesOf(o.Definition())
	c.env.Memory().Fix(o.bytes)
	c.indexInitQ(o)
	c.indexStreamQ(o)
	c.indexClustered(o)
	definition := o.Definition()
	if definition.Kind() == attr.QMgr {
		c.qmgr = o
	}
	if text, inTree := treePosition(definition); inTree {
		c.topics[text] = o
		c.indexTopic(text)
	}
	if o.stored {
		c.raiseVersion()
	}
}

// remove needs c.mu.
func (c *Catalog) remove(o *Object) {
	o.deleted.Store(true)
	delete(c.objects, o.key())
	c.env.Memory().Fix(-o.bytes)
	c.indexInitQ(o)
	c.indexStreamQ(o)
	c.indexClustered(o)
	if text, inTree := treePosition(o.Definition()); inTree {
		delete(c.topics, text)
		c.indexTopic(text)
	}
	if o.Queue == nil || o.Queue.Durable() {
		c.raiseVersion()
	}
}
