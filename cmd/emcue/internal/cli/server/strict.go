package server

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/emcue-mq/emcue/cmd/emcue/internal/tool"
	"github.com/emcue-mq/emcue/engine"
	"github.com/emcue-mq/emcue/internal/host/home"
	"github.com/emcue-mq/emcue/internal/text"
	"github.com/emcue-mq/emcue/internal/unsettled"
)

// startStrictLog has every queue manager and client of a run write its findings to one file, and returns the path.
func startStrictLog(root home.Root) (string, error) {
	path := filepath.Join(string(root), "strict.log")
	if err := os.WriteFile(path, nil, 0o600); err != nil {
		return "", err
	}
	return path, os.Setenv(unsettled.LogVariable, path)
}

// checkStrictLog returns an error that lists the findings, if there are any.
func checkStrictLog(path string) error {
	log, err := os.ReadFile(path)
	if err != nil {
		return fmt.Errorf("--strict cannot tell what the run did: %w", err)
	}
	var list strings.Builder
	seen := map[string]bool{} // each process writes a finding once, and several may have the same
	for line := range strings.Lines(string(log)) {
		if !seen[line] {
			seen[line] = true
			list.WriteString("\n  - " + text.Escape(strings.TrimSuffix(line, "\n"), ""))
		}
	}
	if len(seen) == 0 {
		return nil
	}
	return fmt.Errorf("--strict fails the run, because IBM MQ may refuse what emcue accepted:%s", &list)
}

// reportStranded tells of the messages that are left on transmission queues. Only a strict run fails for them.
func (r *runner) reportStranded(command *cobra.Command, qmgrs []*engine.QueueManager) error {
	findings := engine.Stranded(qmgrs...)
	for _, finding := range findings {
		tool.Note(command, finding)
	}
	if r.strict && len(findings) > 0 {
		return errors.New("--strict fails the run, because messages are stranded")
	}
	return nil
}
