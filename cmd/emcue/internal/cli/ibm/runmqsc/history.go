package runmqsc

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"github.com/emcue-mq/emcue/internal/admin/mqsc"
	"github.com/emcue-mq/emcue/internal/attr"
	"github.com/emcue-mq/emcue/internal/host/home"
)

const (
	historyLength      = 1000
	longestKeptCommand = 4096
	historySize        = historyLength * (longestKeptCommand + 1)
)

// history is the path of a file of past commands, one a line. If it is empty, none are kept.
type history string

// historyFile ignores EMCUE_DATA, which may be shared with other users or thrown away.
func historyFile(getenv func(string) string) history {
	state := home.Personal(getenv)
	if state == "" {
		return ""
	}
	return history(filepath.Join(string(state), "runmqsc_history"))
}

// load returns the latest commands, oldest first, and drops the others from the file.
func (h history) load() ([]string, error) {
	file, err := os.Open(string(h))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }() // it was only read
	info, err := file.Stat()
	if err != nil {
		return nil, err
	}
	skipped := max(info.Size()-historySize, 0)
	text, err := io.ReadAll(io.NewSectionReader(file, skipped, historySize))
	if err != nil {
		return nil, err
	}
	commands := strings.FieldsFunc(string(text), func(r rune) bool { return r == '\n' })
	if skipped == 0 && len(commands) <= historyLength {
		return commands, nil
	}
	commands = commands[max(len(commands)-historyLength, min(1, len(commands))):] // the first may have been cut
	return commands, os.WriteFile(string(h), []byte(strings.Join(commands, "\n")+"\n"), 0o600)
}

// add appends at once, so that runs side by side and runs that are killed lose nothing.
func (h history) add(command string) error {
	if h == "" || len(command) > longestKeptCommand || strings.ContainsFunc(command, unicode.IsControl) || mayHoldSecret(command) {
		return nil
	}
	if err := os.MkdirAll(filepath.Dir(string(h)), 0o755); err != nil {
		return err
	}
	file, err := os.OpenFile(string(h), os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600)
	if err != nil {
		return err
	}
	if err = file.Chmod(0o600); err == nil {
		_, err = file.WriteString(command + "\n")
	}
	return errors.Join(err, file.Close())
}

// mayHoldSecret is true of any command that does not parse, since its mistyped keyword may be a secret's.
func mayHoldSecret(text string) bool {
	command, fault := mqsc.Parse(text)
	if fault != nil {
		return true
	}
	for keyword := range command.Options {
		if command.Form.Option(keyword).Secret {
			return true
		}
	}
	given := command.Settings
	if command.Where != nil {
		given = append(given, command.Where.Value)
	}
	return slices.ContainsFunc(given, func(s attr.Setting) bool {
		return slices.ContainsFunc(command.Form.Kinds, func(kind attr.Kind) bool {
			row := kind.Attribute(s.ID)
			return row != nil && row.Secret
		})
	})
}
