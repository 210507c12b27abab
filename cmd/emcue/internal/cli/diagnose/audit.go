package diagnose

import (
	"github.com/spf13/cobra"

	"github.com/emcue-mq/emcue/cmd/emcue/internal/tool"
	"github.com/emcue-mq/emcue/internal/admin/report"
)

func auditCommand() *cobra.Command {
	return reporting(&cobra.Command{
		Use:     "audit",
		Short:   "List grants that apply to nothing or to every topic, and subscriptions that others can take over",
		Example: "  emcue audit\n  emcue audit -m QM1 --json",
		Args:    cobra.NoArgs,
	}, func([]string) string { return "EMCUE AUDIT" }, func(p *page, answer *report.Audit) {
		p.findings(answer)
		p.exposedSubscriptions(answer)
	})
}

func (p *page) findings(answer *report.Audit) {
	if len(answer.Findings) == 0 {
		p.line("%s has no grant on a missing object, and none on the base topic.", answer.QueueManager)
		return
	}
	p.line("%s has %s to look at.", answer.QueueManager, tool.Counted(len(answer.Findings), "grant"))
	for _, f := range answer.Findings {
		p.line("\n%s %s: %s", f.Record.ObjectType, f.Record.Profile, recordText(f.Record, f.Record.Profile))
		p.prose("  ", f.Text)
	}
}

func (p *page) exposedSubscriptions(answer *report.Audit) {
	if len(answer.Subscriptions) == 0 {
		return
	}
	p.line("\n%s has %s that another user can take over.\n", answer.QueueManager, tool.Counted(len(answer.Subscriptions), "subscription"))
	p.prose("  ", "With VARUSER(ANY), any user who may subscribe to the topic can redirect the subscription to another queue, or remove it.")
	rows := [][]string{{"SUB", "TOPIC", "DEST", "SUBUSER"}}
	for _, s := range answer.Subscriptions {
		rows = append(rows, []string{tool.Plain(s.Name), tool.Plain(s.Topic), tool.Plain(s.Queue), tool.Plain(s.User)})
	}
	p.line("")
	p.table("  ", rows)
	p.line("\n  Fix, which keeps each to its SUBUSER. Check that and DEST first, since a takeover changes them:")
	for _, s := range answer.Subscriptions {
		p.line("    %s", s.Fix)
	}
	p.line("  and for those that are defined later:\n    ALTER SUB(SYSTEM.DEFAULT.SUB) VARUSER(FIXED)")
}
