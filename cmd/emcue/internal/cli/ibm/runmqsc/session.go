package runmqsc

import (
	"fmt"
	"strings"

	"github.com/emcue-mq/emcue/cmd/emcue/internal/tool"
	"github.com/emcue-mq/emcue/internal/admin/mqsc"
	"github.com/emcue-mq/emcue/internal/link"
	"github.com/emcue-mq/emcue/internal/mq"
	"github.com/emcue-mq/emcue/internal/text"
)

// session is the way to the queue manager that runs the commands: directly, or through the channels of another.
type session struct {
	qmgr       string
	connection *tool.Connection
	relay      *tool.Relay // nil unless the commands are relayed
}

// openSession returns what to print if it fails.
func openSession(o options, target tool.Target) (s *session, refusal string) {
	if o.relayed() {
		target.QMgr = o.gateway
	}
	connection, result := target.Connect()
	if result.Failed() {
		if o.relayed() && o.gateway == "" {
			result.Why += "; -w sends commands through the default queue manager, unless -m names another"
		}
		return nil, tool.Refusal(result, target.QMgr)
	}
	s = &session{qmgr: o.qmgr, connection: connection}
	if s.qmgr == "" {
		s.qmgr = text.Line(strings.Join(connection.Values("DISPLAY QMGR QMNAME", "QMNAME"), ""))
	}
	if o.relayed() {
		const replyModel = "SYSTEM.MQSC.REPLY.QUEUE"
		if s.relay, result = connection.Relay(s.qmgr, replyModel, o.wait); result.Failed() {
			connection.Close()
			return nil, tool.Refusal(result, replyModel)
		}
	}
	return s, ""
}

func (s *session) send(command string) (link.CommandCall, mq.Result) {
	if s.relay == nil {
		return s.connection.Send(command)
	}
	if _, fault := mqsc.Parse(command); fault != nil { // a reply's reason would not tell a syntax error from a failure
		return link.CommandCall{Outcome: link.Outcome(fault.Outcome()), Response: fault.Response()}, mq.OK
	}
	return s.relay.Send(command)
}

// values lists names for completion. A failure comes again with the user's next command.
func (s *session) values(display, keyword string) []string {
	if s.relay != nil {
		return nil
	}
	return s.connection.Values(display, keyword)
}

func (s *session) totals(summary mqsc.Summary) string {
	if s.relay == nil {
		return summary.String()
	}
	return summary.String() + fmt.Sprintf("%d command responses received.\n", s.relay.Responses)
}
