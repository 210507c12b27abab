package text

import (
	"encoding/json"
	"fmt"
	"io"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"
)

// Printable reports whether s can be shown as it is: it cannot drive a terminal, forge a line or hide a character.
func Printable(s string) bool { return Escape(s, "") == s }

// Line is Escape for text that must stay on one line. Tabs stay.
func Line(s string) string { return Escape(s, "\t") }

// Lines is Escape for text that keeps its line breaks and tabs.
func Lines(s string) string { return Escape(s, "\t\n") }

// Escape writes whatever is not printable with Go's escapes, except the characters in keep.
func Escape(s, keep string) string {
	return Replace(s, keep, func(character string) string { return strings.Trim(strconv.Quote(character), `"`) })
}

// Mask shows whatever is not printable as a dot, as IBM's tools do, so that columns stay in place. Tabs stay.
func Mask(s string) string { return Replace(s, "\t", func(string) string { return "." }) }

// WriteLines is Lines for text that may be too long to copy. Each line break becomes newline.
func WriteLines(w io.Writer, data []byte, newline string) error {
	const chunk = 32 << 10
	for len(data) > 0 {
		end := min(chunk, len(data))
		for end < min(chunk+utf8.UTFMax, len(data)) && !utf8.RuneStart(data[end]) {
			end++
		}
		if _, err := io.WriteString(w, strings.ReplaceAll(Lines(string(data[:end])), "\n", newline)); err != nil {
			return err
		}
		data = data[end:]
	}
	return nil
}

// JSON returns a value as indented JSON that is safe to print. encoding/json alone lets through
// some characters that a terminal obeys, such as U+009B.
func JSON(value any) (string, error) {
	var raw strings.Builder
	encoder := json.NewEncoder(&raw)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	if err := encoder.Encode(value); err != nil {
		return "", err
	}
	return Replace(raw.String(), "\n", func(character string) (escaped string) {
		for _, unit := range utf16.Encode([]rune(character)) {
			escaped += fmt.Sprintf(`\u%04x`, unit)
		}
		return escaped
	}), nil
}

// Replace substitutes each character that is not printable, and each byte that is not UTF-8, except those in keep.
// It copies nothing if there is none.
func Replace(s, keep string, substitute func(character string) string) string {
	var out strings.Builder
	copied := 0
	for at := 0; at < len(s); {
		r, size := utf8.DecodeRuneInString(s[at:])
		if r == utf8.RuneError && size == 1 || !unicode.IsGraphic(r) && !strings.ContainsRune(keep, r) {
			out.WriteString(s[copied:at])
			out.WriteString(substitute(s[at : at+size]))
			copied = at + size
		}
		at += size
	}
	if copied == 0 {
		return s
	}
	out.WriteString(s[copied:])
	return out.String()
}
