// Package authority is setmqaut, dspmqaut and dmpmqaut. Each turns its flags into one command for the queue manager.
package authority

import (
	"encoding/json"
	"fmt"
	"io"
	"strings"

	"github.com/emcue-mq/emcue/cmd/emcue/internal/tool"
	"github.com/emcue-mq/emcue/internal/admin/mqsc"
	"github.com/emcue-mq/emcue/internal/admin/report"
	"github.com/emcue-mq/emcue/internal/mq"
	"github.com/emcue-mq/emcue/internal/wire"
)

// refusal is one of IBM's messages, with the exit status that goes with it.
type refusal struct {
	status  int
	message string
}

var (
	badArguments   = refusal{36, "AMQ7024E: Arguments supplied to a command are not valid."}
	notAvailable   = refusal{40, "AMQ8146E: IBM MQ queue manager not available."}
	stopping       = refusal{49, "AMQ8157E: IBM MQ queue manager stopping."}
	unexpected     = refusal{71, "AMQ7047E: An unexpected error was encountered by a command."}
	badQMgrName    = refusal{72, "AMQ7048E: The queue manager name is either not valid or not known."}
	notAuthorized  = refusal{119, "AMQ7077E: You are not authorized to perform the requested operation."}
	unknownObject  = refusal{133, "AMQ7085E: Object not found."}
	unexpectedName = refusal{145, "AMQ7091E: An object name is not allowed here."}
	noName         = refusal{146, "AMQ7092E: An object name is required but you did not specify one."}
	noType         = refusal{147, "AMQ7093E: An object type is required but you did not specify one."}
	badType        = refusal{148, "AMQ7094E: You specified an object type that is not valid, or more than one object type."}
	noEntity       = refusal{149, "AMQ7095E: An entity name is required but you did not specify one."}
	noAuthority    = refusal{150, "AMQ7096E: An authorization specification is required but you did not provide one."}
	badAuthority   = refusal{151, "AMQ7097E: You gave an authorization specification that is not valid."}
)

// failure is a refusal with emcue's own account of the cause and the fix.
type failure struct {
	refusal
	cause string
}

func (r refusal) because(format string, args ...any) *failure {
	return &failure{r, fmt.Sprintf(format, args...)}
}

// command is one of the three commands.
type command struct {
	name, usage string
	// switches are the letters of its flags that take no value.
	switches         string
	takesAuthorities bool
	// do returns what to print, and perhaps a note for standard error.
	do func(*arguments) (output, note string, failed *failure)
}

func (t *command) main(args []string, stdout, stderr io.Writer) int {
	complain := func(format string, args ...any) { _, _ = fmt.Fprintf(stderr, format, args...) } // there is nowhere else to say it
	output, note := t.usage, ""
	a, failed := t.parse(args)
	if failed == nil && !a.help {
		output, note, failed = t.do(a)
	}
	if failed == nil {
		if _, err := io.WriteString(stdout, output); err != nil {
			failed = unexpected.because("the output is incomplete: %v", err)
		}
	}
	if failed != nil {
		if complain("%s\n%s: %s\n", failed.message, t.name, failed.cause); failed.refusal == badArguments {
			complain("%s", t.usage)
		}
		return failed.status
	}
	if note != "" {
		complain("%s: note: %s\n", t.name, note)
	}
	return 0
}

// send runs one command, and returns its response.
func send(qmgr, command string) (string, *failure) {
	if _, fault := mqsc.Parse(command); fault != nil {
		return "", badArguments.because("a name is too long, or there are too many")
	}
	var call wire.CommandCall
	connection, result := tool.Target{QMgr: qmgr}.Connect()
	if !result.Failed() {
		defer connection.Close()
		call, result = connection.Send(command)
	}
	if !result.Failed() && call.Outcome != wire.CommandDone {
		result = mq.Fail(mq.MQRC_UNEXPECTED_ERROR, detail(call.Response))
		for _, reason := range []int32{mq.MQRC_NOT_AUTHORIZED, mq.MQRC_UNKNOWN_OBJECT_NAME} {
			if id, _, _ := strings.Cut(mqsc.Refusal(mq.Fail(reason, ""), ""), ":"); strings.HasPrefix(call.Response, id) {
				result.Reason = reason
			}
		}
	}
	if result.Failed() {
		return "", refusalFor(result.Reason).because("%s", result.Why)
	}
	return call.Response, nil
}

// detail returns what a response says after its message.
func detail(response string) string {
	_, rest, _ := strings.Cut(response, "\n")
	return strings.TrimSpace(rest)
}

func refusalFor(reason int32) refusal {
	switch reason {
	case mq.MQRC_Q_MGR_NAME_ERROR:
		return badQMgrName
	case mq.MQRC_Q_MGR_NOT_AVAILABLE, mq.MQRC_CONNECTION_BROKEN:
		return notAvailable
	case mq.MQRC_Q_MGR_QUIESCING, mq.MQRC_Q_MGR_STOPPING:
		return stopping
	case mq.MQRC_NOT_AUTHORIZED:
		return notAuthorized
	case mq.MQRC_UNKNOWN_OBJECT_NAME:
		return unknownObject
	}
	return unexpected
}

// fetch runs a command that answers with records.
func fetch(qmgr, command string) (records []report.Record, failed *failure) {
	response, failed := send(qmgr, command)
	if failed != nil {
		return nil, failed
	}
	if err := json.Unmarshal([]byte(response), &records); err != nil {
		return nil, unexpected.because("the queue manager's answer cannot be read: %v", err)
	}
	return records, nil
}
