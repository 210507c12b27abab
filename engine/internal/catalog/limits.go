package catalog

import (
	"github.com/emcue-mq/emcue/internal/attr"
	"github.com/emcue-mq/emcue/internal/mq"
)

// objectBytes is about what an object takes, besides its texts.
const objectBytes = 1400

func bytesOf(definition *attr.Object) int64 { return objectBytes + int64(definition.TextLength()) }

// Reserve refuses a new object if there are too many. Otherwise it counts the object until Unreserve, which follows its Add or its failure.
func (c *Catalog) Reserve(o *Object) mq.Result {
	c.mu.Lock()
	defer c.mu.Unlock()
	result := c.checkRoom(o)
	if !result.Failed() {
		c.coming.Add(1)
	}
	return result
}

// Unreserve undoes a Reserve that succeeded.
func (c *Catalog) Unreserve() { c.coming.Add(-1) }

// checkRoom needs mu.
func (c *Catalog) checkRoom(o *Object) mq.Result {
	count := len(c.objects) + int(c.coming.Load())
	const advice = "delete some queues, or close temporary ones and managed subscriptions"
	switch {
	case count >= c.env.Limits.Objects:
		return mq.Failf(mq.MQRC_RESOURCE_PROBLEM, "the queue manager has %d objects, which is the limit; %s, or raise EMCUE_MAX_OBJECTS", count, advice)
	case !c.env.Memory().RoomToFix(bytesOf(o.Definition())):
		return c.env.Memory().Refusal(mq.MQRC_STORAGE_NOT_AVAILABLE, advice)
	}
	return mq.OK
}
