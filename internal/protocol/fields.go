package protocol

// The fields of each call and structure, in their order on the wire. Only ever append to a function here,
// and only a field whose zero value means what releases without it did.
// The specification's tables are read from these functions, so keep to the forms of statement that are here.

import (
	"encoding/binary"
	"unsafe"

	"github.com/emcue-mq/emcue/internal/link"
	"github.com/emcue-mq/emcue/internal/mq"
)

func resultFields(c *codec, result *mq.Result) {
	defer c.end(c.begin())
	c.int32(&result.CompCode, &result.Reason)
	c.text(&result.Why)
}

// NoCall stands for the structure of a verb that has no arguments.
type NoCall struct{}

func noFields(*codec, *NoCall) {}

func connectFields(c *codec, call *link.ConnectCall) {
	if c.reply {
		c.text(&call.ResolvedQMgrName)
		c.fixed(call.ConnectionID[:])
		c.int32(&call.CCSID)
		if call.Channel != nil {
			channelFields(c, call.Channel)
		} else if c.trailing(call.SharedMemory || call.Capabilities != 0) {
			c.bool(&call.SharedMemory)
		}
		if c.trailing(call.Capabilities != 0) {
			c.uint32((*uint32)(&call.Capabilities))
		}
		return
	}
	c.text(&call.QMgrName, &call.ApplName)
	c.int32(&call.Options)
	optional(c, &call.Credentials, cspFields)
	c.bool(&call.Control)
	optional(c, &call.Channel, channelFields)
	c.bool(&call.Tool)
	if c.trailing(call.Capabilities != 0 || call.Family != mq.ID{} || call.ClientID != "" || call.ApplType != 0) {
		c.uint32((*uint32)(&call.Capabilities))
	}
	if c.trailing(call.Family != mq.ID{} || call.ClientID != "" || call.ApplType != 0) {
		c.fixed(call.Family[:])
		c.text(&call.ClientID)
	}
	if c.trailing(call.ApplType != 0) {
		c.int32(&call.ApplType)
	}
}

func channelFields(c *codec, channel *link.ChannelCall) {
	defer c.end(c.begin())
	c.size(&channel.Heartbeat)
	c.size(&channel.MaxMsgLength)
	if c.reply {
		c.fixed(channel.Token[:])
		c.int32(&channel.SharedConversations)
		if channel.Resume != nil {
			breakFields(c, channel.Resume)
		}
		if c.trailing(channel.FailoverMillis != 0) {
			c.size(&channel.FailoverMillis)
		}
		return
	}
	c.text(&channel.Name, &channel.User)
	c.bool(&channel.Resumable)
	c.int32(&channel.SharedConversations)
	optional(c, &channel.Resume, breakFields)
}

func breakFields(c *codec, b *link.Break) {
	defer c.end(c.begin())
	if c.reply {
		c.int32((*int32)(&b.Fate))
		c.bytes(&b.Reply)
		return
	}
	c.fixed(b.Token[:])
	c.uint32(&b.CallID)
}

func openFields(c *codec, call *link.OpenCall) {
	odFields(c, &call.OD)
	if c.reply {
		c.int32((*int32)(&call.Handle))
		return
	}
	c.int32(&call.Options)
}

func closeFields(c *codec, call *link.CloseCall) {
	if !c.reply {
		c.int32((*int32)(&call.Handle), &call.Options)
	}
}

func putDescriptorFields(c *codec, call *link.PutCall) {
	optional(c, &call.OD, odFields)
	mdFields(c, &call.MD)
	pmoFields(c, &call.PMO)
}

func putFields(c *codec, call *link.PutCall) {
	putDescriptorFields(c, call)
	if !c.reply {
		c.int32((*int32)(&call.Handle))
		list(c, &call.Properties, link.MaxProperties, propertyFields)
		c.bytes(&call.Body)
	}
	optional(c, &call.Records, putRecordsFields)
	if c.reply && c.trailing(call.Credit.Puts > 0) {
		c.int32(&call.Credit.Puts)
		c.fixed(call.Credit.FirstID[:])
	}
	if !c.reply {
		if c.trailing(call.Delay != 0) {
			c.int64(&call.Delay)
		}
	}
}

func getFields(c *codec, call *link.GetCall) {
	mdFields(c, &call.MD)
	gmoFields(c, &call.GMO)
	if c.reply {
		c.int32(&call.DataLength)
		list(c, &call.Properties, link.MaxProperties, propertyFields)
		c.bytes(&call.Data)
		if c.trailing(call.Acknowledge) {
			c.bool(&call.Acknowledge)
		}
		return
	}
	c.int32((*int32)(&call.Handle))
	c.size(&call.Room)
	if c.trailing(call.Acknowledge || call.Convert) {
		c.bool(&call.Acknowledge)
	}
	if c.trailing(call.Convert) {
		c.bool(&call.Convert)
	}
}

func subscribeFields(c *codec, call *link.SubscribeCall) {
	sdFields(c, &call.SD)
	c.int32((*int32)(&call.Destination))
	if c.reply {
		c.int32((*int32)(&call.Subscription))
	}
}

func requestPublicationsFields(c *codec, call *link.RequestPublicationsCall) {
	if c.reply {
		c.int32(&call.NumPubs)
		return
	}
	c.int32((*int32)(&call.Subscription), &call.Action, &call.Options)
}

func inquireFields(c *codec, call *link.AttributesCall) {
	if c.reply {
		list(c, &call.Ints, mq.MaxSelectors, int32Field)
		c.bytes(&call.Chars)
		return
	}
	c.int32((*int32)(&call.Handle))
	list(c, &call.Selectors, mq.MaxSelectors, int32Field)
	c.size(&call.IntRoom)
	c.size(&call.CharRoom)
}

func setFields(c *codec, call *link.AttributesCall) {
	if !c.reply {
		c.int32((*int32)(&call.Handle))
		list(c, &call.Selectors, mq.MaxSelectors, int32Field)
		list(c, &call.Ints, mq.MaxSelectors, int32Field)
		c.bytes(&call.Chars)
	}
}

func commandFields(c *codec, call *link.CommandCall) {
	if c.reply {
		c.int32((*int32)(&call.Outcome))
		c.text(&call.Response)
		if c.trailing(call.Reason != 0 || len(call.Rows) > 0) {
			c.int32(&call.Reason)
			list(c, &call.Rows, link.MaxRows, rowFields)
		}
		return
	}
	c.text(&call.Text)
	if c.trailing(call.WantRows) {
		c.bool(&call.WantRows)
	}
}

func rowFields(c *codec, row *link.Row) {
	list(c, (*[]link.Attribute)(row), link.MaxRowItems, attributeFields)
}

func attributeFields(c *codec, a *link.Attribute) {
	defer c.end(c.begin())
	c.int32(&a.ID)
	c.text(&a.Keyword)
	c.int32(&a.Type)
	list(c, &a.Ints, link.MaxRowItems, int32Field)
	c.bytes(&a.Bytes)
	list(c, &a.Texts, link.MaxRowItems, textField)
}

func textField(c *codec, v *string) { c.text(v) }

func int32Field(c *codec, v *int32) { c.int32(v) }

func varStringFields(c *codec, values ...*mq.VarString) {
	for _, v := range values {
		c.text(&v.Text)
		c.require(c.reply || len(v.Text) <= mq.MaxVarStringLength)
	}
}

func cspFields(c *codec, csp *mq.CSP) {
	defer c.end(c.begin())
	c.int32(&csp.Version, &csp.AuthenticationType)
	c.text(&csp.UserID, &csp.Password)
}

func propertyFields(c *codec, p *mq.Property) {
	defer c.end(c.begin())
	c.text(&p.Name)
	c.int32(&p.Type, &p.Support, &p.Context, &p.CopyOptions)
	c.bytes(&p.Value)
}

func odFields(c *codec, od *mq.OD) {
	defer c.end(c.begin())
	c.int32(&od.Version, &od.ObjectType, &od.RecsPresent)
	c.text(&od.ObjectName, &od.ObjectQMgrName, &od.DynamicQName, &od.AlternateUserID)
	varStringFields(c, &od.ObjectString, &od.SelectionString, &od.ResObjectString)
	c.int32(&od.KnownDestCount, &od.UnknownDestCount, &od.InvalidDestCount, &od.ResolvedType)
	c.text(&od.ResolvedQName, &od.ResolvedQMgrName)
	list(c, &od.Objects, mq.MaxListLength, objectRecordFields)
	list(c, &od.Responses, mq.MaxListLength, responseFields)
}

func sdFields(c *codec, sd *mq.SD) {
	defer c.end(c.begin())
	c.int32(&sd.Version, &sd.Options, &sd.SubExpiry, &sd.PubPriority, &sd.SubLevel)
	c.text(&sd.ObjectName, &sd.AlternateUserID, &sd.PubApplIdentityData)
	varStringFields(c, &sd.ObjectString, &sd.SubName, &sd.SubUserData, &sd.SelectionString, &sd.ResObjectString)
	c.fixed(sd.SubCorrelID[:])
	c.fixed(sd.PubAccountingToken[:])
	if c.trailing(sd.Shared || sd.NoLocal || sd.JMSName != "" || sd.Unsubscribe) {
		c.bool(&sd.Shared)
		c.bool(&sd.NoLocal)
		c.text(&sd.JMSName)
		c.bool(&sd.Unsubscribe)
	}
}

func mdFields(c *codec, md *mq.MD) {
	defer c.end(c.begin())
	// On the wire the fields stand as they do in a little-endian machine's memory, so they can usually move at once.
	if whole := unsafe.Slice((*byte)(unsafe.Pointer(md)), unsafe.Sizeof(*md)); littleEndian && (!c.decoding || len(c.buf) >= len(whole)) {
		c.fixed(whole)
	} else {
		eachMDField(c, md)
	}
	c.require(c.reply || md.Bytes() != nil)
}

var littleEndian = binary.NativeEndian.Uint16([]byte{1, 0}) == 1

func eachMDField(c *codec, md *mq.MD) {
	c.fixed(md.StrucID[:])
	c.int32(&md.Version, &md.Report, &md.MsgType, &md.Expiry, &md.Feedback, &md.Encoding, &md.CodedCharSetID)
	c.fixed(md.Format[:])
	c.int32(&md.Priority, &md.Persistence)
	c.fixed(md.MsgID[:])
	c.fixed(md.CorrelID[:])
	c.int32(&md.BackoutCount)
	c.fixed(md.ReplyToQ[:])
	c.fixed(md.ReplyToQMgr[:])
	c.fixed(md.UserIdentifier[:])
	c.fixed(md.AccountingToken[:])
	c.fixed(md.ApplIdentityData[:])
	c.int32(&md.PutApplType)
	c.fixed(md.PutApplName[:])
	c.fixed(md.PutDate[:])
	c.fixed(md.PutTime[:])
	c.fixed(md.ApplOriginData[:])
	c.fixed(md.GroupID[:])
	c.int32(&md.MsgSeqNumber, &md.Offset, &md.MsgFlags, &md.OriginalLength)
}

// pmoFields leaves out the two pointers, which mean nothing in another process.
func pmoFields(c *codec, pmo *mq.PMO) {
	defer c.end(c.begin())
	c.fixed(pmo.StrucID[:])
	c.int32(&pmo.Version, &pmo.Options, &pmo.Timeout, (*int32)(&pmo.Context))
	c.int32(&pmo.KnownDestCount, &pmo.UnknownDestCount, &pmo.InvalidDestCount)
	c.fixed(pmo.ResolvedQName[:])
	c.fixed(pmo.ResolvedQMgrName[:])
	c.int32(&pmo.RecsPresent, &pmo.PutMsgRecFields, &pmo.PutMsgRecOffset, &pmo.ResponseRecOffset)
	c.int64((*int64)(&pmo.OriginalMsgHandle))
	c.int64((*int64)(&pmo.NewMsgHandle))
	c.int32(&pmo.Action, &pmo.PubLevel)
	c.require(c.reply || pmo.Bytes() != nil)
}

func gmoFields(c *codec, gmo *mq.GMO) {
	defer c.end(c.begin())
	c.fixed(gmo.StrucID[:])
	c.int32(&gmo.Version, &gmo.Options, &gmo.WaitInterval, &gmo.Signal1, &gmo.Signal2)
	c.fixed(gmo.ResolvedQName[:])
	c.int32(&gmo.MatchOptions)
	c.byte(&gmo.GroupStatus, &gmo.SegmentStatus, &gmo.Segmentation, &gmo.Reserved1)
	c.fixed(gmo.MsgToken[:])
	c.int32(&gmo.ReturnedLength, &gmo.Reserved2)
	c.int64((*int64)(&gmo.MsgHandle))
	c.require(c.reply || gmo.Bytes() != nil)
}

func objectRecordFields(c *codec, r *mq.ObjectRecord) { c.text(&r.ObjectName, &r.ObjectQMgrName) }

func responseFields(c *codec, r *mq.Response) { c.int32(&r.CompCode, &r.Reason) }

func putRecordsFields(c *codec, r *mq.PutRecords) {
	defer c.end(c.begin())
	list(c, &r.Records, mq.MaxListLength, putRecordFields)
	list(c, &r.Responses, mq.MaxListLength, responseFields)
}

func putRecordFields(c *codec, r *mq.PutRecord) {
	c.fixed(r.MsgID[:])
	c.fixed(r.CorrelID[:])
	c.fixed(r.GroupID[:])
	c.int32(&r.Feedback)
	c.fixed(r.AccountingToken[:])
}

func statFields(c *codec, sts *mq.STS) {
	if c.reply {
		c.int32(&sts.CompCode, &sts.Reason, &sts.PutSuccessCount, &sts.PutWarningCount, &sts.PutFailureCount, &sts.ObjectType, &sts.OpenOptions)
		c.text(&sts.ObjectName, &sts.ObjectQMgrName, &sts.ResolvedObjectName, &sts.ResolvedQMgrName, &sts.ObjectString)
	}
}

func awaitFields(c *codec, call *link.AwaitCall) {
	if c.reply {
		c.int32(&call.Ready)
		return
	}
	list(c, &call.Gets, link.MaxAwaitedGets, awaitedGetFields)
	c.int32(&call.Options, &call.WaitInterval)
	c.bool(&call.CheckOnly)
}

func awaitedGetFields(c *codec, get *link.AwaitedGet) {
	defer c.end(c.begin())
	c.int32((*int32)(&get.Handle))
	mdFields(c, &get.MD)
	gmoFields(c, &get.GMO)
}
