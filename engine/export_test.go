package engine

import (
	"context"

	"github.com/emcue-mq/emcue/engine/internal/mca"
)

// Sweep does at once the only work of an idle queue manager.
func Sweep(q *QueueManager) { q.manager.Sweep() }

// HookBatches has each sending channel call hook.
func HookBatches(q *QueueManager, hook func(context.Context, string, mca.Point) error) {
	q.service.Channels.Batch = hook
}
