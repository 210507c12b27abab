package doctor

import (
	"fmt"
	"strings"

	"github.com/emcue-mq/emcue/cmd/emcue/internal/tool"
	"github.com/emcue-mq/emcue/internal/admin/report"
	"github.com/emcue-mq/emcue/internal/client/liveness"
	"github.com/emcue-mq/emcue/internal/link"
	"github.com/emcue-mq/emcue/internal/mq"
	"github.com/emcue-mq/emcue/internal/text"
)

// ask sends one command, and does not wait long for a queue manager that is stuck.
func ask(target tool.Target, command string) (_ link.CommandCall, answered bool) {
	var reply link.CommandCall
	result, inTime := liveness.Within(func() (result mq.Result) {
		reply, result = target.SendOnce(command)
		return result
	})
	if !inTime || result.Failed() {
		return link.CommandCall{}, false
	}
	return reply, true
}

// checkSettings lists the settings that the queue manager does not act on. They are not problems, since programs can still connect.
func (d *doctor) checkSettings(target tool.Target) {
	reply, answered := ask(target, "EMCUE NOTES")
	var answer report.Notes
	switch {
	case answered && reply.Outcome == link.CommandSyntaxError:
		d.note("the queue manager is of an earlier release, which cannot list the settings that it does not act on")
		return
	case !answered || tool.CommandError(reply) != nil || tool.Decode(reply.Response, &answer) != nil:
		d.note("the queue manager did not list the settings that it does not act on")
		return
	}
	for _, note := range answer.Notes {
		objects := text.Line(strings.Join(note.Objects, ", "))
		if more := note.Count - len(note.Objects); more > 0 {
			objects += fmt.Sprintf(" and %d more", more)
		}
		verdict := "note"
		if note.Grade == report.WillNotWork {
			verdict = "WARNING"
		}
		d.say(verdict, fmt.Sprintf("%s %s, on %s\n%s\n%s", text.Line(note.About), text.Line(note.Grade), objects, text.Line(note.Effect), text.Line(note.Fix)))
	}
	for _, note := range answer.Start {
		d.note("%s", text.Line(note))
	}
	if answer.Hidden > 0 {
		d.note("there are notes on %s that this user may not display; run emcue doctor as an administrator", tool.Counted(answer.Hidden, "object"))
	}
	d.noted = len(answer.Notes)+len(answer.Start) > 0 || answer.Hidden > 0
}
