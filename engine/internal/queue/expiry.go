package queue

// DiscardExpired removes the messages whose time is up.
func (q *Queue) DiscardExpired() {
	q.mu.Lock()
	defer q.unlock()
	for e := q.available.all.first; e != nil; {
		next := neighbour(byPosition, e, right)
		if q.expired(e) {
			q.discard(e)
		}
		e = next
	}
}

func (q *Queue) discard(e *Entry) {
	if !q.deleted {
		q.traffic.Expired++
	}
	q.available.remove(e)
	q.count(e, -1)
	e.state = gone
	e.hold(-1)
	q.discarded = append(q.discarded, e)
}

// expired is false for a locked message, which its browser has been promised.
func (q *Queue) expired(e *Entry) bool {
	return e.Expired() && (e.browsing == nil || e.browsing.lockedBy == nil)
}
