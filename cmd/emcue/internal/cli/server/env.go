package server

import (
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"github.com/emcue-mq/emcue/cmd/emcue/internal/install"
	"github.com/emcue-mq/emcue/cmd/emcue/internal/tool"
)

func envCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "env",
		Short:   "Print the variables that programs need to build and run against emcue",
		Example: `  eval "$(emcue env)"`,
		Args:    cobra.NoArgs,
		RunE:    func(command *cobra.Command, _ []string) error { return tool.Failed(printVariables(command)) },
	}
}

func printVariables(command *cobra.Command) error {
	installation, err := install.Find()
	if err != nil {
		return err
	}
	variables, err := installation.Variables(os.Getenv)
	if err != nil {
		return err
	}
	if !installation.HasLibrary() {
		tool.Note(command, fmt.Sprintf("the C library is not in %q, so only Go programs on package mqi will work; make install puts it there", installation.Prefix()))
	}
	for _, variable := range variables {
		if _, err := fmt.Fprintln(command.OutOrStdout(), variable.Export()); err != nil {
			return err
		}
	}
	return nil
}
