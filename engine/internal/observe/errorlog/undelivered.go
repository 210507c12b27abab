package errorlog

import (
	"fmt"

	"github.com/emcue-mq/emcue/internal/mq"
)

// maxDiscardEntries is how many different discards are written in an interval. The rest share one entry.
const maxDiscardEntries = 20

// discard is what the repeats of a discard have in common. It leaves out the cause's text, whose figures change.
type discard struct {
	what, qName string
	reason      int32
}

// Discarded records a message that no queue would take. A repeat costs only a count, since every publication may bring one.
func (l *Log) Discarded(what, qName string, cause mq.Result) {
	if l == nil {
		return
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	d := discard{what, qName, cause.Reason}
	if l.discards[d] == nil && len(l.discards) >= maxDiscardEntries {
		d = discard{}
	}
	if seen := l.discards[d]; seen != nil {
		seen.count++
	} else if !l.closed {
		e := d.entry(cause.Why).printable()
		l.discards[d] = l.watch(e.identity(), e)
		l.write(e)
	}
}

func (d discard) entry(why string) entry {
	const counted = "The metric ibmmq_qmgr_discarded_message_count counts every one."
	if d == (discard{}) {
		return entry{
			id: "AMQ8999W", text: "More messages are being discarded than are logged.",
			explanation: "For the rest of this interval they are only counted.", action: []string{"See the entries above for causes. " + counted},
		}
	}
	return entry{
		id: "AMQ8999W", text: fmt.Sprintf("%s for queue %s was discarded, with reason %d.", d.what, quoted(d.qName), d.reason),
		explanation: "The cause: " + why + ".", inserts: []string{d.qName}, numbers: []int{int(d.reason)},
		action: []string{"Correct the cause, so that later messages arrive. " + counted},
	}
}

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

// DelayedMessageHeld records a delayed message that is due, and that no queue will take.
func (l *Log) DelayedMessageHeld(qName string, refusal mq.Result) {
	l.add(entry{
		id: "AMQ8999W", text: fmt.Sprintf("A delayed message for queue %s is due but cannot be delivered, with reason %d.", quoted(qName), refusal.Reason),
		explanation: fmt.Sprintf("The queue refused it: %s. It stays on SYSTEM.DDELAY.LOCAL.QUEUE, and is tried again every second.", refusal.Why),
		action:      []string{"Remove the cause, or give the queue manager a dead-letter queue that has room."},
		inserts:     []string{qName},
	}, true)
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
