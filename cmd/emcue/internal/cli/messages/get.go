package messages

import (
	"context"
	"errors"
	"fmt"
	"io"
	"time"

	"github.com/spf13/cobra"

	"github.com/emcue-mq/emcue/cmd/emcue/internal/tool"
	"github.com/emcue-mq/emcue/internal/mq"
	"github.com/emcue-mq/emcue/internal/text"
)

const outputHelp = `A terminal shows the data as text, with escapes for the rest. A file or pipe gets its exact bytes,
and a line feed after each message unless only one was asked for.`

func getCommand() *cobra.Command {
	var (
		r           reader
		all, follow bool
	)
	command := connect(&cobra.Command{
		Use:   "get QUEUE",
		Short: "Take messages off a queue",
		Long: "Take the next message off a queue, or several. Each is removed only once it has been written.\n\n" + outputHelp +
			"\n\nThe exit status is 1 if there was no message, or fewer than --count.",
		Example: `  emcue get DEV.QUEUE.1
  emcue get ORDERS > order.xml
  emcue get ANSWERS --correl-id q17 --wait 30s
  emcue get ORDERS --all --selector "region = 'EU'" --json > eu.jsonl
  emcue get DEV.QUEUE.1 --follow`,
		Args:              queueFirst(false),
		ValidArgsFunction: firstArgument(queueNames),
	}, func(s *session, args []string) error {
		if r.count == 0 && !all && !follow {
			r.count = 1
		}
		if follow && !s.command.Flags().Changed("wait") {
			r.wait = mq.MQWI_UNLIMITED
		}
		r.options = mq.MQGMO_SYNCPOINT
		queue, err := r.open(s, args[0], mq.MQOO_INPUT_AS_Q_DEF)
		if err != nil {
			return err
		}
		ctx, stop := interruptible()
		defer stop()
		return r.receive(ctx, queue)
	})
	r.addFlags(command, "take `N` messages")
	r.addMatchFlags(command)
	command.Flags().BoolVarP(&all, "all", "a", false, "take messages until there are no more")
	command.Flags().BoolVarP(&follow, "follow", "f", false, "take messages as they come, until interrupted")
	command.MarkFlagsMutuallyExclusive("all", "count")
	return command
}

// reader is one run of get, sub or browse.
type reader struct {
	request
	view
	// count is 0 for no limit.
	count    int
	selector string
	printed  int
}

func (r *reader) addFlags(command *cobra.Command, countUsage string) {
	set := command.Flags()
	set.VarP(countFlag(&r.count), "count", "n", countUsage)
	set.VarP(timeFlag(&r.wait, time.Millisecond, 0), "wait", "w", "wait up to `TIME` for each message: 5s, for example, or forever")
	set.StringVarP(&r.selector, "selector", "s", "", "only messages whose properties meet the `CONDITION`, such as \"size > 2\"")
	r.view.addFlags(command)
}

func (r *reader) addMatchFlags(command *cobra.Command) {
	command.Flags().Var(idFlag(&r.correlID), "correl-id", "only messages with the CorrelId `ID`: text, or 48 hexadecimal digits")
	command.Flags().Var(idFlag(&r.msgID), "msg-id", "only messages with the MsgId `ID`")
}

func (r *reader) open(s *session, name string, options int32) (*object, error) {
	od := queueOD(name)
	od.SelectionString.Text = r.selector
	return s.open(od, options)
}

// receive is read, for the commands that fall short if too little comes.
func (r *reader) receive(ctx context.Context, source *object) error {
	if err := r.read(ctx, source); err != nil {
		return err
	}
	switch s := source.s; {
	case r.printed == r.count && r.count > 0, r.count == 0 && (r.printed > 0 || ctx.Err() != nil):
		return nil
	case r.printed > 0:
		s.note("got only %d of %d messages", r.printed, r.count)
	case r.namesTopic:
		s.note("no publication came")
	case r.wait == 0 && r.narrowed():
		s.note("no message on %s matches; --wait waits for one", source.title)
	case r.wait == 0:
		s.note("no message on %s; --wait waits for one", source.title)
	default:
		s.note("no message came")
	}
	return tool.ErrNo
}

func (r *reader) narrowed() bool {
	return r.selector != "" || r.msgID != mq.ID{} || r.correlID != mq.ID{}
}

// read prints messages until there are enough or no more, or ctx ends. What it does not commit, the session backs out.
func (r *reader) read(ctx context.Context, source *object) error {
	s, out := source.s, newOutput(source.s.command.OutOrStdout())
	r.terminal, r.single = tool.IsTerminal(s.command.OutOrStdout()), r.count == 1
	removes := r.options&mq.MQGMO_SYNCPOINT != 0
	for (r.count == 0 || r.printed < r.count) && ctx.Err() == nil {
		m, err := source.get(ctx, r.request)
		if m == nil {
			return err
		}
		if warning := r.prepare(m); warning != mq.OK {
			s.note("message %d is not converted: %s: %s", r.printed+1, reasonText(warning.Reason), text.Line(warning.Why))
		}
		number := r.printed + 1
		err = out.write(ctx, func(w io.Writer) error { return r.print(w, number, m) })
		if err == nil && removes {
			err = out.settle(ctx, m.md.Persistence == mq.MQPER_PERSISTENT)
		}
		switch {
		case errors.Is(err, errInterrupted) && removes:
			s.note("interrupted, so message %d stays on its queue", number)
			return tool.ErrNo
		case errors.Is(err, errInterrupted):
			return nil
		case err != nil && removes:
			return fmt.Errorf("message %d stays on its queue, because it could not be written: %w", number, err)
		case err != nil:
			return err
		case removes:
			if err := s.commit(); err != nil {
				return fmt.Errorf("message %d was written, but may also still be on its queue: %w", number, err)
			}
		}
		r.printed++
	}
	return nil
}
