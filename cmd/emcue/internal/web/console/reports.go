package console

import (
	"encoding/json"
	"fmt"
	"net/http"
	"slices"

	"github.com/emcue-mq/emcue/cmd/emcue/internal/describe"
	"github.com/emcue-mq/emcue/cmd/emcue/internal/web"
	"github.com/emcue-mq/emcue/internal/admin/mqsc"
	"github.com/emcue-mq/emcue/internal/admin/report"
	"github.com/emcue-mq/emcue/internal/link"
	"github.com/emcue-mq/emcue/internal/mq"
)

// ask runs one of emcue's own commands, whose response is JSON.
func ask(caller *web.Caller, command string) (json.RawMessage, *web.Problem) {
	answer, result := caller.Command(command)
	if result.Failed() {
		return nil, web.Refusal(result)
	}
	if answer.Outcome == link.CommandDone {
		return json.RawMessage(answer.Response), caller.Hold(2 * len(answer.Response))
	}
	return nil, commandProblem(answer)
}

// commandProblem explains the reply to a command that failed.
func commandProblem(reply link.CommandCall) *web.Problem {
	if reply.Reason == mq.MQRC_NOT_AUTHORIZED {
		return web.Refusal(mq.Fail(reply.Reason, mqsc.Detail(reply.Response)))
	}
	return badRequest("%s", mqsc.Cause(reply.Response))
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
	response, problem := ask(caller, "EMCUE NODE TOPICSTR("+mqsc.Quote(r.URL.Query().Get("topic"))+")")
	if problem != nil {
		return nil, problem
	}
	if err := json.Unmarshal(response, &answer); err != nil {
		return nil, web.Refusal(mq.Fail(mq.MQRC_UNEXPECTED_ERROR, err.Error()))
	}
	if retained := answer.Retained; retained != nil {
		in := describe.Input{Data: retained.Data, Length: retained.Length, BodyLimit: maxShownBody}
		in.MD, in.Properties = retained.Message()
		answer.Retained, answer.Publication = nil, new(describe.Decode(in))
	}
	return answer, nil
}
