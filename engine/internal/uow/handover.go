package uow

import (
	"errors"

	"github.com/emcue-mq/emcue/engine/internal/queue"
	"github.com/emcue-mq/emcue/engine/internal/store"
	"github.com/emcue-mq/emcue/internal/mq"
)

// promised tries to hand a unit's only message to a get that is waiting, whose removal of it then shares this commit.
func (u *Unit) promised(e *queue.Entry) (made bool) {
	if len(u.puts) == 1 {
		u.promise, made = e.Promise()
	}
	return made
}

// storeIfGetterLeft follows a commit's write. It writes the message that was left out for a getter who has gone since.
func (u *Unit) storeIfGetterLeft() mq.Result {
	if !u.promise.GetterLeft() {
		return mq.OK
	}
	restIsDurable := !u.batch.Empty()
	u.batch = store.Batch{}
	u.journal.Write(&u.batch, u.puts[0])
	result := u.apply()
	if result.Failed() && result.Reason != mq.MQRC_CONNECTION_BROKEN && restIsDurable {
		// A refusal would say that the whole unit was backed out, and it is too late for that.
		return u.journal.stop(errors.New(result.Why))
	}
	return result
}

// Cancel undoes work that no program has seen, so backout counts stay as they are.
func (u *Unit) Cancel() {
	u.batch = store.Batch{}
	for _, e := range u.gets {
		if u.journal.Durable() && mustStore(e) && e.Record == nil { // it was promised to this get
			u.journal.Write(&u.batch, e)
		}
	}
	u.apply() // a failure ends the queue manager
	u.finish(false)
}
