package ctest

import (
	"cmp"
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"
)

// The limits only turn a hang into a failure.
const (
	caseLimit  = time.Minute
	buildLimit = 5 * time.Minute
)

// command runs in a process group of its own, all of which is killed at the time limit.
func command(t *testing.T, limit time.Duration, words ...string) *exec.Cmd {
	ctx, cancel := context.WithTimeout(t.Context(), limit)
	t.Cleanup(cancel)
	cmd := exec.CommandContext(ctx, words[0], words[1:]...)
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
	cmd.WaitDelay = 5 * time.Second
	return cmd
}

func output(t *testing.T, cmd *exec.Cmd) string {
	t.Helper()
	out, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("%s: %v\n%s", cmd, err, out)
	}
	return string(out)
}

// compile builds testdata/NAME.c against an installation, as a user would.
func compile(t *testing.T, prefix, name string, libraries ...string) string {
	t.Helper()
	program := filepath.Join(t.TempDir(), name)
	output(t, command(t, buildLimit, slices.Concat(
		strings.Fields(cmp.Or(os.Getenv("CC"), "cc")),
		[]string{"-Wall", "-Wextra", "-Werror", "-pthread", "-o", program, "testdata/" + name + ".c", "-I" + prefix + "/inc", "-L" + prefix + "/lib64"},
		libraries,
	)...))
	return program
}

// runQuietly runs a program with its queue manager in one of the settings of testdata/check.h.
// The library prints nothing and writes no file, so any output, or a data folder, is a failure.
func runQuietly(t *testing.T, prefix, setting string, words ...string) {
	t.Helper()
	dir := t.TempDir()
	data := filepath.Join(dir, "data")
	env := []string{"PATH=" + prefix + "/bin:" + os.Getenv("PATH"), "TMPDIR=" + dir, "EMCUE_DATA=" + data, "EMCUE_TEST_PREFIX=" + prefix}
	switch setting {
	case "socket":
		words = append([]string{prefix + "/bin/emcue", "run", "--"}, words...)
	case "listening":
		words = append([]string{prefix + "/bin/emcue", "run", "--listen", "127.0.0.1:0", "--"}, words...)
	case "embedded":
		env = append(env, "LD_LIBRARY_PATH="+prefix+"/lib64", "EMCUE_EMBEDDED=1")
	case "alone":
		env = append(env, "LD_LIBRARY_PATH="+prefix+"/lib64")
	default:
		t.Fatalf("there is no setting %q", setting)
	}
	cmd := command(t, caseLimit, words...)
	cmd.Dir, cmd.Env = dir, env
	if out := output(t, cmd); out != "" {
		t.Errorf("%s printed:\n%s", cmd, out)
	}
	if _, err := os.Stat(data); err == nil && setting != "alone" {
		t.Errorf("%s created %s", cmd, data)
	}
}
