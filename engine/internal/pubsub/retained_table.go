package pubsub

import (
	"sync"

	"github.com/emcue-mq/emcue/engine/internal/message"
	"github.com/emcue-mq/emcue/engine/internal/queue"
	"github.com/emcue-mq/emcue/engine/internal/topic"
	"github.com/emcue-mq/emcue/internal/mq"
)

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
