package channel

import (
	"os"
	"path/filepath"
	"regexp"
	"testing"
)

func TestEntriesAreAppendedAndTextStaysText(t *testing.T) {
	path := filepath.Join(t.TempDir(), "log")
	host := testHost{env: env{"EMCUE_LOG": path}}
	Log(host, "%s", "one\nforged\x1b[2J")
	Log(host, "two")
	text, err := os.ReadFile(path)
	if err != nil || !regexp.MustCompile(`^\S+ emcue\[\d+\]: one\n  forged\\x1b\[2J\n\S+ emcue\[\d+\]: two\n$`).Match(text) {
		t.Errorf("got %q, %v", text, err)
	}
}
