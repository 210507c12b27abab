package engine

// Sweep does at once the only work of an idle queue manager.
func Sweep(q *QueueManager) { q.manager.Sweep() }
