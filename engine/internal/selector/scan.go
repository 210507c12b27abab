package selector

import (
	"encoding/hex"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// token is a keyword or operator in word, a property's name, or a literal.
type token struct {
	word, name string
	literal    value
	// source is the token as written.
	source string
}

// The characters of Java's identifiers.
const (
	nameStart = `\pL\p{Nl}\p{Sc}\p{Pc}`
	namePart  = nameStart + `\pN\pM`
)

var (
	keywords = []string{"NULL", "NOT", "AND", "OR", "BETWEEN", "LIKE", "IN", "IS", "ESCAPE"}

	nextToken = regexp.MustCompile(`^(?:` + strings.Join([]string{
		`'(?:[^']|'')*'`,
		`0[xX]"[^"]*"`,
		`0[xX][0-9A-Fa-f_.]+[pP][-+]?[0-9_]+[fFdD]?`,
		`0[xX][0-9A-Fa-f_]+[lL]?`,
		`(?:[0-9][0-9_]*\.?[0-9_]*|\.[0-9][0-9_]*)(?:[eE][-+]?[0-9]+)?[\pL_0-9]*`,
		`[` + nameStart + `][` + namePart + `.]*`,
		`"(?:[^"]|"")+"`,
		`<>|<=|>=|[-+*/=<>(),]`,
	}, "|") + `)`)
	identifierForm = regexp.MustCompile(`^[` + nameStart + `][` + namePart + `]*(\.[` + namePart + `]+)*$`)
)

func scan(text string) (tokens []token, err error) {
	for {
		text = strings.TrimLeft(text, " \t\r\n\f")
		if text == "" {
			return tokens, nil
		}
		source := nextToken.FindString(text)
		if source == "" {
			return nil, fmt.Errorf("cannot read %.20q; compare with = and <>, join with AND and OR, and put strings in single quotes", text)
		}
		t := token{source: source}
		if err := t.read(); err != nil {
			return nil, fmt.Errorf("%.40q %w", source, err)
		}
		tokens, text = append(tokens, t), text[len(source):]
	}
}

func (t *token) read() (err error) {
	source, upper := t.source, strings.ToUpper(t.source)
	switch first := source[0]; {
	case first == '\'':
		t.literal = text(strings.ReplaceAll(source[1:len(source)-1], "''", "'"))
	case strings.HasPrefix(upper, `"0X`), strings.HasPrefix(upper, `0X"`):
		t.literal, err = bytesOf(upper[3 : len(upper)-1])
	case first == '"':
		return errors.New("is in double quotes, and a string needs single ones")
	case strings.HasPrefix(upper, "0X"):
		t.literal, err = hexadecimal(upper)
	case first == '.' || first >= '0' && first <= '9':
		t.literal, err = number(upper)
	case len(upper) != len(source): // a dotless i and a long s have capitals in ASCII
		return t.readName()
	case upper == "TRUE" || upper == "FALSE":
		t.literal = truth(upper == "TRUE")
	case slices.Contains(keywords, upper) || strings.ContainsAny(source, "-+*/=<>(),"):
		t.word = upper
	default:
		return t.readName()
	}
	return err
}

func (t *token) readName() error {
	if !identifierForm.MatchString(t.source) {
		return errors.New("is not a property's name")
	}
	t.name = t.source
	return nil
}

func bytesOf(digits string) (value, error) {
	bytes, err := hex.DecodeString(digits)
	if err != nil || len(bytes) == 0 {
		return value{}, errors.New("needs pairs of hexadecimal digits")
	}
	return value{kind: byteString, text: string(bytes)}, nil
}

// hexadecimal reads digits that have no quotes. Programs write both numbers and byte strings so.
func hexadecimal(upper string) (value, error) {
	asBytes, bytesErr := bytesOf(upper[2:])
	asNumber, err := number(upper)
	if err != nil {
		return asBytes, bytesErr
	}
	asNumber.text = asBytes.text
	return asNumber, nil
}

var errNumber = errors.New("is not a number, or is out of range")

// number reads one of Java's literals. Go's are the same, but for the suffixes and the prefix 0o.
func number(upper string) (value, error) {
	isHex := strings.HasPrefix(upper, "0X")
	if !isHex && strings.ContainsAny(upper, ".EFD") || isHex && strings.Contains(upper, "P") {
		return floatingPoint(upper)
	}
	n, err := strconv.ParseUint(strings.TrimSuffix(upper, "L"), 0, 64)
	// One more than the greatest is allowed, as a minus sign makes it the least.
	if decimal := upper[0] != '0'; err != nil || decimal && n > 1<<63 || strings.HasPrefix(upper, "0O") {
		return value{}, errNumber
	}
	return integer(int64(n)), nil
}

func floatingPoint(upper string) (value, error) {
	digits, single := strings.CutSuffix(upper, "F")
	bits := 32
	if !single {
		digits, bits = strings.TrimSuffix(upper, "D"), 64
	}
	real, err := strconv.ParseFloat(digits, bits)
	if err != nil {
		return value{}, errNumber
	}
	return value{kind: approximate, real: real, single: single}, nil
}
