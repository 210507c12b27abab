package tool

import (
	"fmt"
	"io"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/emcue-mq/emcue/internal/admin/grant"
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
func Plain(text string) string {
	if text == "" || !grant.Printable(text) || strings.ContainsAny(text, `"\`) || text != strings.Join(strings.Fields(text), " ") {
		return strconv.Quote(text)
	}
	return text
}

// Escape writes text with Go's escapes for whatever is not printable. Tabs stay, and each line break becomes newline.
func Escape(w io.Writer, text []byte, newline string) error {
	const chunk = 32 << 10
	var out []byte
	for len(text) > 0 {
		r, size := utf8.DecodeRune(text)
		switch {
		case r == '\n':
			out = append(out, newline...)
		case r == utf8.RuneError && size == 1:
			out = fmt.Appendf(out, `\x%02x`, text[0])
		case r == '\t' || unicode.IsGraphic(r):
			out = append(out, text[:size]...)
		default:
			out = append(out, strings.Trim(strconv.QuoteRune(r), "'")...)
		}
		text = text[size:]
		if len(out) >= chunk || len(text) == 0 {
			if _, err := w.Write(out); err != nil {
				return err
			}
			out = out[:0]
		}
	}
	return nil
}

// Line is Escape for text that must stay on one line.
func Line(text string) string { return escaped(text, `\n`) }

// Lines is Escape for text that keeps its line breaks.
func Lines(text string) string { return escaped(text, "\n") }

func escaped(text, newline string) string {
	var out strings.Builder
	_ = Escape(&out, []byte(text), newline) // a Builder never fails
	return out.String()
}

// Counted returns a number with its noun.
func Counted(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}
