package transcript

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/emcue-mq/emcue/internal/testkit"
)

func TestCompare(t *testing.T) {
	one := func(name, digest, got string) Scenario { return Scenario{name, digest, []Step{{"get q", got}}} }
	c := Compare(
		Transcript{Scenarios: []Scenario{one("same", "1", "OK"), one("differs", "1", "OK; Data=a; Priority=1"), one("edited", "1", "OK"), one("gone", "1", "OK")}},
		Transcript{Scenarios: []Scenario{one("edited", "2", "OK"), one("differs", "1", "OK; Data=a; Priority=2"), one("same", "1", "OK")}},
	)
	if c.Same != 1 || c.Different != 1 || c.Stale != 2 || !regexp.MustCompile(`get q\n +OK; Priority=1 +\| OK; Priority=2\n`).MatchString(c.Report) {
		t.Errorf("got %+v", c)
	}
}

func TestLoadRefusesOtherFiles(t *testing.T) {
	for text, want := range map[string]string{`{"format": 2}`: "has format 2", `{"form`: "is not a transcript"} {
		path := filepath.Join(t.TempDir(), "transcript")
		testkit.Must(t, os.WriteFile(path, []byte(text), 0o600))
		if _, err := Load(path); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", text, err, want)
		}
	}
}
