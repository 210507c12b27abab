package mca

import (
	"github.com/emcue-mq/emcue/engine/internal/agent"
	"github.com/emcue-mq/emcue/internal/attr"
	"github.com/emcue-mq/emcue/internal/mq"
)

// Source is a transmission queue that a sending end has to itself.
type Source struct {
	Input *agent.Input
	conn  *agent.Conn
}

// Open opens a channel's XMITQ, and checks its USAGE. Send checks its GET, once the channel is running.
func (a *Agents) Open(channel *attr.Object) (*Source, *Ending) {
	name, conn := channel.Text(mq.MQCACH_XMIT_Q_NAME), a.connect()
	input, result := conn.Open(name, true)
	if !result.Failed() && input.Queue.Definition().Int(mq.MQIA_USAGE) != mq.MQUS_TRANSMISSION {
		input.Close()
		result = mq.Failf(mq.MQRC_XMIT_Q_USAGE_ERROR, "%s is not a transmission queue; alter it to USAGE(XMITQ)", name)
	}
	if result.Failed() {
		return nil, failed(QueueUnusable, name, result)
	}
	return &Source{input, conn}, nil
}

// Close gives up the queue.
func (s *Source) Close() { s.Input.Close() }
