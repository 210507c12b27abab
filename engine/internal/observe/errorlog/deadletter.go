package errorlog

import (
	"fmt"

	"github.com/emcue-mq/emcue/internal/mq"
)

// DeadLetterOnChannel records a message that a message channel has put on this queue manager's dead-letter queue.
func (l *Log) DeadLetterOnChannel(channel, qName string, refusal mq.Result) {
	l.add(entry{
		id: "AMQ9544E", text: "Messages not put to destination queue.",
		explanation: fmt.Sprintf("Channel %s put a message for queue %s on the dead-letter queue. The reason is %d: %s.", quoted(channel), quoted(qName), refusal.Reason, refusal.Why),
		action:      []string{"Correct the cause, and then send the message on from the dead-letter queue."},
		inserts:     []string{channel, qName}, numbers: []int{int(refusal.Reason)},
	}, true)
}
