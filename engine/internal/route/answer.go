package route

import (
	"github.com/emcue-mq/emcue/engine/internal/catalog"
	"github.com/emcue-mq/emcue/engine/internal/message"
	"github.com/emcue-mq/emcue/engine/internal/queue"
	"github.com/emcue-mq/emcue/internal/mq"
)

// Generate returns a new message from the queue manager, with no body or sender yet.
func Generate(c *catalog.Catalog, msgType int32) *queue.Entry {
	e := queue.NewEntry()
	e.Origin, e.MD = message.Generated, mq.DefaultMD()
	md := &e.MD
	md.Version, md.MsgType, md.MsgID = mq.MQMD_VERSION_2, msgType, c.IDs.Next()
	md.Priority, md.Persistence = 0, mq.MQPER_NOT_PERSISTENT
	md.CodedCharSetID = c.QMgr().Int(mq.MQIA_CODED_CHAR_SET_ID)
	md.ReplyToQ, md.ReplyToQMgr = mq.NewName(""), mq.NewName(c.Name)
	context := message.NewContext("", 0, "")
	context.Origin = QMgrOrigin(c)
	context.Identity.Apply(md)
	context.Origin.Apply(md)
	return e
}

// Answer is Generate for a reply or report, which follows the Report options of the original.
func Answer(c *catalog.Catalog, original *mq.MD, msgType int32) *queue.Entry {
	e := Generate(c, msgType)
	md := &e.MD
	md.Priority, md.Persistence = original.Priority, original.Persistence
	md.FollowReportOptions(original)
	e.Expires = message.Deadline(c.Now(), md.Expiry)
	context := message.ContextOf(original)
	context.Identity.Apply(md)
	return e
}
