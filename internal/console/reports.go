package console

import (
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/emcue-mq/emcue/internal/format/describe"
	"github.com/emcue-mq/emcue/internal/format/mqsc"
	"github.com/emcue-mq/emcue/internal/format/report"
	"github.com/emcue-mq/emcue/internal/mq"
	"github.com/emcue-mq/emcue/internal/web"
	"github.com/emcue-mq/emcue/internal/wire"
)

// ask runs one of emcue's own commands, whose response is JSON.
func ask(caller *web.Caller, command string) (json.RawMessage, *web.Problem) {
	answer, result := caller.Command(command)
	if result.Failed() {
		return nil, web.Refusal(result)
	}
	if answer.Outcome == wire.CommandDone {
		return json.RawMessage(answer.Response), caller.Hold(2 * len(answer.Response))
	}
	cause, _, _ := strings.Cut(answer.Response, "\n\n") // the list of valid syntax is that of a command that the user did not type
	heading, _, _ := strings.Cut(mqsc.Refusal(mq.Fail(mq.MQRC_NOT_AUTHORIZED, ""), ""), "\n")
	if why, refused := strings.CutPrefix(cause, heading); refused {
		return nil, web.Refusal(mq.Fail(mq.MQRC_NOT_AUTHORIZED, strings.TrimSpace(why)))
	}
	return nil, badRequest("%s", strings.TrimSpace(cause))
}

func reporting(command string) answerer {
	return func(_ *http.Request, caller *web.Caller) (any, *web.Problem) { return ask(caller, command) }
}

func forecast(r *http.Request, caller *web.Caller) (any, *web.Problem) {
	query := r.URL.Query()
	action := query.Get("action")
	if !slices.Contains([]string{"sub", "pub", "put", "get"}, action) {
		return nil, badRequest("The action must be sub, pub, put or get.")
	}
	return ask(caller, fmt.Sprintf("EMCUE WHY USER(%s) ACTION(%s) TARGET(%s)", mqsc.Quote(query.Get("user")), action, mqsc.Quote(query.Get("target"))))
}

// displays are the commands that the page may ask for by name. Each takes one quoted value.
var displays = map[string]string{
	"queue":        "DISPLAY QUEUE(%s) ALL",
	"handles":      "DISPLAY QSTATUS(%s) TYPE(HANDLE) ALL",
	"subscription": "DISPLAY SUB SUBID(%s) ALL",
	"delivery":     "DISPLAY SBSTATUS SUBID(%s) ALL",
	"connections":  "DISPLAY CONN(%s) APPLTAG APPLTYPE USERID PID CHANNEL CONNAME UOWSTATE",
	"connection":   "DISPLAY CONN(%s) TYPE(ALL) ALL",
}

func display(r *http.Request, caller *web.Caller) (any, *web.Problem) {
	query := r.URL.Query()
	command, known := displays[query.Get("what")]
	if !known {
		return nil, badRequest("The console displays no %q.", query.Get("what"))
	}
	return ask(caller, "EMCUE SHOW COMMAND("+mqsc.Quote(fmt.Sprintf(command, mqsc.Quote(query.Get("name"))))+")")
}

func topicDetails(r *http.Request, caller *web.Caller) (any, *web.Problem) {
	text, problem := ask(caller, "EMCUE NODE TOPICSTR("+mqsc.Quote(r.URL.Query().Get("topic"))+")")
	if problem != nil {
		return nil, problem
	}
	var answer struct {
		report.NodeDetails
		Publication *describe.Message `json:"publication,omitempty"`
	}
	if err := json.Unmarshal(text, &answer); err != nil {
		return nil, web.Refusal(mq.Fail(mq.MQRC_UNEXPECTED_ERROR, err.Error()))
	}
	if retained := answer.Retained; retained != nil {
		in := describe.Input{Data: retained.Data, Length: retained.Length, BodyLimit: maxShownBody}
		in.MD, in.Properties = retained.Message()
		answer.Retained, answer.Publication = nil, new(describe.Decode(in))
	}
	return answer, nil
}
