// Package cli is the table of commands, and their help. Each folder in it holds one group of commands:
// ibm has those that IBM MQ also has, and server, messages, diagnose and backup have emcue's own.
// What several groups need lies beside cli: tool, daemon, install and describe.
package cli

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"github.com/emcue-mq/emcue/cmd/emcue/internal/cli/backup"
	"github.com/emcue-mq/emcue/cmd/emcue/internal/cli/diagnose"
	"github.com/emcue-mq/emcue/cmd/emcue/internal/cli/ibm/amqsevt"
	"github.com/emcue-mq/emcue/cmd/emcue/internal/cli/ibm/authority"
	"github.com/emcue-mq/emcue/cmd/emcue/internal/cli/ibm/control"
	"github.com/emcue-mq/emcue/cmd/emcue/internal/cli/ibm/dmpmqcfg"
	"github.com/emcue-mq/emcue/cmd/emcue/internal/cli/ibm/mqrc"
	"github.com/emcue-mq/emcue/cmd/emcue/internal/cli/ibm/runmqsc"
	"github.com/emcue-mq/emcue/cmd/emcue/internal/cli/ibm/runmqtrm"
	"github.com/emcue-mq/emcue/cmd/emcue/internal/cli/messages"
	"github.com/emcue-mq/emcue/cmd/emcue/internal/cli/server"
	"github.com/emcue-mq/emcue/cmd/emcue/internal/tool"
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
	{"amqsstop", "Break a process's connections", control.StopProcess.Main},
	{"chkmqhealthy", "Check that a container's queue manager has not ended", control.CheckHealthy.Main},
	{"chkmqready", "Check that a container's queue manager is listening", control.CheckReady.Main},
	{"chkmqstarted", "Check that a container's queue manager has started", control.CheckStarted.Main},
	{"crtmqenv", "List the variables that setmqenv sets", control.ListEnvironment.Main},
	{"crtmqm", "Create a queue manager", control.Create.Main},
	{"dltmqm", "Delete a queue manager", control.Delete.Main},
	{"dmpmqaut", "Print authority records", authority.Dump.Main},
	{"dmpmqcfg", "Print a queue manager's definitions as MQSC", dmpmqcfg.Main},
	{"dspmq", "List queue managers", control.Display.Main},
	{"dspmqaut", "Show what a user or group may do to an object", authority.Display.Main},
	{"dspmqinst", "Show the installation", control.DisplayInstallation.Main},
	{"dspmqver", "Show the version", control.Version.Main},
	{"endmqlsr", "Stop a queue manager's listeners", control.EndListeners.Main},
	{"endmqm", "End a queue manager", control.End.Main},
	{"mqlicense", "Say that there is no license to accept", control.License.Main},
	{"mqlicense.sh", "The same as mqlicense", control.License.Main},
	{"mqrc", "Name a reason code, and give its usual cause", mqrc.Main},
	{"runmqchi", "Start channels from an initiation queue", control.RunInitiator.Main},
	{"runmqchl", "Run a message channel until it ends", control.RunChannel.Main},
	{"runmqlsr", "Listen for clients until stopped", control.Listen.Main},
	{"runmqsc", "Run MQSC commands", runmqsc.Main},
	{"runmqtrm", "Start programs when their queues need them", runmqtrm.Main},
	{"setmqaut", "Grant or revoke authority", authority.Set.Main},
	{"strmqm", "Start a queue manager in the background", control.Start.Main},
}

// Main runs the command that argv names, and returns its exit status.
func Main(argv []string) int {
	if len(argv) == 0 {
		argv = []string{"emcue"}
	}
	client.MarkAsTool()
	calledAs := filepath.Base(argv[0])
	if i := slices.IndexFunc(linkedCommands, func(c linkedCommand) bool { return c.name == calledAs }); i >= 0 {
		client.NameProgram(calledAs)
		return linkedCommands[i].main(argv[1:], os.Stdin, os.Stdout, os.Stderr)
	}
	root := rootCommand()
	root.SetArgs(argv[1:])
	command, err := root.ExecuteC()
	if err == nil {
		return 0
	}
	ending, ok := errors.AsType[tool.Exit](err)
	if !ok {
		ending = tool.Exit{Status: tool.StatusUsage, Cause: fmt.Errorf("%w\nSee '%s --help'", err, command.CommandPath())}
		if command.Name() == "run" {
			ending.Status = server.StatusRunFailed
		}
	}
	if ending.Cause != nil {
		tool.Note(command, ending.Cause)
	}
	return ending.Status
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
	addGroup("Commands to run a queue manager:", server.Commands()...)
	addGroup("Commands to send and read messages:", messages.Commands()...)
	addGroup("Commands to debug and test:", diagnose.Commands()...)
	addGroup("Commands to administer:", append([]*cobra.Command{server.UserCommand()}, backup.Commands()...)...)
	var linked []*cobra.Command
	for _, command := range linkedCommands {
		linked = append(linked, command.subcommand())
	}
	addGroup("IBM MQ's commands, which also run under their own names:", linked...)
	messages.CompleteNames(root)
	for _, internal := range []linkedCommand{{name: control.ServerCommand, main: control.Server.Main}, {name: "setmqenv", main: control.SetEnvironment.Main}} {
		command := internal.subcommand()
		command.Hidden = true
		root.AddCommand(command)
	}
	root.AddCommand(linksCommand())
	return root
}

func (c linkedCommand) subcommand() *cobra.Command {
	command := &cobra.Command{
		Use:                c.name,
		Short:              c.summary,
		DisableFlagParsing: true,
		RunE: func(_ *cobra.Command, args []string) error {
			return tool.Exit{Status: c.main(args, os.Stdin, os.Stdout, os.Stderr)}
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
					return tool.Failed(err)
				}
			}
			return nil
		},
	}
}
