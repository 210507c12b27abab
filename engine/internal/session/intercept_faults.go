package session

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"github.com/emcue-mq/emcue/engine/internal/observe"
	"github.com/emcue-mq/emcue/internal/admin/fault"
	"github.com/emcue-mq/emcue/internal/host/panics"
	"github.com/emcue-mq/emcue/internal/link"
	"github.com/emcue-mq/emcue/internal/mq"
)

func (s *Session) meetsFaults() bool {
	return !s.tool && s.service.manager.Faults.Any() && !s.broken.Load()
}

func (s *Session) takeFault(c *mqiCall, t *target, after, by int64) *fault.Fault {
	if !s.meetsFaults() {
		return nil
	}
	return s.service.manager.Faults.Take(&observe.Call{Verb: c.verb, Program: s.program, Queues: t.queues, Topics: t.topics}, after, by)
}

// suffer makes a call that a fault has hit.
func (s *Session) suffer(c *mqiCall, f *fault.Fault) mq.Result {
	if result := s.delay(c, f.Delay); result.Failed() {
		return result
	}
	why := fmt.Sprintf("this failure was injected by fault %d, from emcue fault or mqitest", f.ID)
	switch {
	case f.Break == fault.After:
		return s.breakAfter(c, why)
	case f.Break == fault.Before, endsConnection(f.Reason):
		s.cut(c)
		if f.Reason == 0 {
			f.Reason = mq.MQRC_CONNECTION_BROKEN
		}
		return mq.Fail(f.Reason, why+": the connection broke before the call ran, and its unit of work was backed out")
	case f.Reason != 0:
		return s.refuse(c, mq.Fail(f.Reason, why))
	}
	return c.run()
}

// endsConnection reports whether a reason tells a program that its connection has gone, which must then be true.
func endsConnection(reason int32) bool {
	switch reason {
	case mq.MQRC_CONNECTION_BROKEN, mq.MQRC_Q_MGR_STOPPING, mq.MQRC_CONNECTION_STOPPING, mq.MQRC_RECONNECT_FAILED, mq.MQRC_RECONNECT_QMID_MISMATCH:
		return true
	}
	return false
}

// delay waits as a get does, and is ended by the same things.
func (s *Session) delay(c *mqiCall, length time.Duration) mq.Result {
	if length == 0 {
		return mq.OK
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	ctx := cmp.Or(s.getting.ctx, context.Background())
	defer context.AfterFunc(ctx, panics.GuardEngine(s.peer.Parker.Unpark))()
	for deadline := time.Now().Add(length); !reached(deadline) && !s.check(c.options).Failed(); {
		if ctx.Err() != nil {
			return errNoMessage
		}
		if !s.peer.Parker.Park(deadline) {
			s.broken.Store(true)
		}
	}
	return s.check(0)
}

// refuse fails a call that has not run.
func (s *Session) refuse(c *mqiCall, refusal mq.Result) mq.Result {
	if refusal.Reason == mq.MQRC_BACKED_OUT {
		if result := runLocked(s, nil, (*Session).mqBackout); result.Failed() {
			return result
		}
		refusal.Why += ", and the unit of work was backed out"
		if c.verb == "MQDISC" {
			refusal.CompCode = mq.MQCC_WARNING
		}
	}
	if put, isPut := c.args.(*link.PutCall); isPut {
		return s.refusePut(put, refusal)
	}
	return refusal
}

// refusePut keeps the failure of an asynchronous put for MQSTAT, as for any other.
func (s *Session) refusePut(call *link.PutCall, refusal mq.Result) mq.Result {
	s.mu.Lock()
	defer s.mu.Unlock()
	h := s.handles[call.Handle]
	if call.OD != nil {
		h, _ = s.open(new(*call.OD), mq.MQOO_OUTPUT, byPut1)
		if h != nil { // without a handle, the put cannot be asynchronous
			defer s.release(h)
		}
	}
	if h != nil && h.members == nil {
		refusal = s.answerPut(h, call, refusal)
	}
	if call.OneWay && refusal != mq.OK {
		s.noteUnheard(call, refusal)
	}
	return refusal
}

// breakAfter lets a call run, and loses its answer.
func (s *Session) breakAfter(c *mqiCall, why string) mq.Result {
	get, isGet := c.args.(*link.GetCall)
	var asked link.GetCall
	if isGet {
		asked = *get
	}
	result := c.run()
	for result == errNewObserver { // a call suffers one fault
		s.seen.Store(s.observers.Generation())
		result = c.run()
	}
	if isGet {
		*get = asked
	}
	s.cut(c)
	why += ": the connection broke after the call ran, and whatever was still uncommitted was backed out"
	// A client that reconnects would repeat these, and so hide a lost message or make a second one.
	if _, isPut := c.args.(*link.PutCall); s.reconnectable && !result.Failed() &&
		(isGet && c.options&mq.MQGMO_SYNCPOINT == 0 || isPut && c.options&mq.MQPMO_SYNCPOINT == 0) {
		return mq.Fail(mq.MQRC_CALL_INTERRUPTED, why)
	}
	return mq.Fail(mq.MQRC_CONNECTION_BROKEN, why)
}

// cut ends the connection in a way that lets its client reconnect.
func (s *Session) cut(c *mqiCall) {
	s.Abandon()
	if c.verb != "MQCONN" { // a connect that fails ends its transport by itself
		s.notify(link.NoticeReconnect)
	}
}
