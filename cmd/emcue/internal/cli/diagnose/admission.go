package diagnose

import (
	"cmp"
	"errors"
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"github.com/emcue-mq/emcue/cmd/emcue/internal/tool"
	"github.com/emcue-mq/emcue/internal/admin/mqsc"
	"github.com/emcue-mq/emcue/internal/admin/report"
)

// connection is the client or queue manager that why is asked about.
type connection struct {
	channel, address, subject, issuer, peer string
	password                                bool
}

var connectionFlags = []string{"address", "with-password", "subject", "issuer", "peer"}

func (c *connection) addFlags(command *cobra.Command) {
	flags := command.Flags()
	flags.StringVar(&c.channel, "channel", "", "ask whether the user gets in as a client on `CHANNEL`")
	flags.StringVar(&c.address, "address", "127.0.0.1", "with --channel: the client's `IP` address")
	flags.BoolVar(&c.password, "with-password", false, "with --channel: the client gives the user's right password")
	flags.StringVar(&c.subject, "subject", "", "with --channel: the subject `DN` of the client's certificate")
	flags.StringVar(&c.issuer, "issuer", "", "with --channel: the issuer `DN` of the client's certificate")
	flags.StringVar(&c.peer, "peer", "", "with --channel, in place of --user: ask about the queue manager `QMGR` on a message channel")
	command.MarkFlagsMutuallyExclusive("peer", "user")
	command.MarkFlagsMutuallyExclusive("peer", "with-password")
}

func (w *why) forecastConnection(command *cobra.Command) error {
	c := &w.connection
	if w.user == "" && c.peer == "" || c.channel == "" {
		return errors.New("a question needs a user and a channel, as in: emcue why --user alice --channel APP.SVRCONN; for a queue manager, give --peer")
	}
	question := fmt.Sprintf("EMCUE WHY USER(%s) CHANNEL(%s) ADDRESS(%s) SSLPEER(%s) SSLCERTI(%s)",
		mqsc.Quote(w.user), mqsc.Quote(c.channel), mqsc.Quote(c.address), mqsc.Quote(c.subject), mqsc.Quote(c.issuer))
	if c.password {
		question += " PASSWORD(YES)"
	}
	if c.peer != "" {
		question += " QMNAME(" + mqsc.Quote(c.peer) + ")"
	}
	var f report.ConnectionForecast
	if err := w.ask(command, question, &f); err != nil {
		return err
	}
	draw := func(p *page) { p.connectionForecast(&f) }
	if w.fix && f.Connect != nil {
		draw = script(command, f.Connect.Fix)
	} else if w.fix {
		draw = script(command, cmp.Or(f.Admission.Fix, &report.Fix{Warning: f.Admission.Cause}))
	}
	if err := w.show(command, f, draw); err != nil || f.Allowed {
		return err
	}
	return tool.ErrNo
}

func (p *page) connectionForecast(f *report.ConnectionForecast) {
	a := &f.Admission
	switch who := tool.Plain(cmp.Or(a.PeerQMgr, a.AssertedUser)); {
	case !f.Allowed:
		p.line("No: %s does not get in to %s %s.", who, f.QueueManager, wayIn(a))
	case f.OrdinaryOnly:
		p.line("Yes: %s gets in to %s %s. It is unauthenticated and has no MCAUSER, so it reaches ordinary queues only.", who, f.QueueManager, wayIn(a))
	default:
		p.line("Yes: %s gets in to %s %s, and runs as %s.", who, f.QueueManager, wayIn(a), tool.Plain(cmp.Or(a.User, "mqm")))
	}
	p.admission(&f.Admission)
	if f.Connect != nil && !f.Allowed {
		p.line("\n  It would run as %s.", tool.Plain(f.Connect.User))
		p.groups(f.Connect)
		p.check(f.Connect)
		p.fix(f.Connect.Fix)
	}
}

func wayIn(a *report.Admission) string {
	switch {
	case a.Address == "":
		return "on this machine"
	case a.Channel == "":
		return "from " + a.Address
	}
	return fmt.Sprintf("on %s from %s", tool.Plain(a.Channel), a.Address)
}

func (p *page) refusedConnection(qmgr string, a *report.Admission) {
	verb, who, repeats := "refused", "a connection", ""
	if a.Allowed {
		verb = "would, but for WARN(YES), have refused"
	}
	if a.PeerQMgr != "" {
		who = "queue manager " + tool.Plain(a.PeerQMgr)
	} else if a.Kind != report.BlockedAddress {
		who = fmt.Sprintf("%s (%s)", tool.Plain(cmp.Or(a.PasswordUser, a.AssertedUser)), tool.Plain(a.Program))
	}
	if a.Count > 1 {
		repeats = fmt.Sprintf(", %d times", a.Count)
	}
	p.line("%s  %s %s %s %s%s.", a.Time.Local().Format(time.DateTime), qmgr, verb, who, wayIn(a), repeats)
	p.admission(a)
}

func (p *page) admission(a *report.Admission) {
	if a.Cause != "" {
		p.line("")
		p.prose("  ", a.Cause)
	}
	if a.Rule != "" {
		p.line("\n  Rule: %s", a.Rule)
	}
	if a.Subject != "" {
		p.line("  Certificate: %s", tool.Plain(a.Subject))
	}
	if a.Fix != nil && a.Fix.Warning != "" {
		p.line("")
		p.prose("  Warning: ", a.Fix.Warning)
	}
	if a.Fix != nil && len(a.Fix.MQSC) > 0 {
		p.line("\n  Fix, in MQSC:")
		p.commands("    ", a.Fix.MQSC)
	}
}
