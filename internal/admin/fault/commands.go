package fault

import (
	"fmt"
	"time"

	"github.com/emcue-mq/emcue/internal/admin/mqsc"
)

// The commands that list and remove every fault.
const (
	ListCommand  = "EMCUE FAULTS"
	ClearCommand = "EMCUE DELFAULT"
)

// AddCommand returns the command that adds a fault which has passed Check.
func (f *Fault) AddCommand() string {
	text := fmt.Sprintf("EMCUE ADDFAULT VERB(%s) SKIP(%d) DELAY('%v')", f.Verb, f.Skip, f.Delay)
	if f.Count == Always {
		text += " COUNT(ALWAYS)"
	} else {
		text += fmt.Sprintf(" COUNT(%d)", f.Count)
	}
	if f.Reason != 0 {
		text += fmt.Sprintf(" REASON(%d)", f.Reason)
	}
	for _, option := range [][2]string{{"QUEUE", f.Queue}, {"TOPIC", f.Topic}, {"PROGRAM", f.Program}, {"BREAK", f.Break}} {
		if option[1] != "" {
			text += " " + option[0] + "(" + mqsc.Quote(option[1]) + ")"
		}
	}
	return text
}

// RemoveCommand returns the command that removes one fault, if it is still there.
func RemoveCommand(id int32) string { return fmt.Sprintf("%s ID(%d)", ClearCommand, id) }

// AdvanceCommand returns the command that moves a queue manager's clock on.
func AdvanceCommand(by time.Duration) string { return fmt.Sprintf("EMCUE CLOCK ADVANCE('%v')", by) }
