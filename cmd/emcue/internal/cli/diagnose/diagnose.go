// Package diagnose is emcue doctor, why, route, topics, subs, audit, assess, trace and fault: the commands for debugging and testing.
package diagnose

import (
	"io"

	"github.com/spf13/cobra"

	"github.com/emcue-mq/emcue/cmd/emcue/internal/cli/diagnose/doctor"
	"github.com/emcue-mq/emcue/cmd/emcue/internal/tool"
	"github.com/emcue-mq/emcue/internal/text"
)

// Commands returns the commands, in the order for help.
func Commands() []*cobra.Command {
	return append(tool.Answering(doctor.Command(), whyCommand(), routeCommand(), topicsCommand(), subsCommand(), auditCommand(), assessCommand()), traceCommand(), faultCommand())
}

// reportFlags holds the flags of every command that shows a report.
type reportFlags struct {
	target tool.Flags
	json   bool
}

func (c *reportFlags) addTo(command *cobra.Command) *cobra.Command {
	c.target.AddTo(command)
	command.Flags().BoolVar(&c.json, "json", false, "print JSON")
	return command
}

// ask sends one of emcue's own commands and decodes its answer.
func (c *reportFlags) ask(command *cobra.Command, text string, answer any) error {
	connection, err := c.target.Connect(command)
	if err != nil {
		return err
	}
	defer connection.Close()
	return connection.Ask(text, answer)
}

// reporting makes a command ask the question that its arguments give, and show the answer.
func reporting[Answer any](command *cobra.Command, question func(args []string) string, draw func(*page, *Answer)) *cobra.Command {
	var flags reportFlags
	command.RunE = func(command *cobra.Command, args []string) error {
		var answer Answer
		if err := flags.ask(command, question(args), &answer); err != nil {
			return err
		}
		return flags.show(command, answer, func(p *page) { draw(p, &answer) })
	}
	return flags.addTo(command)
}

// show prints an answer as JSON if that was asked for, and otherwise as draw lays it out.
func (c *reportFlags) show(command *cobra.Command, answer any, draw func(*page)) (err error) {
	var p page
	if c.json {
		encoded, err := text.JSON(answer)
		if err != nil {
			return err
		}
		p.WriteString(encoded)
	} else {
		draw(&p)
	}
	_, err = io.WriteString(command.OutOrStdout(), p.String())
	return err
}
