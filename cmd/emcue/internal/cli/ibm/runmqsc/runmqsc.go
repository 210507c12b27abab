// Package runmqsc is the runmqsc command: it sends each MQSC command of its input to a queue manager.
package runmqsc

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/emcue-mq/emcue/cmd/emcue/internal/tool"
	"github.com/emcue-mq/emcue/internal/admin/mqsc"
	"github.com/emcue-mq/emcue/internal/text"
)

// The exit statuses.
const (
	allDone    = 0
	someFailed = 10
	notRun     = 20
)

// errLost ends a script whose queue manager has gone. The reason has been printed by then.
var errLost = errors.New("the connection was lost")

// Main runs the command, given the arguments after its name, and returns its exit status.
func Main(args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	// Nothing can be done about an output that fails, except by RunScript, which stops.
	say := func(w io.Writer, format string, args ...any) { _, _ = fmt.Fprintf(w, format, args...) }
	options, err := parseArguments(args)
	if err != nil {
		say(stderr, "runmqsc: %v\n%s", err, usage)
		return notRun
	}
	target := tool.Target{QMgr: options.qmgr, Client: options.client, User: options.user}
	typed := stdin // a password comes from here even with -f
	if options.file != "" {
		file, err := os.Open(options.file)
		if err != nil {
			say(stderr, "runmqsc: %v\n", err)
			return notRun
		}
		defer func() { _ = file.Close() }() // it was only read
		stdin = file
	}
	say(stdout, "emcue runmqsc: MQSC for emcue, which is independent of IBM.\n")

	run, totals := mqsc.Runner(verify), mqsc.Summary.Checked
	list := func(string, string) []string { return nil }
	heading := ""
	if options.wait != 0 && !options.relayed() {
		say(stderr, "runmqsc: -w has no effect without -m: each command waits for its reply\n")
	}
	if options.table && !options.verify {
		editor, err := openTable()
		if err != nil {
			say(stderr, "runmqsc: %v\n", err)
			return notRun
		}
		defer editor.close()
		run, totals, list = editor.run, mqsc.Summary.String, editor.Values
		heading = "Starting local MQSC for '" + text.Line(editor.file.Path) + "'."
	} else if !options.verify {
		if target.User != "" {
			if target.Password, err = tool.ReadPassword(typed, stderr, "Enter password:\n"); err != nil {
				say(stderr, "runmqsc: %v\n", err)
				return notRun
			}
		}
		s, refusal := openSession(options, target)
		if s == nil {
			say(stdout, "%s\n%s", refusal, mqsc.Summary{})
			return notRun
		}
		defer s.connection.Close()
		list, totals, options.qmgr = s.values, s.totals, s.qmgr
		run = func(command string) (mqsc.Outcome, string, error) {
			call, result := s.send(command)
			if result.Failed() {
				say(stdout, "%s", tool.Refusal(result, options.qmgr))
				return mqsc.Failed, "", errLost
			}
			return mqsc.Outcome(call.Outcome), call.Response, nil
		}
	}
	say(stdout, "%s\n\n\n", cmp.Or(heading, "Starting MQSC for queue manager "+cmp.Or(options.qmgr, "(none)")+"."))
	var summary mqsc.Summary
	if layout := (mqsc.ScriptOptions{NoEcho: options.noEcho, CCSID: os.Getenv(text.CCSIDVariable)}); atTerminal(stdin, stdout) {
		summary, err = converse(run, list, layout, func(err error) { say(stderr, "runmqsc: %v\n", err) })
	} else {
		summary, err = mqsc.RunScript(stdin, stdout, run, layout)
	}
	say(stdout, "%s", totals(summary))
	if err != nil && !errors.Is(err, errLost) {
		say(stderr, "runmqsc: %v\n", err)
	}
	switch {
	case err != nil:
		return notRun
	case summary.First != nil:
		return someFailed
	}
	return allDone
}

// verify checks a command's syntax, which needs no queue manager.
func verify(command string) (mqsc.Outcome, string, error) {
	if _, fault := mqsc.Parse(command); fault != nil {
		return fault.Outcome(), fault.Response(), nil
	}
	return mqsc.Done, "", nil
}
