package diagnose

import (
	"bytes"
	"errors"
	"fmt"
	"math"
	"os"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/emcue-mq/emcue/cmd/emcue/internal/tool"
	"github.com/emcue-mq/emcue/internal/admin/activity"
	"github.com/emcue-mq/emcue/internal/admin/mqsc"
)

// tracer is one run of trace.
type tracer struct {
	program, channel string
	pid, count       int
	json             bool

	command    *cobra.Command
	connection *tool.Connection
	id         int32
	printed    int
}

func traceCommand() *cobra.Command {
	var (
		t     tracer
		flags tool.Flags
	)
	command := &cobra.Command{
		Use:   "trace [PROGRAM]",
		Short: "Print each MQI call of a program, with its options and result, until interrupted",
		Long: "Print each MQI call of a program, with its options and result, until interrupted.\n" +
			"MQCB, MQCTL and the message handle verbs stay in the library, and are not shown. A callback's consumer appears as MQGET calls.",
		Example: "  emcue trace amqssub\n  emcue trace 'orders*' | grep MQSO_SET_CORREL_ID\n" +
			"  emcue trace --pid 4242 --json\n  emcue trace --channel DEV.APP.SVRCONN --count 100",
		Args:    cobra.MaximumNArgs(1),
		PreRunE: t.takeArguments,
		RunE: flags.Connected(func(command *cobra.Command, connection *tool.Connection, _ []string) (string, error) {
			t.command, t.connection = command, connection
			return "", t.run()
		}),
	}
	flags.AddTo(command)
	set := command.Flags()
	set.StringVar(&t.program, "program", "", "only the program `NAME`, which may hold * and ?; the same as the argument")
	set.IntVar(&t.pid, "pid", 0, "only the local process `PID`")
	set.StringVar(&t.channel, "channel", "", "only clients on the channel `NAME`, which may hold * and ?")
	set.IntVarP(&t.count, "count", "n", 0, "end after `N` calls")
	set.BoolVar(&t.json, "json", false, "print a line of JSON for each call")
	command.MarkFlagsMutuallyExclusive("pid", "channel")
	return command
}

func (t *tracer) takeArguments(command *cobra.Command, args []string) error {
	switch changed := command.Flags().Changed; {
	case changed("pid") && (t.pid < 1 || t.pid > math.MaxInt32):
		return fmt.Errorf("%d is not a process id", t.pid)
	case changed("count") && t.count < 1:
		return errors.New("--count must be at least 1")
	case len(args) == 1 && changed("program"):
		return errors.New("name the program once")
	case len(args) == 1:
		t.program = args[0]
	}
	return nil
}

func (t *tracer) run() error {
	interrupted, stop := tool.Interruptible(os.Interrupt, syscall.SIGTERM)
	defer stop()
	if err := t.start(); err != nil {
		return err
	}
	defer func() { _, _ = t.connection.Run(fmt.Sprintf("EMCUE ENDTRACE ID(%d)", t.id)) }() // if that fails, the trace lapses
	// After a signal, the calls made so far are still printed, though a busy program may never let them run out.
	for partingReads := 64; partingReads > 0; {
		parting := interrupted.Err() != nil
		var batch activity.Batch
		err := t.connection.Ask(fmt.Sprintf("EMCUE GETTRACE ID(%d)", t.id), &batch)
		if err == nil {
			err = t.print(batch.Entries)
		}
		switch {
		case err != nil || t.finished():
			return err
		case parting && !batch.More:
			return nil
		case batch.Ending && !batch.More:
			tool.Note(t.command, "queue manager "+batch.QueueManager+" is ending")
			return nil
		case parting || batch.Ending:
			partingReads--
		case batch.Lapsed:
			tool.Note(t.command, "the output was not read for so long that the trace lapsed; the calls since then are missing")
			if err := t.start(); err != nil {
				return err
			}
		}
	}
	tool.Note(t.command, "ended before the latest calls were printed")
	return nil
}

func (t *tracer) finished() bool { return t.count > 0 && t.printed == t.count }

func (t *tracer) start() error {
	text := "EMCUE TRACE"
	if t.program != "" {
		text += " PROGRAM(" + mqsc.Quote(t.program) + ")"
	}
	if t.channel != "" {
		text += " CHANNEL(" + mqsc.Quote(t.channel) + ")"
	}
	if t.pid != 0 {
		text += fmt.Sprintf(" PID(%d)", t.pid)
	}
	var batch activity.Batch
	err := t.connection.Ask(text, &batch)
	if err == nil {
		t.id = batch.ID
		tool.Note(t.command, "tracing calls to "+batch.QueueManager+"; Ctrl-C ends it")
	}
	return err
}

func (t *tracer) print(entries []activity.Entry) error {
	var out bytes.Buffer
	for _, entry := range entries {
		if t.finished() {
			break
		}
		if err := t.layOut(&out, entry); err != nil {
			return err
		}
		out.WriteByte('\n')
		if entry.Call != nil {
			t.printed++
		}
	}
	_, err := out.WriteTo(t.command.OutOrStdout())
	return err
}

func (t *tracer) layOut(out *bytes.Buffer, entry activity.Entry) error {
	switch {
	case t.json:
		line, err := tool.JSONLine(entry)
		out.Write(line)
		return err
	case entry.Call == nil:
		fmt.Fprintf(out, "... calls dropped here, because they came faster than they were read: %d", entry.Dropped)
	default:
		out.WriteString(entry.Line())
	}
	return nil
}
