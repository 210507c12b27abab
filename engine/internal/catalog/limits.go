package catalog

import (
	"cmp"
	"fmt"

	"github.com/emcue-mq/emcue/internal/attr"
	"github.com/emcue-mq/emcue/internal/host/capacity"
	"github.com/emcue-mq/emcue/internal/mq"
)

// Limits are the most of each that a queue manager takes on. What a store already holds is always loaded.
type Limits struct {
	Connections, Objects, Subscriptions int
}

const (
	// programBytes is about what a queue manager takes with nothing in it.
	programBytes = 32 << 20
	// budgetPercent of the rest is counted out. The remainder is for the higher tiers of queue.Memory, and for garbage.
	budgetPercent = 45
	// objectBytes is about what an object takes, besides its texts.
	objectBytes = 1400
)

// ReadLimits sets the limits from the environment and the system, before any message moves.
func (c *Catalog) ReadLimits() error {
	var errs [4]error
	var limit capacity.Cap
	limit, errs[0] = capacity.Memory()
	c.Limits.Connections, errs[1] = capacity.Count("EMCUE_MAX_CONNECTIONS", 100_000)
	c.Limits.Objects, errs[2] = capacity.Count("EMCUE_MAX_OBJECTS", 2_000_000)
	c.Limits.Subscriptions, errs[3] = capacity.Count("EMCUE_MAX_SUBSCRIPTIONS", 2_000_000)
	memory := c.Memory()
	memory.Limit = (limit.Bytes - programBytes) / 100 * budgetPercent
	memory.Source = fmt.Sprintf("%s, which gives it %d MB in all", limit.Source, limit.Bytes>>20)
	memory.Roomy = min(roomyBytes, memory.Limit/8)
	return cmp.Or(errs[:]...)
}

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
	case count >= c.Limits.Objects:
		return mq.Failf(mq.MQRC_RESOURCE_PROBLEM, "the queue manager has %d objects, which is the limit; %s, or raise EMCUE_MAX_OBJECTS", count, advice)
	case !c.Memory().RoomToFix(bytesOf(o.Definition())):
		return c.Memory().Refusal(mq.MQRC_STORAGE_NOT_AVAILABLE, advice)
	}
	return mq.OK
}
