package console

import (
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"

	"github.com/emcue-mq/emcue/cmd/emcue/internal/web"
	"github.com/emcue-mq/emcue/internal/admin/mqsc"
	"github.com/emcue-mq/emcue/internal/admin/report"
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

// display asks for JSON, since in DISPLAY's text a description can pass for an attribute.
func display(r *http.Request, caller *web.Caller) (any, *web.Problem) {
	query := r.URL.Query()
	command, known := displays[query.Get("what")]
	if !known {
		return nil, badRequest("The console displays no %q.", query.Get("what"))
	}
	command = fmt.Sprintf(command, mqsc.Quote(query.Get("name")))
	if _, fault := mqsc.Parse(command); fault != nil {
		return nil, badRequest("%.64q is a name that cannot exist.", query.Get("name"))
	}
	var answer report.CommandResult
	if problem := askInto(&answer, caller, "EMCUE RUN COMMAND("+mqsc.Quote(command)+") JSON(YES)"); problem != nil {
		return nil, problem
	}
	objects := [][]report.Attribute{}
	for _, response := range answer.Responses {
		switch {
		case response.Parameters != nil:
			objects = append(objects, attributesOf(response.Parameters))
		case response.CompCode == mq.MQCC_FAILED && !slices.Contains(nothingMatched, response.Reason):
			return nil, commandProblem(strings.Join(response.Message, "\n"))
		}
	}
	return map[string]any{"objects": objects}, nil
}

func attributesOf(parameters map[string]any) (attributes []report.Attribute) {
	for _, name := range slices.Sorted(maps.Keys(parameters)) {
		items, isList := parameters[name].([]any)
		if !isList {
			items = []any{parameters[name]}
		}
		texts := make([]string, len(items))
		for i, item := range items {
			texts[i] = fmt.Sprint(item)
		}
		attributes = append(attributes, report.Attribute{Keyword: strings.ToUpper(name), Value: strings.Join(texts, ", ")})
	}
	return attributes
}
