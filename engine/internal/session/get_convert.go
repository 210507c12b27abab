package session

import (
	"github.com/emcue-mq/emcue/internal/conversion"
	"github.com/emcue-mq/emcue/internal/format/convert"
	"github.com/emcue-mq/emcue/internal/format/header"
	"github.com/emcue-mq/emcue/internal/link"
	"github.com/emcue-mq/emcue/internal/mq"
)

// getAndConvert is mqGet, with MQGMO_CONVERT carried out if the client leaves that to the queue manager.
// It converts with no queue locked, once the message has been taken.
func (s *Session) getAndConvert(call *link.GetCall) mq.Result {
	if !call.Convert || !conversion.Asked(call) {
		return s.mqGet(call)
	}
	wanted := conversion.Wanted(&call.MD, s.catalog.QMgr().Int(mq.MQIA_CODED_CHAR_SET_ID))
	s.request.ConvertTo = wanted
	defer func() { s.request.ConvertTo = convert.Target{} }()
	return conversion.Get(call, wanted, conversion.Caller{QMgr: s.env.Name, Program: s.program}, func() mq.Result {
		result := s.mqGet(call)
		if len(call.Data) > link.ShortFrame && s.peer.Blocking != nil && convert.Changes(header.Of(&call.MD), call.Data, wanted) {
			s.peer.Blocking()
		}
		return result
	})
}
