package pubsub

import (
	"maps"
	"slices"
	"sync"

	"github.com/emcue-mq/emcue/engine/internal/message"
	"github.com/emcue-mq/emcue/engine/internal/queue"
	"github.com/emcue-mq/emcue/engine/internal/store"
	"github.com/emcue-mq/emcue/engine/internal/topic"
	"github.com/emcue-mq/emcue/engine/internal/uow"
	"github.com/emcue-mq/emcue/internal/mq"
)

// retention is the changes that one unit of work makes to retained publications.
// Their topics are locked from before Prepare until after Finish: by the retention itself
// in a program's own unit, whose commit comes later, and otherwise by whoever commits.
type retention struct {
	broker *Broker
	// changes holds each topic's new publication, which has room reserved, or nil to clear it.
	changes  map[string]*message.Message
	prepared bool
	unlock   func()
}

// retain makes m, or nothing if it is nil, the topic's retained publication when the unit commits. It takes over m's reservation.
func (b *Broker) retain(unit *uow.Unit, text string, m *message.Message) {
	for _, p := range unit.Participants() {
		if r, joined := p.(*retention); joined {
			b.retained.release(text, r.changes[text])
			r.changes[text] = m
			return
		}
	}
	unit.Join(&retention{broker: b, changes: map[string]*message.Message{text: m}})
}

func (r *retention) stored(m *message.Message) bool {
	return m != nil && m.Persistent() && r.broker.env.Journal.Durable()
}

// Messages implements uow.Participant.
func (r *retention) Messages() int { return len(r.changes) }

// Prepare implements uow.Participant.
func (r *retention) Prepare(unit *uow.Unit, batch *store.Batch) mq.Result {
	b := r.broker
	r.prepared = true
	if unit.Owner() != nil {
		r.unlock = b.topicLocks.lock(unit.BeforeSync, slices.Collect(maps.Keys(r.changes))...)
	}
	for text, m := range r.changes {
		if r.stored(m) {
			b.env.Journal.Hold(batch, m.Body)
			batch.Set(store.Retained, []byte(text), m.Encode(message.Place{}, m.Body.Stored))
		} else if r.stored(b.retained.get(text)) {
			batch.Delete(store.Retained, []byte(text))
		}
	}
	return mq.OK
}

// Finish implements uow.Participant.
func (r *retention) Finish(committed bool) {
	b := r.broker
	if r.unlock != nil {
		defer r.unlock()
	}
	for text, m := range r.changes {
		unwanted := m
		if committed {
			unwanted = b.retained.commit(text, m)
		} else {
			b.retained.release(text, m)
		}
		if r.prepared && r.stored(unwanted) {
			b.env.Journal.Release(unwanted.Body.Stored)
		}
	}
}

// retainedTable holds the committed retained publications, and the room that uncommitted ones have been given.
// It counts the memory of both. Any goroutine may use it, and it does no I/O.
type retainedTable struct {
	memory *queue.Memory

	mu     sync.Mutex
	places map[string]*place
	// topics holds those that have a committed publication.
	topics topic.Set
}

// place is a topic's room in the table. It lasts while it has a publication or a reservation.
type place struct {
	publication  *message.Message
	reservations int
}

func placeBytes(text string) int64 {
	const inMap = 64
	return inMap + int64(len(text)) + topic.SetBytes(text)
}

// reserve makes room for a publication until commit or release. check is asked first, with the bytes that
// the table will grow by, and the number of other topics that have a place.
func (t *retainedTable) reserve(text string, m *message.Message, check func(growth int64, others int) mq.Result) mq.Result {
	t.mu.Lock()
	defer t.mu.Unlock()
	p, growth, others := t.places[text], m.Bytes(), len(t.places)
	if p == nil {
		growth += placeBytes(text)
	} else {
		others--
	}
	if p != nil && p.publication != nil {
		growth -= p.publication.Bytes()
	}
	if result := check(growth, others); result.Failed() {
		return result
	}
	if p == nil {
		p = &place{}
		t.places[text] = p
		t.memory.RetainTopic(placeBytes(text))
	}
	p.reservations++
	t.memory.Retain(m, 1)
	return mq.OK
}

// release undoes a reserve. m may be nil, for which nothing is reserved.
func (t *retainedTable) release(text string, m *message.Message) {
	if m == nil {
		return
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	t.memory.Retain(m, -1)
	t.places[text].reservations--
	t.dropIfUnused(text)
}

// commit makes m, which is reserved or nil, the topic's publication. It returns the one that this replaces, if any.
func (t *retainedTable) commit(text string, m *message.Message) (old *message.Message) {
	t.mu.Lock()
	defer t.mu.Unlock()
	p := t.places[text]
	if p == nil {
		return nil
	}
	old, p.publication = p.publication, m
	t.memory.Retain(old, -1)
	if m != nil {
		p.reservations--
	}
	t.topics.Include(text, m != nil)
	t.dropIfUnused(text)
	return old
}

// dropIfUnused needs mu.
func (t *retainedTable) dropIfUnused(text string) {
	if p := t.places[text]; p.publication == nil && p.reservations == 0 {
		delete(t.places, text)
		t.memory.RetainTopic(-placeBytes(text))
	}
}

// get returns a topic's publication, even if that has expired, or nil.
func (t *retainedTable) get(text string) *message.Message {
	t.mu.Lock()
	defer t.mu.Unlock()
	if p := t.places[text]; p != nil {
		return p.publication
	}
	return nil
}

// where returns, in any order, the topics whose publications are chosen.
func (t *retainedTable) where(chosen func(*message.Message) bool) (topics []string) {
	t.mu.Lock()
	defer t.mu.Unlock()
	for text, p := range t.places {
		if p.publication != nil && chosen(p.publication) {
			topics = append(topics, text)
		}
	}
	return topics
}
