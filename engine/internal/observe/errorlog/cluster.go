package errorlog

import (
	"fmt"

	"github.com/emcue-mq/emcue/internal/mq"
)

// This file holds the entries about the cluster.

// ClusterJoined records that messages flow to and from other members.
func (l *Log) ClusterJoined(address string) {
	l.add(entry{
		id: "AMQ9410I", text: "The queue manager has joined the cluster at " + address + ".",
		explanation: "Messages flow to and from the other members.", action: []string{"None."},
	}, false)
}

// ClusterTrouble records why messages wait.
func (l *Log) ClusterTrouble(err error) {
	l.add(entry{
		id: "AMQ9202W", text: "Cluster traffic is delayed: " + err.Error() + ".",
		explanation: "Messages wait, and the queue manager keeps trying.", action: []string{"Correct the cause if it lasts."},
	}, true)
}

// ClusterWarning records something about the cluster that could cost messages.
func (l *Log) ClusterWarning(text, action string) {
	l.add(entry{id: "AMQ8999W", text: text, explanation: "See docs/reference/clustering.md.", action: []string{action}}, true)
}

// ClusterGap records that the messages numbered first to last never came.
func (l *Log) ClusterGap(member string, first, last int64) {
	l.add(entry{
		id: "AMQ9526E", text: fmt.Sprintf("There is a gap in the sequence from member %s: %d messages, numbers %d to %d, are missing.", quoted(member), last-first+1, first, last),
		explanation: "NATS has lost messages that it had acknowledged, or this queue manager has been restored from a backup. Later messages are delivered.",
		action:      []string{"Have the messages sent again. Run NATS with sync_interval: always, on three servers."}, inserts: []string{member},
	}, false)
}

// ClusterRewind records that a member's numbers have gone back.
func (l *Log) ClusterRewind(member string, got, expected int64) {
	l.add(entry{
		id: "AMQ9526W", text: fmt.Sprintf("The sequence from member %s has gone back: message %d came when %d was expected.", quoted(member), got, expected),
		explanation: "That member has been restored from a backup, or had forgotten this one. Its messages are delivered, and any that were waiting in the backup come a second time.",
		action:      []string{"None, if that was intended."}, inserts: []string{member},
	}, false)
}

// ClusterMalformed records that something from NATS has been dropped.
func (l *Log) ClusterMalformed(member string, err error) {
	l.add(entry{
		id: "AMQ9207E", text: fmt.Sprintf("Data in the name of member %s is not valid: %v.", quoted(member), err),
		explanation: "It has been dropped.", action: []string{"Let only queue managers publish on the NATS subjects emcue.>"}, inserts: []string{member},
	}, true)
}

// ClusterUndelivered records a message between members that did not reach its queue. fate says what became of it.
func (l *Log) ClusterUndelivered(member, qName string, refusal mq.Result, fate string) {
	l.add(entry{
		id: "AMQ9544E", text: fmt.Sprintf("A message for queue %s, to or from member %s, %s.", quoted(qName), quoted(member), fate),
		explanation: fmt.Sprintf("The reason is %d: %s.", refusal.Reason, refusal.Why), action: []string{"Correct the cause."},
		inserts: []string{qName, member}, numbers: []int{int(refusal.Reason)},
	}, true)
}
