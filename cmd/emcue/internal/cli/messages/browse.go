package messages

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/emcue-mq/emcue/cmd/emcue/internal/tool"
	"github.com/emcue-mq/emcue/internal/mq"
)

// glanceLength is how much of each message a list reads, so that long ones do not slow it.
const glanceLength = 1024

func browseCommand() *cobra.Command {
	var r reader
	command := connect(&cobra.Command{
		Use:   "browse QUEUE",
		Short: "Show the messages on a queue, and leave them there",
		Long: "Show the messages on a queue, and leave them there.\n\n" +
			"A terminal shows a line about each. A file or pipe gets their exact bytes, as from get.",
		Example: `  emcue browse DEV.QUEUE.1
  emcue browse ORDERS --full --count 1
  emcue browse ORDERS --list | less
  emcue browse ORDERS --selector "region = 'EU'" --json`,
		Args:              queueFirst(false),
		ValidArgsFunction: firstArgument(queueNames),
	}, func(s *session, args []string) error {
		r.list = r.list || tool.IsTerminal(s.command.OutOrStdout()) && !r.json && !r.full && !r.lines && !r.raw
		r.options = mq.MQGMO_BROWSE_NEXT
		if r.list {
			r.glance, r.convert = glanceLength, false
		}
		queue, err := r.open(s, args[0], mq.MQOO_BROWSE)
		if err != nil {
			return err
		}
		err = r.read(context.Background(), queue)
		switch {
		case err != nil || r.printed > 0:
		case r.narrowed():
			s.note("no message on %s matches", queue.title)
			return tool.ErrNo
		default:
			s.chat("no messages on %s", queue.title)
		}
		return err
	})
	r.addFlags(command, "show at most `N` messages")
	r.addMatchFlags(command)
	command.Flags().BoolVar(&r.list, "list", false, "print a line about each message, even to a file or pipe")
	command.MarkFlagsMutuallyExclusive("list", "json", "full", "lines", "raw")
	return command
}
