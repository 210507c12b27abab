package uow

import (
	"cmp"

	"github.com/emcue-mq/emcue/engine/internal/message"
	"github.com/emcue-mq/emcue/engine/internal/queue"
	"github.com/emcue-mq/emcue/engine/internal/store"
	"github.com/emcue-mq/emcue/internal/mq"
)

// backoutBatchBytes is how many bytes of records a backout writes at a time. The counts need not be raised atomically,
// and one batch of them all could take more memory than there is.
const backoutBatchBytes = 1 << 20

// Backout undoes the work. Messages that were got go back to their places, with their backout counts raised.
func (u *Unit) Backout() (result mq.Result) {
	bytes := 0
	write := func() {
		if !result.Failed() {
			result = u.applyBackoutCounts()
		}
		u.batch.Records, bytes = emptied(u.batch.Records), 0
	}
	count := func(e *queue.Entry, read *message.Message) {
		if stored := e.CountBackout(read); stored != nil {
			u.batch.Set(store.Messages, store.Key(e.ID()), stored)
			bytes += len(stored)
		}
		if bytes >= backoutBatchBytes {
			write()
		}
	}
	var paged []queue.Stored
	for _, e := range u.gets {
		if e.Paged() {
			paged = append(paged, e.Stored())
		} else {
			count(e, nil)
		}
	}
	read := u.journal.Read(queue.Reading{Messages: paged, Visit: func(at queue.Stored, m *message.Message) { count(at.Entry, m) }})
	write()
	u.finish(false)
	return cmp.Or(read, result)
}
