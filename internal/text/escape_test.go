package text

import (
	"strings"
	"testing"
)

func TestNothingReachesATerminalThatItWouldObey(t *testing.T) {
	const hostile = "é\\'\"\t\n\x1b\xff\u009b\u202e\ufffd"
	for _, c := range []struct{ got, want string }{
		{Escape(hostile, ""), `é\'"\t\n\x1b\xff\u009b\u202e` + "\ufffd"},
		{Line(hostile), "é\\'\"\t" + `\n\x1b\xff\u009b\u202e` + "\ufffd"},
		{Lines(hostile), "é\\'\"\t\n" + `\x1b\xff\u009b\u202e` + "\ufffd"},
		{Mask(hostile), "é\\'\"\t.....\ufffd"},
	} {
		if c.got != c.want {
			t.Errorf("got %q, want %q", c.got, c.want)
		}
	}
	if got, err := JSON([]string{"<é\u009b\U000e0001"}); err != nil || got != "[\n  \"<é\\u009b\\udb40\\udc01\"\n]\n" {
		t.Errorf("got %q, %v", got, err)
	}
	for s, want := range map[string]bool{"": true, "é \\": true, "\t": false, "\xff": false, "\u202e": false} {
		if Printable(s) != want {
			t.Errorf("Printable(%q) is not %v", s, want)
		}
	}
}

func TestLongTextIsNotCutWithinACharacter(t *testing.T) {
	long := strings.Repeat("😀", 50_000)
	var out strings.Builder
	if err := WriteLines(&out, []byte("a\n\x1b"+long), "\n  "); err != nil || out.String() != "a\n  \\x1b"+long {
		t.Errorf("got %.40q, %v", out.String(), err)
	}
}
