package keys

import (
	"cmp"
	"crypto/x509"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"
)

const maxPatternLength = 1024

// Pattern is a value of SSLPEER or SSLCERTI. The zero value matches every certificate.
type Pattern struct {
	values [len(attributeTypes)][]valuePattern
}

type valuePattern struct {
	text                string
	anyBefore, anyAfter bool
}

// ParsePattern reads a pattern by IBM's rules. A blank one, or a lone asterisk, matches every certificate.
func ParsePattern(text string) (Pattern, error) {
	if len(text) > maxPatternLength {
		return Pattern{}, fmt.Errorf("%.20q... is longer than %d bytes; leave out some attributes", text, maxPatternLength)
	}
	if strings.TrimSpace(text) == "*" {
		return Pattern{}, nil
	}
	p, err := parse(text, true)
	for i, values := range p.values {
		switch typeName := attributeTypes[i].names[0]; {
		case err != nil:
		case len(values) > 1 && !attributeTypes[i].repeats:
			err = fmt.Errorf("%s is there twice, and only OU and DC may be", typeName)
		case slices.Contains(values, valuePattern{}):
			err = fmt.Errorf("%s has no value; write %[1]s=* to match any", typeName)
		}
	}
	if err != nil {
		return Pattern{}, fmt.Errorf("%q is not a distinguished name pattern: %w", text, err)
	}
	return p, nil
}

func parse(text string, wildcards bool) (p Pattern, err error) {
	for rest := strings.TrimSpace(text); rest != ""; rest = strings.TrimLeft(rest, " ") {
		typeName, after, found := strings.Cut(rest, "=")
		if !found {
			return p, fmt.Errorf("%q has no =; write it like CN=name, and put a value that has a comma in double quotes", rest)
		}
		i := slices.IndexFunc(attributeTypes[:], func(t attributeType) bool { return slices.Contains(t.names, typeName) })
		if i < 0 {
			return p, fmt.Errorf("%q is not an attribute type; use one such as CN, OU, O or C, in upper case and with no space before the =", typeName)
		}
		var written string
		if written, rest, err = cutValue(strings.TrimLeft(after, " ")); err != nil {
			return p, err
		}
		value, err := parseValue(written, wildcards)
		if err != nil {
			return p, err
		}
		p.values[i] = append(p.values[i], value)
	}
	return p, nil
}

// cutValue returns the first value, without its quotes but with its escapes, and what follows its separator.
func cutValue(text string) (value, rest string, err error) {
	text, quoted := strings.CutPrefix(text, `"`)
	for i := 0; i < len(text); i++ {
		switch c := text[i]; {
		case c == '\\':
			i++
		case !quoted && (c == ',' || c == ';'):
			return strings.TrimRight(text[:i], " "), text[i+1:], nil
		case quoted && c == '"':
			rest = strings.TrimLeft(text[i+1:], " ")
			if rest != "" && rest[0] != ',' && rest[0] != ';' {
				return "", "", errors.New(`text follows a closing quote; add a comma, or write \" for a quote in a value`)
			}
			return text[:i], rest[min(1, len(rest)):], nil
		}
	}
	if quoted {
		return "", "", errors.New("a double quote is not closed")
	}
	return text, "", nil
}

func parseValue(written string, wildcards bool) (v valuePattern, err error) {
	var text strings.Builder
	for i := 0; i < len(written); i++ {
		switch c := written[i]; {
		case c == '\\' && i+1 < len(written) && strings.IndexByte(`\"*,;`, written[i+1]) >= 0:
			i++
			text.WriteByte(written[i])
		case c == '\\' && escapedControl(written[i+1:]) >= 0:
			text.WriteRune(escapedControl(written[i+1:]))
			i += 2
		case c != '*' || !wildcards:
			text.WriteByte(c)
		case i == 0:
			v.anyBefore = true
		case i == len(written)-1:
			v.anyAfter = true
		default:
			return v, fmt.Errorf(`%q has an asterisk in the middle; put it at either end, or write \* for the character itself`, written)
		}
	}
	v.text = text.String()
	return v, nil
}

// escapedControl returns the control character whose two hexadecimal digits begin text, or -1.
func escapedControl(text string) rune {
	if len(text) >= 2 {
		if code, err := strconv.ParseUint(text[:2], 16, 8); err == nil && unicode.IsControl(rune(code)) {
			return rune(code)
		}
	}
	return -1
}

// MatchesSubject reports whether a certificate's serial number and subject match. Nil never does.
func (p Pattern) MatchesSubject(certificate *x509.Certificate) bool {
	return certificate != nil && p.matches(subjectOf(certificate))
}

// MatchesIssuer reports whether a certificate's issuer matches. Nil never does.
func (p Pattern) MatchesIssuer(certificate *x509.Certificate) bool {
	return certificate != nil && p.matches(nameOf(certificate.Issuer))
}

// MatchesName is for a name in text, as Subject and Issuer write it. One that is blank or cannot be read never matches.
func (p Pattern) MatchesName(dn string) bool {
	parsed, err := parse(dn, false)
	if err != nil || strings.TrimSpace(dn) == "" {
		return false
	}
	var n name
	for i, values := range parsed.values {
		for _, value := range values {
			n[i] = append(n[i], value.text)
		}
	}
	return p.matches(n)
}

func (p Pattern) matches(n name) bool {
	for i, wanted := range p.values {
		for position, v := range wanted {
			value := "" // so that CN=* also catches a certificate without a CN
			if position < len(n[i]) {
				value = n[i][position]
			}
			if !v.matches(value) {
				return false
			}
		}
	}
	return true
}

func (v valuePattern) matches(value string) bool {
	value, text := foldCase(value), foldCase(v.text)
	switch {
	case v.anyBefore && v.anyAfter:
		return strings.Contains(value, text)
	case v.anyBefore:
		return strings.HasSuffix(value, text)
	case v.anyAfter:
		return strings.HasPrefix(value, text)
	}
	return value == text
}

// foldCase folds only A to Z, since Unicode's folding would let the Kelvin sign pass for a K.
func foldCase(text string) string {
	folded := []byte(text)
	for i, c := range folded {
		if 'a' <= c && c <= 'z' {
			folded[i] = c - 'a' + 'A'
		}
	}
	return string(folded)
}

// Compare orders patterns as CHLAUTH tries them: it is negative if p is more specific than q.
// It is zero only for two ways of writing the same pattern.
func (p Pattern) Compare(q Pattern) int {
	for i := range attributeTypes {
		ours, theirs := p.values[i], q.values[i]
		if order := cmp.Or(cmp.Compare(len(theirs), len(ours)), slices.CompareFunc(ours, theirs, compareValues)); order != 0 {
			return order
		}
	}
	return strings.Compare(foldCase(p.String()), foldCase(q.String()))
}

func compareValues(v, w valuePattern) int {
	if v.vagueness() == 0 && w.vagueness() == 0 {
		return 0
	}
	return cmp.Or(cmp.Compare(v.vagueness(), w.vagueness()), cmp.Compare(len(w.text), len(v.text)))
}

func (v valuePattern) vagueness() int {
	switch {
	case !v.anyBefore && !v.anyAfter:
		return 0
	case v.text == "":
		return 3
	case v.anyBefore && v.anyAfter:
		return 2
	}
	return 1
}

// String writes the pattern with its attributes in IBM's order.
func (p Pattern) String() string {
	var parts []string
	for i, values := range p.values {
		for _, v := range values {
			parts = append(parts, attributeTypes[i].names[0]+"="+v.String())
		}
	}
	return strings.Join(parts, ",")
}

func (v valuePattern) String() string {
	written := escape(v.text)
	if v.anyBefore {
		written = "*" + written
	}
	if v.anyAfter {
		written += "*"
	}
	if strings.ContainsAny(written, ",;") || strings.TrimSpace(written) != written {
		return `"` + written + `"`
	}
	return written
}
