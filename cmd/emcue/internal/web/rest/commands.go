package rest

import (
	"compress/gzip"
	"io"
	"net/http"
	"strings"

	"github.com/emcue-mq/emcue/cmd/emcue/internal/web"
	"github.com/emcue-mq/emcue/internal/admin/mqsc"
	"github.com/emcue-mq/emcue/internal/mq"
	"github.com/emcue-mq/emcue/internal/wire"
)

const maxCommandBody = 256 << 10

// runMQSC answers 200 for a command that ran and failed, as IBM does: the codes are in the body.
func runMQSC(c *call) *web.Problem {
	var body struct {
		Type string
		mqsc.JSONCommand
	}
	if problem := c.ReadJSON(c.r, maxCommandBody, &body); problem != nil {
		return problem
	}
	text, _ := body.Parameters["command"].(string)
	var options string
	switch body.Type {
	case "runCommand":
		if strings.TrimSpace(text) == "" || len(body.Parameters) > 1 {
			return badRequest("runCommand takes one parameter, the command.").Fix(`Send "parameters": {"command": "DISPLAY QMGR"}.`)
		}
	case "runCommandJSON":
		var err error
		if text, err = body.MQSC(); err != nil {
			return badRequest("The command cannot be read: %v.", err).Fix("Correct it.")
		}
		options = " JSON(YES)"
	default:
		return badRequest("The type cannot be %.64q.", body.Type).Fix("Give runCommand or runCommandJSON.")
	}
	text = "EMCUE RUN COMMAND(" + mqsc.Quote(text) + ")" + options
	if len(text) > mqsc.MaxCommandLength {
		return web.Problemf(http.StatusRequestEntityTooLarge, "", "The command is too long: once quoted, it may have %d bytes.", mqsc.MaxCommandLength).Fix("Send less.")
	}
	return c.relay(text, "application/json; charset=utf-8")
}

func scrape(c *call) *web.Problem {
	return c.relay("EMCUE METRICS QUEUES("+mqsc.Quote(c.query.Get("queues"))+")", "text/plain; version=0.0.4; charset=utf-8")
}

// scrapeSlots bounds the answers that are being made, since one's size is known, and counted, only afterwards.
var scrapeSlots = make(chan struct{}, 2)

func (c *call) run(command string) (wire.CommandCall, mq.Result) {
	if c.r.Method != http.MethodPost {
		scrapeSlots <- struct{}{}
		defer func() { <-scrapeSlots }()
	}
	return c.Command(command)
}

// relay answers with the response of one of emcue's own commands.
func (c *call) relay(command, contentType string) *web.Problem {
	answer, result := c.run(command)
	switch {
	case result.Failed():
		return web.Refusal(result)
	case answer.Outcome == wire.CommandDone:
	case answer.Reason == mq.MQRC_NOT_AUTHORIZED:
		return web.Refusal(mq.Fail(mq.MQRC_NOT_AUTHORIZED, mqsc.Cause(answer.Response)))
	default:
		return badRequest("%s", mqsc.Cause(answer.Response)).Fix("Correct the request.")
	}
	if problem := c.Hold(len(answer.Response)); problem != nil && c.r.Method != http.MethodPost { // a change that was made must be reported
		return problem
	}
	c.w.Header().Set("Content-Type", contentType)
	var out io.Writer = c.w
	if c.r.Method == http.MethodGet && strings.Contains(c.r.Header.Get("Accept-Encoding"), "gzip") {
		c.w.Header().Set("Content-Encoding", "gzip")
		packer, _ := gzip.NewWriterLevel(c.w, gzip.BestSpeed) // the level is valid
		defer func() { _ = packer.Close() }()
		out = packer
	}
	// In pieces, since a whole copy would double the memory. Only the connection can fail, and then nobody is left to tell.
	_, _ = io.Copy(out, io.LimitReader(strings.NewReader(answer.Response), int64(len(answer.Response))))
	return nil
}
