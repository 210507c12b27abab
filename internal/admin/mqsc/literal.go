package mqsc

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/emcue-mq/emcue/internal/attr"
	"github.com/emcue-mq/emcue/internal/mq"
	"github.com/emcue-mq/emcue/internal/text"
)

// literal returns the parameter that gives an attribute exactly this value.
func literal(row *attr.Definition, value attr.Setting) string {
	if row.Type != attr.String && row.Type != attr.StringList {
		return cell(row, value)
	}
	items := value.Texts()
	for i, item := range items {
		items[i] = Quote(item)
	}
	text := strings.Join(items, ",")
	if (text == "" || text == "''") && row.ID != mq.MQCA_TOPIC_STRING {
		text = "' '"
	}
	return row.Keyword + "(" + text + ")"
}

// Quote returns text as an MQSC string on one line. It falls back on hexadecimal for text that quotes cannot carry: control characters, bytes that are not UTF-8, or only blanks.
func Quote(s string) string {
	if text.Mask(s) != s || text.Check(s) != nil || s != "" && strings.Trim(s, " ") == "" {
		return fmt.Sprintf("X'%X'", s)
	}
	return "'" + strings.ReplaceAll(s, "'", "''") + "'"
}

// fold breaks a parameter into lines that IBM's runmqsc could read too.
func fold(text string) string {
	const longestLine = 2000
	var out strings.Builder
	for len(text) > longestLine {
		cut := longestLine
		for !utf8.RuneStart(text[cut]) {
			cut--
		}
		out.WriteString(text[:cut])
		// A minus keeps the next line's blanks, but an asterisk in column 1 would make that line a comment.
		text = text[cut:]
		if text[0] == '*' {
			out.WriteString("+\n" + cellIndent)
		} else {
			out.WriteString("-\n")
		}
	}
	return out.String() + text
}

// ruleParts returns a channel authentication record's parameters: all, or those that are not defaults.
func ruleParts(rule *attr.Object, all bool) []string {
	parts := []string{heading("SET", rule)}
	for _, row := range rule.Kind().Attributes() {
		if value := rule.Get(row.ID); row.Role == attr.KindSelector || row.Writable() && (all || value != row.Default) {
			parts = append(parts, literal(row, value))
		}
	}
	return parts
}

// SetRule returns, on one line, the command that applies an ACTION to a channel authentication record.
func SetRule(rule *attr.Object, action string) string {
	return strings.Join(ruleParts(rule, false), " ") + " ACTION(" + action + ")"
}

// DescribeRule names a channel authentication record by what it does.
func DescribeRule(rule *attr.Object) string {
	plain := rule.With(rule.Kind().Keyword("DESCR").Default, rule.Kind().Keyword("CUSTOM").Default)
	return strings.TrimPrefix(strings.Join(ruleParts(plain, false), " "), "SET ")
}
