package report

import (
	"bytes"
	"encoding/json"
	"fmt"
	"strings"
	"unicode"
	"unicode/utf16"
)

// JSON returns an answer as indented text that is safe to print. encoding/json alone lets through
// some characters that a terminal obeys, such as U+009B.
func JSON(answer any) (string, error) {
	var raw, safe strings.Builder
	encoder := json.NewEncoder(&raw)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	if err := encoder.Encode(answer); err != nil {
		return "", err
	}
	safe.Grow(raw.Len())
	for _, r := range raw.String() {
		if r == '\n' || unicode.IsGraphic(r) {
			safe.WriteRune(r)
			continue
		}
		for _, unit := range utf16.AppendRune(nil, r) {
			fmt.Fprintf(&safe, `\u%04x`, unit)
		}
	}
	return safe.String(), nil
}

// JSONLine returns a value as JSON that is safe to print, with no line break.
func JSONLine(value any) ([]byte, error) {
	text, err := JSON(value)
	if err != nil {
		return nil, err
	}
	var line bytes.Buffer
	err = json.Compact(&line, []byte(text))
	return line.Bytes(), err
}
