package pubsub

import (
	"maps"
	"slices"

	"github.com/emcue-mq/emcue/engine/internal/message"
	"github.com/emcue-mq/emcue/engine/internal/store"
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
