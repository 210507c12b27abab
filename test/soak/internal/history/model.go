package history

import (
	"slices"

	"github.com/anishathalye/porcupine"
)

// The model has two steps. A take hides the first visible message of a queue. A settlement ends a unit of work on all
// its queues at once: a commit shows what it put and drops what it took, and a backout shows what it took again.
//
// A message's place is fixed during its put. So the model holds a set, and one message is ahead of another if its put
// ended before the other's began. Trying each order of overlapping puts instead would take exponential time.

// message is one copy of what a put sent.
type message struct {
	// number orders a state, and means nothing else.
	number           int
	queue            string
	id               uint64
	putStart, putEnd int64
}

func (m *message) aheadOf(other *message) bool { return m.putEnd < other.putStart }

// unit is a unit of work. A call outside syncpoint is a unit of its own.
type unit struct {
	puts []*message
	// takes counts the gets that must come before its settlement.
	takes int
}

// state is sorted by message number, and never changed once made.
type state []entry

type entry struct {
	*message
	// holder is the unit that has taken the message, or nil if it is visible.
	holder *unit
}

// nothing is held by an Unknown get that took no message, to show that the get is over.
var nothing = &message{number: -1}

type step interface {
	// after returns each state that the step could leave, which is none if it cannot happen now.
	after(state) []state
}

type take struct {
	call Call
	unit *unit
	// own is the first message that the unit has put on this queue, if any. Only the unit itself can see it.
	own *message
}

func (t take) gotOwn() bool {
	return t.call.Outcome == OK && t.own != nil && t.own.id == t.call.Message
}

func (t take) after(s state) (next []state) {
	if t.call.Outcome == Unknown {
		next = append(next, slices.Insert(slices.Clone(s), 0, entry{nothing, t.unit}))
	}
	visible, first := s.visible(t.call.Target, t.own)
	if t.call.Outcome == Empty && first == nil || t.gotOwn() && !first.aheadOf(t.own) {
		return []state{s}
	}
	for _, i := range visible {
		if !first.aheadOf(s[i].message) && (t.call.Outcome == Unknown || t.call.Outcome == OK && s[i].id == t.call.Message) {
			taken := slices.Clone(s)
			taken[i].holder = t.unit
			next = append(next, taken)
		}
	}
	return next
}

// visible returns the places of a queue's visible messages, and the one among them and own whose put ended first.
func (s state) visible(queue string, own *message) (places []int, first *message) {
	first = own
	for i, e := range s {
		if e.holder == nil && e.queue == queue {
			places = append(places, i)
			if first == nil || e.putEnd < first.putEnd {
				first = e.message
			}
		}
	}
	return places, first
}

type settlement struct {
	unit                  *unit
	mayCommit, mayBackOut bool
}

func (end settlement) after(s state) (next []state) {
	committed := slices.DeleteFunc(slices.Clone(s), func(e entry) bool { return e.holder == end.unit })
	if len(s)-len(committed) != end.unit.takes {
		return nil
	}
	if end.mayCommit {
		for _, m := range end.unit.puts {
			i, _ := slices.BinarySearchFunc(committed, m.number, func(e entry, number int) int { return e.number - number })
			committed = slices.Insert(committed, i, entry{message: m})
		}
		next = append(next, committed)
	}
	if end.mayBackOut {
		restored := slices.DeleteFunc(slices.Clone(s), func(e entry) bool { return e == entry{nothing, end.unit} })
		for i := range restored {
			if restored[i].holder == end.unit {
				restored[i].holder = nil
			}
		}
		next = append(next, restored)
	}
	return next
}

var model = (&porcupine.NondeterministicModel{
	Init: func() []any { return []any{state(nil)} },
	Step: func(before, input, _ any) (next []any) {
		for _, s := range input.(step).after(before.(state)) {
			next = append(next, s)
		}
		return next
	},
	Equal: func(a, b any) bool { return slices.Equal(a.(state), b.(state)) },
}).ToModel()
