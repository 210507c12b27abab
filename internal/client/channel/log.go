package channel

import (
	"fmt"
	"os"
	"strings"
	"syscall"
	"time"

	"github.com/emcue-mq/emcue/internal/mq"
	"github.com/emcue-mq/emcue/internal/text"
	"github.com/emcue-mq/emcue/internal/transport/dial"
)

// Log writes one entry to where EMCUE_LOG says: stderr, or the end of a file. Without it, Log does nothing.
func Log(host dial.Host, format string, args ...any) {
	target := host.Getenv("EMCUE_LOG")
	if target == "" {
		return
	}
	entry := fmt.Sprintf("%s emcue[%d]: %s\n", time.Now().Format(time.RFC3339), os.Getpid(), printable(fmt.Sprintf(format, args...)))
	if !strings.EqualFold(target, "stderr") {
		err := appendTo(target, entry)
		if err == nil {
			return
		}
		entry += fmt.Sprintf("  EMCUE_LOG cannot be written: %s\n", printable(err.Error()))
	}
	// os.Stderr would end the program if its reader had gone.
	_, _ = syscall.Write(syscall.Stderr, []byte(entry))
}

// LogConnect explains a connect that failed, or that gave a warning.
func LogConnect(host dial.Host, qmgrName string, result mq.Result) {
	outcome := "gave the warning"
	if result.Failed() {
		outcome = "failed with"
	}
	Log(host, "connecting to %q %s %d %s\n%s", qmgrName, outcome, result.Reason, mq.NameOf("MQRC", result.Reason), result.Why)
}

func appendTo(path, entry string) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND|os.O_CREATE|syscall.O_NONBLOCK, 0o600)
	if err != nil {
		return err
	}
	defer func() { _ = file.Close() }() // the write's error is the one that matters
	_, err = file.WriteString(entry)
	return err
}

// printable indents further lines and escapes control characters, so that a peer's text cannot pass for an entry.
func printable(s string) string { return strings.ReplaceAll(text.Escape(s, "\n"), "\n", "\n  ") }
