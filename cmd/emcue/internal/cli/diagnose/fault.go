package diagnose

import (
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/emcue-mq/emcue/cmd/emcue/internal/tool"
	"github.com/emcue-mq/emcue/internal/admin/fault"
)

const faultExamples = `  emcue fault add --verb put --queue DEV.QUEUE.1 --reason 2053 --count 3
  emcue fault add --verb put --topic 'dev/#' --skip 10 --reason MQRC_PUBLICATION_FAILURE
  emcue fault add --verb get --program 'orders*' --delay 2s --always
  emcue fault add --verb commit --break after
  emcue fault add --channel GW.TO.BO --break after
  emcue run -- sh -c 'emcue fault add --verb conn --reason 2059; ./program'`

// faultFlags are the flags that all of fault's commands have.
type faultFlags struct {
	tool.Flags
	json bool
}

func faultCommand() *cobra.Command {
	var flags faultFlags
	list := &cobra.Command{
		Use: "list", Short: "List the faults that have calls left to hit", Args: cobra.NoArgs, Example: "  emcue fault list --json",
		RunE: flags.sending(func() string { return fault.ListCommand }, func(answer *fault.List) string {
			if len(answer.Faults) == 0 {
				return answer.QueueManager + " has no faults.\n"
			}
			return describeFaults(answer)
		}),
	}
	command := &cobra.Command{
		Use:   "fault",
		Short: "Make a program's calls fail, wait or lose their connection, or break a channel, to test it",
		Long: "Make a program's calls fail, wait or lose their connection, to test it. A message channel can be stopped, delayed and cut.\n" +
			"The queue manager must come from emcue run, or from emcue serve --allow-faults.",
		Example: faultExamples + "\n  emcue fault list\n  emcue fault clear",
		Args:    cobra.NoArgs,
		RunE:    func(*cobra.Command, []string) error { return errors.New("say add, list or clear") },
	}
	flags.AddTo(command)
	command.PersistentFlags().BoolVar(&flags.json, "json", false, "print JSON")
	command.AddCommand(flags.addCommand(), list, flags.clearCommand())
	return command
}

func (flags *faultFlags) addCommand() *cobra.Command {
	var (
		f      fault.Fault
		reason string
		always bool
	)
	command := &cobra.Command{
		Use: "add", Short: "Add a fault", Example: faultExamples, Args: cobra.NoArgs,
		PreRunE: func(command *cobra.Command, _ []string) (err error) {
			if always {
				f.Count = fault.Always
			}
			if command.Flags().Changed("reason") {
				if f.Reason, err = fault.ParseReason(reason); err != nil {
					return err
				}
			}
			return f.Check()
		},
		RunE: flags.sending(func() string { return f.AddCommand() }, describeFaults),
	}
	set := command.Flags()
	set.SortFlags = false
	set.StringVar(&f.Verb, "verb", "", "hit calls of this `VERB`: "+strings.ToLower(strings.ReplaceAll(strings.Join(fault.Verbs(), ", "), "MQ", "")))
	set.StringVar(&f.Queue, "queue", "", "only calls on, or leading to, the queue `NAME`, which may hold * and ?")
	set.StringVar(&f.Topic, "topic", "", "only calls on the topic `STRING`, which may hold + and #")
	set.StringVar(&f.Program, "program", "", "only calls by the program `NAME`, which may hold * and ?")
	set.StringVar(&f.Channel, "channel", "", "hit the batches of the message channel `NAME`, which may hold * and ?, in place of calls")
	set.IntVar(&f.Skip, "skip", 0, "let `N` matching calls through first")
	set.IntVarP(&f.Count, "count", "n", 1, "hit `N` calls")
	set.BoolVar(&always, "always", false, "hit every call until the fault is cleared")
	set.StringVar(&reason, "reason", "", "fail with this `REASON`, such as 2053 or MQRC_Q_FULL")
	set.DurationVar(&f.Delay, "delay", 0, "wait this `LONG` first, such as 250ms")
	set.StringVar(&f.Break, "break", "", "break the connection `before|after` the call runs, or the receiver commits the batch")
	set.BoolVar(&f.Stop, "stop", false, "stop the channel before the batch, until START CHANNEL")
	command.MarkFlagsMutuallyExclusive("count", "always")
	return command
}

func (flags *faultFlags) clearCommand() *cobra.Command {
	text := fault.ClearCommand
	return &cobra.Command{
		Use: "clear [ID]", Short: "Remove one fault, or all", Args: cobra.MaximumNArgs(1), Example: "  emcue fault clear\n  emcue fault clear 2",
		PreRunE: func(_ *cobra.Command, args []string) error {
			if len(args) == 0 {
				return nil
			}
			id, err := strconv.ParseInt(args[0], 10, 32)
			if err != nil || id < 1 {
				return fmt.Errorf("%q is not the number of a fault; emcue fault list shows them", args[0])
			}
			text = fault.RemoveCommand(int32(id))
			return nil
		},
		RunE: flags.sending(func() string { return text }, func(answer *fault.List) string {
			return fmt.Sprintf("Faults removed: %d.\n", len(answer.Faults))
		}),
	}
}

// sending sends a command about faults, and prints its answer.
func (flags *faultFlags) sending(text func() string, describe func(*fault.List) string) func(*cobra.Command, []string) error {
	return flags.Connected(func(_ *cobra.Command, connection *tool.Connection, _ []string) (string, error) {
		response, err := connection.Run(text())
		if err != nil || flags.json {
			return response, err
		}
		var answer fault.List
		err = tool.Decode(response, &answer)
		return describe(&answer), err
	})
}

func describeFaults(answer *fault.List) string {
	var lines strings.Builder
	for _, f := range answer.Faults {
		fmt.Fprintf(&lines, "Fault %d: %s.", f.ID, f.String())
		if f.Hits > 0 {
			fmt.Fprintf(&lines, " Hits so far: %d.", f.Hits)
		}
		lines.WriteString("\n")
	}
	return lines.String()
}
