package ctest

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/emcue-mq/emcue/internal/testkit"
)

func TestMakeStopsOnAnUncheckedGoRelease(t *testing.T) {
	t.Parallel()
	for _, each := range []struct {
		version, allow string
		builds, warns  bool
	}{
		{"go1.26.3", "", true, false},
		{"go1.26.3 X:nodwarf5", "", true, false},
		{"go1.260", "", false, true},
		{"go1.99.0", "", false, true},
		{"go1.99.0", "1", true, true},
	} {
		// This Go has only a version, and fails if it is asked to build.
		dir := t.TempDir()
		script := filepath.Join(dir, "go")
		if err := os.WriteFile(script, []byte(`[ "$1" = env ] && echo "`+each.version+`" || ! echo asked to "$1"`), 0o600); err != nil {
			t.Fatal(err)
		}
		out, _ := command(t, caseLimit, "env", "-u", "MAKEFLAGS", "make", "-s", "-C", testkit.Repository(t),
			"BUILD="+dir, "GO=sh "+script, "ALLOW_UNCHECKED_GO="+each.allow).CombinedOutput()
		has := func(text string) bool { return strings.Contains(string(out), text) }
		if has("asked to build") != each.builds || has("but not in "+each.version) != each.warns || has("ALLOW_UNCHECKED_GO=1") == each.builds {
			t.Errorf("%+v printed:\n%s", each, out)
		}
	}
}
