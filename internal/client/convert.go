package client

import (
	"context"

	"github.com/emcue-mq/emcue/internal/conversion"
	"github.com/emcue-mq/emcue/internal/format/convert"
	"github.com/emcue-mq/emcue/internal/format/header"
	"github.com/emcue-mq/emcue/internal/link"
	"github.com/emcue-mq/emcue/internal/mq"
	"github.com/emcue-mq/emcue/internal/unsettled"
)

// getConverted is the link's Get, with MQGMO_CONVERT carried out at one end or the other.
func (c *connection) getConverted(ctx context.Context, call *link.GetCall) mq.Result {
	if !conversion.Asked(call) {
		return c.use().Get(ctx, call)
	}
	wanted := conversion.Wanted(&call.MD, c.about.CCSID)
	if !c.leavesConversion(call) {
		by := conversion.Caller{QMgr: c.about.ResolvedQMgrName, Program: c.about.ApplName}
		return conversion.Get(call, wanted, by, func() mq.Result { return c.use().Get(ctx, call) })
	}
	call.MD.CodedCharSetID, call.Convert = wanted.CCSID, true
	return c.use().Get(ctx, call)
}

// leavesConversion reports whether the queue manager can convert for a get, with nothing lost.
func (c *connection) leavesConversion(call *link.GetCall) bool {
	return c.about.Capabilities&link.CapabilityConversion != 0 &&
		c.reconnector == nil && // the next queue manager may be older, and a replayed reply may answer a get that wants another CCSID
		call.Room <= mq.MaxMessageLength && // a longer buffer can hold more than a reply
		!unsettled.Wanted() // a queue manager in another process may not be part of this strict run
}

// putLabelled is the link's Put. For a client, MQCCSI_Q_MGR means its own CCSID, and its MQMD keeps that constant.
func (c *connection) putLabelled(call *link.PutCall) mq.Result {
	given := call.MD.CodedCharSetID
	if c.about.Channel == nil || given != mq.MQCCSI_Q_MGR && given != mq.MQCCSI_INHERIT {
		return c.use().Put(call)
	}
	call.MD.CodedCharSetID = c.about.CCSID
	result := c.use().Put(call)
	call.MD.CodedCharSetID = given
	return result
}

// ConvertOutgrown finishes a get that gave MQRC_CONVERTED_MSG_TOO_BIG, for a caller that chose the buffer on a program's behalf.
// ccsid and encoding are what the get asked for, and md and data are what it gave. The result is at worst a warning.
func ConvertOutgrown(hconn mq.Hconn, ccsid, encoding int32, md *mq.MD, data []byte) ([]byte, mq.Result) {
	c := connections.find(hconn)
	if c == nil {
		return data, mq.Warn(mq.MQRC_NOT_CONVERTED, "the connection ended before the message was converted")
	}
	out, result := convert.Message(header.Of(md), data, conversion.Wanted(&mq.MD{CodedCharSetID: ccsid, Encoding: encoding}, c.about.CCSID))
	out.Apply(md)
	return out.Data, result
}
