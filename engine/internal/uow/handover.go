package uow

import (
	"github.com/emcue-mq/emcue/engine/internal/queue"
	"github.com/emcue-mq/emcue/engine/internal/store"
)

// promised tries to hand a unit's only message to a get that is waiting, whose removal of it then shares this commit.
func (u *Unit) promised(e *queue.Entry) (made bool) {
	if len(u.puts) == 1 {
		u.promise, made = e.Promise()
	}
	return made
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
