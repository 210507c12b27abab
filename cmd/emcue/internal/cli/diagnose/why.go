package diagnose

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/emcue-mq/emcue/cmd/emcue/internal/tool"
	"github.com/emcue-mq/emcue/internal/admin/mqsc"
	"github.com/emcue-mq/emcue/internal/admin/report"
	"github.com/emcue-mq/emcue/internal/mq"
)

// actions are the questions that why takes, each under its own flag.
var actions = []struct{ flag, verb, target string }{
	{"sub", "subscribe to", "TOPIC"}, {"pub", "publish to", "TOPIC"}, {"put", "put to", "QUEUE"}, {"get", "get from", "QUEUE"},
}

type why struct {
	reportFlags
	connection connection
	user       string
	count      int
	fix        bool
}

func whyCommand() *cobra.Command {
	var w why
	command := w.addTo(&cobra.Command{
		Use:   "why [--user USER {--sub|--pub TOPIC | --put|--get QUEUE | --channel CHANNEL}]",
		Short: "Explain the latest 2035 refusals, or whether a user's call would be allowed",
		Long: "Explain the latest 2035 refusals, or whether a user's call would be allowed, and print the narrowest fix.\n\n" +
			"A question exits with 0 if the call would be allowed, 1 if it would be refused with 2035, and 2 for anything else.",
		Example: "  emcue why\n  emcue why -m QM1 -n 20\n  emcue why --user alice --sub Price/Fruit/Apples\n" +
			"  emcue why --user alice --put ORDERS --fix | runmqsc\n  emcue why --user alice --channel APP.SVRCONN --address 192.0.2.7 --with-password\n" +
			"  emcue why --peer GW --channel GW.TO.BO --address 192.0.2.8",
		Args: cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error { return w.run(command) },
	})
	flags := command.Flags()
	flags.StringVar(&w.user, "user", "", "ask about `USER`")
	flags.IntVarP(&w.count, "count", "n", 5, "show the latest `N` refusals")
	flags.BoolVar(&w.fix, "fix", false, "print only the fix, as MQSC; with no question, that of the latest refusal that still stands")
	w.connection.addFlags(command)
	questions := []string{"channel"}
	for _, action := range actions {
		flags.String(action.flag, "", fmt.Sprintf("ask whether the user may %s `%s`", action.verb, action.target))
		questions = append(questions, action.flag)
	}
	command.MarkFlagsMutuallyExclusive(append(questions, "count")...)
	command.MarkFlagsMutuallyExclusive("fix", "json")
	command.MarkFlagsMutuallyExclusive("fix", "count")
	return command
}

func (w *why) run(command *cobra.Command) error {
	flags := command.Flags()
	if flags.Changed("channel") {
		return w.forecastConnection(command)
	}
	if at := slices.IndexFunc(connectionFlags, flags.Changed); at >= 0 {
		return fmt.Errorf("--%s needs --channel", connectionFlags[at])
	}
	for _, action := range actions {
		if flag := flags.Lookup(action.flag); flag.Changed {
			if w.user == "" || flag.Value.String() == "" {
				return fmt.Errorf("a question needs a user and a %s, as in: emcue why --user alice --%s %s", strings.ToLower(action.target), action.flag, action.target)
			}
			return w.forecast(command, action.flag, action.verb, flag.Value.String())
		}
	}
	if flags.Changed("user") {
		return errors.New("--user needs one of --sub, --pub, --put and --get, or --channel")
	}
	if w.count < 1 {
		return fmt.Errorf("-n takes 1 or more, not %d", w.count)
	}
	return w.latest(command)
}

func (w *why) forecast(command *cobra.Command, action, verb, target string) error {
	var f report.Forecast
	err := w.ask(command, fmt.Sprintf("EMCUE WHY USER(%s) ACTION(%s) TARGET(%s)", mqsc.Quote(w.user), action, mqsc.Quote(target)), &f)
	if err != nil {
		return err
	}
	draw := func(p *page) { p.forecast(&f, verb) }
	if w.fix {
		draw = script(command, f.Fix)
	}
	err = w.show(command, f, draw)
	switch {
	case err != nil || f.Allowed:
		return err
	case f.Reason == mq.MQRC_NOT_AUTHORIZED:
		return tool.ErrNo
	}
	return fmt.Errorf("the call would fail with %s, which no grant cures", reasonText(f.Reason))
}

func (w *why) latest(command *cobra.Command) error {
	var answer report.Refusals
	if err := w.ask(command, "EMCUE WHY", &answer); err != nil {
		return err
	}
	if w.fix { // for one refusal only, or a pipe to runmqsc would grant whatever anybody had tried
		var fix *report.Fix
		if i := slices.IndexFunc(answer.Refusals, func(r report.Refusal) bool { return !r.AllowedNow }); i >= 0 {
			fix = answer.Refusals[i].Fix
		}
		return w.show(command, answer, script(command, fix))
	}
	older := max(0, len(answer.Refusals)+len(answer.Connections)-w.count)
	for range older {
		calls, connections := len(answer.Refusals)-1, len(answer.Connections)-1
		if calls < 0 || connections >= 0 && answer.Connections[connections].Time.Before(answer.Refusals[calls].Time) {
			answer.Connections = answer.Connections[:connections]
		} else {
			answer.Refusals = answer.Refusals[:calls]
		}
	}
	return w.show(command, answer, func(p *page) { p.refusals(&answer, older) })
}

// script lays out a fix for runmqsc. Its warning also goes to standard error, because a pipe would hide the comment.
func script(command *cobra.Command, fix *report.Fix) func(*page) {
	return func(p *page) {
		if fix == nil {
			tool.Note(command, "there is nothing to grant")
			return
		}
		if fix.Warning != "" {
			tool.Note(command, "warning: "+fix.Warning)
			p.line("* Warning: %s", fix.Warning)
		}
		p.commands("", fix.MQSC)
	}
}
