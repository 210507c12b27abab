package dmpmqcfg

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/emcue-mq/emcue/internal/admin/mqsc"
	"github.com/emcue-mq/emcue/internal/attr"
)

// resets returns what -s adds to a dump: a RESET CHANNEL for each sending channel that it defines.
func resets(dump string, sequenceNumber int) (string, error) {
	var out strings.Builder
	_, err := mqsc.RunScript(strings.NewReader(dump), io.Discard, func(text string) (mqsc.Outcome, string, error) {
		command, fault := mqsc.Parse(text)
		if fault == nil && command.Form.Sets && slices.Contains([]attr.Kind{attr.Sender, attr.Server, attr.ClusterSender}, command.Kind()) {
			fmt.Fprintf(&out, "RESET CHANNEL(%s) SEQNUM(%d)\n", mqsc.Quote(command.Name), sequenceNumber)
		}
		return mqsc.Done, "", nil
	}, mqsc.ScriptOptions{NoEcho: true})
	return out.String(), err
}
