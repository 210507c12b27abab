package admin

import (
	"github.com/emcue-mq/emcue/internal/attr"
	"github.com/emcue-mq/emcue/internal/mq"
)

// CodeDump is EMCUE DUMP, which dmpmqcfg sends.
const CodeDump = 100_002

// The values of the LAYOUT of EMCUE DUMP.
const (
	LayoutLines = iota
	LayoutOneLine
	LayoutTwoLines
)

// The values of the ONLY of EMCUE DUMP.
const (
	DumpEverything = iota
	DumpObjects
	DumpSubscriptions
	DumpAuthorities
	DumpChannelRules
	DumpPolicies
)

// dumpTypes holds each class's word, in an order that loads: an object comes after those that it needs.
var dumpTypes = []attr.Word{
	{Text: "QMGR", Value: int32(attr.ClassQMgr)},
	{Text: "QUEUE", Value: int32(attr.ClassQueue)},
	{Text: "NAMELIST", Value: int32(attr.ClassNamelist)},
	{Text: "PROCESS", Value: int32(attr.ClassProcess)},
	{Text: "CHANNEL", Value: int32(attr.ClassChannel)},
	{Text: "CLNTCONN", Value: int32(attr.ClassClientChannel)},
	{Text: "AUTHINFO", Value: int32(attr.ClassAuthInfo)},
	{Text: "LISTENER", Value: int32(attr.ClassListener)},
	{Text: "SERVICE", Value: int32(attr.ClassService)},
	{Text: "COMMINFO", Value: int32(attr.ClassCommInfo)},
	{Text: "TOPIC", Value: int32(attr.ClassTopic)},
	{Text: "SUB", Value: int32(attr.ClassSub)},
}

// dumpTypeRecords is the TYPE that asks for authority records alone. It is no class.
const dumpTypeRecords = 255

var dumpForm = &Form{
	Verb: "EMCUE", Object: "DUMP", Code: CodeDump,
	Options: []*attr.Definition{
		all,
		textOption(mq.MQCACF_OBJECT_NAME, "NAME", mq.MQ_SUB_NAME_LENGTH),
		choice(mq.MQIACF_OBJECT_TYPE, "TYPE", append([]attr.Word{{Text: "ALL"}, {Text: "AUTHREC", Value: dumpTypeRecords}}, dumpTypes...)...),
		choice(mq.MQIACF_EXPORT_TYPE, "ONLY", attr.Word{Text: "ALL", Value: DumpEverything}, attr.Word{Text: "OBJECT", Value: DumpObjects},
			attr.Word{Text: "SUB", Value: DumpSubscriptions}, attr.Word{Text: "AUTHREC", Value: DumpAuthorities},
			attr.Word{Text: "CHLAUTH", Value: DumpChannelRules}, attr.Word{Text: "POLICY", Value: DumpPolicies}),
		choice(mq.MQIACF_MODE, "LAYOUT", attr.Word{Text: "MQSC", Value: LayoutLines}, attr.Word{Text: "1LINE", Value: LayoutOneLine},
			attr.Word{Text: "2LINE", Value: LayoutTwoLines}),
	},
}

// DumpedClasses returns the classes that an EMCUE DUMP asks for, in the order in which to write them.
func (c *Command) DumpedClasses() (classes []attr.Class) {
	only := c.Options["ONLY"].Int()
	for _, word := range dumpTypes {
		class, part := attr.Class(word.Value), int32(DumpObjects)
		if class == attr.ClassSub {
			part = DumpSubscriptions
		}
		if c.dumpsType(class) && (only == DumpEverything || only == part) {
			classes = append(classes, class)
		}
	}
	return classes
}

// DumpsRecordsOf reports whether an EMCUE DUMP asks for the authority records of a class. That of remote queue manager names is 0.
func (c *Command) DumpsRecordsOf(class attr.Class) bool {
	wanted, only := attr.Class(c.Options["TYPE"].Int()), c.Options["ONLY"].Int()
	return (wanted == dumpTypeRecords || c.dumpsType(class)) && (only == DumpEverything || only == DumpAuthorities)
}

// DumpsChannelRules reports whether an EMCUE DUMP asks for the channel authentication records.
func (c *Command) DumpsChannelRules() bool {
	only := c.Options["ONLY"].Int()
	return c.dumpsType(attr.ClassChannel) && (only == DumpEverything || only == DumpChannelRules)
}

func (c *Command) dumpsType(class attr.Class) bool {
	wanted := attr.Class(c.Options["TYPE"].Int())
	return wanted == 0 || wanted == class || wanted == attr.ClassChannel && class == attr.ClassClientChannel
}
