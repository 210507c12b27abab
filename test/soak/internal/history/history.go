// Package history checks what clients saw against a model of queues, with porcupine.
//
// It knows nothing of how the calls were made or what broke them, so any test that can time its calls on one clock can use it.
package history

import "fmt"

// Verb is a kind of call.
type Verb string

// The verbs. A publication is a Put to a topic.
const (
	Put     Verb = "put"
	Get     Verb = "get"
	Commit  Verb = "commit"
	Backout Verb = "backout"
)

// Outcome is what a client learnt from a call.
type Outcome string

// The outcomes.
const (
	OK Outcome = "ok"
	// Empty is a Get that found no message.
	Empty Outcome = "empty"
	// Unknown is a call whose client died, or whose connection broke. It may or may not have taken effect.
	Unknown Outcome = "unknown"
)

// Call is one MQI call on persistent messages of one priority.
type Call struct {
	Verb Verb
	// Target is a queue or a topic.
	Target    string
	Syncpoint bool
	// Message is what was put or got. No two puts have the same.
	Message uint64
	Outcome Outcome
	// Start is before the call and End after it. An Unknown call has no End.
	Start, End int64
}

func (c Call) String() string {
	return fmt.Sprintf("%s %s (message %d, syncpoint %t): %s, from %d to %d", c.Verb, c.Target, c.Message, c.Syncpoint, c.Outcome, c.Start, c.End)
}

// Connection is the life of one connection.
type Connection struct {
	// Calls are in order. Only the last may be Unknown.
	Calls []Call
	// Over is a time by which the queue manager had finished with the connection, and backed out what it left.
	Over int64
}

// History starts with empty queues. A loss shows only if it ends with gets that find every queue empty.
type History struct {
	// Subscribers has the queues that get a copy of what is put to each topic.
	Subscribers map[string][]string
	Connections []Connection
}
