package mqi_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/emcue-mq/emcue/internal/testkit"
)

const setupScript = "testdata/everyverb/setup.mqsc"

// TestSameAsMQGolang builds testdata/everyverb on mq-golang over the C library, and again on mqi
// with only its import line changed. Both must print the same.
func TestSameAsMQGolang(t *testing.T) {
	emcue, original, migrated := buildOnBoth(t, "everyverb")
	transcript := func(program string) []string {
		return strings.Split(run(t, "MQIGO_TRACE=", emcue, "run", "--mqsc", setupScript, "--", program), "\n")
	}
	want, got := transcript(original), transcript(migrated)
	if !strings.HasPrefix(want[len(want)-2], "finished") {
		t.Fatalf("the program stopped early, after %q", want[len(want)-2])
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("-mq-golang +mqi\n%s", diff)
	}
	t.Logf("compared %d lines", len(want)-1)
}

// The workload must not be able to tell the C library and a separate queue manager from mqi and one in its own process.
func TestARandomWorkloadIsTheSameInProcess(t *testing.T) {
	emcue, separate, inProcess := buildOnBoth(t, "workload", "inprocess.go")
	for _, seed := range []string{"1", "2", "3"} {
		want := run(t, "MQIGO_TRACE=", emcue, "run", "--mqsc", setupScript, "--", separate, seed)
		got := run(t, "EMCUE_DATA="+t.TempDir(), inProcess, seed, setupScript)
		if diff := cmp.Diff(strings.Split(want, "\n"), strings.Split(got, "\n")); diff != "" {
			t.Errorf("seed %s: -separate +in process\n%.4000s", seed, diff)
		}
		for _, outcome := range []string{"get 0", "get 2033", "get 2080", "put 0", "put 2053", "publish 0", "sub 0", "open 2459", "inqmp 0"} {
			if !strings.Contains(want, "\n"+outcome+" ") {
				t.Errorf("seed %s never gives %q", seed, outcome)
			}
		}
	}
}

// buildOnBoth builds the main.go of a folder in testdata on mq-golang, and on mqi together with the extra files.
func buildOnBoth(t *testing.T, name string, extras ...string) (emcue, original, migrated string) {
	t.Helper()
	emcue = filepath.Join(testkit.Prefix(t), "bin", "emcue")
	// The programs share a base name, because it appears in PutApplName.
	original, migrated = filepath.Join(t.TempDir(), name), filepath.Join(t.TempDir(), name)
	run(t, "CGO_ENABLED=1", emcue, "run", "--", "go", "build", "-o", original, filepath.Join("testdata", name, "main.go"))

	arguments := []string{"build", "-o", migrated}
	for _, file := range append(extras, "main.go") {
		text, err := os.ReadFile(filepath.Join("testdata", name, file))
		if err != nil {
			t.Fatal(err)
		}
		changed := strings.Replace(string(text), `"`+ibmmqPath+`"`, `ibmmq "`+mqiPath+`"`, 1)
		if err := os.WriteFile(migrated+"-"+file, []byte(changed), 0o600); err != nil {
			t.Fatal(err)
		}
		arguments = append(arguments, migrated+"-"+file)
	}
	run(t, "CGO_ENABLED=0", "go", arguments...)
	return emcue, original, migrated
}

func run(t *testing.T, variable, program string, args ...string) string {
	t.Helper()
	command := exec.CommandContext(t.Context(), program, args...)
	command.Env = append(os.Environ(), variable)
	command.Stderr = t.Output()
	output, err := command.Output()
	if err != nil {
		t.Fatalf("%s: %v", command, err)
	}
	return string(output)
}
