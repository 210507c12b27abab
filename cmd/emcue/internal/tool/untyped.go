package tool

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"github.com/emcue-mq/emcue/internal/admin/mqsc"
	"github.com/emcue-mq/emcue/internal/admin/report"
	"github.com/emcue-mq/emcue/internal/link"
	"github.com/emcue-mq/emcue/internal/mq"
)

// completeUntyped makes up for a queue manager that is too old to have link.CapabilityTypedReplies.
// No other code in the tools allows for one, or reads a message's identifier.
func (s Sender) completeUntyped(call *link.CommandCall) mq.Result {
	switch done := call.Outcome == link.CommandDone; {
	case !done && call.Reason == mq.MQRC_NONE:
		// The command is not sent again to learn its reason, since it might then succeed.
		id, _, _ := strings.Cut(call.Response, ":")
		call.Reason = cmp.Or(untypedReasons[id], mq.MQRCCF_COMMAND_FAILED)
	case done && call.WantRows && call.Rows == nil:
		return s.fetchRows(call)
	}
	return mq.OK
}

// untypedReasons are the reasons that the tools tell apart.
var untypedReasons = map[string]int32{"AMQ8135E": mq.MQRC_NOT_AUTHORIZED, "AMQ8147E": mq.MQRC_UNKNOWN_OBJECT_NAME}

// fetchRows repeats a DISPLAY through EMCUE RUN, whose JSON has each attribute's keyword and value, but not its id or type.
func (s Sender) fetchRows(call *link.CommandCall) mq.Result {
	run := link.CommandCall{Text: "EMCUE RUN COMMAND(" + mqsc.Quote(call.Text) + ") JSON(YES)"}
	if result := s(&run); result.Failed() {
		return result
	}
	var answer report.CommandResult
	if err := cmp.Or(CommandError(run), Decode(run.Response, &answer)); err != nil {
		return mq.Fail(mq.MQRC_UNEXPECTED_ERROR, err.Error())
	}
	call.Response = ""
	for _, response := range answer.Responses {
		if response.CompCode == mq.MQCC_FAILED { // something has changed since the first DISPLAY
			call.Outcome, call.Reason, call.Response = link.CommandFailed, response.Reason, strings.Join(response.Message, "\n")+"\n"
			break
		}
		var row link.Row
		for name, value := range response.Parameters {
			row = append(row, untypedAttribute(name, value))
		}
		call.Rows = append(call.Rows, row)
	}
	return mq.OK
}

func untypedAttribute(name string, value any) link.Attribute {
	a := link.Attribute{Keyword: strings.ToUpper(name)}
	switch value := value.(type) {
	case float64:
		a.Ints, a.Texts = []int32{int32(value)}, []string{strconv.Itoa(int(value))}
	case string:
		a.Texts = []string{value}
	case []any:
		for _, item := range value {
			a.Texts = append(a.Texts, fmt.Sprint(item))
		}
	}
	return a
}
