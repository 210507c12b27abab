// Package linktest has mocks of a queue manager and samples of frames, for the tests of clients and transports.
package linktest

import (
	"encoding/hex"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/emcue-mq/emcue/internal/testkit"
)

//go:generate go run github.com/golang/mock/mockgen -destination mocks_gen.go -package linktest -write_package_comment=false github.com/emcue-mq/emcue/internal/link Engine,Link

// Frames returns the protocol's pinned frames of one kind, "call" or "reply".
func Frames(t testing.TB, kind string) (frames [][]byte) {
	golden, err := os.ReadFile(filepath.Join(testkit.Repository(t), "internal/protocol/testdata/frames.golden"))
	testkit.Must(t, err)
	for line := range strings.Lines(string(golden)) {
		if words := strings.Fields(line); words[1] == kind {
			frames = append(frames, testkit.Value(hex.DecodeString(words[2]))(t))
		}
	}
	return frames
}
