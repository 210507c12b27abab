package main

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/emcue-mq/emcue/internal/host/home"
	"github.com/emcue-mq/emcue/internal/testkit"
)

func TestScripts(t *testing.T) { runScripts(t, "testdata", os.Getenv("PATH")) }

// These also run the C samples, and so need a build.
func TestScriptsWithSamples(t *testing.T) {
	runScripts(t, "testdata/samples", filepath.Join(testkit.Prefix(t), "samp", "bin")+":"+os.Getenv("PATH"))
}

func runScripts(t *testing.T, dir, path string) {
	testscript.Run(t, testscript.Params{
		Dir:                 dir,
		RequireExplicitExec: true,
		Setup: func(env *testscript.Env) error {
			// Far longer than a socket address, so that every script shows that the length does not matter.
			root := filepath.Join(env.WorkDir, strings.Repeat("long name ", 20), strings.Repeat("d", 250), "data")
			env.Setenv("EMCUE_DATA", root)
			env.Setenv("PREFIX", prefix)
			env.Setenv("PATH", filepath.Join(prefix, "bin")+":"+path)
			env.Setenv("HOME", "")
			for _, name := range []string{"PORT1", "PORT2"} {
				env.Setenv(name, strings.TrimPrefix(testkit.FreeAddress(t), "127.0.0.1:"))
			}
			env.Defer(func() {
				if err := killQMgrs(home.Root(root)); err != nil {
					t.Error(err)
				}
			})
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"exits": exits, "empty": empty},
	})
}

// exits is `exits STATUS COMMAND [ARGUMENT]...`.
func exits(ts *testscript.TestScript, negated bool, args []string) {
	if negated || len(args) < 2 {
		ts.Fatalf("usage: exits STATUS COMMAND [ARGUMENT]...")
	}
	err := ts.Exec(args[1], args[2:]...)
	if ended, ok := errors.AsType[*exec.ExitError](err); !ok || strconv.Itoa(ended.ExitCode()) != args[0] {
		ts.Fatalf("ended with %v, want exit status %s", err, args[0])
	}
}

// empty is `empty FOLDER`.
func empty(ts *testscript.TestScript, negated bool, args []string) {
	if negated || len(args) != 1 {
		ts.Fatalf("usage: empty FOLDER")
	}
	entries, err := os.ReadDir(ts.MkAbs(args[0]))
	ts.Check(err)
	if len(entries) > 0 {
		ts.Fatalf("%s holds %v", args[0], entries)
	}
}
