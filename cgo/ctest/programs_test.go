package ctest

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/emcue-mq/emcue/internal/testkit"
)

func TestArguments(t *testing.T)        { runCases(t, "arguments", "-lmqm") }
func TestStructures(t *testing.T)       { runCases(t, "structures", "-lmqm_r") }
func TestLists(t *testing.T)            { runCases(t, "lists", "-lmqm_r") }
func TestStatus(t *testing.T)           { runCases(t, "status", "-lmqm_r") }
func TestThreads(t *testing.T)          { runCases(t, "threads", "-lmqm_r") }
func TestSignals(t *testing.T)          { runCases(t, "signals", "-lmqm_r") }
func TestProcesses(t *testing.T)        { runCases(t, "processes", "-lmqm_r") }
func TestChannels(t *testing.T)         { runCases(t, "channels", "-lmqic_r") }
func TestLimits(t *testing.T)           { runCases(t, "limits", "-lmqm_r") }
func TestPanics(t *testing.T)           { runCases(t, "panics", "-lmqm_r") }
func TestDescriptors(t *testing.T)      { runCases(t, "descriptors", "-lmqm_r") }
func TestOutage(t *testing.T)           { runCases(t, "outage", "-lmqm_r") }
func TestLeaks(t *testing.T)            { runCases(t, "leaks", "-lmqm_r") }
func TestProperties(t *testing.T)       { runCases(t, "properties", "-lmqm_r") }
func TestCOBOLEntryPoints(t *testing.T) { runCases(t, "cobol", "-lmqmcb") }
func TestConversion(t *testing.T)       { runCases(t, "conversion", "-lmqm_r") }
func TestBags(t *testing.T)             { runCases(t, "bags", "-lmqm_r") }
func TestLoading(t *testing.T)          { runCases(t, "loading", "-ldl") }

// runCases runs each case of a C program in a process of its own, with a queue manager of its own.
func runCases(t *testing.T, name, library string) {
	t.Parallel()
	prefix := testkit.Prefix(t)
	program := compile(t, prefix, name, library)
	list := command(t, caseLimit, program)
	list.Env = []string{"LD_LIBRARY_PATH=" + prefix + "/lib64"}
	cases := output(t, list)
	if cases == "" {
		t.Fatalf("%s lists no cases", name)
	}
	for line := range strings.Lines(cases) {
		words := strings.Fields(line)
		for _, setting := range words[1:] {
			t.Run(words[0]+"/"+setting, func(t *testing.T) { runQuietly(t, prefix, setting, program, words[0]) })
		}
	}
}

// With these settings a Go runtime would print, and would signal its threads with SIGURG.
func TestHostsGoSettingsAreIgnored(t *testing.T) {
	t.Parallel()
	prefix := testkit.Prefix(t)
	runQuietly(t, prefix, "embedded",
		"env", "GODEBUG=asyncpreemptoff=0,gctrace=1,inittrace=1", "GOMEMLIMIT=malformed", "GOGC=1", "GOMAXPROCS=1",
		compile(t, prefix, "signals", "-lmqm_r"), "sigwait_gets_what_the_host_blocks")
}

// Go does not promise that two runtimes can share a process (golang/go#18976), and every user of mq-golang has two.
func TestTwoGoRuntimes(t *testing.T) {
	t.Parallel()
	prefix := testkit.Prefix(t)
	program := filepath.Join(t.TempDir(), "tworuntimes")
	build := command(t, buildLimit, "go", "build", "-buildvcs=false", "-o", program, "./testdata/tworuntimes")
	build.Env = append(os.Environ(), "CGO_ENABLED=1", `CGO_CFLAGS="-I`+prefix+`/inc"`, `CGO_LDFLAGS="-L`+prefix+`/lib64"`)
	output(t, build)
	for _, setting := range []string{"socket", "embedded"} {
		t.Run(setting, func(t *testing.T) { runQuietly(t, prefix, setting, program) })
	}
}
