// Package cli is the command line: emcue's own commands, and the table that leads to IBM's.
package cli

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"github.com/emcue-mq/emcue/cmd/emcue/internal/cli/amqsevt"
	"github.com/emcue-mq/emcue/cmd/emcue/internal/cli/authority"
	"github.com/emcue-mq/emcue/cmd/emcue/internal/cli/control"
	"github.com/emcue-mq/emcue/cmd/emcue/internal/cli/dmpmqcfg"
	"github.com/emcue-mq/emcue/cmd/emcue/internal/cli/everyday"
	"github.com/emcue-mq/emcue/cmd/emcue/internal/cli/layout"
	"github.com/emcue-mq/emcue/cmd/emcue/internal/cli/mqrc"
	"github.com/emcue-mq/emcue/cmd/emcue/internal/cli/runmqsc"
	"github.com/emcue-mq/emcue/cmd/emcue/internal/cli/runmqtrm"
	"github.com/emcue-mq/emcue/internal/client"
)

// linkedCommand is one of IBM's commands. It parses its own arguments, in IBM's manner.
type linkedCommand struct {
	name, summary string
	main          func(args []string, stdin io.Reader, stdout, stderr io.Writer) int
}

// linkedCommands are installed as links to the emcue binary, and are its subcommands too.
var linkedCommands = []linkedCommand{
	{"amqsevt", "Print event messages", amqsevt.Main},
	{"chkmqhealthy", "Check that a container's queue manager has not ended", control.CheckHealthy},
	{"chkmqready", "Check that a container's queue manager is listening", control.CheckReady},
	{"chkmqstarted", "Check that a container's queue manager has started", control.CheckStarted},
	{"crtmqm", "Create a queue manager", control.Create},
	{"dltmqm", "Delete a queue manager", control.Delete},
	{"dmpmqaut", "Print authority records", authority.Dump},
	{"dmpmqcfg", "Print a queue manager's definitions as MQSC", dmpmqcfg.Main},
	{"dspmq", "List queue managers", control.Display},
	{"dspmqaut", "Show what a user or group may do to an object", authority.Display},
	{"dspmqver", "Show the version", control.Version},
	{"endmqlsr", "Stop a queue manager's listeners", control.EndListeners},
	{"endmqm", "End a queue manager", control.End},
	{"mqrc", "Name a reason code, and give its usual cause", mqrc.Main},
	{"runmqlsr", "Listen for clients until stopped", control.Listen},
	{"runmqsc", "Run MQSC commands", runmqsc.Main},
	{"runmqtrm", "Start programs when their queues need them", runmqtrm.Main},
	{"setmqaut", "Grant or revoke authority", authority.Set},
	{"strmqm", "Start a queue manager in the background", control.Start},
}

// The exit statuses of emcue's own commands.
const (
	statusFailed = 1
	statusUsage  = 2
)

// exit ends a command with a status. Any other error that reaches Main comes from parsing the command line.
type exit struct {
	status int
	cause  error // nil if there is nothing more to say
}

func (e exit) Error() string { return fmt.Sprintf("exit status %d: %v", e.status, e.cause) }

// failed gives an error, if there is one, the ordinary failure status.
func failed(cause error) error {
	if cause == nil {
		return nil
	}
	return exit{statusFailed, cause}
}

// Main runs the command that argv names, and returns its exit status.
func Main(argv []string) int {
	if len(argv) == 0 {
		argv = []string{"emcue"}
	}
	client.MarkAsTool()
	calledAs := filepath.Base(argv[0])
	if i := slices.IndexFunc(linkedCommands, func(c linkedCommand) bool { return c.name == calledAs }); i >= 0 {
		return linkedCommands[i].main(argv[1:], os.Stdin, os.Stdout, os.Stderr)
	}
	root := rootCommand()
	root.SetArgs(argv[1:])
	command, err := root.ExecuteC()
	if err == nil {
		return 0
	}
	ending, ok := errors.AsType[exit](err)
	if !ok {
		ending = exit{statusUsage, fmt.Errorf("%w\nSee '%s --help'", err, command.CommandPath())}
		if command.Name() == "run" {
			ending.status = statusRunFailed
		}
	}
	if ending.cause != nil {
		report(command, ending.cause)
	}
	return ending.status
}

// report writes one message to standard error, under the command's name. It may quote an argument or a file's name.
func report(command *cobra.Command, message any) {
	command.PrintErrf("%s: %s\n", command.CommandPath(), layout.Lines(fmt.Sprint(message)))
}

const firstSteps = `  emcue run -- ./app                  # your program, with a throwaway queue manager
  emcue run -- bash                   # or a shell, in which to try these:
  emcue put DEV.QUEUE.1 hello
  emcue get DEV.QUEUE.1`

func rootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:           "emcue",
		Short:         "Run programs written for IBM MQ with no IBM software. emcue is independent of IBM.",
		Example:       firstSteps,
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	cobra.EnableCommandSorting = false // help has each group's most used first
	addGroup := func(title string, commands ...*cobra.Command) {
		root.AddGroup(&cobra.Group{ID: title, Title: title})
		for _, command := range commands {
			command.GroupID = title
			root.AddCommand(command)
		}
	}
	addGroup("Commands to run a queue manager:", runCommand(), serveCommand(), envCommand())
	addGroup("Commands to send and read messages:", everydayCommands()...)
	addGroup("Commands to debug and test:", slices.Concat([]*cobra.Command{doctorCommand()}, inspectCommands(), []*cobra.Command{traceCommand(), faultCommand()})...)
	addGroup("Commands to administer:", append([]*cobra.Command{userCommand()}, backupCommands()...)...)
	var linked []*cobra.Command
	for _, command := range linkedCommands {
		linked = append(linked, command.subcommand())
	}
	addGroup("IBM MQ's commands, which also run under their own names:", linked...)
	everyday.CompleteNames(root)
	server := linkedCommand{name: control.ServerCommand, main: control.Server}.subcommand()
	server.Hidden = true
	root.AddCommand(server, linksCommand())
	return root
}

func (c linkedCommand) subcommand() *cobra.Command {
	command := &cobra.Command{
		Use:                c.name,
		Short:              c.summary,
		DisableFlagParsing: true,
		RunE: func(_ *cobra.Command, args []string) error {
			return exit{status: c.main(args, os.Stdin, os.Stdout, os.Stderr)}
		},
	}
	command.SetHelpFunc(func(*cobra.Command, []string) { c.main([]string{"-?"}, os.Stdin, os.Stdout, os.Stderr) })
	return command
}

func linksCommand() *cobra.Command {
	return &cobra.Command{
		Use:    "links",
		Short:  "Print the names to install as links to emcue",
		Hidden: true,
		Args:   cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			for _, linked := range linkedCommands {
				if _, err := fmt.Fprintln(command.OutOrStdout(), linked.name); err != nil {
					return failed(err)
				}
			}
			return nil
		},
	}
}
