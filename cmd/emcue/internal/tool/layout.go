package tool

import (
	"bytes"
	"encoding/json"
	"fmt"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/emcue-mq/emcue/internal/text"
)

// maxColumnWidth keeps one long topic string from pushing every other row aside.
const maxColumnWidth = 64

// Table returns rows in columns. A column that is empty in every row takes no room.
func Table(indent string, rows [][]string) string {
	widths := map[int]int{}
	for _, row := range rows {
		for i, cell := range row {
			widths[i] = max(widths[i], min(utf8.RuneCountInString(cell), maxColumnWidth))
		}
	}
	var table strings.Builder
	for _, row := range rows {
		text := indent
		for i, cell := range row {
			if widths[i] > 0 {
				text += cell + strings.Repeat(" ", max(0, widths[i]-utf8.RuneCountInString(cell))+2)
			}
		}
		table.WriteString(strings.TrimRight(text, " ") + "\n")
	}
	return table.String()
}

// Plain returns a user's text as it is if nothing in it could be misread, and otherwise in quotes with escapes.
func Plain(s string) string {
	if s == "" || !text.Printable(s) || strings.ContainsAny(s, `"\`) || s != strings.Join(strings.Fields(s), " ") {
		return strconv.Quote(s)
	}
	return s
}

// Counted returns a number with its noun.
func Counted(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

// JSONLine returns a value as JSON that is safe to print, with no line break.
func JSONLine(value any) ([]byte, error) {
	indented, err := text.JSON(value)
	if err != nil {
		return nil, err
	}
	var line bytes.Buffer
	err = json.Compact(&line, []byte(indented))
	return line.Bytes(), err
}
