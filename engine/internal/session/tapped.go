package session

import (
	"context"
	"time"

	"github.com/emcue-mq/emcue/internal/admin/activity"
	"github.com/emcue-mq/emcue/internal/admin/fault"
	"github.com/emcue-mq/emcue/internal/mq"
	"github.com/emcue-mq/emcue/internal/wire"
)

// tapped is the link that a client gets. While the switch is off it passes each call straight to its session,
// and while it is on, through serve. The queue manager's own servers use their sessions directly, and so meet no taps.
type tapped struct{ *Session }

// mqiCall is a call on its way through the taps.
type mqiCall struct {
	verb string
	// args is the call's structure from package wire, if it has one.
	args    any
	options int32
	run     func() mq.Result
	// ctx is set for a call that can be cancelled.
	ctx context.Context
}

// Connect implements wire.Engine.
func (v *Service) Connect(call *wire.ConnectCall, peer wire.Peer) (wire.Link, mq.Result) {
	link, result := v.connect(call, peer)
	if result.Failed() {
		return nil, result
	}
	s := link.(*Session)
	if s.control {
		return s, result
	}
	if failure := s.joinTrace(); failure.Failed() {
		return nil, failure
	}
	s.tool = call.Tool
	s.hasTaps.Store(true)
	if s.taps.On() {
		connected := result
		if result = s.serve(&mqiCall{verb: "MQCONN", args: call, run: func() mq.Result { return connected }}); result.Failed() {
			s.Abandon()
			return nil, result
		}
	}
	return tapped{s}, result
}

// serve makes a call while the switch is on.
func (s *Session) serve(c *mqiCall) mq.Result {
	var record *activity.Call
	// A waiting get comes round again, to meet the faults and traces that began while it waited.
	result := errNewEra
	for seen := int64(0); result == errNewEra; {
		era := s.taps.Era()
		var hit *fault.Fault
		if traced := record == nil && s.trace.Wanted(); traced || s.meetsFaults() {
			target := s.targetOf(c)
			if hit = s.takeFault(c, &target, seen, era); traced {
				record = s.beginRecord(c, &target)
			}
		}
		s.eraSeen.Store(era)
		if seen = era; hit == nil {
			result = c.run()
		} else {
			result = s.suffer(c, hit)
		}
	}
	if record != nil && s.trace.Wanted() {
		s.finishRecord(record, c, result)
	}
	return result
}

// serveWith is serve for a verb that has a structure.
func serveWith[C any](s *Session, verb string, options int32, call *C, run func(*C) mq.Result) mq.Result {
	return s.serve(&mqiCall{verb: verb, args: call, options: options, run: func() mq.Result { return run(call) }})
}

// Open implements wire.Link.
func (t tapped) Open(call *wire.OpenCall) mq.Result {
	if !t.taps.On() {
		return t.Session.Open(call)
	}
	return serveWith(t.Session, "MQOPEN", call.Options, call, t.Session.Open)
}

// Close implements wire.Link.
func (t tapped) Close(call *wire.CloseCall) mq.Result {
	if !t.taps.On() {
		return t.Session.Close(call)
	}
	return serveWith(t.Session, "MQCLOSE", 0, call, t.Session.Close)
}

// Put implements wire.Link.
func (t tapped) Put(call *wire.PutCall) mq.Result {
	if !t.taps.On() {
		return t.Session.Put(call)
	}
	if call.OD != nil {
		return serveWith(t.Session, "MQPUT1", call.PMO.Options, call, t.Session.Put)
	}
	return serveWith(t.Session, "MQPUT", call.PMO.Options, call, t.Session.Put)
}

// Get implements wire.Link.
func (t tapped) Get(ctx context.Context, call *wire.GetCall) mq.Result {
	if !t.taps.On() {
		if result := t.Session.Get(ctx, call); result.Reason != errNewEra.Reason {
			return result
		}
	}
	return t.serveGet(ctx, call)
}

func (s *Session) serveGet(ctx context.Context, call *wire.GetCall) mq.Result {
	defer func() { s.waitEnds = time.Time{} }()
	return s.serve(&mqiCall{verb: "MQGET", args: call, options: call.GMO.Options, ctx: ctx, run: func() mq.Result {
		if !s.waitEnds.IsZero() {
			defer func(asked int32) { call.GMO.WaitInterval = asked }(call.GMO.WaitInterval)
			call.GMO.WaitInterval = int32(max(0, (time.Until(s.waitEnds) + time.Millisecond - 1).Milliseconds()))
		}
		return s.Get(ctx, call)
	}})
}

// Subscribe implements wire.Link.
func (t tapped) Subscribe(call *wire.SubscribeCall) mq.Result {
	if !t.taps.On() {
		return t.Session.Subscribe(call)
	}
	return serveWith(t.Session, "MQSUB", call.SD.Options, call, t.Session.Subscribe)
}

// RequestPublications implements wire.Link.
func (t tapped) RequestPublications(call *wire.RequestPublicationsCall) mq.Result {
	if !t.taps.On() {
		return t.Session.RequestPublications(call)
	}
	return serveWith(t.Session, "MQSUBRQ", call.Options, call, t.Session.RequestPublications)
}

// Inquire implements wire.Link.
func (t tapped) Inquire(call *wire.AttributesCall) mq.Result {
	if !t.taps.On() {
		return t.Session.Inquire(call)
	}
	return serveWith(t.Session, "MQINQ", 0, call, t.Session.Inquire)
}

// Set implements wire.Link.
func (t tapped) Set(call *wire.AttributesCall) mq.Result {
	if !t.taps.On() {
		return t.Session.Set(call)
	}
	return serveWith(t.Session, "MQSET", 0, call, t.Session.Set)
}

// Stat implements wire.Link.
func (t tapped) Stat(status *mq.STS) mq.Result {
	if !t.taps.On() {
		return t.Session.Stat(status)
	}
	return serveWith(t.Session, "MQSTAT", 0, status, t.Session.Stat)
}

// Begin implements wire.Link.
func (t tapped) Begin() mq.Result { return t.bare("MQBEGIN", (*Session).Begin) }

// Commit implements wire.Link.
func (t tapped) Commit() mq.Result { return t.bare("MQCMIT", (*Session).Commit) }

// Backout implements wire.Link.
func (t tapped) Backout() mq.Result { return t.bare("MQBACK", (*Session).Backout) }

// Disconnect implements wire.Link.
func (t tapped) Disconnect() mq.Result {
	defer t.Abandon() // the client has let go of its handle, even if a fault kept the call from running
	return t.bare("MQDISC", (*Session).Disconnect)
}

// bare makes a call that has no structure.
func (t tapped) bare(verb string, run func(*Session) mq.Result) mq.Result {
	if !t.taps.On() {
		return run(t.Session)
	}
	return t.serve(&mqiCall{verb: verb, run: func() mq.Result { return run(t.Session) }})
}
