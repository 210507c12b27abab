package mqsc

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"
)

// token is a word or a quoted string, and its place in the command.
type token struct {
	text       string // folded to upper case unless it was quoted
	start, end int
	hex        bool // it was written as X'...'
}

// clause is a keyword, with the values in the brackets after it if there are any.
type clause struct {
	token
	bracketed bool
	values    []token
}

type scanner struct {
	text string
	at   int
}

const curlyQuotes = "‘’‚‛“”„´`"

// scan splits a command into clauses.
func scan(text string) ([]clause, *Error) {
	s := scanner{text: text}
	var clauses []clause
	for s.skipSeparators(); s.at < len(text); s.skipSeparators() {
		switch s.peek() {
		case ';':
			if rest := strings.TrimLeft(text[s.at:], "; \t"); rest != "" && rest[0] != '*' {
				return nil, s.faultHere("A semicolon ends a command. Start the next one on a new line.")
			}
			return clauses, nil
		case '(', ')', '\'':
			return nil, s.faultHere("A keyword is needed here.")
		}
		keyword, err := s.word()
		if err != nil {
			return nil, err
		}
		c := clause{token: keyword}
		s.skipSeparators()
		if s.peek() == '(' {
			c.bracketed = true
			if c.values, err = s.values(); err != nil {
				return nil, err
			}
		}
		clauses = append(clauses, c)
	}
	return clauses, nil
}

func (s *scanner) peek() rune {
	r, _ := utf8.DecodeRuneInString(s.text[s.at:])
	return r
}

func isSeparator(r rune) bool { return r == ',' || unicode.IsSpace(r) }

func (s *scanner) skipSeparators() {
	s.at = len(s.text) - len(strings.TrimLeftFunc(s.text[s.at:], isSeparator))
}

func (s *scanner) faultHere(why string) *Error {
	_, size := utf8.DecodeRuneInString(s.text[s.at:])
	return fault(token{start: s.at, end: s.at + size}, "%s", why)
}

func (s *scanner) values() (values []token, err *Error) {
	open := token{start: s.at, end: s.at + 1}
	s.at++
	for s.skipSeparators(); s.at < len(s.text); s.skipSeparators() {
		var value token
		switch rest := s.text[s.at:]; {
		case rest[0] == ')':
			s.at++
			return values, nil
		case rest[0] == '(' || rest[0] == ';':
			return nil, s.faultHere("Either a closing bracket is missing before this, or the value needs quotes.")
		case rest[0] == '\'':
			value, err = s.quoted()
		case strings.HasPrefix(rest, "X'") || strings.HasPrefix(rest, "x'"):
			s.at++
			value, err = s.quoted()
			value.hex = true
		default:
			value, err = s.word()
		}
		if err != nil {
			return nil, err
		}
		values = append(values, value)
	}
	return nil, fault(open, "This bracket is never closed.")
}

func (s *scanner) word() (token, *Error) {
	start := s.at
	for s.at < len(s.text) {
		r, size := utf8.DecodeRuneInString(s.text[s.at:])
		switch {
		case isSeparator(r) || strings.ContainsRune("()';", r):
			return token{text: upper(s.text[start:s.at]), start: start, end: s.at}, nil
		case strings.ContainsRune(curlyQuotes, r):
			return token{}, s.faultHere("This is a curly quote or an accent. MQSC needs the straight apostrophe: '")
		case !unicode.IsGraphic(r):
			return token{}, s.faultHere(fmt.Sprintf("This is the invisible character %U, perhaps part of a colour code. Save the script as plain text.", r))
		case r == '"' && s.at == start:
			return token{}, s.faultHere("MQSC quotes text with the apostrophe, not the double quote: '")
		}
		s.at += size
	}
	return token{text: upper(s.text[start:]), start: start, end: s.at}, nil
}

// upper folds only a to z, as a queue manager does.
func upper(word string) string {
	folded := []byte(word)
	for i, b := range folded {
		if 'a' <= b && b <= 'z' {
			folded[i] -= 'a' - 'A'
		}
	}
	return string(folded)
}

func (s *scanner) quoted() (token, *Error) {
	start := s.at
	for s.peek() == '\'' { // a second pass follows a doubled quote
		length := strings.IndexByte(s.text[s.at+1:], '\'')
		if length < 0 {
			if curly := strings.IndexAny(s.text[start:], curlyQuotes); curly >= 0 {
				s.at = start + curly
				return token{}, s.faultHere("This curly quote does not end the text. MQSC needs the straight apostrophe: '")
			}
			return token{}, fault(token{start: start, end: start + 1}, "This quote is never closed. Write an apostrophe within text twice.")
		}
		s.at += length + 2
	}
	return token{text: strings.ReplaceAll(s.text[start+1:s.at-1], "''", "'"), start: start, end: s.at}, nil
}
