package session

import (
	"context"
	"time"

	"github.com/emcue-mq/emcue/internal/host/panics"
	"github.com/emcue-mq/emcue/internal/mq"
)

// getInProgress is what a get keeps if it is made again for a new observer.
type getInProgress struct {
	// ctx is nil between gets.
	ctx context.Context
	// deadline is zero until the get has begun a wait that has a limit.
	deadline time.Time
}

// getter is a session whose get is waiting. It implements queue.Getter.
type getter struct{ *Session }

func (g getter) Unpark() { g.peer.Parker.Unpark() }

func (g getter) Gone() bool { return g.broken.Load() || g.peer.Gone != nil && g.peer.Gone() }

// markPoll is how often a wait looks for co-operative marks that have worn off, which wakes nobody.
const markPoll = 100 * time.Millisecond

// nextLook returns when a wait must look at the queue again, even if nothing has woken it.
func (h *handle) nextLook(options int32, deadline time.Time) time.Time {
	if options&mq.MQGMO_UNMARKED_BROWSE_MSG != 0 && h.options&mq.MQOO_CO_OP != 0 {
		if poll := time.Now().Add(markPoll); deadline.IsZero() || poll.Before(deadline) {
			return poll
		}
	}
	return deadline
}

// await returns once the request has stopped waiting, or should look again. If it fails, a message may still have arrived just before.
func (s *Session) await(h *handle, deadline time.Time) mq.Result {
	request, ctx := &s.request, s.getting.ctx
	defer request.StopWaiting()
	s.waitingOn.Store(h)
	defer s.waitingOn.Store(nil)
	if ctx.Done() != nil {
		defer context.AfterFunc(ctx, panics.GuardEngine(s.peer.Parker.Unpark))()
	}
	wakeBy := h.nextLook(request.Options, deadline)
	for request.Waiting() {
		// These are checked after the wait began, so no change can slip between the check and the sleep.
		if result := s.check(request.Options); result.Failed() {
			return result
		}
		if result := h.route.Check(mq.MQIA_INHIBIT_GET); result.Failed() {
			return result
		}
		if ctx.Err() != nil || reached(deadline) {
			return errNoMessage
		}
		if s.hasNewObserver() {
			return errNewObserver
		}
		if reached(wakeBy) {
			break
		}
		if !s.peer.Parker.Park(wakeBy) {
			s.broken.Store(true)
		}
	}
	return mq.OK
}

// reached is never true of the zero time, which stands for no limit.
func reached(deadline time.Time) bool { return !deadline.IsZero() && !time.Now().Before(deadline) }

// putBack returns a message that was handed to a client that has gone.
func (s *Session) putBack(h *handle) {
	if s.request.Taken {
		msgID := s.request.Found.MD.MsgID
		s.immediate.Got(s.request.Found)
		for _, segment := range s.request.Joined {
			s.immediate.Got(segment)
		}
		if result := s.immediate.Cancel(); result.Failed() {
			s.service.manager.Log.NotStoredAgain(h.route.Local.Definition().Name(), msgID, result)
		}
	}
	s.request.Found = nil
}
