package diagnose

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/emcue-mq/emcue/cmd/emcue/internal/cli/messages"
	"github.com/emcue-mq/emcue/cmd/emcue/internal/tool"
	"github.com/emcue-mq/emcue/internal/admin/report"
	"github.com/emcue-mq/emcue/internal/mq"
)

// highestLevel is the most that a priority or a PubLevel can be.
const highestLevel = 9

type route struct {
	reportFlags
	question                  report.RouteQuestion
	persistent, nonPersistent bool
	priority                  int32
}

func routeCommand() *cobra.Command {
	var r route
	command := r.addTo(&cobra.Command{
		Use:   "route {QUEUE | --topic TOPIC}",
		Short: "Show where a message would go, and what blocks its way",
		Long: "Show where a message would go, and what blocks its way. Nothing is sent or changed.\n\n" +
			"It exits with 0 if nothing blocks the way, 1 if something does or nobody would get the message, and 2 if it cannot ask.",
		Example: "  emcue route ORDERS\n  emcue route ORDERS --to-qmgr BO --user alice\n  emcue route --topic Price/Fruit/Apples -p region=EU",
		Args:    cobra.MaximumNArgs(1),
		RunE:    r.run,
	})
	flags, q := command.Flags(), &r.question
	flags.StringVar(&q.Topic, "topic", "", "follow a publication on `TOPIC`")
	flags.StringVar(&q.QMgr, "to-qmgr", "", "the queue is on `QMGR`, as ObjectQMgrName says")
	flags.StringVar(&q.User, "user", "", "also check the authority of `USER` to put")
	flags.BoolVar(&r.persistent, "persistent", false, "the message is persistent, whatever DEFPSIST says")
	flags.BoolVar(&r.nonPersistent, "non-persistent", false, "the message is not persistent")
	flags.Int32Var(&r.priority, "priority", 0, "the message has the priority `N`, whatever DEFPRTY says")
	flags.IntVar(&q.Message.Length, "length", 0, "the message has `N` bytes of data")
	flags.Int32Var(&q.Message.PubLevel, "pub-level", highestLevel, "the publication has the PubLevel `N`")
	messages.AddPropertyFlag(command, &q.Message.Properties)
	command.MarkFlagsMutuallyExclusive("persistent", "non-persistent")
	command.MarkFlagsMutuallyExclusive("topic", "to-qmgr")
	return command
}

func (r *route) complete(command *cobra.Command, args []string) error {
	q := &r.question
	if len(args) > 0 {
		q.Queue = args[0]
	}
	if r.persistent || r.nonPersistent {
		q.Message.Persistent = &r.persistent
	}
	if command.Flags().Changed("priority") {
		q.Message.Priority = &r.priority
	}
	switch {
	case (q.Queue == "") == (q.Topic == ""):
		return errors.New("name one queue, or give --topic")
	case q.Queue != "" && !mq.ValidName(q.Queue):
		return fmt.Errorf("%.60q cannot name a queue; for a topic string, give --topic", q.Queue)
	case min(r.priority, q.Message.PubLevel) < 0 || max(r.priority, q.Message.PubLevel) > highestLevel:
		return fmt.Errorf("--priority and --pub-level take 0 to %d", highestLevel)
	case q.Message.Length < 0 || q.Message.Length > mq.MaxMessageLength:
		return fmt.Errorf("--length takes 0 to %d", mq.MaxMessageLength)
	}
	return nil
}

func (r *route) run(command *cobra.Command, args []string) error {
	if err := r.complete(command, args); err != nil {
		return err
	}
	connection, err := r.target.Connect(command)
	if err != nil {
		return err
	}
	defer connection.Close()
	answer, err := askRoute(connection, &r.question)
	if err != nil {
		return err
	}
	f := newFollower(connection.Local())
	defer f.close()
	f.follow(answer.Way, nil)
	judge(&answer)
	if err := r.show(command, answer, func(p *page) { p.route(&answer) }); err != nil || answer.Arrives {
		return err
	}
	return tool.ErrNo
}

// outcome is what the ways that a message takes come to.
type outcome struct {
	blocks, unknown int
	// ends are the steps, each a queue, at which it comes to rest.
	ends []*report.Step
}

func outcomeOf(way *report.Step) (o outcome) {
	way.Walk(func(s *report.Step) {
		o.blocks += len(s.Blocks)
		if s.Unknown != "" {
			o.unknown++
		} else if s.Kind == report.StepQueue || s.Kind == report.StepModel {
			o.ends = append(o.ends, s)
		}
	})
	return o
}

func judge(answer *report.Route) {
	o := outcomeOf(answer.Way)
	answer.Arrives, answer.Complete = o.blocks == 0 && len(o.ends)+o.unknown > 0, o.unknown == 0
}
