package errorlog

import (
	"fmt"

	"github.com/emcue-mq/emcue/internal/mq"
)

// DeliveryInDoubt records a message that was sent to a client which never said whether it had arrived.
func (l *Log) DeliveryInDoubt(qName string, msgID mq.ID, program string) {
	l.add(entry{
		id: "AMQ6125W", text: fmt.Sprintf("Message %X from queue %s may not have reached program %s.", msgID, quoted(qName), quoted(program)),
		explanation: "It was got outside syncpoint, the connection broke before the client acknowledged it, and the client did not reconnect in time. " +
			"It counts as delivered.",
		action:  []string{"Find out whether the program has it. Get under syncpoint the messages that must not be lost."},
		inserts: []string{qName, program},
	}, false)
}

// NotStoredAgain records a persistent message that went back to its queue, but could not be written.
func (l *Log) NotStoredAgain(qName string, msgID mq.ID, failure mq.Result) {
	l.add(entry{
		id: "AMQ6125W", text: fmt.Sprintf("Message %X is back on queue %s, but will not survive a restart.", msgID, quoted(qName)),
		explanation: fmt.Sprintf("Its getter went away, and writing it failed with reason %d: %s.", failure.Reason, failure.Why),
		action:      []string{"Correct the cause, and get the message before the queue manager ends."},
		inserts:     []string{qName}, numbers: []int{int(failure.Reason)},
	}, false)
}
