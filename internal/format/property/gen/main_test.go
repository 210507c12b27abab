package main

import (
	"bytes"
	"os"
	"path/filepath"
	"testing"
)

func TestTheJavaTableIsCurrent(t *testing.T) {
	got, err := os.ReadFile(filepath.Join("..", target))
	if err != nil || !bytes.Equal(got, source()) {
		t.Error("PropertyNames.java is stale or missing: run go generate ./internal/format/property")
	}
}
