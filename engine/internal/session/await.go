package session

import (
	"context"
	"slices"
	"time"

	"github.com/emcue-mq/emcue/engine/internal/queue"
	"github.com/emcue-mq/emcue/internal/host/panics"
	"github.com/emcue-mq/emcue/internal/link"
	"github.com/emcue-mq/emcue/internal/mq"
)

// Await implements link.Link.
func (s *Session) Await(ctx context.Context, call *link.AwaitCall) mq.Result {
	s.mu.Lock()
	defer s.mu.Unlock()
	var deadline time.Time
	if call.WaitInterval != mq.MQWI_UNLIMITED {
		deadline = time.Now().Add(time.Duration(call.WaitInterval) * time.Millisecond)
	}
	defer context.AfterFunc(ctx, panics.GuardEngine(s.peer.Parker.Unpark))()
	for {
		if result, over := s.lookAtAll(ctx, call, deadline); over {
			return result
		}
	}
}

// lookAtAll looks at each queue in turn, and if none has an answer sleeps until something may have changed.
func (s *Session) lookAtAll(ctx context.Context, call *link.AwaitCall, deadline time.Time) (result mq.Result, over bool) {
	call.Ready = link.NoneReady
	if result = s.check(call.Options); result.Failed() {
		return result, true
	}
	var requests []*queue.Request
	defer func() {
		for _, request := range requests {
			request.StopWaiting()
		}
	}()
	wakeBy := deadline
	for i, awaited := range call.Gets {
		get := &link.GetCall{Handle: awaited.Handle, MD: awaited.MD, GMO: awaited.GMO}
		h, result := s.beginGet(get)
		if !result.Failed() && !call.CheckOnly {
			request := &queue.Request{Waker: s.peer.Parker, Deadline: deadline}
			requests, wakeBy = append(requests, request), h.nextLook(get.GMO.Options, wakeBy)
			if result = s.watch(h, get, request); !result.Failed() && !request.Waiting() && request.Found != nil {
				call.Ready = int32(i)
				return mq.OK, true
			}
		}
		if result.Failed() {
			call.Ready = int32(i)
			return result, true
		}
	}
	switch {
	case call.CheckOnly:
		return mq.OK, true
	case ctx.Err() != nil || reached(deadline):
		return errNoMessage, true
	case slices.ContainsFunc(requests, func(r *queue.Request) bool { return !r.Waiting() }):
	case !s.peer.Parker.Park(wakeBy):
		s.broken.Store(true)
	}
	return mq.OK, false
}

// watch runs a request that selects what the get would.
func (s *Session) watch(h *handle, get *link.GetCall, request *queue.Request) mq.Result {
	if result := s.prepareRequest(h, get); result.Failed() {
		return result
	}
	request.Options, request.Match, request.Owner, request.WithinGroup = s.request.Options, s.request.Match, s.request.Owner, s.request.WithinGroup
	if result := h.reader.Get(request); result.Failed() {
		return result
	}
	// Checked after the wait began, so that no change can slip between the check and the sleep.
	return h.route.Check(mq.MQIA_INHIBIT_GET)
}
