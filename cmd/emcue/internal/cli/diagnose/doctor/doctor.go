// Package doctor checks what a program started here would find: paths, variables, libraries, routes and the queue manager.
package doctor

import (
	"cmp"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/emcue-mq/emcue/cmd/emcue/internal/install"
	"github.com/emcue-mq/emcue/cmd/emcue/internal/tool"
)

// doctor prints each finding as it is made, since a connect can be slow.
type doctor struct {
	getenv   func(string) string
	out      io.Writer
	problems int
	// noted is set if the queue manager has a setting that it does not act on.
	noted bool
	// outputError is the first failure to write.
	outputError error
}

// Command returns emcue doctor. Its answer is no if it finds a problem.
func Command() *cobra.Command {
	var flags tool.Flags
	command := &cobra.Command{
		Use:   "doctor",
		Short: "Check that a program started here would find emcue's library and a queue manager",
		Args:  cobra.NoArgs,
		RunE:  func(command *cobra.Command, _ []string) error { return examine(command, &flags) },
	}
	flags.AddTo(command)
	return command
}

func examine(command *cobra.Command, flags *tool.Flags) error {
	target, err := flags.Target(command)
	if err != nil {
		return err
	}
	installation, err := install.Find()
	if err != nil {
		return err
	}
	workingFolder, _ := os.Getwd() // a folder that has gone holds no Node package
	target.AsProgram = true
	d := &doctor{getenv: os.Getenv, out: command.OutOrStdout()}
	d.checkInstallation(installation)
	d.checkLibraries(systemPlaces, workingFolder, installation.HasLibrary())
	d.checkVariables()
	d.checkKeys()
	if !target.Client {
		d.checkData()
	}
	if routes := d.checkRoutes(target); len(routes) > 0 && d.checkLiveness(target, routes[0]) {
		before := d.problems
		if d.checkAnswer(target); d.problems == before {
			d.checkSettings(target)
			d.checkChannels(target)
		}
	}
	switch {
	case d.problems == 0 && d.noted:
		d.say("", "Programs can connect, but see the settings above.")
		return d.outputError
	case d.problems == 0:
		d.say("", "All is well.")
		return d.outputError
	case d.problems == 1:
		d.say("", "One problem.")
	default:
		d.say("", fmt.Sprintf("%d problems.", d.problems))
	}
	return cmp.Or(d.outputError, tool.ErrNo)
}

func (d *doctor) well(format string, args ...any) { d.say("ok", fmt.Sprintf(format, args...)) }
func (d *doctor) note(format string, args ...any) { d.say("note", fmt.Sprintf(format, args...)) }

func (d *doctor) problem(fix, format string, args ...any) {
	d.problems++
	d.say("PROBLEM", fmt.Sprintf(format, args...)+"\nFix: "+fix)
}

func (d *doctor) say(verdict, text string) {
	const indent = "         "
	text = strings.ReplaceAll(text, "\n", "\n"+indent)
	if verdict != "" {
		text = verdict + indent[len(verdict):] + text
	}
	if _, err := fmt.Fprintln(d.out, text); d.outputError == nil {
		d.outputError = err
	}
}
