package command

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/emcue-mq/emcue/engine/internal/pubsub"
	"github.com/emcue-mq/emcue/engine/internal/security/guard"
	"github.com/emcue-mq/emcue/internal/admin"
	"github.com/emcue-mq/emcue/internal/admin/mqsc"
	"github.com/emcue-mq/emcue/internal/admin/report"
	"github.com/emcue-mq/emcue/internal/attr"
	"github.com/emcue-mq/emcue/internal/mq"
	"github.com/emcue-mq/emcue/internal/text"
)

// answering makes the handler of a command whose response is a report, as JSON.
func answering(gather func(*request) (any, mq.Result)) handler {
	return action(func(r *request) mq.Result {
		answer, result := gather(r)
		if result.Failed() {
			return result
		}
		response, err := text.JSON(answer)
		if err != nil {
			return mq.Fail(mq.MQRC_UNEXPECTED_ERROR, err.Error())
		}
		if len(response) > maxDumpLength {
			return mq.Failf(mq.MQRC_RESOURCE_PROBLEM, "the answer is longer than the limit of %d MiB; ask emcue topics for one branch, or use DISPLAY", maxDumpLength>>20)
		}
		r.response = response
		return mq.OK
	})
}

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

func reportAudit(r *request) (any, mq.Result) {
	answer := report.Audit{QueueManager: r.manager.Name(), Findings: r.manager.Guard.Audit(), Subscriptions: []report.ExposedSubscription{}}
	for _, s := range r.manager.Broker.Subscriptions() {
		if d := s.Definition; r.exposed(&s) {
			answer.Subscriptions = append(answer.Subscriptions, report.ExposedSubscription{
				Name: d.Name(), Topic: s.Topic, Queue: d.Text(mq.MQCACF_DESTINATION), User: d.Text(mq.MQCACF_SUB_USER_ID),
				Fix: fmt.Sprintf("ALTER SUB(%s) VARUSER(FIXED)", mqsc.Quote(d.Name())),
			})
		}
	}
	return answer, mq.OK
}

// exposed reports whether a subscription is an administrator's, and any subscriber to its topic could take it over.
// One from DEFINE SUB counts whoever its user is, since taking it over changes that.
func (r *request) exposed(s *pubsub.Status) bool {
	d := s.Definition
	if d.Int(mq.MQIACF_VARIABLE_USER_ID) != mq.MQVU_ANY_USER || d.Int(mq.MQIACF_DURABLE_SUBSCRIPTION) != mq.MQSUB_DURABLE_YES {
		return false
	}
	kind := d.Int(mq.MQIACF_SUB_TYPE)
	return kind == mq.MQSUBTYPE_ADMIN || kind == mq.MQSUBTYPE_API && r.manager.Guard.Directory.Principal(d.Text(mq.MQCACF_SUB_USER_ID)).Administrator
}

// reportConnection says whether a client would get in on a channel.
func reportConnection(r *request) (any, mq.Result) {
	m, user := r.manager, r.Options["USER"].Text()
	applicant, result := r.applicant(r.Options["CHANNEL"].Text(), cmp.Or(r.Options["ADDRESS"].Text(), "127.0.0.1"))
	if result.Failed() {
		return nil, result
	}
	if _, given := r.Options["QMNAME"]; given {
		return reportPeer(r, applicant)
	}
	if kind := applicant.Definition.Kind(); kind != attr.ServerConn {
		return nil, mq.Failf(mq.MQRCCF_CHANNEL_TYPE_ERROR, "clients use channels of type SVRCONN, and this is a %s; ask about a queue manager with --peer", kind.Title())
	}
	applicant.Asserted, applicant.SubjectName, applicant.IssuerName = user, r.Options["SSLPEER"].Text(), r.Options["SSLCERTI"].Text()
	if r.On("PASSWORD") {
		applicant.Credentials = &mq.CSP{AuthenticationType: mq.MQCSP_AUTH_USER_ID_AND_PWD, UserID: user}
	}
	f := report.ConnectionForecast{QueueManager: m.Name()}
	f.Admission, result = m.Admission.Rehearse(applicant)
	if !result.Failed() {
		decision := m.Guard.Decide(m.Guard.Directory.Principal(f.Admission.User), guard.ToConnect)
		explanation := m.Guard.Explain(&decision)
		f.Allowed, f.Connect = decision.Allowed, &explanation
	}
	return f, mq.OK
}
