package session

import (
	"github.com/emcue-mq/emcue/engine/internal/observe/event"
	"github.com/emcue-mq/emcue/internal/mq"
)

// openFailed raises the event, if any, for a failed open.
func (s *Session) openFailed(od *mq.OD, result mq.Result) {
	s.service.manager.Events.CallFailed(result.Reason, s.program, event.Target{Type: od.ObjectType, Name: od.ObjectName, QMgrName: od.ObjectQMgrName})
}

// noteInhibited raises the event for a put or get that was inhibited, and passes on the result.
func (s *Session) noteInhibited(h *handle, result mq.Result) mq.Result {
	if result.Reason == mq.MQRC_PUT_INHIBITED || result.Reason == mq.MQRC_GET_INHIBITED {
		target := event.Target{Type: mq.MQOT_TOPIC, Name: h.objectName}
		if h.route != nil {
			target = event.Target{Type: mq.MQOT_Q, Name: h.named.QName, QMgrName: h.named.QMgrName}
			if target.Name == "" { // a managed queue
				target.Name = h.route.QName
			}
		}
		if h.publisher != nil {
			target.Topic = h.publisher.Topic
		}
		s.service.manager.Events.CallFailed(result.Reason, s.program, target)
	}
	return result
}
