package cli

import (
	"github.com/spf13/cobra"

	"github.com/emcue-mq/emcue/cmd/emcue/internal/cli/doctor"
	"github.com/emcue-mq/emcue/cmd/emcue/internal/cli/reach"
)

func doctorCommand() *cobra.Command {
	var flags reach.Flags
	command := &cobra.Command{
		Use:   "doctor",
		Short: "Check that a program started here would find emcue's library and a queue manager",
		Args:  cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			target, err := flags.Target(command)
			if err != nil {
				return exit{statusNoAnswer, err}
			}
			switch problems, err := doctor.Examine(target, command.OutOrStdout()); {
			case err != nil:
				return exit{statusNoAnswer, err}
			case problems > 0:
				return exit{status: statusFailed}
			}
			return nil
		},
	}
	flags.AddTo(command)
	return command
}
