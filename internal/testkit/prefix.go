package testkit

import (
	"os"
	"path/filepath"
	"testing"
)

// Prefix returns the absolute path of EMCUE_TEST_PREFIX, or else of the repository's build folder.
// It fails the test if nothing has been built there.
func Prefix(t testing.TB) string {
	t.Helper()
	dir := os.Getenv("EMCUE_TEST_PREFIX")
	if dir == "" {
		dir = filepath.Join(Repository(t), "build")
	}
	dir, err := filepath.Abs(dir)
	Must(t, err)
	for _, file := range []string{"bin/emcue", "inc/cmqc.h", "lib64/libmqm_r.so", "lib64/libemcue_core.so"} {
		if _, err := os.Stat(filepath.Join(dir, file)); err != nil {
			t.Fatalf("this test needs a build: run make first, or make test (%v)", err)
		}
	}
	return dir
}

// Repository returns the folder that holds the Makefile, looking upwards from the test's own folder.
func Repository(t testing.TB) string {
	t.Helper()
	start, err := os.Getwd()
	Must(t, err)
	for dir := start; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if _, err := os.Stat(filepath.Join(dir, "Makefile")); err == nil {
			return dir
		}
	}
	t.Fatalf("%s is not inside the repository; run the tests with go test or make test", start)
	return ""
}
