package mqsc

import (
	"cmp"
	"flag"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/emcue-mq/emcue/internal/admin"
	"github.com/emcue-mq/emcue/internal/attr"
)

var update = flag.Bool("update", false, "rewrite the generated part of docs/reference/mqsc.md")

func TestTheReferenceIsCurrent(t *testing.T) {
	const (
		path = "../../../docs/reference/mqsc.md"
		mark = "<!-- The rest of this page is generated from the attribute table by make generate. -->\n"
	)
	page, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	written, generated, marked := strings.Cut(string(page), mark)
	switch want := commandTable() + statusTable() + attributeTables(); {
	case !marked:
		t.Fatalf("%s has lost the line %s", path, mark)
	case *update:
		if err := os.WriteFile(path, []byte(written+mark+want), 0o644); err != nil {
			t.Fatal(err)
		}
	case generated != want:
		t.Errorf("%s is out of date; run make generate", path)
	}
}

func commandTable() string {
	out := "\n## Commands\n\n| Verb | Takes |\n|---|---|\n"
	for _, verb := range verbs() {
		out += fmt.Sprintf("| %s | %s |\n", verb, strings.Join(slices.Compact(objectsOf(verb)), ", "))
	}
	return out
}

func statusTable() string {
	out := `
## Status fields

An untracked field is blank when a DISPLAY names it, is left out of ALL and of PCF replies, and meets no WHERE.

| Command | Fields | Untracked |
|---|---|---|
`
	for _, form := range admin.Forms {
		if !form.Shows || len(form.Kinds) == 0 || form.Kinds[0].Class() != attr.ClassStatus {
			continue
		}
		fields := slices.DeleteFunc(keywordsOf(form), func(word string) bool { return form.Attribute(word) == nil })
		out += fmt.Sprintf("| %s | %s | %s |\n", form, strings.Join(fields, ", "), strings.Join(form.Untracked, ", "))
	}
	return out
}

func attributeTables() string {
	out := `
## Attributes

"Takes effect" is **no** for an attribute that is only stored, shown and dumped. Descriptions, NAMES, BOQNAME and BOTHRESH
count as taking effect, since they exist for people and programs to read. Defaults are those of a new queue manager.
`
	families := [][]attr.Kind{{attr.QMgr}, attr.ClassQueue.Kinds()}
	for _, form := range admin.Forms {
		if form.Verb == "DEFINE" && form.Kinds[0].Class() != attr.ClassQueue {
			families = append(families, form.Kinds)
		}
	}
	for _, kinds := range families {
		out += attributeTable(kinds)
	}
	return out
}

func attributeTable(kinds []attr.Kind) string {
	shipped := attr.SystemObjects("QM1", time.Time{})
	var lines []string
	holders := map[string][]string{}
	for _, kind := range kinds {
		defaults := attr.New(kind, "")
		if at := slices.IndexFunc(shipped, func(o *attr.Object) bool {
			return o.Kind() == kind && (kind == attr.QMgr || o.Name() == kind.DefaultObject())
		}); at >= 0 {
			defaults = shipped[at]
		}
		word := kind.String()
		if len(kinds) > 1 {
			word, _ = kind.Selector().WordFor(kind.Selector().Default.Int())
		}
		for _, row := range kind.Attributes() {
			if row.Role != attr.ObjectName && row.Role != attr.KindSelector {
				line := attributeLine(row, defaults.Get(row.ID))
				lines, holders[line] = append(lines, line), append(holders[line], word)
			}
		}
	}
	slices.Sort(lines)
	title, columns := kinds[0].String(), "| Attribute | Values | Default | Takes effect |\n|---|---|---|---|\n"
	if len(kinds) > 1 {
		title, columns = kinds[0].NameAttribute().Keyword, "| Attribute | Values | Default | Takes effect | Types |\n|---|---|---|---|---|\n"
	}
	out := "\n### " + title + "\n\n" + columns
	for _, line := range slices.Compact(lines) {
		switch types := holders[line]; {
		case len(kinds) == 1:
		case len(types) == len(kinds):
			line += " all |"
		default:
			line += " " + strings.Join(types, ", ") + " |"
		}
		out += line + "\n"
	}
	return out
}

func attributeLine(row *attr.Definition, initial attr.Setting) string {
	if !row.Writable() {
		return "| " + row.Keyword + " | | | read-only |"
	}
	values, effect := row.Range(), "**no**"
	if row.NamesObject {
		values = "a name"
	}
	if row.MaxItems > 0 {
		values = fmt.Sprintf("up to %d of: %s", row.MaxItems, values)
	}
	if row.Effective {
		effect = "yes"
	}
	value := strings.TrimSuffix(strings.TrimPrefix(cell(row, initial), row.Keyword+"("), ")")
	switch value = strings.TrimSpace(value); {
	case row.Required:
		value = "required"
	case row.Type == attr.ByteString:
		value = cmp.Or(strings.Trim(value, "0"), "zeros")
	}
	return fmt.Sprintf("| %s | %s | %s | %s |", row.Keyword, values, value, effect)
}
