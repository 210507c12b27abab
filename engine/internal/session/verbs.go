package session

import (
	"context"

	"github.com/emcue-mq/emcue/internal/mq"
	"github.com/emcue-mq/emcue/internal/wire"
)

// Each MQI verb reaches its rules through intercept, which locks the connection and shows the call to any faults and traces.

// Open implements wire.Link.
func (s *Session) Open(call *wire.OpenCall) mq.Result {
	return intercept(s, "MQOPEN", call.Options, call, (*Session).mqOpen)
}

// Close implements wire.Link.
func (s *Session) Close(call *wire.CloseCall) mq.Result {
	return intercept(s, "MQCLOSE", 0, call, (*Session).mqClose)
}

// Put implements wire.Link.
func (s *Session) Put(call *wire.PutCall) mq.Result {
	verb := "MQPUT"
	if call.OD != nil {
		verb = "MQPUT1"
	}
	return intercept(s, verb, call.PMO.Options, call, (*Session).mqPut)
}

// Get implements wire.Link.
func (s *Session) Get(ctx context.Context, call *wire.GetCall) mq.Result {
	s.getting.ctx = ctx
	defer func() { s.getting = getInProgress{} }()
	return intercept(s, "MQGET", call.GMO.Options, call, (*Session).mqGet)
}

// Subscribe implements wire.Link.
func (s *Session) Subscribe(call *wire.SubscribeCall) mq.Result {
	return intercept(s, "MQSUB", call.SD.Options, call, (*Session).mqSubscribe)
}

// RequestPublications implements wire.Link.
func (s *Session) RequestPublications(call *wire.RequestPublicationsCall) mq.Result {
	return intercept(s, "MQSUBRQ", call.Options, call, (*Session).mqRequestPublications)
}

// Inquire implements wire.Link.
func (s *Session) Inquire(call *wire.AttributesCall) mq.Result {
	return intercept(s, "MQINQ", 0, call, (*Session).mqInquire)
}

// Set implements wire.Link.
func (s *Session) Set(call *wire.AttributesCall) mq.Result {
	return intercept(s, "MQSET", 0, call, (*Session).mqSet)
}

// Stat implements wire.Link.
func (s *Session) Stat(status *mq.STS) mq.Result {
	return intercept(s, "MQSTAT", 0, status, (*Session).mqStat)
}

// noArgs is the structure of a verb that has none.
type noArgs struct{}

// Begin implements wire.Link.
func (s *Session) Begin() mq.Result { return intercept(s, "MQBEGIN", 0, nil, (*Session).mqBegin) }

// Commit implements wire.Link.
func (s *Session) Commit() mq.Result { return intercept(s, "MQCMIT", 0, nil, (*Session).mqCommit) }

// Backout implements wire.Link.
func (s *Session) Backout() mq.Result { return intercept(s, "MQBACK", 0, nil, (*Session).mqBackout) }

// Disconnect implements wire.Link.
func (s *Session) Disconnect() mq.Result {
	defer s.Abandon() // the client has let go of its handle, even if a fault kept the call from running
	return intercept(s, "MQDISC", 0, nil, (*Session).mqDisconnect)
}
