package uow

import (
	"fmt"
	"slices"

	"github.com/emcue-mq/emcue/engine/internal/message"
	"github.com/emcue-mq/emcue/engine/internal/queue"
	"github.com/emcue-mq/emcue/engine/internal/store"
)

// Recovery reads a store back at start-up.
type Recovery struct {
	// Changes collects what start-up must write: Finish applies it.
	Changes store.Batch

	journal *Journal
	// shared has the bodies of publications, and sole the ids of the others, which are many and need no more.
	shared map[uint64]*message.StoredBody
	sole   []uint64
	// loaded has the shared bodies that have been read.
	loaded map[uint64]*message.Body
}

// Recover begins to read the store.
func (j *Journal) Recover() *Recovery {
	return &Recovery{journal: j, shared: map[uint64]*message.StoredBody{}, loaded: map[uint64]*message.Body{}}
}

// Load visits a table's records in key order.
func (r *Recovery) Load(table store.Table, visit func(key, value []byte) error) error {
	if r.journal.store == nil {
		return nil
	}
	return r.journal.store.Load(table, visit)
}

// hold counts a record that names a body.
func (r *Recovery) hold(m *message.Message, reference message.BodyReference) (body *message.StoredBody, sole bool) {
	if sole = m.Origin != message.Published; !sole {
		body = r.shared[reference.ID]
	}
	if body == nil {
		body = &message.StoredBody{ID: reference.ID, Length: int32(reference.Length)}
		if sole {
			r.sole = append(r.sole, reference.ID)
		} else {
			r.shared[reference.ID] = body
		}
	}
	body.Records.Add(1)
	return body, sole
}

// Attach gives its body to a decoded publication that stays in memory and in the store.
func (r *Recovery) Attach(m *message.Message, reference message.BodyReference) error {
	body, sole := r.hold(m, reference)
	return r.journal.readBody(m, body, sole)
}

// detach returns a copy of a message that is about to leave the store, with its body.
func (r *Recovery) detach(decoded *message.Message, reference message.BodyReference) (*message.Message, error) {
	m := new(message.Message)
	if m.CopyFrom(decoded); r.loaded[reference.ID] != nil {
		m.Body = r.loaded[reference.ID]
		return m, nil
	}
	sole := m.Origin != message.Published
	if err := r.journal.readBody(m, &message.StoredBody{ID: reference.ID, Length: int32(reference.Length)}, sole); err != nil {
		return nil, err
	}
	if m.Body.Stored = nil; !sole {
		r.loaded[reference.ID] = m.Body
	}
	return m, nil
}

// RestoreMessages puts each stored message back on its queue. Bodies stay in the store until they are wanted.
func (r *Recovery) RestoreMessages(queues map[uint64]*queue.Queue) error {
	m := new(message.Message)
	return r.Load(store.Messages, func(key, value []byte) error {
		id, err := store.KeyID(key)
		if err != nil {
			return err
		}
		r.journal.Sequence.Seen(id)
		*m = message.Message{Sender: m.Sender}
		place, reference, err := m.Decode(value)
		if err != nil {
			return err
		}
		q := queues[place.QueueID]
		if q != nil && m.Persistent() {
			body, sole := r.hold(m, reference)
			q.Restore(m, body, sole, id, place.Rank)
			return nil
		}
		// A deleted queue's messages follow it later, so a crash can leave some.
		if r.Changes.Delete(store.Messages, store.Key(id)); q == nil {
			return nil
		}
		kept, err := r.detach(m, reference) // over one orderly restart, by NPMCLASS(HIGH)
		if err == nil {
			q.Restore(kept, nil, false, id, place.Rank)
		}
		return err
	})
}

// Finish checks that every body is there, drops those that no record names, and applies the changes.
func (r *Recovery) Finish() error {
	s := r.journal.store
	if s == nil {
		return nil
	}
	slices.Sort(r.sole)
	missing := len(r.sole) + len(r.shared)
	if err := s.BodyIDs(func(id uint64) error {
		r.journal.Sequence.Seen(id)
		if _, sole := slices.BinarySearch(r.sole, id); sole || r.shared[id] != nil {
			missing--
		} else {
			r.Changes.DroppedBodies = append(r.Changes.DroppedBodies, id)
		}
		return nil
	}); err != nil {
		return err
	}
	if missing > 0 {
		return fmt.Errorf("%w: the bodies of %d messages are missing", store.ErrDamaged, missing)
	}
	if r.Changes.Empty() {
		return nil
	}
	return s.Apply(&r.Changes) // never refused, since nothing can be drained until the queue manager has started
}
