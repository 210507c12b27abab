package env

import (
	"sync/atomic"

	"github.com/emcue-mq/emcue/internal/admin/metrics"
	"github.com/emcue-mq/emcue/internal/mq"
)

// DiscardKind is a kind of message that the queue manager discards if no queue will take it.
type DiscardKind int

// The kinds. Message is any other.
const (
	Report DiscardKind = iota
	Event
	TriggerMessage
	Duplicate
	Publication
	Reply
	TraceMessage
	Message
	discardKinds
)

// discardNames has each kind's label in the metrics, and its words in the log.
var discardNames = [discardKinds]struct{ label, words string }{
	Report:         {"report", "A report"},
	Event:          {"event", "An event message"},
	TriggerMessage: {"trigger", "A trigger message"},
	Duplicate:      {"duplicate", "A streaming duplicate"},
	Publication:    {"publication", "A publication"},
	Reply:          {"reply", "A reply to a command"},
	TraceMessage:   {"trace", "An activity trace message"},
	Message:        {"other", "A message"},
}

type discardCounts [discardKinds]atomic.Int64

// NoteDiscard counts and logs a message for qName that the queue manager gives up. Its caller may hold any lock but a queue's.
func (e *Env) NoteDiscard(kind DiscardKind, qName string, cause mq.Result) {
	e.discards[kind].Add(1)
	e.Log.Discarded(discardNames[kind].words, qName, cause)
}

// Discards returns the counts since the start.
func (e *Env) Discards() []metrics.Discards {
	counts := make([]metrics.Discards, discardKinds)
	for kind := range counts {
		counts[kind] = metrics.Discards{Kind: discardNames[kind].label, Count: e.discards[kind].Load()}
	}
	return counts
}
