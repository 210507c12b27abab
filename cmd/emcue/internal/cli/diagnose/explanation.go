package diagnose

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/emcue-mq/emcue/cmd/emcue/internal/tool"
	"github.com/emcue-mq/emcue/internal/admin/report"
	"github.com/emcue-mq/emcue/internal/mq"
)

func reasonText(reason int32) string { return fmt.Sprintf("%d %s", reason, mq.NameOf("MQRC", reason)) }

func (p *page) forecast(f *report.Forecast, verb string) {
	if f.Allowed {
		p.line("Yes: %s may %s %s on %s.", tool.Plain(f.User), verb, tool.Plain(f.Target), f.QueueManager)
	} else {
		p.line("No: %s cannot %s %s on %s (%s).", tool.Plain(f.User), verb, tool.Plain(f.Target), f.QueueManager, reasonText(f.Reason))
	}
	if first := &f.Checks[0]; first.Administrator {
		p.line("\n  %s is an administrator, and needs no grant.", tool.Plain(f.User))
	} else {
		p.groups(first)
		for i := range f.Checks {
			p.check(&f.Checks[i])
		}
	}
	if f.Obstacle != nil {
		p.line("\n  Whatever is granted, the call fails with %s:", reasonText(f.Obstacle.Reason))
		p.prose("    ", f.Obstacle.Text)
	}
	p.fix(f.Fix)
}

func (p *page) refusals(answer *report.Refusals, older int) {
	if len(answer.Refusals)+len(answer.Connections) == 0 {
		p.line("%s has refused nothing since it started. To ask beforehand: emcue why --user USER --sub TOPIC", answer.QueueManager)
	}
	for calls, connections := answer.Refusals, answer.Connections; len(calls)+len(connections) > 0; {
		if p.Len() > 0 {
			p.line("")
		}
		if len(calls) == 0 || len(connections) > 0 && connections[0].Time.After(calls[0].Time) {
			p.refusedConnection(answer.QueueManager, &connections[0])
			connections = connections[1:]
		} else {
			p.refusedCall(answer.QueueManager, &calls[0])
			calls = calls[1:]
		}
	}
	if older > 0 {
		p.line("\n%s not shown: see -n.", tool.Counted(older, "older refusal"))
	}
}

func (p *page) refusedCall(qmgr string, r *report.Refusal) {
	program, repeats := tool.Plain(r.Program), ""
	if r.PID != 0 {
		program += fmt.Sprintf(", process %d", r.PID)
	}
	if r.Count > 1 {
		repeats = fmt.Sprintf(", %d times", r.Count)
	}
	p.line("%s  %s refused %s (%s)%s.", r.Time.Local().Format(time.DateTime), qmgr, tool.Plain(r.User), program, repeats)
	if r.AllowedNow {
		p.line("\n  %s: lacking then, but granted since.", need(&r.Explanation))
		return
	}
	p.groups(&r.Explanation)
	p.check(&r.Explanation)
	p.fix(r.Fix)
}

func (p *page) groups(e *report.Explanation) {
	var names []string
	for _, group := range e.Groups {
		names = append(names, tool.Plain(group))
	}
	p.line("")
	p.prose("  Groups: ", strings.Join(names, ", "))
}

func need(e *report.Explanation) string {
	rights := strings.Join(e.Needs, " and ")
	switch {
	case rights == "":
		return "Needs to be an administrator"
	case e.Object == "":
		return fmt.Sprintf("Needs %s on the topic string %s", rights, tool.Plain(e.Topic))
	}
	return fmt.Sprintf("Needs %s on %s %s", rights, e.ObjectType, tool.Plain(e.Object))
}

// check shows one need, each object that was looked at for it, and the likely mistakes.
func (p *page) check(e *report.Explanation) {
	verdict := "refused"
	if e.Allowed {
		verdict = "granted"
	} else if !slices.Equal(e.Missing, e.Needs) {
		verdict = "refused for want of " + strings.Join(e.Missing, " and ")
	}
	p.line("\n  %s: %s", need(e), verdict)
	var rows [][]string
	for _, c := range e.Checked {
		mark, place := "✗", ""
		if c.Grants {
			mark = "✓"
		}
		if c.Topic != "" {
			place = tool.Plain(c.Topic)
		} else if e.Object == "" {
			place = "(root)"
		}
		object := mark + " " + tool.Plain(c.Object)
		if len(c.Records) == 0 {
			rows = append(rows, []string{object, place, "no record"})
		}
		for _, r := range c.Records {
			rows = append(rows, []string{object, place, recordText(r, c.Object)})
			object, place = "", ""
		}
	}
	p.table("    ", rows)
	for _, mistake := range e.Mistakes {
		p.line("")
		p.prose("  Likely mistake: ", mistake.Text)
	}
}

func recordText(r report.Record, object string) string {
	text := fmt.Sprintf("%s %s has %s", r.EntityType, tool.Plain(r.Entity), cmp.Or(strings.Join(r.Authorities, " "), "none"))
	if r.Profile != object && r.ObjectType != "qmgr" {
		text += " through " + r.Profile
	}
	if r.HiddenBy != "" {
		text += ", hidden by " + r.HiddenBy
	}
	return text
}

func (p *page) fix(fix *report.Fix) {
	if fix == nil {
		return
	}
	if fix.Warning != "" {
		p.line("")
		p.prose("  Warning: ", fix.Warning)
	}
	if len(fix.MQSC) == 0 {
		return
	}
	if fix.Opens == "" {
		p.line("\n  Fix, in a shell:")
	} else {
		p.line("\n  Fix, which opens %s and the topics below it, in a shell:", tool.Plain(fix.Opens))
	}
	p.commands("    ", fix.Shell)
	p.line("  or in MQSC:")
	p.commands("    ", fix.MQSC)
}

// commands are never wrapped, so that they can be pasted.
func (p *page) commands(indent string, commands []string) {
	for _, command := range commands {
		p.line("%s%s", indent, command)
	}
}
