package queue

// Detach stops counting an entry that was taken as uncommitted work, because its removal is durable.
// So it cannot keep its queue from being cleared or deleted. Attach must come before it is settled.
func (e *Entry) Detach() { e.queue.addInFlight(-1) }

// Attach undoes Detach.
func (e *Entry) Attach() { e.queue.addInFlight(1) }

func (q *Queue) addInFlight(delta int) {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.inFlight += delta
}
