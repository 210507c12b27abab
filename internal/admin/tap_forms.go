package admin

import (
	"math"

	"github.com/emcue-mq/emcue/internal/attr"
	"github.com/emcue-mq/emcue/internal/mq"
)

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

func tapForms() []*Form {
	const wordWidth, programWidth = 64, 256
	text := func(id int32, keyword string, width int) *attr.Definition {
		return &attr.Definition{ID: id, Keyword: keyword, Type: attr.String, Width: width, Varying: true}
	}
	number := func(id int32, keyword string, least int32, words ...attr.Word) *attr.Definition {
		return &attr.Definition{ID: id, Keyword: keyword, Type: attr.Integer, Numeric: true, Min: least, Max: math.MaxInt32, Words: words}
	}
	program, id := text(mq.MQCACF_APPL_NAME, "PROGRAM", programWidth), number(mq.MQIACF_SEQUENCE_NUMBER, "ID", 1)
	return []*Form{
		{Verb: "EMCUE", Object: "ADDFAULT", Code: CodeAddFault, Options: []*attr.Definition{
			text(mq.MQCACF_APPL_FUNCTION, "VERB", wordWidth), text(mq.MQCACF_OBJECT_NAME, "QUEUE", mq.MQ_Q_NAME_LENGTH),
			text(mq.MQCA_TOPIC_STRING, "TOPIC", mq.MaxVarStringLength), program,
			number(mq.MQIACF_OFFSET, "SKIP", 0), number(mq.MQIACF_MESSAGE_COUNT, "COUNT", 1, attr.Word{Text: "ALWAYS", Value: -1}),
			text(mq.MQCACF_STRING_DATA, "REASON", wordWidth), text(mq.MQCACF_OPERATION_TIME, "DELAY", wordWidth), text(mq.MQCACF_ACTIVITY_DESC, "BREAK", wordWidth),
		}},
		{Verb: "EMCUE", Object: "FAULTS", Code: CodeListFaults},
		{Verb: "EMCUE", Object: "DELFAULT", Code: CodeDeleteFault, Options: []*attr.Definition{id}},
		{Verb: "EMCUE", Object: "CLOCK", Code: CodeClock, Done: "The clock has been advanced.", Options: []*attr.Definition{text(mq.MQCACF_OPERATION_TIME, "ADVANCE", wordWidth)}},
		{Verb: "EMCUE", Object: "TRACE", Code: CodeStartTrace, Options: []*attr.Definition{
			program, number(mq.MQIACF_PROCESS_ID, "PID", 1), text(mq.MQCACH_CHANNEL_NAME, "CHANNEL", mq.MQ_CHANNEL_NAME_LENGTH),
		}},
		{Verb: "EMCUE", Object: "GETTRACE", Code: CodeReadTrace, Options: []*attr.Definition{id}},
		{Verb: "EMCUE", Object: "ENDTRACE", Code: CodeStopTrace, Done: "The trace has ended.", Options: []*attr.Definition{id}},
	}
}
