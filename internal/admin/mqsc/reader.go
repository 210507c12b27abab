// Package mqsc reads MQSC scripts, parses their commands, and lays out responses as runmqsc prints them.
package mqsc

//go:generate go test -run TestTheReferenceIsCurrent . -update

import (
	"errors"
	"io"
	"strings"

	"github.com/emcue-mq/emcue/internal/text"
)

// MaxCommandLength is the most bytes in a command, and so in a line. IBM's limits are lower,
// but a dump may write all four long values of a subscription in hexadecimal.
const MaxCommandLength = 128 << 10

// statement is one command of a script, with its lines joined.
type statement struct {
	text string
	line int // where it starts, counting from 1
	// doubt is its first line with a byte that could not be read, or 0.
	doubt int
}

// Lines returns the next line of a script, or io.EOF. It is given the command so far, if that is being continued.
type Lines func(continued string) (string, error)

// ErrAbandoned, from Lines, drops the command that is being continued.
var ErrAbandoned = errors.New("the command was abandoned")

// scriptReader turns the lines of a script into statements. It never reads past the line that ends one.
type scriptReader struct {
	lines Lines
	echo  func(line string, startsCommand bool)
	line  int
}

// next returns the next statement, or io.EOF. One that is too long is cut just past the limit, for Parse to refuse.
func (r *scriptReader) next() (statement, error) {
	var (
		joined strings.Builder
		start  int
		sign   byte
		doubt  int
	)
	for {
		line, err := r.lines(joined.String())
		switch {
		case errors.Is(err, ErrAbandoned):
			joined.Reset()
			start, sign, doubt = 0, 0, 0
			continue
		case errors.Is(err, io.EOF) && start > 0:
			return statement{joined.String(), start, doubt}, nil
		case err != nil:
			return statement{}, err
		}
		r.line++
		content := strings.TrimFunc(line, text.IsSpace)
		if content == "" || line[0] == '*' || content[0] == '*' && !insideValue(joined.String()) {
			r.echo(line, false)
			continue
		}
		r.echo(line, start == 0)
		if start == 0 {
			start = r.line
		}
		if doubt == 0 && len(line) <= MaxCommandLength && text.Check(line) != nil {
			doubt = r.line
		}
		switch {
		case len(line) > MaxCommandLength:
			content = line // with its blanks, so that it stays too long
		case sign == '-':
			content = strings.TrimRightFunc(line, text.IsSpace)
		}
		sign = content[len(content)-1]
		continues := sign == '+' || sign == '-'
		if continues && len(line) <= MaxCommandLength {
			content = content[:len(content)-1]
		}
		joined.WriteString(content[:min(len(content), MaxCommandLength+1-joined.Len())])
		if !continues {
			return statement{joined.String(), start, doubt}, nil
		}
	}
}

// insideValue reports whether command ends within quotes or brackets.
func insideValue(command string) bool {
	return strings.Count(command, "'")%2 == 1 || strings.LastIndexByte(command, '(') > strings.LastIndexByte(command, ')')
}
