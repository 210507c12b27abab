package cli

import (
	"errors"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/emcue-mq/emcue/cmd/emcue/internal/cli/everyday"
	"github.com/emcue-mq/emcue/cmd/emcue/internal/cli/inspect"
)

// As in grep(1), a script can tell the answer no from a failure to answer.
const (
	statusRefused  = 1
	statusNoAnswer = 2
	// statusClosedPipe is what a shell reports for any other program whose reader has gone.
	statusClosedPipe = 128 + int(syscall.SIGPIPE)
)

func inspectCommands() []*cobra.Command { return answering(inspect.Commands(), inspect.ErrRefused) }

func everydayCommands() []*cobra.Command {
	return answering(everyday.Commands(), everyday.ErrFellShort)
}

// answering gives those exit statuses to commands, and to all below them. no is the error for an answer of no, already printed.
func answering(commands []*cobra.Command, no error) []*cobra.Command {
	for _, command := range commands {
		answering(command.Commands(), no)
		run := command.RunE
		command.RunE = func(command *cobra.Command, args []string) error {
			switch err := run(command, args); {
			case err == nil:
				return nil
			case errors.Is(err, no):
				return exit{status: statusRefused}
			case errors.Is(err, syscall.EPIPE):
				return exit{status: statusClosedPipe}
			default:
				return exit{statusNoAnswer, err}
			}
		}
	}
	return commands
}
