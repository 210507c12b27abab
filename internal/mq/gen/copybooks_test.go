package main

import (
	"strings"
	"testing"
)

func TestCopybooksKeepWithinCOBOLsLimits(t *testing.T) {
	for name, book := range copybooks(loadTables(t)) {
		if len(name) > 8 {
			t.Errorf("the name %s has over 8 characters", name)
		}
		for line := range strings.Lines(string(book)) {
			if len(line) > 72+len("\n") || !strings.HasPrefix(line, "      ") {
				t.Errorf("%s: fixed format would cut %q", name, line)
			}
			if words := strings.Fields(line); len(words) > 1 && strings.HasPrefix(words[1], "MQ") && len(strings.TrimSuffix(words[1], ".")) > 30 {
				t.Errorf("%s: %s has over 30 characters", name, words[1])
			}
		}
	}
}
