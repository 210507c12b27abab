package home

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func TestFindTakesTheFirstVariableThatIsSet(t *testing.T) {
	env := map[string]string{"EMCUE_DATA": "/data", "XDG_STATE_HOME": "/state", "HOME": "/home/me", "TMPDIR": t.TempDir()}
	getenv := func(name string) string { return env[name] }
	for _, step := range []struct {
		variable string
		want     Root
	}{{"EMCUE_DATA", "/data"}, {"XDG_STATE_HOME", "/state/emcue"}, {"HOME", "/home/me/.local/state/emcue"}} {
		if got, err := Find(getenv); got != step.want || err != nil {
			t.Errorf("%s gave %q (%v), want %q", step.variable, got, err, step.want)
		}
		delete(env, step.variable)
	}
	if _, err := Find(getenv); err == nil || !strings.Contains(err.Error(), "set EMCUE_DATA") {
		t.Errorf("an empty environment gave %v", err)
	}
}

func TestEveryValidNameHasItsOwnFolderAndIsListed(t *testing.T) {
	root := Root(t.TempDir())
	if listed, err := root.List(); listed != nil || err != nil {
		t.Fatalf("a new root lists %v (%v)", listed, err)
	}
	var want []QMgr
	for _, name := range []string{"%_", ".", "..", "../UP", "/", "A.B", "A/B", "QM1", strings.Repeat("X", 48), "qm1"} {
		q, err := root.QMgr(name)
		if err != nil || q.Exists() || filepath.Dir(q.Dir) != filepath.Join(string(root), "qmgrs") {
			t.Fatalf("%q is at %q (%v)", name, q.Dir, err)
		}
		if err := os.MkdirAll(q.Dir, 0o755); err != nil {
			t.Fatal(err)
		}
		want = append(want, q)
	}
	if err := os.WriteFile(filepath.Join(string(root), "qmgrs", "STRAY"), nil, 0o644); err != nil {
		t.Fatal(err)
	}
	if listed, err := root.List(); !slices.Equal(listed, want) || err != nil {
		t.Errorf("listed %v (%v), want %v", listed, err, want)
	}
}

func TestInvalidNamesHaveNoFolder(t *testing.T) {
	for _, name := range []string{"", "A B", "A&B", "!A", "A\x00B", "é", strings.Repeat("X", 49)} {
		if q, err := Root("/data").QMgr(name); err == nil {
			t.Errorf("%q was given %s", name, q.Dir)
		}
	}
}

func TestTheDefaultCanBeSetAndCleared(t *testing.T) {
	root := Root(t.TempDir())
	if name := root.Default(); name != "" {
		t.Errorf("a new root's default is %q", name)
	}
	for _, name := range []string{"QM1", "QM2", ""} {
		if err := root.SetDefault(name); err != nil || root.Default() != name {
			t.Errorf("the default is %q (%v), want %q", root.Default(), err, name)
		}
	}
}

func TestStatusFollowsTheLockAndItsHolder(t *testing.T) {
	q, err := Root(t.TempDir()).QMgr("QM1")
	if err != nil {
		t.Fatal(err)
	}
	after := func(err error, want Status, wantPID int) {
		t.Helper()
		if status, pid := q.Status(); err != nil || status != want || pid != wantPID {
			t.Fatalf("the status is %q of %d (%v), want %q of %d", status, pid, err, want, wantPID)
		}
	}
	after(nil, EndedImmediately, 0)
	lock, err := q.Lock()
	after(err, Starting, 0)
	after(lock.SetStatus(Running), Running, os.Getpid())
	if _, err := q.Lock(); !errors.Is(err, ErrInUse) || !strings.Contains(err.Error(), "endmqm") {
		t.Errorf("a second lock gave %v", err)
	}
	after(lock.SetStatus(Quiescing), Quiescing, os.Getpid())
	after(lock.Release(), EndedUnexpectedly, 0)

	if lock, err = q.Lock(); err != nil {
		t.Fatal(err)
	}
	after(errors.Join(lock.SetStatus(EndedNormally), lock.Release()), EndedNormally, 0)
}
