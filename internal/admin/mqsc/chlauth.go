package mqsc

import (
	"strings"

	"github.com/emcue-mq/emcue/internal/attr"
)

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
