package session

import (
	"context"

	"github.com/emcue-mq/emcue/internal/link"
	"github.com/emcue-mq/emcue/internal/mq"
)

// Each MQI verb reaches its rules through intercept, which locks the connection and shows the call to any faults and traces.

// Open implements link.Link.
func (s *Session) Open(call *link.OpenCall) mq.Result {
	return intercept(s, "MQOPEN", call.Options, call, (*Session).mqOpen)
}

// Close implements link.Link.
func (s *Session) Close(call *link.CloseCall) mq.Result {
	return intercept(s, "MQCLOSE", 0, call, (*Session).mqClose)
}

// Put implements link.Link.
func (s *Session) Put(call *link.PutCall) mq.Result {
	verb := "MQPUT"
	if call.OD != nil {
		verb = "MQPUT1"
	}
	return intercept(s, verb, call.PMO.Options, call, (*Session).mqPut)
}

// Get implements link.Link.
func (s *Session) Get(ctx context.Context, call *link.GetCall) mq.Result {
	s.getting.ctx = ctx
	defer func() { s.getting = getInProgress{} }()
	return intercept(s, "MQGET", call.GMO.Options, call, (*Session).getAndConvert)
}

// Subscribe implements link.Link.
func (s *Session) Subscribe(call *link.SubscribeCall) mq.Result {
	if s.control {
		return runLocked(s, call, (*Session).mqSubscribe)
	}
	return s.runObserved(&mqiCall{verb: "MQSUB", args: call, options: call.SD.Options, mayStartTrace: true,
		run: func() mq.Result { return runLocked(s, call, (*Session).mqSubscribe) }})
}

// RequestPublications implements link.Link.
func (s *Session) RequestPublications(call *link.RequestPublicationsCall) mq.Result {
	return intercept(s, "MQSUBRQ", call.Options, call, (*Session).mqRequestPublications)
}

// Inquire implements link.Link.
func (s *Session) Inquire(call *link.AttributesCall) mq.Result {
	return intercept(s, "MQINQ", 0, call, (*Session).mqInquire)
}

// Set implements link.Link.
func (s *Session) Set(call *link.AttributesCall) mq.Result {
	return intercept(s, "MQSET", 0, call, (*Session).mqSet)
}

// Stat implements link.Link.
func (s *Session) Stat(status *mq.STS) mq.Result {
	return intercept(s, "MQSTAT", 0, status, (*Session).mqStat)
}

// noArgs is the structure of a verb that has none.
type noArgs struct{}

// Begin implements link.Link.
func (s *Session) Begin() mq.Result { return intercept(s, "MQBEGIN", 0, nil, (*Session).mqBegin) }

// Commit implements link.Link.
func (s *Session) Commit() mq.Result { return intercept(s, "MQCMIT", 0, nil, (*Session).mqCommit) }

// Backout implements link.Link.
func (s *Session) Backout() mq.Result { return intercept(s, "MQBACK", 0, nil, (*Session).mqBackout) }

// Disconnect implements link.Link.
func (s *Session) Disconnect() mq.Result {
	defer s.Abandon() // the client has let go of its handle, even if a fault kept the call from running
	return intercept(s, "MQDISC", 0, nil, (*Session).mqDisconnect)
}
