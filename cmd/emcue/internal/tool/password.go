package tool

import (
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"unicode/utf8"

	"golang.org/x/term"

	"github.com/emcue-mq/emcue/internal/mq"
	"github.com/emcue-mq/emcue/internal/text"
)

// IsTerminal reports whether a person types an input, or reads an output.
func IsTerminal(stream any) bool {
	file, isFile := stream.(*os.File)
	return isFile && term.IsTerminal(int(file.Fd()))
}

// ReadPassword asks for a password at a terminal, without echo. From any other input it takes one line, and leaves the rest unread.
func ReadPassword(input io.Reader, prompts io.Writer, prompt string) (password string, err error) {
	if IsTerminal(input) {
		password, err = readUnseen(int(input.(*os.File).Fd()), prompts, prompt)
	} else {
		password, err = readLine(input)
	}
	switch {
	case errors.Is(err, io.EOF):
		return "", errors.New("the input ended before a password; type one at a terminal, or give it as a line of standard input")
	case err != nil:
		return "", fmt.Errorf("cannot read the password: %w", err)
	case len(password) > mq.MQ_CSP_PASSWORD_LENGTH:
		return "", fmt.Errorf("a password holds at most %d bytes", mq.MQ_CSP_PASSWORD_LENGTH)
	}
	return password, nil
}

// readLine gives up soon after the longest password, so that endless input costs nothing.
func readLine(input io.Reader) (string, error) {
	const longest = utf8.UTFMax + mq.MQ_CSP_PASSWORD_LENGTH + len("\r") // with a byte-order mark
	var line []byte
	for next := []byte{0}; len(line) <= longest; line = append(line, next[0]) {
		_, err := io.ReadFull(input, next)
		if errors.Is(err, io.EOF) && len(line) > 0 || err == nil && next[0] == '\n' {
			break
		}
		if err != nil {
			return "", err
		}
	}
	return strings.TrimSuffix(text.Unmarked(line), "\r"), nil
}

func readUnseen(terminal int, prompts io.Writer, prompt string) (string, error) {
	before, err := term.GetState(terminal)
	if err != nil {
		return "", err
	}
	defer OnFatalSignal(func() { _ = term.Restore(terminal, before) })() // the process is about to die
	_, _ = io.WriteString(prompts, prompt)                               // a password can be typed without it
	password, err := term.ReadPassword(terminal)
	_, _ = io.WriteString(prompts, "\n")
	return string(password), err
}
