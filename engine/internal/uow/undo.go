package uow

import (
	"cmp"

	"github.com/emcue-mq/emcue/engine/internal/message"
	"github.com/emcue-mq/emcue/engine/internal/queue"
	"github.com/emcue-mq/emcue/engine/internal/store"
	"github.com/emcue-mq/emcue/internal/mq"
)

// This file has the ways to undo a unit of work. In each, its puts are withdrawn and its gets go back to their places.

// backoutBatchBytes is how many bytes of records a backout writes at a time. The counts need not be raised atomically,
// and one batch of them all could take more memory than there is.
const backoutBatchBytes = 1 << 20

// Backout undoes a unit that has not been written, and raises the backout counts of the messages that it got.
// It cannot be refused: if there is no room, the stored counts stay as they were.
func (u *Unit) Backout() (result mq.Result) {
	queue.Require(u.phase != written, "a unit that has been written is settled or cancelled")
	u.dropBatch()
	bytes := 0
	write := func() {
		if !result.Failed() {
			result = u.writeAside(forRewrite)
		}
		if Refused(result) {
			result = mq.OK
		}
		u.emptyBatch()
		bytes = 0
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
	return u.abort(cmp.Or(read, result))
}

// Cancel undoes work that no program has seen, so backout counts stay as they are.
// If it fails, the messages that it had to store again are back in memory only.
//
// It can undo even a unit that has been written, with a second batch, if that has only puts, and gets that are still in memory.
func (u *Unit) Cancel() mq.Result {
	wasWritten := u.phase == written
	if wasWritten {
		queue.Require(len(u.participants) == 0, "a participant's write is never undone")
		for _, e := range u.puts {
			if e.Record != nil {
				u.batch.Delete(store.Messages, store.Key(e.ID()))
			}
		}
	} else {
		u.dropBatch()
	}
	var again []*queue.Entry
	for _, e := range u.gets {
		switch {
		case e.Record == nil && u.mustStore(e): // it was handed off
			u.journal.addMessage(&u.batch, e)
			again = append(again, e)
		case e.Record != nil && wasWritten: // its body is still stored
			queue.Require(e.InMemory(), "a message whose record has gone is in memory", int(e.ID()))
			u.batch.Set(store.Messages, store.Key(e.ID()), e.Encode())
			again = append(again, e)
		}
	}
	result := u.writeAside(forAcknowledged)
	if result.Failed() {
		u.journal.forgetRecords(again)
		u.journal.Discard(u.puts)
		for _, e := range u.puts {
			e.Record = nil
		}
	}
	return u.abort(result)
}

// abort ends a unit of which the store has nothing, and returns why.
func (u *Unit) abort(why mq.Result) mq.Result {
	u.dropBatch()
	u.releaseResources(false)
	u.end(false)
	return why
}

// dropBatch forgets the records that were made for the puts.
func (u *Unit) dropBatch() {
	u.journal.forgetRecords(u.puts)
	u.emptyBatch()
}

// writeAside writes a batch other than the commit's.
func (u *Unit) writeAside(p purpose) mq.Result {
	u.announceSync()
	return u.journal.write(&u.batch, u.charged(), p, mq.MQRC_Q_SPACE_NOT_AVAILABLE)
}
