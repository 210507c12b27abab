package console

import (
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/emcue-mq/emcue/cmd/emcue/internal/web"
	"github.com/emcue-mq/emcue/internal/admin/mqsc"
	"github.com/emcue-mq/emcue/internal/admin/report"
	"github.com/emcue-mq/emcue/internal/client"
	"github.com/emcue-mq/emcue/internal/link"
	"github.com/emcue-mq/emcue/internal/mq"
)

// displays are the commands that the page may ask for by name. Each takes one quoted value.
var displays = map[string]string{
	"queue":        "DISPLAY QUEUE(%s) ALL",
	"handles":      "DISPLAY QSTATUS(%s) TYPE(HANDLE) ALL",
	"subscription": "DISPLAY SUB SUBID(%s) ALL",
	"delivery":     "DISPLAY SBSTATUS SUBID(%s) ALL",
	"connections":  "DISPLAY CONN(%s) APPLTAG APPLTYPE USERID PID CHANNEL CONNAME UOWSTATE",
	"connection":   "DISPLAY CONN(%s) TYPE(ALL) ALL",
}

// nothingMatched are the reasons of a DISPLAY that found nothing.
var nothingMatched = []int32{mq.MQRC_UNKNOWN_OBJECT_NAME, mq.MQRC_NO_SUBSCRIPTION, mq.MQRCCF_Q_STATUS_NOT_FOUND, mq.MQRCCF_CONNECTION_ID_ERROR, mq.MQRCCF_NONE_FOUND}

// attributeOverhead is about what an attribute takes in memory and in JSON, apart from its value.
const attributeOverhead = 100

// display answers with each object's attributes, in alphabetical order.
func display(r *http.Request, caller *web.Caller) (any, *web.Problem) {
	query := r.URL.Query()
	command, known := displays[query.Get("what")]
	if !known {
		return nil, badRequest("The console displays no %q.", query.Get("what"))
	}
	call := link.CommandCall{Text: fmt.Sprintf(command, mqsc.Quote(query.Get("name"))), WantRows: true}
	switch result := client.Command(client.AnyThread, caller.Conn, &call); {
	case result.Failed():
		return nil, web.Refusal(result)
	case call.Outcome == link.CommandSyntaxError:
		return nil, badRequest("%.64q is a name that cannot exist.", query.Get("name"))
	case call.Outcome != link.CommandDone && !slices.Contains(nothingMatched, call.Reason):
		return nil, commandProblem(call)
	}
	objects, size := make([][]report.Attribute, len(call.Rows)), 0
	for i, row := range call.Rows {
		for _, a := range row {
			value := strings.Join(a.Texts, ", ")
			objects[i] = append(objects[i], report.Attribute{Keyword: a.Keyword, Value: value})
			size += attributeOverhead + 2*len(value)
		}
		slices.SortFunc(objects[i], func(a, b report.Attribute) int { return strings.Compare(a.Keyword, b.Keyword) })
	}
	return map[string]any{"objects": objects}, caller.Hold(size)
}
