package admin

import (
	goflag "flag"
	"fmt"
	"maps"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/emcue-mq/emcue/internal/mq"
)

var updatePCF = goflag.Bool("update-pcf", false, "rewrite the table in docs/reference/pcf.md")

func pcfCommandTable() string {
	codes := slices.Concat(slices.Collect(maps.Keys(pcfCopies)), slices.Collect(maps.Keys(pcfListings)))
	for _, form := range Forms {
		codes = append(codes, form.Code)
	}
	var lines []string
	for _, code := range codes {
		var spellings []string
		for _, form := range PCFForms(code) {
			spellings = append(spellings, form.String())
		}
		if spellings == nil {
			continue
		}
		text := strings.Join(slices.Compact(spellings), ", ")
		if _, copies := pcfCopies[code]; copies {
			text += " with LIKE"
		} else if ListsNames(code) {
			text += ", as one list of names"
		}
		lines = append(lines, fmt.Sprintf("| `%s` | %s |\n", strings.TrimPrefix(mq.NameOf("MQCMD", code), "MQCMD_"), text))
	}
	slices.Sort(lines)
	return "\n| `MQCMD_` | Does the same as |\n|---|---|\n" + strings.Join(slices.Compact(lines), "") + "\n"
}

func TestPCFPageIsCurrent(t *testing.T) {
	const page = "../../docs/reference/pcf.md"
	text, err := os.ReadFile(page)
	generated := regexp.MustCompile(`(?s)(<!-- generated[^\n]*\n).*(<!-- end -->)`)
	if err != nil || !generated.Match(text) {
		t.Fatalf("%s or the marks around its table are missing: %v", page, err)
	}
	want := generated.ReplaceAllString(string(text), "${1}"+pcfCommandTable()+"${2}")
	if *updatePCF {
		if err := os.WriteFile(page, []byte(want), 0o644); err != nil {
			t.Fatal(err)
		}
	} else if string(text) != want {
		t.Errorf("docs/reference/pcf.md is out of date; run go generate ./internal/admin")
	}
}
