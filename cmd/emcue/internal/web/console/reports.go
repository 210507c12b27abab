package console

import (
	"bytes"
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/emcue-mq/emcue/cmd/emcue/internal/describe"
	"github.com/emcue-mq/emcue/cmd/emcue/internal/web"
	"github.com/emcue-mq/emcue/internal/admin/mqsc"
	"github.com/emcue-mq/emcue/internal/admin/report"
	"github.com/emcue-mq/emcue/internal/mq"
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
	return nil, commandProblem(answer.Response)
}

// commandProblem explains the response of a command that failed.
func commandProblem(response string) *web.Problem {
	cause, _, _ := strings.Cut(response, "\n\n") // the list of valid syntax is that of a command that the user did not type
	heading, _, _ := strings.Cut(mqsc.Refusal(mq.Fail(mq.MQRC_NOT_AUTHORIZED, ""), ""), "\n")
	if why, refused := strings.CutPrefix(cause, heading); refused {
		return web.Refusal(mq.Fail(mq.MQRC_NOT_AUTHORIZED, strings.TrimSpace(why)))
	}
	return badRequest("%s", strings.TrimSpace(cause))
}

// askInto decodes a command's answer.
func askInto(answer any, caller *web.Caller, command string) *web.Problem {
	text, problem := ask(caller, command)
	if problem != nil {
		return problem
	}
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.UseNumber()
	if err := decoder.Decode(answer); err != nil {
		return web.Refusal(mq.Fail(mq.MQRC_UNEXPECTED_ERROR, err.Error()))
	}
	return nil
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

func topicDetails(r *http.Request, caller *web.Caller) (any, *web.Problem) {
	var answer struct {
		report.NodeDetails
		Publication *describe.Message `json:"publication,omitempty"`
	}
	if problem := askInto(&answer, caller, "EMCUE NODE TOPICSTR("+mqsc.Quote(r.URL.Query().Get("topic"))+")"); problem != nil {
		return nil, problem
	}
	if retained := answer.Retained; retained != nil {
		in := describe.Input{Data: retained.Data, Length: retained.Length, BodyLimit: maxShownBody}
		in.MD, in.Properties = retained.Message()
		answer.Retained, answer.Publication = nil, new(describe.Decode(in))
	}
	return answer, nil
}
