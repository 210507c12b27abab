package catalog

import "github.com/emcue-mq/emcue/internal/admin/metrics"

// Traffic is that of all queues, as of each one's latest Traffic. Deleting a queue never lowers it.
func (c *Catalog) Traffic() metrics.Traffic { return c.env.Traffic() }
