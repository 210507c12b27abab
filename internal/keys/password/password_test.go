package password

import (
	"strings"
	"testing"
)

func TestAHashIsSaltedAndMatchesOnlyItsPassword(t *testing.T) {
	made, err := New("secret")
	if err != nil {
		t.Fatal(err)
	}
	h, err := Parse(made.Encode())
	if err != nil || !h.Matches("secret") || h.Matches("Secret") {
		t.Errorf("%s does not tell the passwords apart: %v", made.Encode(), err)
	}
	if decoy := Decoy(); decoy.salt == h.salt || decoy.rounds != h.rounds {
		t.Errorf("a decoy is %s", decoy.Encode())
	}
}

func TestBadPasswordsAndHashesAreRefused(t *testing.T) {
	for _, password := range []string{"", "a\x00", strings.Repeat("a", MaxLength+1)} {
		if _, err := New(password); err == nil {
			t.Errorf("%q was hashed", password)
		}
	}
	good := Decoy().Encode()
	for _, text := range []string{"", "secret", good + "AAAA", strings.Replace(good, "$210000$", "$1$", 1), strings.Replace(good, "$210000$", "$999999999$", 1)} {
		if _, err := Parse(text); err == nil {
			t.Errorf("%q was read", text)
		}
	}
}
