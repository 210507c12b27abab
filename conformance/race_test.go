//go:build race

package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/emcue-mq/emcue/conformance/internal/scenario"
	"github.com/emcue-mq/emcue/internal/testkit"
)

// The queue manager and the runner are built with the race detector, which also turns on the engine's checks of its invariants.
// A broken invariant ends the queue manager, and so fails the run.
func TestSuitePassesUnderTheRaceDetector(t *testing.T) {
	i, prefix, reports := install(t), t.TempDir(), t.TempDir()
	emcue, runner := filepath.Join(prefix, "bin", "emcue"), filepath.Join(prefix, "conformance")
	i.expect(0, i.command("go", "build", "-race", "-o", emcue, "../cmd/emcue"))
	i.expect(0, i.command("go", "build", "-race", "-o", runner, "."))
	i.env = append(i.env, "GORACE=atexit_sleep_ms=0 log_path="+filepath.Join(reports, "race"))
	for name := range strings.FieldsSeq(i.expect(0, i.command(emcue, "links"))) {
		testkit.Must(t, os.Symlink("emcue", filepath.Join(prefix, "bin", name)))
	}
	var runs sync.WaitGroup
	for transport, unmet := range map[string]string{local: scenario.NeedsClient, overTCP: scenario.NeedsLocal} {
		runs.Go(func() {
			t.Run(transport, func(t *testing.T) {
				i := installation{t, prefix, i.env}
				output := i.expect(agreed, i.command(runner, "run", "-emcue", prefix, "-transport", transport))
				contains(t, output, fmt.Sprintf("\n%d passed, 0 failed", playable(t, unmet)))
			})
		})
	}
	runs.Wait()
	races, err := os.ReadDir(reports)
	for _, race := range races {
		text, err := os.ReadFile(filepath.Join(reports, race.Name()))
		t.Errorf("%s (%v):\n%s", race.Name(), err, text)
	}
	if err != nil {
		t.Error(err)
	}
}
