package runmqsc

import (
	"errors"
	"io"
	"os"
	"syscall"

	"github.com/peterh/liner"
	"golang.org/x/term"

	"github.com/emcue-mq/emcue/cmd/emcue/internal/tool"
	"github.com/emcue-mq/emcue/internal/admin/mqsc"
)

// atTerminal reports whether a person is typing. The editor works only on the process's own input and output.
func atTerminal(stdin io.Reader, stdout io.Writer) bool {
	return stdin == io.Reader(os.Stdin) && stdout == io.Writer(os.Stdout) &&
		term.IsTerminal(syscall.Stdin) && term.IsTerminal(syscall.Stdout) && liner.TerminalSupported()
}

// converse runs the commands that are typed, with line editing, history and completion. As with IBM's, there is no prompt.
func converse(run mqsc.Runner, list mqsc.Lister, layout mqsc.ScriptOptions, warn func(error)) (mqsc.Summary, error) {
	editor := liner.NewLiner()
	defer func() { _ = editor.Close() }() // it never fails
	defer tool.OnFatalSignal(func() { _ = editor.Close() })()
	editor.SetCtrlCAborts(true)
	editor.SetMultiLineMode(true)
	editor.SetTabCompletionStyle(liner.TabPrints)

	past := historyFile(os.Getenv)
	commands, err := past.load()
	for _, command := range commands {
		editor.AppendHistory(command)
	}
	keep := func(err error) {
		if err != nil {
			warn(errors.Join(errors.New("the history of this run will not be kept"), err))
			past = ""
		}
	}
	keep(err)

	ended := false
	lines := func(continued string) (string, error) {
		if ended {
			return "", io.EOF
		}
		editor.SetWordCompleter(completer(continued, list))
		line, err := editor.Prompt("")
		ended = errors.Is(err, io.EOF)
		if ended || errors.Is(err, liner.ErrPromptAborted) {
			return "", mqsc.ErrAbandoned // half of a command must not run
		}
		return line, err
	}
	return mqsc.RunLines(lines, os.Stdout, func(command string) (mqsc.Outcome, string, error) {
		editor.AppendHistory(command)
		keep(past.add(command))
		return run(command)
	}, layout)
}

// completer completes within a line that may continue a command.
func completer(continued string, list mqsc.Lister) liner.WordCompleter {
	return func(line string, cursor int) (head string, candidates []string, tail string) {
		head = string([]rune(line)[:cursor])
		start, candidates := mqsc.Complete(continued+head, list)
		if start < len(continued) { // the word began on a line that can no longer be edited
			return head, nil, line[len(head):]
		}
		return head[:start-len(continued)], candidates, line[len(head):]
	}
}
