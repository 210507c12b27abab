package server

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"log/slog"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"
)

const (
	logTimeLayout = "2006-01-02T15:04:05.000Z"
	// stderrPatience is how long serve waits for one of its own messages to be written.
	stderrPatience = time.Second
)

// logToStderr returns the logger for the error log's entries, and gives the command's own messages the same format.
func logToStderr(command *cobra.Command, format string) (*slog.Logger, error) {
	switch format {
	case "text":
		command.SetErr(impatient(func(text string) { _, _ = io.WriteString(os.Stderr, text) })) // there is nowhere else to say it
		return slog.New(textHandler{os.Stderr}), nil
	case "json":
		logger := slog.New(slog.NewJSONHandler(os.Stderr, &slog.HandlerOptions{ReplaceAttr: withIBMNames}))
		command.SetErr(impatient(func(text string) { logger.Info(strings.TrimSuffix(text, "\n")) }))
		return logger, nil
	}
	return nil, fmt.Errorf("--log-format takes text or json, not %q", format)
}

func withIBMNames(_ []string, a slog.Attr) slog.Attr {
	switch a.Key {
	case slog.TimeKey:
		return slog.String("ibm_datetime", a.Value.Time().UTC().Format(logTimeLayout))
	case slog.LevelKey:
		return slog.String("loglevel", strings.Replace(a.Value.String(), "WARN", "WARNING", 1))
	case slog.MessageKey:
		a.Key = "message"
	}
	return a
}

// impatient is a writer that stops waiting for a write, so that a stuck pipe cannot keep the process from ending.
type impatient func(text string)

func (write impatient) Write(p []byte) (int, error) {
	text, done := string(p), make(chan struct{})
	go func() {
		defer close(done)
		write(text)
	}()
	select {
	case <-done:
		return len(p), nil
	case <-time.After(stderrPatience):
		return 0, os.ErrDeadlineExceeded
	}
}

// announcedEntries are the log's start, end and failure of a queue manager, which serve announces itself.
var announcedEntries = []string{"AMQ8003I", "AMQ8004I", "AMQ6119S"}

// textHandler shows an entry as one line, with its advice indented below. The engine has made the text printable.
type textHandler struct{ out io.Writer }

func (textHandler) Enabled(context.Context, slog.Level) bool { return true }
func (h textHandler) WithAttrs([]slog.Attr) slog.Handler     { return h }
func (h textHandler) WithGroup(string) slog.Handler          { return h }

func (h textHandler) Handle(_ context.Context, record slog.Record) error {
	var text bytes.Buffer
	fmt.Fprintf(&text, "%s %s\n", record.Time.UTC().Format(logTimeLayout), record.Message)
	for a := range record.Attrs {
		switch {
		case a.Key == "ibm_messageId" && slices.Contains(announcedEntries, a.Value.String()):
			return nil
		case a.Key == "explanation" || a.Key == "action":
			fmt.Fprintf(&text, "  %s\n", strings.ReplaceAll(a.Value.String(), "\n", "\n  "))
		case !strings.HasPrefix(a.Key, "ibm_"):
			fmt.Fprintf(&text, "  %s\n", a)
		}
	}
	_, err := text.WriteTo(h.out)
	return err
}
