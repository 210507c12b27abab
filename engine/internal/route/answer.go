package route

import (
	"github.com/emcue-mq/emcue/engine/internal/message"
	"github.com/emcue-mq/emcue/engine/internal/queue"
	"github.com/emcue-mq/emcue/internal/mq"
)

// Generate returns a new message from the queue manager, with no body or sender yet.
func (t *Router) Generate(msgType int32) *queue.Entry {
	e := queue.NewEntry()
	e.Origin, e.MD = message.Generated, mq.DefaultMD()
	md := &e.MD
	md.Version, md.MsgType, md.MsgID = mq.MQMD_VERSION_2, msgType, t.env.IDs.Next()
	md.Priority, md.Persistence = 0, mq.MQPER_NOT_PERSISTENT
	md.CodedCharSetID = t.catalog.QMgr().Int(mq.MQIA_CODED_CHAR_SET_ID)
	md.ReplyToQ, md.ReplyToQMgr = mq.NewName(""), mq.NewName(t.env.Name)
	context := message.NewContext("", 0, "")
	context.Origin = t.QMgrOrigin()
	context.Identity.Apply(md)
	context.Origin.Apply(md)
	return e
}

// Answer is Generate for a reply or report, which follows the Report options of the original.
func (t *Router) Answer(original *mq.MD, msgType int32) *queue.Entry {
	e := t.Generate(msgType)
	md := &e.MD
	md.Priority, md.Persistence = original.Priority, original.Persistence
	md.FollowReportOptions(original)
	e.Expires = message.Deadline(t.env.Now(), md.Expiry)
	context := message.ContextOf(original)
	context.Identity.Apply(md)
	return e
}
