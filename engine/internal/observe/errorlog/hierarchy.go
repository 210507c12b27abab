package errorlog

import (
	"fmt"

	"github.com/emcue-mq/emcue/internal/mq"
)

// This file holds the entries about a publish/subscribe hierarchy. relation is "parent" or "child".

const seeHierarchies = "DISPLAY PUBSUB shows the status. See docs/reference/hierarchies.md."

// HierarchyConnected records that a relative and this queue manager have each other's proxy subscriptions.
func (l *Log) HierarchyConnected(relation, name string) {
	l.add(entry{
		id: "AMQ5964I", text: "Pub/sub hierarchy connected.", action: []string{"None."}, inserts: []string{name},
		explanation: fmt.Sprintf("Publications now flow to and from the %s queue manager %s.", relation, quoted(name)),
	}, false)
}

// HierarchyDisconnected records that a queue manager is no longer a relative.
func (l *Log) HierarchyDisconnected(relation, name string) {
	l.add(entry{
		id: "AMQ5965I", text: "Pub/sub hierarchy disconnected.", action: []string{"None."}, inserts: []string{name},
		explanation: fmt.Sprintf("Publications no longer flow to or from the %s queue manager %s.", relation, quoted(name)),
	}, false)
}

// HierarchyUnreachable records that a relative cannot be sent to, or does not answer.
func (l *Log) HierarchyUnreachable(relation, name, why string) {
	l.add(entry{
		id: "AMQ5821E", text: fmt.Sprintf("The %s queue manager %s cannot be reached: %s.", relation, quoted(name), why),
		explanation: seeHierarchies, action: []string{"Correct the cause. The queue manager keeps trying."}, inserts: []string{name},
	}, true)
}

// HierarchyRefused records, at either end, that a child may not join a parent.
func (l *Log) HierarchyRefused(child, parent, why string) {
	l.add(entry{
		id: "AMQ5822E", text: fmt.Sprintf("Queue manager %s cannot be a child of %s: %s.", quoted(child), quoted(parent), why),
		explanation: seeHierarchies, action: []string{"Correct the cause, and run ALTER QMGR PARENT on the child again."}, inserts: []string{child, parent},
	}, true)
}

// HierarchyUndelivered records a message from a relative, or in the name of one, that went no further. fate says what became of it.
func (l *Log) HierarchyUndelivered(qName string, refusal mq.Result, fate string) {
	l.add(entry{
		id: "AMQ5882E", text: fmt.Sprintf("A message of the pub/sub hierarchy for queue %s %s, for reason %d: %s.", quoted(qName), fate, refusal.Reason, refusal.Why),
		explanation: "Later messages are not held up.", action: []string{"Correct the cause."}, inserts: []string{qName}, numbers: []int{int(refusal.Reason)},
	}, true)
}
