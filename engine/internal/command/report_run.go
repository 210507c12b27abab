package command

import (
	"strings"

	"github.com/emcue-mq/emcue/internal/admin"
	"github.com/emcue-mq/emcue/internal/admin/mqsc"
	"github.com/emcue-mq/emcue/internal/admin/report"
	"github.com/emcue-mq/emcue/internal/mq"
)

// EMCUE RUN runs other commands, so the table of handlers cannot name it as it is initialised.
func init() { handlers[admin.CodeRun] = answering(reportRun) }

// reportRun runs a command, with that command's own checks, and gives its codes and each object's response apart.
func reportRun(r *request) (any, mq.Result) {
	respond := func(result mq.Result, text string) report.CommandResponse {
		lines := strings.Split(strings.TrimRight(text, "\n"), "\n")
		if r.On("JSON") {
			return report.CommandResponse{CompCode: result.CompCode, Reason: result.Reason, Message: lines}
		}
		return report.CommandResponse{CompCode: result.CompCode, Reason: result.Reason, Text: lines}
	}
	failure := func(result mq.Result, text string) (any, mq.Result) {
		return report.CommandResult{Responses: []report.CommandResponse{respond(result, text)}, CompCode: mq.MQCC_FAILED, Reason: mq.MQRCCF_COMMAND_FAILED}, mq.OK
	}
	command, fault := mqsc.Parse(r.Options["COMMAND"].Text())
	if fault != nil {
		return failure(mq.Fail(fault.Reason, ""), fault.Response())
	}
	if command.Form.Code == admin.CodeRun {
		return nil, mq.Fail(mq.MQRCCF_PARM_SYNTAX_ERROR, "EMCUE RUN cannot run itself")
	}
	inner := Processor{manager: r.manager, via: r.via}
	objects, result, response := inner.runMQSC(r.sender, command)
	if result.Failed() {
		return failure(result, response)
	}
	answer := report.CommandResult{Responses: make([]report.CommandResponse, len(objects))}
	for i, o := range objects {
		if r.On("JSON") {
			answer.Responses[i].Parameters = mqsc.DisplayJSON(command, o)
		} else { // IBM gives an object as one line
			answer.Responses[i] = respond(result, strings.ReplaceAll(mqsc.Display(command, o), "\n", ""))
		}
	}
	if len(objects) == 0 {
		answer.Responses = append(answer.Responses, respond(result, response))
	}
	return answer, mq.OK
}
