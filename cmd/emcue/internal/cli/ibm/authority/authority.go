// Package authority is setmqaut, dspmqaut and dmpmqaut. Each turns its flags into one command for the queue manager.
package authority

import (
	"fmt"
	"io"

	"github.com/emcue-mq/emcue/cmd/emcue/internal/cli/ibm"
	"github.com/emcue-mq/emcue/cmd/emcue/internal/tool"
	"github.com/emcue-mq/emcue/internal/admin/mqsc"
	"github.com/emcue-mq/emcue/internal/admin/report"
	"github.com/emcue-mq/emcue/internal/link"
	"github.com/emcue-mq/emcue/internal/mq"
)

// command is one of the three commands.
type command struct {
	name, usage string
	// switches are the letters of its flags that take no value.
	switches         string
	takesAuthorities bool
	// do returns what to print, and perhaps a note for standard error.
	do func(*arguments) (output, note string, err error)
}

// Main runs the command, given the arguments after its name, and returns its exit status.
func (t *command) Main(args []string, _ io.Reader, stdout, stderr io.Writer) int {
	err := t.run(args, stdout, stderr)
	if err == nil {
		return 0
	}
	return ibm.Classify(err).Report(stderr, t.name, ibm.BadArguments, t.usage)
}

func (t *command) run(args []string, stdout, stderr io.Writer) error {
	output, note := t.usage, ""
	a, err := t.parse(args)
	if err == nil && !a.help {
		output, note, err = t.do(a)
	}
	if err != nil {
		return err
	}
	if _, err := io.WriteString(stdout, output); err != nil {
		return ibm.Unexpected.Becausef("the output is incomplete: %v", err)
	}
	if note != "" {
		_, _ = fmt.Fprintf(stderr, "%s: note: %s\n", t.name, note) // there is nowhere else to say it
	}
	return nil
}

// send runs one command, and returns its response.
func send(qmgr, command string) (string, error) {
	if _, fault := mqsc.Parse(command); fault != nil {
		return "", ibm.BadArguments.Becausef("a name is too long, or there are too many")
	}
	call, result := tool.Target{QMgr: qmgr}.SendOnce(command)
	if result.Failed() {
		return "", refusalFor(result.Reason).Becausef("%s", result.Why)
	}
	if call.Outcome != link.CommandDone {
		return "", refusalFor(call.Reason).Becausef("%s", mqsc.Detail(call.Response))
	}
	return call.Response, nil
}

func refusalFor(reason int32) ibm.Refusal {
	switch reason {
	case mq.MQRC_Q_MGR_NAME_ERROR:
		return ibm.BadName
	case mq.MQRC_Q_MGR_NOT_AVAILABLE, mq.MQRC_CONNECTION_BROKEN:
		return ibm.NotAvailable
	case mq.MQRC_Q_MGR_QUIESCING, mq.MQRC_Q_MGR_STOPPING:
		return ibm.Stopping
	case mq.MQRC_NOT_AUTHORIZED:
		return ibm.NotAuthorized
	case mq.MQRC_UNKNOWN_OBJECT_NAME:
		return ibm.UnknownObject
	}
	return ibm.Unexpected
}

// fetch runs a command that answers with records.
func fetch(qmgr, command string) (records []report.Record, err error) {
	response, err := send(qmgr, command)
	if err != nil {
		return nil, err
	}
	if err := tool.Decode(response, &records); err != nil {
		return nil, ibm.Unexpected.Because(err)
	}
	return records, nil
}
