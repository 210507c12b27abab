package wire

import (
	"context"
	"encoding/binary"

	"github.com/emcue-mq/emcue/internal/mq"
)

// Credit follows a put that was asynchronous. It lets the client send more puts of the same kind without waiting.
// So the queue manager alone decides what is asynchronous, and a change to a queue's defaults soon takes effect.
type Credit struct {
	Puts int32
	// FirstID starts a run of identifiers, IDsPerPut for each put, which the client may give out. Its last 8 bytes count up, big-endian.
	FirstID mq.ID
}

// IDsPerPut allows for a MsgId and a CorrelId.
const IDsPerPut = 2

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

func kindOf(call *PutCall) putKind {
	kind := putKind{handle: call.Handle, options: call.PMO.Options, persistence: call.MD.Persistence, flags: call.MD.MsgFlags, blankMsgID: call.MD.MsgID == mq.ID{}}
	if od := call.OD; od != nil {
		kind.objectType, kind.name, kind.qmgrName, kind.topic, kind.alternate = od.ObjectType, od.ObjectName, od.ObjectQMgrName, od.ObjectString.Text, od.AlternateUserID
	}
	return kind
}

// credited is a credit, with the outputs of the put that earned it.
type credited struct {
	Credit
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

// CheckChannelLength applies a channel's MAXMSGL to a message.
func CheckChannelLength(length int, limit int32) mq.Result {
	if length > int(limit) {
		return mq.Failf(mq.MQRC_DATA_LENGTH_ERROR,
			"the message has %d bytes and the channel carries %d; raise MAXMSGL on the server-connection channel, and MaxMsgLength at the client", length, limit)
	}
	return mq.OK
}

func (l *remoteLink) putOnChannel(call *PutCall) mq.Result {
	if result := CheckChannelLength(len(call.Body)+mq.PropertiesLength(call.Properties), l.channel.MaxMsgLength); result.Failed() {
		return result
	}
	kind := kindOf(call)
	if credit := l.pipeline[kind]; credit != nil && credit.Puts > 0 && call.Records == nil && (call.OD == nil || call.OD.RecsPresent == 0) {
		return l.putOneWay(call, credit)
	}
	msgID := call.MD.MsgID
	result := invoke(context.Background(), l, verbPut, putFields, call)
	if delete(l.pipeline, kind); call.Credit.Puts > 0 && !result.Failed() {
		if l.pipeline == nil || len(l.pipeline) >= maxCredits {
			l.pipeline = pipeline{}
		}
		newMsgID := call.MD.MsgID != msgID || kind.options&mq.MQPMO_NEW_MSG_ID != 0
		l.pipeline[kind] = &credited{call.Credit, newMsgID, call.PMO.ResolvedQName, call.PMO.ResolvedQMgrName}
	}
	return result
}

func (l *remoteLink) putOneWay(call *PutCall, credit *credited) mq.Result {
	l.lastID++
	if ended := l.ended.Load(); ended != nil {
		return *ended
	}
	credit.Puts--
	options := call.PMO.Options
	if credit.newMsgID {
		call.MD.MsgID = credit.nextID()
	}
	if options&mq.MQPMO_NEW_CORREL_ID != 0 {
		call.MD.CorrelID = credit.nextID()
	}
	call.PMO.Options &^= mq.MQPMO_NEW_MSG_ID | mq.MQPMO_NEW_CORREL_ID
	l.out.startFrame(header{kind: kindOneWay, verb: verbPut, id: l.lastID})
	putFields(&l.out, call)
	call.PMO.Options, call.PMO.ResolvedQName, call.PMO.ResolvedQMgrName = options, credit.qName, credit.qmgrName
	frame, err := l.out.finishFrame(l.frameLimit())
	if err != nil {
		return unsendable(err, l.frameLimit())
	}
	if err := l.carrier.send(frame); err != nil {
		return l.end(err.Error())
	}
	return mq.OK
}
