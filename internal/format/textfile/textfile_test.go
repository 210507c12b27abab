package textfile

import "testing"

func TestEveryEncodingReadsTheSame(t *testing.T) {
	for _, saved := range []string{
		"aé\nb", "\xef\xbb\xbfaé\r\nb", "aé\rb\x1a", "a\xe9\nb",
		"\xff\xfea\x00\xe9\x00\r\x00\n\x00b\x00", "a\x00\xe9\x00\n\x00b\x00",
		"\xfe\xff\x00a\x00\xe9\x00\n\x00b", "\x00a\x00\xe9\x00\n\x00b",
	} {
		if got := Decode([]byte(saved)); got != "aé\nb" {
			t.Errorf("%q gave %q", saved, got)
		}
	}
}
