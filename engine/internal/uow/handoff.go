package uow

import (
	"errors"

	"github.com/emcue-mq/emcue/engine/internal/queue"
	"github.com/emcue-mq/emcue/internal/mq"
)

// This file is the hand-off, the one exception to the rule that a persistent message is stored before it is seen.
//
// In request/reply, a get is usually waiting when its message is committed. If nothing can undo that get, then writing
// the message and deleting it again would cancel out. So the put and the get share one commit that does neither,
// which spares one sync in three.
//
// Invariants:
//
//   - The getter sees the message only once the rest of the putter's unit is durable.
//   - A message that no live getter has is in the store by the time that its put or MQCMIT returns.
//     So a crash can lose only the answer to a get that has succeeded, as it can with any get outside syncpoint.
//
// Steps:
//
//  1. In a one-phase commit with one put, Prepare calls queue.Entry.BeginHandoff. That looks at the get which would be
//     served first. If it is outside syncpoint and accepts the whole message, it leaves the list of waiters, and its
//     Request.handoff is locked. From then on it cannot time out or be interrupted, since StopWaiting needs that lock.
//  2. The batch leaves the message out, unless the getter's connection is already known to be broken.
//  3. If the connection breaks during the sync, Write stores the message in a second batch: see storeIfGetterLeft.
//  4. queue.Handoff.Settle gives the get the message before any other waiter is served, unlocks it and wakes it.
//     If the unit has been undone, the get wakes with nothing and looks again.
//  5. A getter that finds its client gone calls Cancel, which stores the message if it has no record, and puts it back.
//
// Request.handoff is locked under its queue's lock, and is held while that is taken again. This cannot deadlock,
// because StopWaiting, the only other taker, waits for it with the queue unlocked, and only once step 1 is over.

// handOff reports whether a put may be left out of the batch.
func (u *Unit) handOff(e *queue.Entry) (begun bool) {
	if u.onePhase && len(u.puts) == 1 {
		u.handoff, begun = e.BeginHandoff()
	}
	return begun && !u.handoff.GetterLeft()
}

// storeIfGetterLeft follows a commit's write. It writes the message that was left out for a getter who has gone since.
func (u *Unit) storeIfGetterLeft() mq.Result {
	// An empty batch has taken no time.
	if len(u.puts) != 1 || u.puts[0].Record != nil || u.batch.Empty() || !u.handoff.GetterLeft() {
		return mq.OK
	}
	u.emptyBatch()
	u.journal.addMessage(&u.batch, u.puts[0])
	result := u.writeAside(forAcknowledged)
	if Refused(result) {
		// A refusal would say that the whole unit was undone, and the rest of it is durable.
		return u.journal.stop(errors.New(result.Why))
	}
	return result
}
