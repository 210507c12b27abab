package session

import (
	"slices"
	"time"

	"github.com/emcue-mq/emcue/internal/admin/activity"
	"github.com/emcue-mq/emcue/internal/link"
	"github.com/emcue-mq/emcue/internal/mq"
)

// joinTrace fails if the queue manager has already ended the connection.
func (s *Session) joinTrace() mq.Result {
	who := activity.Connection{Program: s.program, PID: s.peer.PID, User: s.identity.User, ID: activity.ID(s.id)}
	if s.onChannel() {
		who.Channel, who.Address = s.channel.Name, s.peer.Network.Address.Addr().String()
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.ended {
		return mq.Fail(mq.MQRC_Q_MGR_NOT_AVAILABLE, "the queue manager ended the connection as it began")
	}
	s.trace = s.service.manager.Trace.Join(who, s.options)
	return mq.OK
}

// beginRecord notes what a call asks for, before the call overwrites it.
func (s *Session) beginRecord(c *mqiCall, t *target) *activity.Call {
	r := &activity.Call{Time: s.env.Now(), Verb: c.verb, Options: c.options}
	if h := t.handle; h != nil {
		r.ObjectType, r.Object, r.ObjectQMgr = h.objectType, h.objectName, h.named.QMgrName
	}
	r.Queue = t.resolved
	if len(t.topics) > 0 {
		r.Topic = t.topics[0]
	}
	switch call := c.args.(type) {
	case *link.ConnectCall:
		r.Options = call.Options
	case *link.OpenCall:
		noteOD(r, &call.OD)
	case *link.CloseCall:
		r.Hobj, r.Options = call.Handle, call.Options
		if t.handle != nil && t.handle.subscription != nil {
			r.Hobj, r.Hsub = 0, call.Handle
		}
	case *link.PutCall:
		if call.OD != nil {
			noteOD(r, call.OD)
		} else {
			r.Hobj = call.Handle
		}
	case *link.GetCall:
		match := mq.MatchOf(&call.MD, &call.GMO)
		r.Hobj, r.Get = call.Handle, &activity.Get{
			WaitInterval: call.GMO.WaitInterval, BufferLength: call.Room, MatchOptions: match.Options,
			MsgID: activity.ID(match.MsgID), CorrelID: activity.ID(match.CorrelID),
		}
	case *link.SubscribeCall:
		sd := &call.SD
		r.ObjectType, r.Object, r.ObjectQMgr, r.ObjectString = mq.MQOT_TOPIC, sd.ObjectName, "", sd.ObjectString.Text
		r.SubName, r.Selector = sd.SubName.Text, sd.SelectionString.Text
	case *link.RequestPublicationsCall:
		r.Hsub = call.Subscription
	case *link.AttributesCall:
		r.Hobj, r.Attributes = call.Handle, slices.Clone(call.Selectors)
	}
	return r
}

func noteOD(r *activity.Call, od *mq.OD) {
	r.ObjectType, r.Object, r.ObjectQMgr = od.ObjectType, od.ObjectName, od.ObjectQMgrName
	r.ObjectString, r.Selector = od.ObjectString.Text, od.SelectionString.Text
}

// finishRecord adds a call's outputs, and hands the record over.
func (s *Session) finishRecord(r *activity.Call, c *mqiCall, result mq.Result) {
	r.CompCode, r.Reason, r.Why = result.CompCode, result.Reason, result.Why
	r.Microseconds = int64(s.env.Now().Sub(r.Time) / time.Microsecond)
	gotTraceMessage := false
	switch call := c.args.(type) {
	case *link.OpenCall:
		if !result.Failed() {
			r.Hobj, r.Queue = call.Handle, s.queueOf(call.Handle) // a model queue has only now led to one
		}
	case *link.PutCall:
		r.Message = activity.Describe(&call.MD, int32(len(call.Body)))
	case *link.GetCall:
		if !result.Failed() && c.options&mq.MQGMO_UNLOCK == 0 {
			r.Message, gotTraceMessage = activity.Describe(&call.MD, call.DataLength), activity.IsPCF(&call.MD, call.Data)
		}
	case *link.SubscribeCall:
		r.SubCorrelID = activity.ID(call.SD.SubCorrelID)
		if !result.Failed() {
			r.Hobj, r.Hsub, r.Queue = call.Destination, call.Subscription, s.queueOf(call.Destination)
		}
	case *link.RequestPublicationsCall:
		r.NumPubs = call.NumPubs
	}
	s.trace.Record(r, gotTraceMessage)
}

func (s *Session) queueOf(number mq.Hobj) string {
	var t target
	s.addOpened(&t, number)
	return t.resolved
}
