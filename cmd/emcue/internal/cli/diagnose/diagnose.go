// Package diagnose is emcue doctor, why, topics, subs, audit, trace and fault: the commands for debugging and testing.
package diagnose

import (
	"encoding/json"
	"fmt"
	"io"
	"slices"

	"github.com/spf13/cobra"

	"github.com/emcue-mq/emcue/cmd/emcue/internal/tool"
	"github.com/emcue-mq/emcue/internal/admin/report"
)

// Commands returns the commands, in the order for help.
func Commands() []*cobra.Command {
	reports := tool.Answering(whyCommand(), topicsCommand(), subsCommand(), auditCommand())
	return slices.Concat([]*cobra.Command{doctorCommand()}, reports, []*cobra.Command{traceCommand(), faultCommand()})
}

// common holds the flags that every command has.
type common struct {
	target tool.Flags
	json   bool
}

func (c *common) addTo(command *cobra.Command) *cobra.Command {
	c.target.AddTo(command)
	command.Flags().BoolVar(&c.json, "json", false, "print JSON")
	return command
}

// ask sends one of emcue's own commands and decodes its answer.
func (c *common) ask(command *cobra.Command, text string, answer any) error {
	target, err := c.target.Target(command)
	if err != nil {
		return err
	}
	target = target.OrOnlyQMgr()
	connection, result := target.Connect()
	if result.Failed() {
		return tool.Error(result, target.QMgr)
	}
	defer connection.Close()
	response, err := connection.Run(text)
	if err != nil {
		return err
	}
	if err := json.Unmarshal([]byte(response), answer); err != nil {
		return fmt.Errorf("the queue manager's answer cannot be read: %w", err)
	}
	return nil
}

// show prints an answer as JSON if that was asked for, and otherwise as draw lays it out.
func (c *common) show(command *cobra.Command, answer any, draw func(*page)) (err error) {
	var p page
	if c.json {
		text, err := report.JSON(answer)
		if err != nil {
			return err
		}
		p.WriteString(text)
	} else {
		draw(&p)
	}
	_, err = io.WriteString(command.OutOrStdout(), p.String())
	return err
}
