// Package mqsc reads MQSC scripts, parses their commands, and lays out responses as runmqsc prints them.
package mqsc

//go:generate go test -run TestTheReferenceIsCurrent . -update

import (
	"bufio"
	"errors"
	"io"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"
	utf16 "golang.org/x/text/encoding/unicode"
)

// MaxCommandLength is the most bytes in a command, and so in a line. IBM's limits are lower,
// but a dump may write all four long values of a subscription in hexadecimal.
const MaxCommandLength = 128 << 10

// statement is one command of a script, with its lines joined.
type statement struct {
	text string
	line int // where it starts, counting from 1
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

// lineDecoder turns the bytes of a script into lines.
type lineDecoder struct {
	source  *bufio.Reader
	afterCR bool
}

// LinesOf reads a script in any of the ways that editors save one.
// It recognises UTF-16 by its byte-order mark, or by the zero half of its first character.
func LinesOf(script io.Reader) Lines {
	source := bufio.NewReader(script)
	if first, _ := source.Peek(1); string(first) != "\n" || source.Buffered() > 1 { // a read error comes again
		start, _ := source.Peek(2)
		switch {
		case len(start) < 2:
		case string(start) == "\xff\xfe" || start[0] != 0 && start[1] == 0:
			source = bufio.NewReader(utf16.UTF16(utf16.LittleEndian, utf16.IgnoreBOM).NewDecoder().Reader(source))
		case string(start) == "\xfe\xff" || start[0] == 0 && start[1] != 0:
			source = bufio.NewReader(utf16.UTF16(utf16.BigEndian, utf16.IgnoreBOM).NewDecoder().Reader(source))
		}
	}
	return (&lineDecoder{source: source}).readLine
}

// next returns the next statement, or io.EOF. One that is too long is cut just past the limit, for Parse to refuse.
func (r *scriptReader) next() (statement, error) {
	var (
		text  strings.Builder
		start int
		sign  byte
	)
	for {
		line, err := r.lines(text.String())
		switch {
		case errors.Is(err, ErrAbandoned):
			text.Reset()
			start, sign = 0, 0
			continue
		case errors.Is(err, io.EOF) && start > 0:
			return statement{text.String(), start}, nil
		case err != nil:
			return statement{}, err
		}
		r.line++
		content := strings.TrimFunc(line, isPadding)
		if content == "" || line[0] == '*' || content[0] == '*' && !insideValue(text.String()) {
			r.echo(line, false)
			continue
		}
		r.echo(line, start == 0)
		if start == 0 {
			start = r.line
		}
		switch {
		case len(line) > MaxCommandLength:
			content = line // with its blanks, so that it stays too long
		case sign == '-':
			content = strings.TrimRightFunc(line, isPadding)
		}
		sign = content[len(content)-1]
		continues := sign == '+' || sign == '-'
		if continues && len(line) <= MaxCommandLength {
			content = content[:len(content)-1]
		}
		text.WriteString(content[:min(len(content), MaxCommandLength+1-text.Len())])
		if !continues {
			return statement{text.String(), start}, nil
		}
	}
}

// isPadding includes a byte-order mark, which joined files have on any line, and the end-of-file mark of DOS.
func isPadding(r rune) bool { return unicode.IsSpace(r) || r == '\ufeff' || r == '\x1a' }

// insideValue reports whether text ends within quotes or brackets.
func insideValue(text string) bool {
	return strings.Count(text, "'")%2 == 1 || strings.LastIndexByte(text, '(') > strings.LastIndexByte(text, ')')
}

// readLine returns a line as UTF-8. It may end in LF, CRLF, CR or nothing.
func (r *lineDecoder) readLine(string) (string, error) {
	var line []byte
	for {
		b, err := r.source.ReadByte()
		if err != nil && (err != io.EOF || len(line) == 0) {
			return "", err
		}
		secondHalf := r.afterCR && b == '\n'
		r.afterCR = b == '\r'
		switch {
		case secondHalf:
		case err != nil || b == '\n' || b == '\r':
			if len(line) > MaxCommandLength {
				return string(line), nil
			}
			if !utf8.Valid(line) {
				// What is not UTF-8 is nearly always from Windows, and every byte means something there.
				line, _ = charmap.Windows1252.NewDecoder().Bytes(line)
			}
			return strings.TrimPrefix(string(line), "\ufeff"), nil
		case len(line) <= MaxCommandLength:
			line = append(line, b)
		}
	}
}
