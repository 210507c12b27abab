package dial

import (
	"context"
	"encoding/binary"

	"github.com/emcue-mq/emcue/internal/link"
	"github.com/emcue-mq/emcue/internal/mq"
	"github.com/emcue-mq/emcue/internal/protocol"
)

// maxCredits bounds the kinds of put for which a connection holds credit.
const maxCredits = 1024

// putKind is all that decides whether a put is asynchronous, and which of its fields are outputs.
type putKind struct {
	handle                           mq.Hobj
	options, persistence, flags      int32
	blankMsgID                       bool
	objectType                       int32
	name, qmgrName, topic, alternate string
}

func kindOf(call *link.PutCall) putKind {
	kind := putKind{handle: call.Handle, options: call.PMO.Options, persistence: call.MD.Persistence, flags: call.MD.MsgFlags, blankMsgID: call.MD.MsgID == mq.ID{}}
	if od := call.OD; od != nil {
		kind.objectType, kind.name, kind.qmgrName, kind.topic, kind.alternate = od.ObjectType, od.ObjectName, od.ObjectQMgrName, od.ObjectString.Text, od.AlternateUserID
	}
	return kind
}

// credited is a credit, with the outputs of the put that earned it.
type credited struct {
	link.Credit
	newMsgID        bool
	qName, qmgrName mq.Name
}

func (c *credited) nextID() mq.ID {
	id := c.FirstID
	binary.BigEndian.PutUint64(c.FirstID[16:], binary.BigEndian.Uint64(id[16:])+1)
	return id
}

type pipeline map[putKind]*credited

func (p pipeline) forget(handle mq.Hobj) {
	for kind := range p {
		if kind.handle == handle {
			delete(p, kind)
		}
	}
}

func (l *Link) putOnChannel(call *link.PutCall) mq.Result {
	if result := link.CheckChannelLength(len(call.Body)+mq.PropertiesLength(call.Properties), l.channel.MaxMsgLength); result.Failed() {
		return result
	}
	kind, toList := kindOf(call), call.Records != nil || call.OD != nil && call.OD.RecsPresent != 0
	if credit := l.pipeline[kind]; credit != nil && credit.Puts > 0 && !toList {
		return l.putOneWay(call, credit)
	}
	msgID := call.MD.MsgID
	result := invoke(context.Background(), l, protocol.Put, call)
	delete(l.pipeline, kind)
	if call.Credit.Puts > 0 && !result.Failed() {
		if l.pipeline == nil || len(l.pipeline) >= maxCredits {
			l.pipeline = pipeline{}
		}
		newMsgID := call.MD.MsgID != msgID || kind.options&mq.MQPMO_NEW_MSG_ID != 0
		l.pipeline[kind] = &credited{call.Credit, newMsgID, call.PMO.ResolvedQName, call.PMO.ResolvedQMgrName}
	}
	return result
}

func (l *Link) putOneWay(call *link.PutCall, credit *credited) mq.Result {
	credit.Puts--
	options := call.PMO.Options
	if credit.newMsgID {
		call.MD.MsgID = credit.nextID()
	}
	if options&mq.MQPMO_NEW_CORREL_ID != 0 {
		call.MD.CorrelID = credit.nextID()
	}
	call.PMO.Options &^= mq.MQPMO_NEW_MSG_ID | mq.MQPMO_NEW_CORREL_ID
	frame, result := encode(l, protocol.Put, protocol.Header{Kind: protocol.KindOneWay}, call)
	call.PMO.Options, call.PMO.ResolvedQName, call.PMO.ResolvedQMgrName = options, credit.qName, credit.qmgrName
	if result.Failed() {
		return result
	}
	if err := l.carrier.send(frame); err != nil {
		return l.end(err.Error())
	}
	return mq.OK
}
