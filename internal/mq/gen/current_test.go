package main

import (
	"bytes"
	"os"
	"path/filepath"
	"testing"

	"github.com/emcue-mq/emcue/internal/testkit"
)

const repositoryRoot = "../../.."

func TestGeneratedFilesAreCurrent(t *testing.T) {
	files := testkit.Value(generate(repositoryRoot))(t)
	for name, want := range files {
		got, err := os.ReadFile(filepath.Join(repositoryRoot, name))
		if err != nil || !bytes.Equal(got, want) {
			t.Errorf("%s is stale or missing: run go generate ./internal/mq", name)
		}
	}
}
