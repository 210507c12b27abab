package text

import (
	"errors"
	"io"
	"slices"
	"strings"
	"testing"
	"testing/iotest"
)

func TestEveryEncodingReadsTheSame(t *testing.T) {
	for _, c := range []struct{ ccsid, saved string }{
		{"", "aé\nb"}, {"", "\xef\xbb\xbfaé\r\nb"}, {"", "aé\rb"}, {"", "a\xe9\nb"}, {"", "aé\n\ufeffb\n"},
		{"", "\xff\xfea\x00\xe9\x00\r\x00\n\x00b\x00"}, {"", "\xfe\xff\x00a\x00\xe9\x00\n\x00b"},
		{"1200", "a\x00\xe9\x00\n\x00b\x00"}, {"1201", "\x00a\x00\xe9\x00\n\x00b"},
		{"1208", "aé\nb"}, {"850", "a\x82\r\nb"}, {" 037 ", "\x81\x51\x15\x82"},
		{"819", "\ufeffaé\nb"}, {"819", "\xfe\xff\x00a\x00\xe9\x00\n\x00b"},
	} {
		if got, err := Decode([]byte(c.saved), c.ccsid); got != "aé\nb" || err != nil {
			t.Errorf("%q in CCSID %q gave %q, %v", c.saved, c.ccsid, got, err)
		}
	}
}

func TestAnAccentMayComeAnywhere(t *testing.T) {
	for _, before := range []string{"", strings.Repeat("line\n", 20_000), strings.Repeat("x", 1023), strings.Repeat("x", 100_000), `<meta charset="koi8-r">`} {
		for saved, want := range map[string]string{"é": "é", "\xe9": "é", "€😀": "€😀", "\x93\x80\x94": "“€”", " \xff\xfe": " ÿþ"} {
			if got, err := Decode([]byte(before+saved), ""); got != before+want || err != nil {
				t.Errorf("%q after %d bytes gave %q, %v", saved, len(before), strings.TrimPrefix(got, before), err)
			}
		}
	}
}

func TestAStrayByteSpoilsOnlyItsOwnLine(t *testing.T) {
	for _, c := range []struct{ ccsid, saved string }{
		{"", "é\n\xe9\né"}, {"", "\xe9\né \xe9\né"}, {"", "\xe9\n\ufffd\né"}, {"", "\xe9\n\x81\n\xe9"}, {"", "\ufeffé\n\xff\né"},
		{"1208", "é\n\xe9\né"}, {"", "\xff\xfe\xe9\x00\n\x00\x00\xdcx\x00\n\x00\xe9\x00"},
	} {
		decoded, err := Decode([]byte(c.saved), c.ccsid)
		lines := strings.Split(decoded, "\n")
		if err != nil || len(lines) != 3 || lines[0] != "é" || lines[2] != "é" || Check(lines[0]) != nil || !errors.Is(Check(lines[1]), ErrInDoubt) {
			t.Errorf("%q gave %q, %v", c.saved, lines, err)
		}
	}
}

func TestAnUnknownCCSIDIsNamed(t *testing.T) {
	for _, ccsid := range []string{"0", "99999", "utf8"} {
		if _, err := Decode(nil, ccsid); err == nil || !strings.Contains(err.Error(), `MQCCSID is "`+ccsid) {
			t.Errorf("%s gave %v", ccsid, err)
		}
	}
}

func TestALineIsGivenBeforeMoreIsRead(t *testing.T) {
	for _, c := range []struct{ ccsid, saved string }{{"", "aé\r"}, {"", "a\xe9\n"}, {"", "\xff\xfea\x00\xe9\x00\n\x00"}, {"37", "\x81\x51\x25"}} {
		source := iotest.OneByteReader(strings.NewReader(c.saved))
		r, err := NewReader(io.MultiReader(source, neverRead{t}), c.ccsid, 100)
		if err != nil {
			t.Fatal(err)
		}
		if line, err := r.ReadLine(); line != "aé" || err != nil {
			t.Errorf("%q gave %q, %v", c.saved, line, err)
		}
	}
}

type neverRead struct{ t *testing.T }

func (n neverRead) Read([]byte) (int, error) {
	n.t.Error("it read past the line")
	return 0, io.EOF
}

func TestALongLineStaysLongAndEndsWhereItShould(t *testing.T) {
	for length := 5; length < 20; length++ {
		r, err := NewReader(strings.NewReader(strings.Repeat("x", length)+"\r\nabcd\r\n"+strings.Repeat("y", length)), "", 4)
		if err != nil {
			t.Fatal(err)
		}
		var lines []string
		for line, err := r.ReadLine(); err == nil; line, err = r.ReadLine() {
			lines = append(lines, line)
		}
		if !slices.Equal(lines, []string{"xxxxx", "abcd", "yyyyy"}) {
			t.Errorf("%d: got %q", length, lines)
		}
	}
}
