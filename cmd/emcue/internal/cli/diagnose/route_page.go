package diagnose

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/emcue-mq/emcue/cmd/emcue/internal/tool"
	"github.com/emcue-mq/emcue/internal/admin/report"
)

// maxEndsNamed is how many queues the last line names. It counts any more.
const maxEndsNamed = 5

func (p *page) route(answer *report.Route) {
	p.steps(answer.Way, "", "", "")
	p.line("")
	o := outcomeOf(answer.Way)
	switch {
	case o.blocks > 0:
		p.line("The way is blocked in %s.", tool.Counted(o.blocks, "place"))
	case !answer.Arrives:
		p.line("Nobody would get the message.")
	case !answer.Complete:
		p.line("Nothing blocks the way, as far as it can be followed from here.")
	case len(o.ends) > maxEndsNamed:
		p.line("The message would arrive. Its ways end at %d queues.", len(o.ends))
	default:
		names := make([]string, len(o.ends))
		for i, s := range o.ends {
			names[i] = s.Name + " on " + s.QueueManager
		}
		p.prose("", "The message would arrive at "+strings.Join(names, " and ")+".")
	}
}

// steps draws a chain straight down, and indents only where the way forks. lead begins the first line, and indent the rest.
func (p *page) steps(s *report.Step, lead, indent, qmgr string) {
	if s.QueueManager != qmgr {
		p.line("%sOn %s:", lead, s.QueueManager)
		lead = indent
	}
	if lead == indent {
		lead += "  "
	}
	p.step(s, lead, indent+"      ")
	forks := s.Kind == report.StepTopic || s.Kind == report.StepClusterQueue || len(s.Next) > 1
	for _, next := range s.Next {
		if forks {
			p.steps(next, indent+"  - ", indent+"  ", s.QueueManager)
		} else {
			p.steps(next, indent, indent, s.QueueManager)
		}
	}
}

func (p *page) step(s *report.Step, lead, under string) {
	name := s.Name
	if s.Subscription != nil {
		name = cmp.Or(name, s.Subscription.ID)
	}
	p.prose(lead, strings.TrimSpace(fmt.Sprintf("%s %s %s", s.Kind, tool.Plain(name), s.Text)))
	if s.Subscription != nil {
		p.line("%sCorrelId: %s", under, correlIDText(s.Subscription))
	}
	if s.PassedOver != "" {
		p.prose(under+"Passed over: ", s.PassedOver)
	}
	for _, b := range s.Blocks {
		text := b.Text
		if b.Reason != 0 {
			text = reasonText(b.Reason) + ": " + text
		}
		p.prose(under+"BLOCKED: ", text)
		if b.Fate != "" {
			p.prose(under+"So ", b.Fate)
		}
		p.commands(under+"Fix, on "+s.QueueManager+": ", b.Fix)
	}
	if s.Unknown != "" {
		p.prose(under+"Not followed: ", s.Unknown)
	}
}
