package uow

import (
	"errors"

	"github.com/emcue-mq/emcue/engine/internal/queue"
	"github.com/emcue-mq/emcue/engine/internal/store"
	"github.com/emcue-mq/emcue/internal/mq"
)

// promised tries to hand a unit's only message to a get that is waiting, whose removal of it then shares this commit.
func (u *Unit) handOff(e *queue.Entry) (made bool) {
	if len(u.puts) == 1 {
		u.handoff, made = e.BeginHandoff()
	}
	return made && !u.handoff.GetterLeft()
}

// storeIfGetterLeft follows a commit's write. It writes the message that was left out for a getter who has gone since.
func (u *Unit) storeIfGetterLeft() mq.Result {
	// An empty batch has taken no time.
	if len(u.puts) != 1 || u.puts[0].Record != nil || u.batch.Empty() || !u.handoff.GetterLeft() {
		return mq.OK
	}
	u.batch = store.Batch{}
	u.journal.addMessage(&u.batch, u.puts[0])
	result := u.apply()
	if Refused(result) {
		// A refusal would say that the whole unit was undone, and the rest of it is durable.
		return u.journal.stop(errors.New(result.Why))
	}
	return result
}

// Cancel undoes work that no program has seen, so backout counts stay as they are.
// It fails if a message that was promised to its get cannot be stored. That message is then back in memory only.
func (u *Unit) Cancel() mq.Result {
	u.batch = store.Batch{}
	var unstored []*queue.Entry
	for _, e := range u.gets {
		if e.Record == nil {
			unstored = append(unstored, e)
		}
	}
	result := u.storeAgain(unstored)
	u.finish(false)
	return result
}

// storeAgain applies the batch, with the records of messages that were got and are going back to their queues.
func (u *Unit) storeAgain(entries []*queue.Entry) mq.Result {
	for _, e := range entries {
		if e.Record != nil { // its body is still stored
			u.batch.Set(store.Messages, store.Key(e.ID()), e.Encode())
		} else if u.journal.Durable() && mustStore(e) {
			u.journal.addMessage(&u.batch, e)
		}
	}
	result := u.apply()
	if result.Failed() {
		for _, e := range entries {
			if e.Record != nil {
				u.journal.forgetRecord(e)
			}
		}
	}
	return result
}
