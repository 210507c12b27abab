package diagnose

import (
	"encoding/hex"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/emcue-mq/emcue/cmd/emcue/internal/tool"
	"github.com/emcue-mq/emcue/internal/admin/report"
	"github.com/emcue-mq/emcue/internal/text"
)

func subsCommand() *cobra.Command {
	return reporting(&cobra.Command{
		Use:     "subs",
		Short:   "List subscriptions, with who chooses the CorrelId of each and the program that made it",
		Example: "  emcue subs\n  emcue subs -m QM1 --json",
		Args:    cobra.NoArgs,
	}, func([]string) string { return "EMCUE SUBS" }, (*page).subscriptions)
}

func (p *page) subscriptions(answer *report.Subscriptions) {
	if len(answer.Subscriptions) == 0 {
		p.line("%s has no subscriptions.", answer.QueueManager)
		return
	}
	rows := [][]string{{"NAME", "TOPIC", "QUEUE", "DURABLE", "USER", "MADE BY", "CORRELID"}}
	for _, s := range answer.Subscriptions {
		name, queue, durable := "-", s.Queue, "no"
		if s.Name != "" {
			name = tool.Plain(s.Name)
		}
		if s.Managed {
			queue = "(managed)"
		}
		if s.Durable {
			durable = "yes"
		}
		rows = append(rows, []string{name, tool.Plain(s.Topic), queue, durable, tool.Plain(s.User), maker(&s), correlIDText(&s)})
	}
	p.table("", rows)
}

func maker(s *report.Subscription) string {
	if s.Program == "" {
		return "DEFINE SUB"
	}
	return tool.Plain(s.Program)
}

func correlIDText(s *report.Subscription) string {
	switch s.CorrelIDPattern {
	case report.ByPublisher:
		return "the publisher's"
	case report.Generated:
		return "generated: " + s.CorrelID
	}
	id := s.CorrelID
	if octets, err := hex.DecodeString(id); err == nil {
		if shown := strings.TrimRight(string(octets), "\x00"); text.Printable(shown) {
			id = strconv.Quote(shown)
		}
	}
	return "set by the subscriber: " + id
}
