package inspect

import (
	"github.com/spf13/cobra"

	"github.com/emcue-mq/emcue/internal/cli/layout"
	"github.com/emcue-mq/emcue/internal/format/report"
)

func auditCommand() *cobra.Command {
	var flags common
	return flags.addTo(&cobra.Command{
		Use:     "audit",
		Short:   "List grants on objects that do not exist, and grants that open every topic",
		Example: "  emcue audit\n  emcue audit -m QM1 --json",
		Args:    cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			var answer report.Audit
			if err := flags.ask(command, "EMCUE AUDIT", &answer); err != nil {
				return err
			}
			return flags.show(command, answer, func(p *page) { p.audit(&answer) })
		},
	})
}

func (p *page) audit(answer *report.Audit) {
	if len(answer.Findings) == 0 {
		p.line("%s has no grant on a missing object, and none on the base topic.", answer.QueueManager)
		return
	}
	p.line("%s has %s to look at.", answer.QueueManager, layout.Counted(len(answer.Findings), "grant"))
	for _, f := range answer.Findings {
		p.line("\n%s %s: %s", f.Record.ObjectType, f.Record.Profile, recordText(f.Record, f.Record.Profile))
		p.prose("  ", f.Text)
	}
}
