package tool

import (
	"io"
	"strings"
	"testing"
)

func TestAPasswordKeepsItsBytesHoweverItsLineWasSaved(t *testing.T) {
	for saved, want := range map[string]string{"josé\n": "josé", "\uFEFFjosé\r\n": "josé", "jos\xe9\r\n": "jos\xe9", " a b \n": " a b "} {
		input := strings.NewReader(saved + "rest")
		if got, err := ReadPassword(input, io.Discard, ""); got != want || err != nil || input.Len() != len("rest") {
			t.Errorf("%q: got %q, %v, with %d bytes unread", saved, got, err, input.Len())
		}
	}
}
