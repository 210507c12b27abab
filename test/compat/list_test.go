package compat

import (
	"flag"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/emcue-mq/emcue/internal/testkit"
)

var update = flag.Bool("update", false, "add what is new to the lists")

// exports holds a line for each thing that is exported, under its owner: a package, library or command.
type exports map[string][]string

func (e exports) add(owner, format string, args ...any) {
	e[owner] = append(e[owner], fmt.Sprintf(format, args...))
}

// String gives each owner in brackets, followed by its lines.
func (e exports) String() string {
	var text strings.Builder
	for _, owner := range slices.Sorted(maps.Keys(e)) {
		fmt.Fprintf(&text, "[%s]\n%s\n", owner, strings.Join(slices.Compact(slices.Sorted(slices.Values(e[owner]))), "\n"))
	}
	return text.String()
}

func parse(text string) exports {
	e, owner := exports{}, ""
	for line := range strings.Lines(text) {
		line = strings.TrimSpace(line)
		if strings.HasPrefix(line, "[") {
			owner = strings.Trim(line, "[]")
		} else if line != "" {
			e.add(owner, "%s", line)
		}
	}
	return e
}

func (e exports) without(other exports) exports {
	rest := exports{}
	for owner, lines := range e {
		sorted := slices.Sorted(slices.Values(other[owner]))
		for _, line := range lines {
			if _, found := slices.BinarySearch(sorted, line); !found {
				rest.add(owner, "%s", line)
			}
		}
	}
	return rest
}

// compare returns what is wrong with the list at path. When updating, it first adds what is new.
func compare(path string, built exports, updating bool) (complaints []string, err error) {
	text, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	released := parse(string(text))
	if gone := released.without(built); len(gone) > 0 {
		complaints = append(complaints, fmt.Sprintf("This breaks compatibility with a release (see docs/internals/architecture.md). These have been removed or changed; put them back as they were.\n"+
			"Only a line that was never released may be deleted from %s, by hand.\n%v", path, gone))
	}
	added := built.without(released)
	switch {
	case len(added) == 0:
	case updating:
		err = os.WriteFile(path, []byte(parse(released.String()+added.String()).String()), 0o644)
	default:
		complaints = append(complaints, fmt.Sprintf("These are not in %s. If they are to be kept for ever, run: make promises\n%v", path, added))
	}
	return complaints, err
}

func keep(t *testing.T, list string, built exports) {
	t.Helper()
	complaints := testkit.Value(compare(filepath.Join("testdata", list), built, *update))(t)
	for _, complaint := range complaints {
		t.Error(complaint)
	}
}

func TestAnUpdateAddsButNeverDrops(t *testing.T) {
	path := filepath.Join(t.TempDir(), "list")
	testkit.Must(t, os.WriteFile(path, []byte("[a]\nconst Changed = 1\nfunc Kept()\n[b]\nfunc Gone()\n"), 0o600))
	built := exports{"a": {"func Kept()", "const Changed = 2"}}
	for _, step := range []struct{ updating, asksForUpdate bool }{{false, true}, {true, false}, {false, false}} {
		complaints, err := compare(path, built, step.updating)
		said := strings.Join(complaints, "")
		if err != nil || !strings.Contains(said, "breaks compatibility") || !strings.Contains(said, "[a]\nconst Changed = 1\n[b]\nfunc Gone()\n") ||
			strings.Contains(said, "make promises\n[a]\nconst Changed = 2\n") != step.asksForUpdate {
			t.Errorf("%+v gave %s, %v", step, said, err)
		}
	}
}
