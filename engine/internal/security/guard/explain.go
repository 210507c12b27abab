package guard

import (
	"github.com/emcue-mq/emcue/internal/admin/grant"
	"github.com/emcue-mq/emcue/internal/admin/report"
	"github.com/emcue-mq/emcue/internal/mq"
)

// maxChecksShown bounds an explanation of a very deep tree. The nearest objects and the top one are kept.
const maxChecksShown = 64

// Explain lays out a decision. For a refusal it adds the likely mistakes and the narrowest fix.
func (g *Guard) Explain(d *Decision) report.Explanation {
	e := report.Explanation{
		User: d.Principal.User, Groups: append([]string{}, d.Principal.Groups...), Administrator: d.Principal.Administrator,
		Needs: d.Rights.Names(), ObjectType: grant.TypeOf(d.Type).String(), Object: d.Object, Topic: d.Topic,
		Allowed: d.Allowed, Missing: d.Missing.Names(), Checked: []report.Check{},
	}
	if d.Type == mq.MQOT_Q_MGR {
		e.Object = g.env.Name
	}
	for i, step := range d.Steps {
		if i >= maxChecksShown-1 && i < len(d.Steps)-1 {
			continue
		}
		check := report.Check{Object: step.Object, Topic: step.Topic, Grants: step.Rights&d.Rights == d.Rights, Records: []report.Record{}}
		if d.Type == mq.MQOT_Q_MGR {
			check.Object = g.env.Name
		}
		for _, records := range step.Records {
			for rank, r := range records {
				shown := report.RecordOf(r)
				if rank > 0 {
					shown.HiddenBy = records[0].Profile
				}
				check.Records = append(check.Records, shown)
			}
		}
		e.Checked = append(e.Checked, check)
	}
	if !d.Allowed {
		e.Mistakes, e.Fix = g.mistakes(d), g.fix(d)
	}
	return e
}
