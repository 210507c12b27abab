package catalog

import (
	"fmt"
	"strings"

	"github.com/emcue-mq/emcue/engine/internal/queue"
	"github.com/emcue-mq/emcue/engine/internal/security/authority"
	"github.com/emcue-mq/emcue/internal/attr"
	"github.com/emcue-mq/emcue/internal/mq"
)

// uniqueSuffixLength is the number of hex digits that stand in for the asterisk of a dynamic name.
const uniqueSuffixLength = 16

// CreateDynamic makes a queue from a model, and returns it as Use does.
func (c *Catalog) CreateDynamic(model *attr.Object, pattern string, creator *authority.Principal) (*Object, mq.Result) {
	c.changes.Lock()
	defer c.changes.Unlock()
	name := pattern
	if prefix, generated := strings.CutSuffix(pattern, "*"); generated {
		name = c.uniqueName(prefix)
	}
	if !mq.ValidName(name) {
		return nil, mq.Failf(mq.MQRC_DYNAMIC_Q_NAME_ERROR,
			"DynamicQName %q must be a queue name, or at most %d characters of one and then *", pattern, mq.MQ_Q_NAME_LENGTH-uniqueSuffixLength)
	}
	if c.Find(attr.ClassQueue, name) != nil {
		return nil, mq.Failf(mq.MQRC_OBJECT_ALREADY_EXISTS, "queue %s exists; end DynamicQName with * to get a unique name", name)
	}
	o := c.fromModel(model, name, Permanent(model))
	o.users.Store(1)
	return o, c.create(o, creator)
}

// NewManaged returns the queue for a managed subscription, for the caller to Reserve, Write and Add.
func (c *Catalog) NewManaged(model *attr.Object, durable bool) *Object {
	prefix := "SYSTEM.MANAGED.NDURABLE."
	if durable {
		prefix = "SYSTEM.MANAGED.DURABLE."
	}
	o := c.fromModel(model, c.uniqueName(prefix), durable)
	o.managed = true
	return o
}

// Permanent reports whether a queue is, or a model makes, a permanent dynamic queue.
func Permanent(definition *attr.Object) bool {
	kind := definition.Int(mq.MQIA_DEFINITION_TYPE)
	return kind == mq.MQQDT_PERMANENT_DYNAMIC || kind == mq.MQQDT_SHARED_DYNAMIC
}

func (c *Catalog) uniqueName(prefix string) string {
	return fmt.Sprintf("%s%0*X", prefix, uniqueSuffixLength, c.env.IDs.Number())
}

func (c *Catalog) fromModel(model *attr.Object, name string, durable bool) *Object {
	kind := int32(mq.MQQDT_TEMPORARY_DYNAMIC)
	if Permanent(model) {
		kind = mq.MQQDT_PERMANENT_DYNAMIC
	}
	definition := model.As(attr.QLocal, name).With(attr.Int(mq.MQIA_DEFINITION_TYPE, kind)).Created(c.env.Now())
	return c.newObject(c.env.Journal.Sequence.Next(), definition, durable)
}

// DeleteDynamic deletes a dynamic queue, even though handles have it open.
func (c *Catalog) DeleteDynamic(o *Object, when queue.Deletion) mq.Result {
	c.changes.Lock()
	defer c.changes.Unlock()
	return c.destroy(o, when, true, c.ownRecords(o))
}

// Abandon drops a managed queue, whose record has been erased, as soon as no handle has it open.
func (c *Catalog) Abandon(o *Object) {
	o.abandoned.Store(true)
	c.dropIfUnused(o)
}

func (c *Catalog) dropIfUnused(o *Object) {
	if !c.withdraw(o, queue.Regardless, false).Failed() {
		o.Queue.Purge()
	}
}
