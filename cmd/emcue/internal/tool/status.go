package tool

import (
	"errors"
	"fmt"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/emcue-mq/emcue/internal/text"
)

// The exit statuses of emcue's own commands.
const (
	StatusFailed = 1
	StatusUsage  = 2
	// As in grep(1), a script can tell the answer no, which is StatusFailed, from a failure to answer.
	statusNoAnswer = 2
	// statusClosedPipe is what a shell reports for any other program whose reader has gone.
	statusClosedPipe = 128 + int(syscall.SIGPIPE)
)

// Exit ends a command with a status. Any other error that a command returns is a misuse of its command line.
type Exit struct {
	Status int
	Cause  error // nil if there is nothing more to say
}

func (e Exit) Error() string { return fmt.Sprintf("exit status %d: %v", e.Status, e.Cause) }

// Failed gives an error, if there is one, the ordinary failure status.
func Failed(cause error) error {
	if cause == nil {
		return nil
	}
	return Exit{StatusFailed, cause}
}

// ErrNo ends a command whose answer, already printed, is no: it found a refusal or a problem, or got fewer messages than it was asked to.
var ErrNo = errors.New("the answer is no")

// Answering gives the exit statuses of grep(1) to commands, and to all below them.
func Answering(commands ...*cobra.Command) []*cobra.Command {
	for _, command := range commands {
		Answering(command.Commands()...)
		run := command.RunE
		command.RunE = func(command *cobra.Command, args []string) error {
			switch err := run(command, args); {
			case err == nil:
				return nil
			case errors.Is(err, ErrNo):
				return Exit{Status: StatusFailed}
			case errors.Is(err, syscall.EPIPE):
				return Exit{Status: statusClosedPipe}
			default:
				return Exit{statusNoAnswer, err}
			}
		}
	}
	return commands
}

// Note writes one message to standard error, under the command's name. It may quote an argument or a file's name.
func Note(command *cobra.Command, message any) {
	command.PrintErrf("%s: %s\n", command.CommandPath(), text.Lines(fmt.Sprint(message)))
}
