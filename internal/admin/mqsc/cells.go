package mqsc

import (
	"fmt"
	"strings"

	"github.com/emcue-mq/emcue/internal/attr"
)

// Value returns what a DISPLAY has in an attribute's brackets, except that text keeps every character and an id is whole.
func Value(row *attr.Definition, value attr.Setting) string {
	switch {
	case row.Secret:
	case row.Type == attr.String || row.Type == attr.StringList:
		return strings.Join(value.Texts(), ",")
	case row.Keyword == "CONN":
		return fmt.Sprintf("%X", value.Text())
	}
	if row.Bare {
		return cell(row, value)
	}
	return strings.TrimSpace(strings.TrimSuffix(strings.TrimPrefix(cell(row, value), row.Keyword+"("), ")"))
}
