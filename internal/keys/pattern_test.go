package keys

import (
	"crypto/x509"
	"crypto/x509/pkix"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/emcue-mq/emcue/internal/mq"
	"github.com/emcue-mq/emcue/internal/testkit"
)

func pattern(t *testing.T, text string) Pattern {
	t.Helper()
	p, err := ParsePattern(text)
	testkit.Must(t, err)
	return p
}

func TestPatternsAgainstACertificate(t *testing.T) {
	repository, result := Open("testdata/blank", "")
	want(t, result, mq.MQRC_NONE, "")
	certificate := repository.find("One").Leaf
	const subject = "SERIALNUMBER=01:AB,E=one@example.com,CN=one,OU=Large,OU=Small,DC=com,DC=example,O=Acme,C=GB"
	if Subject(certificate) != subject || Issuer(certificate) != "CN=authority" {
		t.Fatalf("the subject is %s and the issuer %s", Subject(certificate), Issuer(certificate))
	}
	for text, matches := range map[string]bool{
		"": true, "*": true, subject: true, "CN=ONE": true, ` C=GB ; O="Acme" ,CN= one,`: true,
		"CN=o*": true, "CN=*e": true, "CN=*n*": true, "CN=*": true, "L=*": true, "SERIALNUMBER=01:ab": true,
		"OU=Large": true, "OU=*,OU=Small": true, "DC=com,DC=example": true,
		"CN=on": false, "CN=n*": false, "CN=*n": false, "CN=*x*": false, `CN=o\*`: false, "CN=one,O=Other": false, "L=x*": false,
		"OU=Small": false, "OU=Small,OU=Large": false, "OU=Large,OU=Small,OU=Tiny": false, "SERIALNUMBER=01:AC": false,
		`CN="one,O=Acme"`: false, "CN=authority": false,
	} {
		if p := pattern(t, text); p.MatchesSubject(certificate) != matches || p.MatchesName(subject) != matches {
			t.Errorf("%s: want %v", text, matches)
		}
	}
	if !pattern(t, "CN=auth*").MatchesIssuer(certificate) || pattern(t, "CN=one").MatchesIssuer(certificate) {
		t.Error("MatchesIssuer does not go by the issuer")
	}
	if all := pattern(t, "CN=*"); all.MatchesSubject(nil) || all.MatchesIssuer(nil) || all.MatchesName("") || all.MatchesName("nonsense") {
		t.Error("a peer without a certificate matches")
	}
	if !pattern(t, "SP=Kent,USERID=k").MatchesName("UID=k,S=Kent") || pattern(t, "CN=k").MatchesName("CN=\u212a") {
		t.Error("the wrong things count as the same")
	}
}

func TestBadPatterns(t *testing.T) {
	for text, why := range map[string]string{
		"one": "has no =", "cn=one": "upper case", "CN =one": "no space", "X=1": "not an attribute type", "O=Acme, Inc": "double quotes",
		`CN="one`: "not closed", `CN="one"two`: "closing quote", "CN=a*b": "in the middle", "CN=a,CN=b": "twice", "CN=": "no value",
		"CN=" + strings.Repeat("a", maxPatternLength): "longer than 1024",
	} {
		if _, err := ParsePattern(text); err == nil || !strings.Contains(err.Error(), why) {
			t.Errorf("%.30s: got %v, want %s", text, err, why)
		}
	}
}

func TestPatternsFromMostSpecificToLeast(t *testing.T) {
	ordered := []string{
		"SERIALNUMBER=01", "CN=a,O=b", "CN=a", "CN=abc*", "CN=*a", "CN=*abcd*", "CN=*,O=b", "CN=*",
		"OU=*,OU=b", "OU=a", "OU=a*", "O=b,C=GB", "O=b", "C=GB", "",
	}
	for i, earlier := range ordered {
		for _, later := range ordered[i+1:] {
			if p, q := pattern(t, earlier), pattern(t, later); p.Compare(q) >= 0 || q.Compare(p) <= 0 {
				t.Errorf("%q does not come before %q", earlier, later)
			}
		}
	}
	if pattern(t, `O=B; CN="a"`).Compare(pattern(t, "CN=A,O=b")) != 0 || pattern(t, "CN=a").Compare(pattern(t, "CN=b")) == 0 {
		t.Error("Compare is not zero for just the same pattern")
	}
}

func TestAHostileNameStaysOneValue(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	pieces := []string{",", ";", `"`, `\`, "*", " ", "\n", "\u0085", "\u00a0", "0A", "O=Acme", "é"}
	withName := func(commonName string) *x509.Certificate {
		return &x509.Certificate{Subject: pkix.Name{Names: []pkix.AttributeTypeAndValue{{Type: []int{2, 5, 4, 3}, Value: commonName}}}}
	}
	for range 5000 {
		var value string
		for range 1 + random.IntN(5) {
			value += pieces[random.IntN(len(pieces))]
		}
		shown := Subject(withName(value))
		own := pattern(t, shown)
		if !own.MatchesSubject(withName(value)) || !own.MatchesName(shown) || own.MatchesSubject(withName("x"+value)) || own.MatchesSubject(withName(value+"x")) ||
			pattern(t, "O=Acme").MatchesName(shown) || strings.Contains(shown, "\n") {
			t.Fatalf("%q is shown as %q", value, shown)
		}
	}
}
