//go:build root

package ctest

import (
	"os"
	"path/filepath"
	"syscall"
	"testing"

	"github.com/emcue-mq/emcue/internal/testkit"
)

// ulimit -u does not bind root, and counts all of a user's threads. So the cases run as a user id that nothing else has.
func TestLimitOnThreads(t *testing.T) {
	if os.Geteuid() != 0 {
		t.Fatal("the tests with the tag root must run as root")
	}
	user := uint32(1_000_000 + os.Getpid())
	prefix, dir := testkit.Prefix(t), t.TempDir()
	output(t, command(t, caseLimit, "cp", compile(t, prefix, "limits", "-lmqm_r"), prefix+"/lib64/libmqm_r.so", prefix+"/lib64/libemcue_core.so", dir))
	output(t, command(t, caseLimit, "chmod", "-R", "a+rwX", filepath.Dir(dir)))
	for _, name := range []string{"too_few_threads", "a_hundred_threads_under_a_limit_of_120", "no_thread_is_needed_after_the_start"} {
		t.Run(name, func(t *testing.T) {
			cmd := command(t, caseLimit, dir+"/limits", name)
			cmd.Dir, cmd.Env = dir, []string{"LD_LIBRARY_PATH=" + dir, "EMCUE_EMBEDDED=1"}
			cmd.SysProcAttr.Credential = &syscall.Credential{Uid: user, Gid: user}
			if out := output(t, cmd); out != "" {
				t.Errorf("it printed:\n%s", out)
			}
		})
	}
}
