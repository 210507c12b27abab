// Package doctor checks what a program started here would find: paths, variables, libraries, routes and the queue manager.
package doctor

import (
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/emcue-mq/emcue/cmd/emcue/internal/install"
	"github.com/emcue-mq/emcue/cmd/emcue/internal/tool"
)

// doctor prints each finding as it is made, since a connect can be slow.
type doctor struct {
	getenv   func(string) string
	out      io.Writer
	problems int
	// outputError is the first failure to write.
	outputError error
}

// Examine writes its findings to out, and returns how many of them are problems.
func Examine(target tool.Target, out io.Writer) (problems int, err error) {
	installation, err := install.Find()
	if err != nil {
		return 0, err
	}
	workingFolder, _ := os.Getwd() // a folder that has gone holds no Node package
	target.AsProgram = true
	d := &doctor{getenv: os.Getenv, out: out}
	d.checkInstallation(installation)
	d.checkLibraries(systemPlaces, workingFolder, installation.HasLibrary())
	d.checkVariables()
	d.checkKeys()
	if !target.Client {
		d.checkData()
	}
	if routes := d.checkRoutes(target); len(routes) > 0 && d.checkLiveness(target, routes[0]) {
		d.checkAnswer(target)
	}
	switch d.problems {
	case 0:
		d.say("", "All is well.")
	case 1:
		d.say("", "One problem.")
	default:
		d.say("", fmt.Sprintf("%d problems.", d.problems))
	}
	return d.problems, d.outputError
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
