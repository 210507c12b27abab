package uow

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/emcue-mq/emcue/engine/internal/message"
	"github.com/emcue-mq/emcue/engine/internal/queue"
	"github.com/emcue-mq/emcue/engine/internal/store"
	"github.com/emcue-mq/emcue/internal/mq"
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
	sole = m.Origin != message.Published
	if !sole {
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

// copyOut returns a copy of a message that is about to leave the store, with its body.
func (r *Recovery) copyOut(decoded *message.Message, reference message.BodyReference) (*message.Message, error) {
	m := new(message.Message)
	m.CopyFrom(decoded)
	m.Delay = decoded.Delay
	if r.loaded[reference.ID] != nil {
		m.Body = r.loaded[reference.ID]
		return m, nil
	}
	sole := m.Origin != message.Published
	if err := r.journal.readBody(m, &message.StoredBody{ID: reference.ID, Length: int32(reference.Length)}, sole); err != nil {
		return nil, err
	}
	m.Body.Stored = nil
	if !sole {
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
		r.Changes.Delete(store.Messages, store.Key(id))
		if q == nil {
			return nil
		}
		kept, err := r.copyOut(m, reference) // over one orderly restart, by NPMCLASS(HIGH)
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

// The writes below are made while no program is connected. Nothing is drained meanwhile, so they may go as far as the store's floor.

// SaveAtShutdown stores messages that have been taken from their queues, at an orderly stop. Of each queue it keeps the first,
// as far as there is room. It counts the others by their queues, and gives the reason.
func (j *Journal) SaveAtShutdown(entries []*queue.Entry) (lost map[*queue.Queue]int, refusal mq.Result) {
	lost = map[*queue.Queue]int{}
	// All the space is charged first, since the store takes more for a while as it writes.
	var fitting []*queue.Entry
	var charged grant
	shared := map[*message.Body]bool{}
	for _, e := range entries {
		if lost[e.Queue()] > 0 {
			lost[e.Queue()]++
			continue
		}
		g, err := j.ledger.ask(messageCost(e.Message, !shared[e.Body]), func() purpose { return forRewrite })
		if err != nil {
			lost[e.Queue()], refusal = 1, mq.Fail(mq.MQRC_Q_SPACE_NOT_AVAILABLE, err.Error())
			continue
		}
		fitting, charged.bytes = append(fitting, e), charged.bytes+g.bytes
		if !e.OwnsBody() {
			shared[e.Body] = true
		}
	}
	defer j.ledger.end(charged, true)
	written, result := j.writeInParts(fitting, charged.bytes)
	for _, e := range fitting[written:] {
		lost[e.Queue()]++
	}
	return lost, cmp.Or(result, refusal)
}

// writeInParts stops at the first part that fails, since a store that cannot be measured may refuse one.
func (j *Journal) writeInParts(entries []*queue.Entry, charged int64) (written int, result mq.Result) {
	const partBytes = 4 << 20
	for written < len(entries) {
		var batch store.Batch
		end := written
		for bytes := int64(0); end < len(entries) && bytes < partBytes; end++ {
			j.addMessage(&batch, entries[end])
			bytes += messageCost(entries[end].Message, true) / diskCopies
		}
		if result = j.write(&batch, charged, forRewrite, mq.MQRC_Q_SPACE_NOT_AVAILABLE); result.Failed() {
			j.forgetRecords(entries[written:end])
			break
		}
		written = end
	}
	return written, result
}

// Restore writes part of a backup. It waits a little for room, which a compaction may be about to give back.
func (j *Journal) Restore(batch *store.Batch) mq.Result {
	const patience, pause = 3 * time.Second, 50 * time.Millisecond
	result := j.Rewrite(batch)
	for began := time.Now(); Refused(result) && time.Since(began) < patience; result = j.Rewrite(batch) {
		time.Sleep(pause)
	}
	return result
}
