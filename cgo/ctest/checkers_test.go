//go:build cxx

package ctest

import (
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/emcue-mq/emcue/internal/testkit"
)

// The tag is that of tests which need more than a C compiler: here, valgrind and ThreadSanitizer's library.

func TestValgrindReportsOnlyTheProgram(t *testing.T) {
	t.Parallel()
	prefix := testkit.Prefix(t)
	valgrind := []string{
		"valgrind", "-q", "--error-exitcode=9", "--leak-check=full", "--partial-loads-ok=no",
		"--suppressions=" + prefix + "/share/emcue/valgrind.supp", compile(t, prefix, "checked", "-g", "-lmqm_r"),
	}
	checkClean(t, prefix, valgrind)
	report := faultsOf(t, prefix, append(valgrind, "memory_faults"))
	for _, fault := range []string{`Invalid write of size 1\n.*own_overrun`, `uninitialised value.*\n.*own_unset_value`, `definitely lost.*\n.*\n.*\n.*own_leak`} {
		if !regexp.MustCompile(fault).MatchString(report) {
			t.Errorf("valgrind's report lacks %q:\n%s", fault, report)
		}
	}
}

func TestThreadSanitizerReportsOnlyTheProgram(t *testing.T) {
	t.Parallel()
	prefix := testkit.Prefix(t)
	sanitized := []string{
		"env", `TSAN_OPTIONS=suppressions="` + prefix + `/share/emcue/tsan.supp"`, compile(t, prefix, "checked", "-g", "-fsanitize=thread", "-lmqm_r"),
	}
	checkClean(t, prefix, sanitized)
	if report := faultsOf(t, prefix, append(sanitized, "race")); !strings.Contains(report, "in own_race") {
		t.Errorf("the race with a callback is not reported:\n%s", report)
	}
}

func checkClean(t *testing.T, prefix string, words []string) {
	for _, setting := range []string{"socket", "listening", "embedded"} {
		t.Run(setting, func(t *testing.T) { runQuietly(t, prefix, setting, slices.Concat(words, []string{"clean"})...) })
	}
}

func faultsOf(t *testing.T, prefix string, words []string) string {
	t.Helper()
	cmd := command(t, caseLimit, words...)
	cmd.Env = []string{"PATH=" + os.Getenv("PATH"), "LD_LIBRARY_PATH=" + prefix + "/lib64", "EMCUE_EMBEDDED=1"}
	report, err := cmd.CombinedOutput()
	if err == nil {
		t.Errorf("%s succeeded", cmd)
	}
	return string(report)
}
