package runmqsc

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"
)

func TestHistoryKeepsTheLatestCommands(t *testing.T) {
	past := history(filepath.Join(t.TempDir(), "new", "history"))
	for n := range historyLength + 5 {
		if err := past.add(fmt.Sprintf("dis q(Q%d)", n)); err != nil {
			t.Fatal(err)
		}
	}
	for _, left := range []string{"dis qmgr" + strings.Repeat(" ", longestKeptCommand), "ALTER QMGR INITKEY('k')", "ALTER QMGR INITKY('k')"} {
		if err := past.add(left); err != nil {
			t.Fatal(err)
		}
	}
	for range 2 { // the second reads what the first wrote back
		got, err := past.load()
		if err != nil || len(got) != historyLength || got[0] != "dis q(Q5)" || got[historyLength-1] != "dis q(Q1004)" {
			t.Fatalf("got %v, %q", err, got)
		}
	}
}

func TestHistoryNeedsAStateFolder(t *testing.T) {
	past := historyFile(func(name string) string { return map[string]string{"EMCUE_DATA": t.TempDir()}[name] })
	if commands, err := past.load(); past != "" || commands != nil || err != nil || past.add("dis qmgr") != nil {
		t.Errorf("the history is in %q, and holds %q (%v)", past, commands, err)
	}
}
