package diagnose

import (
	"github.com/spf13/cobra"

	"github.com/emcue-mq/emcue/cmd/emcue/internal/cli/diagnose/doctor"
	"github.com/emcue-mq/emcue/cmd/emcue/internal/tool"
)

func doctorCommand() *cobra.Command {
	var flags tool.Flags
	command := &cobra.Command{
		Use:   "doctor",
		Short: "Check that a program started here would find emcue's library and a queue manager",
		Args:  cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			target, err := flags.Target(command)
			if err != nil {
				return tool.Exit{Status: tool.StatusNoAnswer, Cause: err}
			}
			switch problems, err := doctor.Examine(target, command.OutOrStdout()); {
			case err != nil:
				return tool.Exit{Status: tool.StatusNoAnswer, Cause: err}
			case problems > 0:
				return tool.Exit{Status: tool.StatusFailed}
			}
			return nil
		},
	}
	flags.AddTo(command)
	return command
}
