package home

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

type environment map[string]string

func (e environment) get(name string) string { return e[name] }

func TestAUserWithNoHomeGetsASpareRootThatClientsFind(t *testing.T) {
	for _, unusable := range []string{"", "/dev/null"} {
		env := environment{"HOME": unusable, "TMPDIR": t.TempDir()}
		want := Root(sparePaths(env.get)[0])
		if before, _ := Find(env.get); before == want {
			t.Errorf("HOME=%q: found a spare root that nobody made", unusable)
		}
		for range 2 {
			if root, spare, err := FindOrMakeSpare(env.get); root != want || !spare || err != nil {
				t.Errorf("HOME=%q gave %q, %v, %v", unusable, root, spare, err)
			}
		}
		if root, err := Find(env.get); root != want || err != nil {
			t.Errorf("HOME=%q: a client looks in %q (%v)", unusable, root, err)
		}
	}
}

func TestASpareRootNeverReplacesAChosenOrUsableOne(t *testing.T) {
	temporary, writable := t.TempDir(), t.TempDir()
	if _, _, err := FindOrMakeSpare(environment{"TMPDIR": temporary}.get); err != nil {
		t.Fatal(err)
	}
	for _, test := range []struct{ variable, value, want string }{
		{"EMCUE_DATA", "/dev/null/data", "/dev/null/data"},
		{"XDG_STATE_HOME", "/dev/null", "/dev/null/emcue"},
		{"HOME", writable + "/new", writable + "/new/.local/state/emcue"},
	} {
		env := environment{"TMPDIR": temporary, test.variable: test.value}
		if root, spare, err := FindOrMakeSpare(env.get); string(root) != test.want || spare || err != nil {
			t.Errorf("%s gave %q, %v, %v", test.variable, root, spare, err)
		}
	}
}

func TestASpareRootThatOthersCouldChangeIsRefused(t *testing.T) {
	for name, plant := range map[string]func(path string) error{
		"link": func(path string) error { return os.Symlink(filepath.Dir(path), path) },
		"file": func(path string) error { return os.WriteFile(path, nil, 0o600) },
		"open": func(path string) error { return errors.Join(os.Mkdir(path, 0o700), os.Chmod(path, 0o777)) },
	} {
		env := environment{"TMPDIR": t.TempDir()}
		if err := plant(sparePaths(env.get)[0]); err != nil {
			t.Fatal(err)
		}
		if root, _, err := FindOrMakeSpare(env.get); err == nil || !strings.Contains(err.Error(), "set EMCUE_DATA") {
			t.Errorf("%s: a server got %q (%v)", name, root, err)
		}
		if root, err := Find(env.get); err == nil {
			t.Errorf("%s: a client got %q", name, root)
		}
	}
}
