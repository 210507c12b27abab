// Package property knows the names of message properties: their folders, their synonyms, and those that stand for MQMD fields.
package property

//go:generate go run ./gen

import (
	"encoding/binary"
	"slices"
	"strings"

	"github.com/emcue-mq/emcue/internal/mq"
)

// The prefixes of a property with no folder of its own, and of a descriptor field.
const (
	UserFolder       = "usr."
	DescriptorFolder = "Root.MQMD."
)

// synonyms gives the full names that a short name stands for. The first that a message has is read, and the first is set.
var synonyms = map[string][]string{
	"JMSCorrelationID":  {"jms.Cid", DescriptorFolder + "CorrelId"},
	"JMSDeliveryMode":   {DescriptorFolder + "Persistence"},
	"JMSDestination":    {"jms.Dst"},
	"JMSExpiration":     {"jms.Exp", DescriptorFolder + "Expiry"},
	"JMSMessageID":      {DescriptorFolder + "MsgId"},
	"JMSPriority":       {DescriptorFolder + "Priority"},
	"JMSRedelivered":    {DescriptorFolder + "BackoutCount"},
	"JMSReplyTo":        {"jms.Rto", DescriptorFolder + "ReplyToQ"},
	"JMSTimestamp":      {"jms.Tms", DescriptorFolder + "PutDate"},
	"JMSType":           {"mcd.Type"},
	"JMSXAppID":         {DescriptorFolder + "PutApplName"},
	"JMSXDeliveryCount": {DescriptorFolder + "BackoutCount"},
	"JMSXGroupID":       {"jms.Gid", DescriptorFolder + "GroupId"},
	"JMSXGroupSeq":      {"jms.Seq", DescriptorFolder + "MsgSeqNumber"},
	"JMSXUserID":        {DescriptorFolder + "UserIdentifier"},

	"MQTopicString": {"mqps.Top"}, "MQSubUserData": {"mqps.Sud"}, "MQIsRetained": {"mqps.Ret"},
	"MQPubOptions": {"mqps.Pub"}, "MQPubLevel": {"mqps.Pbl"},
	"MQPubTime": {"mqpse.Pts"}, "MQPubSeqNum": {"mqpse.Seq"}, "MQPubStrIntData": {"mqpse.Sid"}, "MQPubFormat": {"mqpse.Pfmt"},
}

// FullNames returns the full names that a program's name for a property can stand for, in order of preference.
func FullNames(name string) []string {
	if full, known := synonyms[name]; known {
		return full
	}
	if !strings.Contains(name, ".") {
		name = UserFolder + name
	}
	return []string{name}
}

// Find returns the first of some full names that a message has, among its properties or in its descriptor.
func Find(md *mq.MD, properties []mq.Property, fullNames []string) (mq.Property, bool) {
	for _, name := range fullNames {
		if field, inDescriptor := strings.CutPrefix(name, DescriptorFolder); inDescriptor {
			return Field(md, field)
		}
		if i := slices.IndexFunc(properties, func(p mq.Property) bool { return p.Name == name }); i >= 0 {
			return properties[i], true
		}
	}
	return mq.Property{}, false
}

// field is one MQMD field: a number, or else text or bytes.
type field struct {
	name   string
	number *int32
	text   []byte
	bytes  []byte
}

func fields(md *mq.MD) []field {
	return []field{
		{name: "Report", number: &md.Report}, {name: "MsgType", number: &md.MsgType}, {name: "Expiry", number: &md.Expiry},
		{name: "Feedback", number: &md.Feedback}, {name: "Encoding", number: &md.Encoding}, {name: "CodedCharSetId", number: &md.CodedCharSetID},
		{name: "Format", text: md.Format[:]}, {name: "Priority", number: &md.Priority}, {name: "Persistence", number: &md.Persistence},
		{name: "MsgId", bytes: md.MsgID[:]}, {name: "CorrelId", bytes: md.CorrelID[:]}, {name: "BackoutCount", number: &md.BackoutCount},
		{name: "ReplyToQ", text: md.ReplyToQ[:]}, {name: "ReplyToQMgr", text: md.ReplyToQMgr[:]},
		{name: "UserIdentifier", text: md.UserIdentifier[:]}, {name: "AccountingToken", bytes: md.AccountingToken[:]},
		{name: "ApplIdentityData", text: md.ApplIdentityData[:]}, {name: "PutApplType", number: &md.PutApplType},
		{name: "PutApplName", text: md.PutApplName[:]}, {name: "PutDate", text: md.PutDate[:]}, {name: "PutTime", text: md.PutTime[:]},
		{name: "ApplOriginData", text: md.ApplOriginData[:]}, {name: "GroupId", bytes: md.GroupID[:]},
		{name: "MsgSeqNumber", number: &md.MsgSeqNumber}, {name: "Offset", number: &md.Offset},
		{name: "MsgFlags", number: &md.MsgFlags}, {name: "OriginalLength", number: &md.OriginalLength},
	}
}

// Field returns an MQMD field, named as in C, as a property. Text keeps its padding.
func Field(md *mq.MD, name string) (mq.Property, bool) {
	for _, f := range fields(md) {
		if f.name != name {
			continue
		}
		p := mq.Property{Name: DescriptorFolder + name, Support: mq.MQPD_SUPPORT_REQUIRED}
		switch {
		case f.number != nil:
			p.Type, p.Value = mq.MQTYPE_INT32, binary.LittleEndian.AppendUint32(nil, uint32(*f.number))
		case f.text != nil:
			p.Type, p.Value = mq.MQTYPE_STRING, slices.Clone(f.text)
		default:
			p.Type, p.Value = mq.MQTYPE_BYTE_STRING, slices.Clone(f.bytes)
		}
		return p, true
	}
	return mq.Property{}, false
}
