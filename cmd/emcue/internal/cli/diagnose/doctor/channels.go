package doctor

import (
	"fmt"
	"strings"

	"github.com/emcue-mq/emcue/cmd/emcue/internal/tool"
	"github.com/emcue-mq/emcue/internal/admin/mqsc"
	"github.com/emcue-mq/emcue/internal/admin/report"
	"github.com/emcue-mq/emcue/internal/link"
	"github.com/emcue-mq/emcue/internal/text"
)

// checkChannels lists the message channels that are held up, and the messages that no channel will take.
func (d *doctor) checkChannels(target tool.Target) {
	reply, answered := ask(target, "EMCUE CHANNELS")
	var answer report.Channels
	if answered && reply.Outcome == link.CommandSyntaxError { // an earlier release, which runs none
		return
	}
	if !answered || tool.CommandError(reply) != nil || tool.Decode(reply.Response, &answer) != nil {
		d.note("the queue manager did not list its message channels")
		return
	}
	running := 0
	for _, c := range answer.Instances {
		if c.Status == "RUNNING" {
			running++
		} else {
			d.checkChannel(c)
		}
	}
	if running > 0 {
		d.well("%s running", tool.Counted(running, "message channel"))
	}
	for _, q := range answer.Unserved {
		fix := fmt.Sprintf("define a channel with CHLTYPE(SDR) and XMITQ(%s), and start it", mqsc.Quote(q.Name))
		if q.Channel != "" {
			fix = fmt.Sprintf("run START CHANNEL(%s), or trigger the queue", mqsc.Quote(q.Channel))
		}
		d.problem(fix, "transmission queue %s holds %s, and no channel is serving it", text.Line(q.Name), tool.Counted(q.Waiting, "message"))
	}
}

// checkChannel counts it a problem only if something failed or messages wait, since an operator may have stopped the channel on purpose.
func (d *doctor) checkChannel(c report.ChannelInstance) {
	name := mqsc.Quote(c.Name)
	lines, fix := []string{fmt.Sprintf("channel %s is %s", text.Line(c.Name), text.Line(c.Status))}, "run START CHANNEL("+name+")"
	if c.Waiting > 0 {
		lines[0] += fmt.Sprintf(", with %s on %s", tool.Counted(c.Waiting, "message"), text.Line(c.XmitQ))
	}
	if c.Message != "" {
		lines, fix = append(lines, text.Line(c.Message), text.Line(c.Cause)), text.Line(c.Fix)
	}
	if c.InDoubt > 0 {
		lines = append(lines, fmt.Sprintf("A batch of %s is in doubt. The channel settles it when it next reaches %s; "+
			"use RESOLVE CHANNEL(%s) only if it never will.", tool.Counted(c.InDoubt, "message"), text.Line(c.Partner), name))
	}
	if c.Message != "" || c.Status == "STOPPED" && c.Waiting > 0 || c.InDoubt > 0 {
		d.problem(fix, "%s", strings.Join(lines, "\n"))
	} else {
		d.note("%s", lines[0])
	}
}
