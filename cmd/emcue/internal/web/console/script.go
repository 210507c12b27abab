package console

import (
	"io"
	"net/http"
	"strings"

	"github.com/emcue-mq/emcue/cmd/emcue/internal/web"
	"github.com/emcue-mq/emcue/internal/admin/mqsc"
)

const (
	maxScriptBytes = 1 << 20
	// maxResponseBytes is how much of a script's responses, in all, is returned.
	maxResponseBytes = 1 << 20
)

type ranCommand struct {
	Command  string `json:"command"`
	Failed   bool   `json:"failed"`
	Response string `json:"response"`
	// Omitted counts the bytes of the response that were over the limit.
	Omitted int `json:"omitted,omitempty"`
}

// runScript runs MQSC as runmqsc would.
func runScript(r *http.Request, caller *web.Caller) (any, *web.Problem) {
	var given struct {
		Script        string `json:"script"`
		StopOnFailure bool   `json:"stopOnFailure"`
	}
	if problem := caller.ReadJSON(r, maxScriptBytes, &given); problem != nil {
		return nil, problem
	}
	commands, room := []ranCommand{}, maxResponseBytes
	_, err := mqsc.RunScript(strings.NewReader(given.Script), io.Discard, func(command string) (mqsc.Outcome, string, error) {
		if err := r.Context().Err(); err != nil {
			return mqsc.Failed, "", err
		}
		answer, result := caller.Command(command)
		if result.Failed() {
			return mqsc.Failed, "", web.Refusal(result)
		}
		kept := strings.ToValidUTF8(answer.Response[:min(room, len(answer.Response))], "")
		commands = append(commands, ranCommand{command, mqsc.Outcome(answer.Outcome) != mqsc.Done, kept, max(0, len(answer.Response)-room)})
		room = max(0, room-len(answer.Response))
		return mqsc.Outcome(answer.Outcome), "", nil
	}, mqsc.ScriptOptions{NoEcho: true, StopOnFailure: given.StopOnFailure})
	if err != nil { // the commands before it have run, so they are still reported
		commands = append(commands, ranCommand{Failed: true, Response: "The script was stopped here: " + err.Error()})
	}
	return map[string]any{"commands": commands}, nil
}
