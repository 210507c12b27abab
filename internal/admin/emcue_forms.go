package admin

import (
	"math"

	"github.com/emcue-mq/emcue/internal/attr"
	"github.com/emcue-mq/emcue/internal/mq"
)

// The commands that answer with a type of package report.
const (
	CodeWhy = 100_010 + iota
	CodeTopics
	CodeSubs
	CodeAudit
	CodeNotes
	CodeRoute
)

func reportForms() []*Form {
	const longestQuestion = 64 << 10
	user := textOption(mq.MQCACF_ENTITY_NAME, "USER", mq.MQ_ENTITY_NAME_LENGTH)
	return []*Form{
		{Verb: "EMCUE", Object: "WHY", Code: CodeWhy, Options: []*attr.Definition{
			user, textOption(mq.MQCACF_OBJECT_NAME, "TARGET", mq.MaxVarStringLength),
			choice(mq.MQIACF_ACTION, "ACTION", attr.Word{Text: "SUB", Value: mq.MQAUTH_SUBSCRIBE}, attr.Word{Text: "PUB", Value: mq.MQAUTH_PUBLISH},
				attr.Word{Text: "PUT", Value: mq.MQAUTH_OUTPUT}, attr.Word{Text: "GET", Value: mq.MQAUTH_INPUT}),
			textOption(mq.MQCACH_CHANNEL_NAME, "CHANNEL", mq.MQ_CHANNEL_NAME_LENGTH), attr.UserMap.Keyword("ADDRESS"),
			attr.SSLPeerMap.Keyword("SSLPEER"), attr.SSLPeerMap.Keyword("SSLCERTI"), choice(mq.MQCACH_PASSWORD, "PASSWORD", no, yes),
			attr.QMgrMap.Keyword("QMNAME"),
		}},
		{Verb: "EMCUE", Object: "TOPICS", Code: CodeTopics, Options: []*attr.Definition{user, textOption(mq.MQCA_TOPIC_STRING, "BRANCH", mq.MaxVarStringLength)}},
		{Verb: "EMCUE", Object: "SUBS", Code: CodeSubs},
		{Verb: "EMCUE", Object: "AUDIT", Code: CodeAudit},
		{Verb: "EMCUE", Object: "NOTES", Code: CodeNotes},
		{Verb: "EMCUE", Object: "ROUTE", Code: CodeRoute, Options: []*attr.Definition{textOption(mq.MQCACF_STRING_DATA, "QUESTION", longestQuestion)}},
	}
}

// The commands that inject faults, move the clock and trace calls.
const (
	CodeAddFault = 100_200 + iota
	CodeListFaults
	CodeDeleteFault
	CodeClock
	CodeStartTrace
	CodeReadTrace
	CodeStopTrace
)

func testingForms() []*Form {
	const wordWidth, programWidth = 64, 256
	number := func(id int32, keyword string, least int32, words ...attr.Word) *attr.Definition {
		return &attr.Definition{ID: id, Keyword: keyword, Type: attr.Integer, Numeric: true, Min: least, Max: math.MaxInt32, Words: words}
	}
	program, id := textOption(mq.MQCACF_APPL_NAME, "PROGRAM", programWidth), number(mq.MQIACF_SEQUENCE_NUMBER, "ID", 1)
	return []*Form{
		{Verb: "EMCUE", Object: "ADDFAULT", Code: CodeAddFault, Options: []*attr.Definition{
			textOption(mq.MQCACF_APPL_FUNCTION, "VERB", wordWidth), textOption(mq.MQCACF_OBJECT_NAME, "QUEUE", mq.MQ_Q_NAME_LENGTH),
			textOption(mq.MQCA_TOPIC_STRING, "TOPIC", mq.MaxVarStringLength), program,
			number(mq.MQIACF_OFFSET, "SKIP", 0), number(mq.MQIACF_MESSAGE_COUNT, "COUNT", 1, attr.Word{Text: "ALWAYS", Value: -1}),
			textOption(mq.MQCACF_STRING_DATA, "REASON", wordWidth), textOption(mq.MQCACF_OPERATION_TIME, "DELAY", wordWidth), textOption(mq.MQCACF_ACTIVITY_DESC, "BREAK", wordWidth),
			textOption(mq.MQCACH_CHANNEL_NAME, "CHANNEL", mq.MQ_CHANNEL_NAME_LENGTH), choice(mq.MQIACH_STOP_REQUESTED, "STOP", no, yes),
		}},
		{Verb: "EMCUE", Object: "FAULTS", Code: CodeListFaults},
		{Verb: "EMCUE", Object: "DELFAULT", Code: CodeDeleteFault, Options: []*attr.Definition{id}},
		{Verb: "EMCUE", Object: "CLOCK", Code: CodeClock, Done: "The clock has been advanced.", Options: []*attr.Definition{textOption(mq.MQCACF_OPERATION_TIME, "ADVANCE", wordWidth)}},
		{Verb: "EMCUE", Object: "TRACE", Code: CodeStartTrace, Options: []*attr.Definition{
			program, number(mq.MQIACF_PROCESS_ID, "PID", 1), textOption(mq.MQCACH_CHANNEL_NAME, "CHANNEL", mq.MQ_CHANNEL_NAME_LENGTH),
		}},
		{Verb: "EMCUE", Object: "GETTRACE", Code: CodeReadTrace, Options: []*attr.Definition{id}},
		{Verb: "EMCUE", Object: "ENDTRACE", Code: CodeStopTrace, Done: "The trace has ended.", Options: []*attr.Definition{id}},
	}
}

// The commands whose reports the console draws.
const (
	CodeDepths = 100_400 + iota
	CodeTopicNode
)

func viewForms() []*Form {
	topic := textOption(mq.MQCA_TOPIC_STRING, "TOPICSTR", mq.MaxVarStringLength)
	return []*Form{
		{Verb: "EMCUE", Object: "DEPTHS", Code: CodeDepths},
		{Verb: "EMCUE", Object: "NODE", Code: CodeTopicNode, Options: []*attr.Definition{topic}},
	}
}

// The commands behind /metrics and the REST API's MQSC.
const (
	CodeMetrics = 100_500 + iota
	CodeRun
)

func webForms() []*Form {
	const longestCommand = 128 << 10
	command := textOption(mq.MQCACF_ESCAPE_TEXT, "COMMAND", longestCommand)
	return []*Form{
		{Verb: "EMCUE", Object: "METRICS", Code: CodeMetrics, Options: []*attr.Definition{genericName(mq.MQCA_Q_NAME, "QUEUES")}},
		{Verb: "EMCUE", Object: "RUN", Code: CodeRun, Options: []*attr.Definition{command, choice(mq.MQIACF_MODE, "JSON", no, yes)}},
	}
}

func textOption(id int32, keyword string, width int) *attr.Definition {
	return &attr.Definition{ID: id, Keyword: keyword, Type: attr.String, Width: width, Varying: true}
}
