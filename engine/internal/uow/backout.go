package uow

import (
	"cmp"
	"slices"

	"github.com/emcue-mq/emcue/engine/internal/message"
	"github.com/emcue-mq/emcue/engine/internal/queue"
	"github.com/emcue-mq/emcue/engine/internal/record"
	"github.com/emcue-mq/emcue/engine/internal/store"
	"github.com/emcue-mq/emcue/internal/mq"
)

// readTogether is how many records of messages that have left memory a backout reads at a time.
const readTogether = 256

// Backout undoes the work. Messages that were got go back to their places, with their backout counts raised.
func (u *Unit) Backout() mq.Result {
	var paged []*queue.Entry
	for _, e := range u.gets {
		if e.Paged() {
			paged = append(paged, e)
		} else {
			u.countBackout(e, nil)
		}
	}
	var result mq.Result
	for entries := range slices.Chunk(paged, readTogether) {
		if err := u.countPagedBackouts(entries); err != nil {
			result = u.journal.stop(err)
			break
		}
	}
	result = cmp.Or(result, u.apply())
	u.finish(false)
	return result
}

func (u *Unit) countBackout(e *queue.Entry, decoded *message.Message) {
	if stored := e.CountBackout(decoded); stored != nil {
		u.batch.Set(store.Messages, record.Key(e.ID()), stored)
	}
}

func (u *Unit) countPagedBackouts(entries []*queue.Entry) error {
	keys := make([][]byte, len(entries))
	for i, e := range entries {
		keys[i] = record.Key(e.ID())
	}
	values, err := store.ReadRecords(u.journal.store, store.Messages, keys)
	if err != nil {
		return err
	}
	m := new(message.Message)
	for i, e := range entries {
		*m = message.Message{Sender: m.Sender}
		if _, _, err := m.Decode(values[i]); err != nil {
			return err
		}
		u.countBackout(e, m)
	}
	return nil
}
