package control

import (
	"errors"
	"fmt"

	"github.com/emcue-mq/emcue/cmd/emcue/internal/cli/ibm"
	"github.com/emcue-mq/emcue/cmd/emcue/internal/tool"
	"github.com/emcue-mq/emcue/internal/host/home"
	"github.com/emcue-mq/emcue/internal/link"
	"github.com/emcue-mq/emcue/internal/mq"
	"github.com/emcue-mq/emcue/internal/transport/dial"
)

// errEnded says that the queue manager ended before it replied.
var errEnded = errors.New("the queue manager has ended")

// controlLink is a local connection for commands, which a quiescing queue manager accepts and does not wait for.
type controlLink struct {
	tool.Sender
	close func()
}

func dialControl(q home.QMgr, program string) (controlLink, error) {
	conn, result := dial.Local(dial.GoHost{}, q.Socket(), q.Name, &link.ConnectCall{QMgrName: q.Name, ApplName: program, Control: true})
	switch {
	case result.Reason == mq.MQRC_NOT_AUTHORIZED:
		return controlLink{}, ibm.NotAuthorized.Because(errors.New(result.Why))
	case result.Failed():
		return controlLink{}, ibm.NotAvailable.Because(errors.New(result.Why))
	}
	return controlLink{conn.Command, conn.Abandon}, nil
}

// controlChosen connects to the queue manager that -m names, or else to the default one.
func (call *invocation) controlChosen() (controlLink, error) {
	if name, given := call.value("m"); given {
		call.names = []string{name}
	}
	_, q, err := call.existingOrDefault()
	if err != nil {
		return controlLink{}, err
	}
	return dialControl(q, call.command.name)
}

// run returns the response to a command that must succeed.
func (c controlLink) run(command string) (string, error) {
	reply, result := c.Send(command)
	switch {
	case result.Reason == mq.MQRC_CONNECTION_BROKEN:
		return "", errEnded
	case result.Failed():
		return "", fmt.Errorf("the request failed with reason %d: %s", result.Reason, result.Why)
	}
	return reply.Response, tool.CommandError(reply)
}
