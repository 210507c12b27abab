package history

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/anishathalye/porcupine"
)

// ErrImpossible means that no correct queue manager could have given these results.
var ErrImpossible = errors.New("a message was lost, duplicated, reordered or seen without its commit")

// searchLimit is far beyond the milliseconds that a few thousand calls take.
const searchLimit = 5 * time.Minute

// Check returns nil if some order of the calls, each between its start and its end, explains every result.
func (h History) Check() error {
	t := translation{subscribers: h.Subscribers}
	for _, connection := range h.Connections {
		t.addConnection(connection)
	}
	switch result, found := porcupine.CheckOperationsVerbose(model, t.operations, searchLimit); result {
	case porcupine.Ok:
		return nil
	case porcupine.Illegal:
		return fmt.Errorf("%w; the first call that cannot be explained is %v", ErrImpossible, firstUnexplained(t.operations, found))
	}
	return fmt.Errorf("%d steps could not be checked in %v; drain the queues and check more often", len(t.operations), searchLimit)
}

// translation turns calls into the model's steps.
type translation struct {
	subscribers map[string][]string
	operations  []porcupine.Operation
	messages    int
}

func (t *translation) add(s step, c Call) {
	t.operations = append(t.operations, porcupine.Operation{Input: s, Call: c.Start, Return: c.End, Metadata: c})
}

func (t *translation) addConnection(connection Connection) {
	open := new(unit)
	leftover := Call{Verb: Backout, Outcome: Unknown, End: connection.Over}
	for _, c := range connection.Calls {
		leftover.Start = max(c.Start, c.End)
		unknown := c.Outcome == Unknown
		if unknown {
			c.End = connection.Over
		}
		switch {
		case c.Verb == Commit || c.Verb == Backout:
			t.settle(settlement{open, c.Verb == Commit, c.Verb == Backout || unknown}, c)
			open = new(unit)
		case c.Syncpoint:
			t.addToUnit(open, c)
		default:
			alone := new(unit)
			t.addToUnit(alone, c)
			t.settle(settlement{alone, true, unknown}, c)
		}
	}
	t.settle(settlement{unit: open, mayBackOut: true}, leftover)
}

// settle leaves out a settlement that can change nothing, which would only widen the search.
func (t *translation) settle(end settlement, c Call) {
	if end.unit.takes > 0 || end.mayCommit && len(end.unit.puts) > 0 {
		t.add(end, c)
	}
}

func (t *translation) addToUnit(u *unit, c Call) {
	if c.Verb == Get {
		t.addGet(u, c)
		return
	}
	queues, isTopic := t.subscribers[c.Target]
	if !isTopic {
		queues = []string{c.Target}
	}
	for _, queue := range queues {
		t.messages++
		u.puts = append(u.puts, &message{number: t.messages, queue: queue, id: c.Message, putStart: c.Start, putEnd: c.End})
	}
}

func (t *translation) addGet(u *unit, c Call) {
	get := take{call: c, unit: u}
	own := slices.IndexFunc(u.puts, func(m *message) bool { return m.queue == c.Target })
	if own >= 0 {
		get.own = u.puts[own]
	}
	if get.gotOwn() {
		u.puts = slices.Delete(u.puts, own, own+1)
	} else if c.Outcome != Empty {
		u.takes++
	}
	t.add(get, c)
}

// firstUnexplained returns the earliest call to end, of those that the longest attempt left out.
func firstUnexplained(operations []porcupine.Operation, found porcupine.LinearizationInfo) (first Call) {
	var longest []int
	for _, attempt := range found.PartialLinearizations()[0] {
		if len(attempt) > len(longest) {
			longest = attempt
		}
	}
	explained := make([]bool, len(operations))
	for _, i := range longest {
		explained[i] = true
	}
	for i, operation := range operations {
		if !explained[i] && (first.Verb == "" || operation.Return < first.End) {
			first = operation.Metadata.(Call)
		}
	}
	return first
}
