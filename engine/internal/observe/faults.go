package observe

import (
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/emcue-mq/emcue/engine/internal/topic"
	"github.com/emcue-mq/emcue/internal/admin/fault"
	"github.com/emcue-mq/emcue/internal/mq"
)

// Faults holds the faults that have calls left to hit, oldest first.
type Faults struct {
	observers *Switch
	count     atomic.Int32

	mu     sync.Mutex
	armed  []*armed
	lastID int32
}

type armed struct {
	fault.Fault
	generation                         int64
	queues, topics, programs, channels Names
}

// NewFaults returns an empty table, which holds the switch while it has a fault.
func NewFaults(observers *Switch) *Faults { return &Faults{observers: observers} }

// Call is what a fault can know of a call.
type Call struct {
	Verb, Program string
	// Queues holds the name that the program gave, and those that it leads to.
	Queues []string
	Topics []string
}

// Add takes a fault that has passed its Check, and returns it with its ID.
func (t *Faults) Add(f fault.Fault) (fault.Fault, mq.Result) {
	a := &armed{Fault: f, queues: parseNames(f.Queue), programs: Programs(f.Program), channels: Channels(f.Channel)}
	if f.Topic != "" {
		a.topics.pattern, _ = topic.Parse(f.Topic, false) // only the character scheme can be malformed
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	if len(t.armed) == fault.MaxFaults {
		return f, mq.Failf(mq.MQRC_RESOURCE_PROBLEM, "there are %d faults, which is the limit; emcue fault clear removes them", fault.MaxFaults)
	}
	t.lastID++
	t.count.Add(1)
	a.ID, a.generation = t.lastID, t.observers.Add()
	t.armed = append(t.armed, a)
	return a.Fault, mq.OK
}

// Any reports whether there is a fault. t may be nil.
func (t *Faults) Any() bool { return t != nil && t.count.Load() > 0 }

// List returns the faults as they are now.
func (t *Faults) List() []fault.Fault {
	t.mu.Lock()
	defer t.mu.Unlock()
	faults := make([]fault.Fault, len(t.armed))
	for i, a := range t.armed {
		faults[i] = a.Fault
	}
	return faults
}

// Remove removes the fault with an ID, or every fault if that is 0, and returns what it removed.
func (t *Faults) Remove(id int32) []fault.Fault {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.removeIf(func(a *armed) bool { return id == 0 || a.ID == id })
}

func (t *Faults) removeIf(chosen func(*armed) bool) []fault.Fault {
	removed := []fault.Fault{}
	t.armed = slices.DeleteFunc(t.armed, func(a *armed) bool {
		if !chosen(a) {
			return false
		}
		removed = append(removed, a.Fault)
		t.count.Add(-1)
		t.observers.Release()
		return true
	})
	return removed
}

// Take returns the oldest fault that hits a call, if one does. The call counts against the skips of every fault that it matches.
// Only faults added after one generation, and by another, are looked at, so that a waiting get meets each fault once.
func (t *Faults) Take(call *Call, after, by int64) *fault.Fault {
	return t.take(func(a *armed) bool { return a.generation > after && a.generation <= by && a.matches(call) })
}

// TakeBatch is Take for a channel's batch, among the faults with one value of Break. t may be nil.
func (t *Faults) TakeBatch(channel, cut string) *fault.Fault {
	if !t.Any() {
		return nil
	}
	return t.take(func(a *armed) bool { return a.Channel != "" && a.Break == cut && a.channels.Match(channel) })
}

func (t *Faults) take(matches func(*armed) bool) (hit *fault.Fault) {
	t.mu.Lock()
	defer t.mu.Unlock()
	for _, a := range t.armed {
		switch {
		case !matches(a):
		case a.Skip > 0:
			a.Skip--
		case hit == nil:
			a.Hits++
			if a.Count != fault.Always {
				a.Count--
			}
			hit = new(a.Fault)
		}
	}
	if hit != nil && hit.Count == 0 {
		t.removeIf(func(a *armed) bool { return a.Count == 0 })
	}
	return hit
}

func (a *armed) matches(call *Call) bool {
	return (a.Verb == call.Verb || a.Verb == fault.AnyVerb || a.Verb == "MQPUT" && call.Verb == "MQPUT1") &&
		a.programs.Match(call.Program) && a.queues.Match(call.Queues...) && a.topics.Match(call.Topics...)
}

// Names is a pattern of names, in which * stands for any characters and ? for one. The zero value matches every name.
type Names struct{ pattern *topic.Pattern }

func parseNames(text string) Names {
	if text == "" {
		return Names{}
	}
	pattern, _ := topic.Parse(strings.ReplaceAll(text, "%", "%%"), true) // every escape is whole
	return Names{pattern}
}

// Programs returns a pattern of programs' names. A queue manager keeps only the start of a long name, so the pattern is cut to match.
func Programs(text string) Names {
	if len(text) > mq.MQ_APPL_NAME_LENGTH && !strings.Contains(text[:mq.MQ_APPL_NAME_LENGTH], "*") {
		text = text[:mq.MQ_APPL_NAME_LENGTH]
	}
	return parseNames(text)
}

// Channels returns a pattern of channels' names.
func Channels(text string) Names { return parseNames(text) }

// Match reports whether the pattern covers any of the names. Only the zero value covers an empty one.
func (n Names) Match(names ...string) bool {
	if n.pattern == nil {
		return true
	}
	for _, name := range names {
		if name != "" && n.pattern.Matches(name) {
			return true
		}
	}
	return false
}
