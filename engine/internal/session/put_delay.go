package session

import (
	"time"

	"github.com/emcue-mq/emcue/engine/internal/message"
	"github.com/emcue-mq/emcue/internal/link"
	"github.com/emcue-mq/emcue/internal/mq"
)

// checkDelay follows checkMD.
func checkDelay(call *link.PutCall) mq.Result {
	const millisecondsInExpiry = 100
	switch lifetime := int64(call.MD.Expiry) * millisecondsInExpiry; {
	case call.Delay < 0 || call.Delay > link.MaxDelay:
		return mq.Failf(mq.MQRC_PMO_ERROR, "a delivery delay must be 0 to %d milliseconds", int64(link.MaxDelay))
	case call.MD.Expiry != mq.MQEI_UNLIMITED && lifetime < call.Delay:
		return mq.Failf(mq.MQRC_EXPIRY_ERROR, "the message would expire after %d ms, before its delivery delay of %d ms is over; "+
			"its time to live counts from the put, so make that longer", lifetime, call.Delay)
	}
	return mq.OK
}

// delayOf returns nil for a put with no delay. That of a publication has no target, since each copy has its own.
func (s *Session) delayOf(h *handle, call *link.PutCall, now time.Time) *message.Delay {
	if call.Delay == 0 {
		return nil
	}
	d := &message.Delay{Due: now.Add(time.Duration(call.Delay) * time.Millisecond).UnixNano()}
	if h.publisher != nil {
		return d
	}
	d.To = message.Target{QMgrName: h.named.QMgrName, QName: h.named.QName}
	if h.created { // from the model that was named
		d.To.QName = h.route.QName
	}
	if d.To.QMgrName == s.env.Name { // a backup may be restored under another name
		d.To.QMgrName = ""
	}
	if q := h.route.Local.Queue; !q.Durable() {
		d.To.TemporaryID = q.ID()
	}
	return d
}
