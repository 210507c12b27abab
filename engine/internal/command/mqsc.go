package command

import (
	"bytes"
	"cmp"
	"fmt"
	"strings"

	"github.com/emcue-mq/emcue/engine/internal/message"
	"github.com/emcue-mq/emcue/internal/admin"
	"github.com/emcue-mq/emcue/internal/admin/mqsc"
	"github.com/emcue-mq/emcue/internal/attr"
	"github.com/emcue-mq/emcue/internal/link"
	"github.com/emcue-mq/emcue/internal/mq"
)

// Run runs one MQSC command, and fills in its reply.
func (p *Processor) Run(sender *message.Identity, call *link.CommandCall) {
	call.Rows = nil
	command, fault := mqsc.Parse(call.Text)
	if fault != nil {
		call.Outcome, call.Reason, call.Response = link.Outcome(fault.Outcome()), fault.Reason, fault.Response()
		return
	}
	objects, result, response := p.runMQSC(sender, command)
	switch {
	case len(objects) == 0:
	case call.WantRows:
		if call.Rows, result = rowsOf(command, objects); result.Failed() {
			response = mqsc.Refusal(result, command.Name)
		}
	default:
		response = mqsc.DisplayAll(command, objects) + response
	}
	call.Outcome, call.Reason, call.Response = link.CommandDone, mq.MQRC_NONE, response
	if result.Failed() {
		call.Outcome, call.Reason = link.CommandFailed, result.Reason
	}
}

// MQSC runs one command, and returns what runmqsc prints for it.
func (p *Processor) MQSC(sender *message.Identity, text string) (link.Outcome, string) {
	call := link.CommandCall{Text: text}
	p.Run(sender, &call)
	return call.Outcome, call.Response
}

// runMQSC returns the objects that a command shows, and its response, which follows them.
func (p *Processor) runMQSC(sender *message.Identity, command *admin.Command) (objects []*attr.Object, result mq.Result, response string) {
	r := request{Command: command, manager: p.manager, sender: sender, via: p.via, place: p.place}
	objects, result = r.execute()
	switch {
	case result.Failed():
		return nil, result, cmp.Or(r.refusal, mqsc.Refusal(result, cmp.Or(r.missing, r.Name)))
	case len(objects) > 0:
		return objects, result, r.response
	case p.onNote != nil:
		for _, note := range r.notes {
			p.onNote(&r, note)
		}
	}
	return nil, result, cmp.Or(r.response, mqsc.Success(command.Form, r.note)+r.noteLines())
}

// transcript collects a script's output. It keeps the pieces, so that a long response is copied only once.
type transcript []string

func (t *transcript) Write(p []byte) (int, error) { return t.WriteString(string(p)) }

func (t *transcript) WriteString(text string) (int, error) {
	*t = append(*t, text)
	return len(text), nil
}

// Rewriting returns a processor whose scripts run what rewrite makes of each command.
func (p *Processor) Rewriting(rewrite func(command string) string) *Processor {
	rewriting := *p
	rewriting.rewrite = rewrite
	return &rewriting
}

// RunScript runs a script and returns what runmqsc would print. The error of a command that fails gives its place,
// under the script's name, and its response. With onFailure, each such error goes there; without, the first ends the script.
func (p *Processor) RunScript(sender *message.Identity, name string, text []byte, onFailure func(error)) (output string, err error) {
	return p.RunRepeating(sender, name, text, onFailure, nil)
}

// Again is told whether a script's command was done, and says whether to run it once more.
type Again func(done bool) bool

// RunRepeating is RunScript, with a second chance for each command. again may be nil.
func (p *Processor) RunRepeating(sender *message.Identity, name string, text []byte, onFailure func(error), again Again) (output string, err error) {
	var (
		out     transcript
		stopped error
		last    string // the command that has just failed
	)
	script := *p
	options := mqsc.ScriptOptions{StopOnFailure: onFailure == nil, OnCommand: func(line int) { script.place = fmt.Sprintf("%s:%d", name, line) }}
	if onFailure == nil {
		onFailure = func(err error) { stopped = err }
	}
	options.OnFailure = func(failure mqsc.Failure) {
		cause := mqsc.Cause(failure.Response)
		if _, fault := mqsc.Parse(last); fault != nil && fault.FollowsSecret() { // the error may go to a log
			cause = "AMQ8405I: Syntax error in a command that is not shown, since it may hold a secret. " + fault.Cause()
		}
		last = ""
		onFailure(fmt.Errorf("%s:%d: %s", name, failure.Line, cause))
	}
	summary, err := mqsc.RunScript(bytes.NewReader(text), &out, func(command string) (mqsc.Outcome, string, error) {
		if p.rewrite != nil {
			command = p.rewrite(command)
		}
		outcome, response := script.MQSC(sender, command)
		for again != nil && again(outcome == link.CommandDone) {
			outcome, response = script.MQSC(sender, command)
		}
		if outcome != link.CommandDone {
			last = command
		}
		return mqsc.Outcome(outcome), response, nil
	}, options)
	if err != nil {
		stopped = fmt.Errorf("%s: %w", name, err)
	}
	return strings.Join(append(out, summary.String()), ""), stopped
}

// maxRowValues bounds the attributes in all the rows of a reply, to about as many as a frame holds.
const maxRowValues = 2_000_000

var valueTypes = map[attr.Type]int32{
	attr.Integer: mq.MQCFT_INTEGER, attr.IntegerList: mq.MQCFT_INTEGER_LIST,
	attr.String: mq.MQCFT_STRING, attr.StringList: mq.MQCFT_STRING_LIST, attr.ByteString: mq.MQCFT_BYTE_STRING,
}

// rowsOf returns what a DISPLAY shows of some objects, as typed values.
func rowsOf(command *admin.Command, objects []*attr.Object) ([]link.Row, mq.Result) {
	rows, values := make([]link.Row, len(objects)), 0
	for i, o := range objects {
		for _, definition := range command.Shown(o.Kind()) {
			rows[i] = append(rows[i], attributeOf(definition, o.Get(definition.ID)))
		}
		for _, keyword := range command.Untracked {
			rows[i] = append(rows[i], link.Attribute{Keyword: keyword, Type: mq.MQCFT_STRING, Texts: []string{""}})
		}
		values += len(rows[i])
		if values > maxRowValues {
			return nil, mq.Failf(mq.MQRC_RESOURCE_PROBLEM, "a reply holds at most %d values; ask for fewer objects or attributes", maxRowValues)
		}
	}
	return rows, mq.OK
}

func attributeOf(definition *attr.Definition, value attr.Setting) link.Attribute {
	a := link.Attribute{ID: definition.ID, Keyword: definition.Keyword, Type: valueTypes[definition.Type], Texts: mqsc.Items(definition, value)}
	switch definition.Type {
	case attr.Integer:
		a.Ints = []int32{value.Int()}
	case attr.IntegerList:
		a.Ints = value.Ints()
	case attr.ByteString:
		a.Bytes = []byte(value.Text())
	}
	return a
}
