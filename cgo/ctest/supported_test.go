package ctest

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/emcue-mq/emcue/internal/testkit"
)

// argumentFor gives a parameter of functions.tsv a value from testdata/supported.c: a live handle, a default structure or zeros.
func argumentFor(name, cType, pointsTo string) string {
	live := map[string]string{"MQHCONN": "q.hconn", "MQHOBJ": "q.hobj", "MQHMSG": "message", "MQHBAG": "bag"}
	switch {
	case name == "pCompCode":
		return "&cc"
	case name == "pReason":
		return "&rc"
	case name == "OptionsBag":
		return "MQHB_NONE"
	case name == "AdminQ" || name == "ResponseQ":
		return "MQHO_NONE"
	case live[cType] != "":
		return live[cType]
	case live[strings.TrimPrefix(cType, "P")] != "":
		return "&" + live[strings.TrimPrefix(cType, "P")]
	case pointsTo != "-" && pointsTo != "MQCHAR48":
		return fmt.Sprintf("&(%s){%[1]s_DEFAULT}", pointsTo)
	case strings.HasPrefix(cType, "P"):
		return "(void *)zeros"
	}
	return "0"
}

func TestNoFunctionIsUnsupported(t *testing.T) {
	t.Parallel()
	prefix := testkit.Prefix(t)
	table := string(must(os.ReadFile(testkit.Repository(t) + "/internal/mq/tables/functions.tsv")))
	exported := append(strings.Fields(verbs), "MQXCNVC")
	arguments := map[string][]string{}
	for _, line := range strings.Split(strings.TrimSpace(table), "\n")[1:] {
		// The table also has the functions of exits, which no library exports.
		if row := strings.Split(line, "\t"); slices.Contains(exported, row[1]) || row[0] == "cmqbc.h" {
			arguments[row[1]] = append(arguments[row[1]], argumentFor(row[3], row[4], row[6]))
		}
	}
	if len(arguments) <= len(exported) {
		t.Fatalf("functions.tsv gave only %d functions", len(arguments))
	}
	var calls strings.Builder
	for name, list := range arguments {
		fmt.Fprintf(&calls, "TRY(%s, %s);\n", name, strings.Join(list, ", "))
	}
	dir := t.TempDir()
	if err := os.WriteFile(dir+"/every_call.h", []byte(calls.String()), 0o600); err != nil {
		t.Fatal(err)
	}
	program := compile(t, prefix, "supported", "-I"+dir, "-lmqm_r")
	for _, setting := range []string{"socket", "embedded"} {
		t.Run(setting, func(t *testing.T) { runQuietly(t, prefix, setting, program) })
	}
}
