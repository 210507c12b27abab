package powercut

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// sharedQueue is used by every actor, each with its own CorrelId. All other objects belong to one actor.
const sharedQueue = "SHARED"

// unit names one of an actor's two connections, and so its unit of work.
type unit int

const noUnit unit = 0

type message struct {
	actor      string
	number     int
	length     int
	priority   int32
	persistent bool
	backouts   int32
	// putBy and gotBy are set until that unit ends.
	putBy, gotBy unit
}

func (m message) String() string {
	return fmt.Sprintf("%s#%d(length %d, priority %d, persistent %t, backouts %d)", m.actor, m.number, m.length, m.priority, m.persistent, m.backouts)
}

type subscription struct{ topic, queue string }

type retention struct {
	topic string
	message
}

// model is what one actor expects of the queue manager. It shares no code with the engine.
type model struct {
	actor string
	// numbers counts the messages and the versions of definitions.
	numbers int
	// queues are in delivery order. A managed queue goes by its subscription's name.
	queues        map[string][]message
	subscriptions map[string]subscription
	retained      map[string]message
	// retaining has the retained publications that are not committed.
	retaining []retention
	// settings has the version of each definition, and the rights of each grant.
	settings map[string]string
}

func newModels(count int) (models []*model) {
	for i := range count {
		models = append(models, &model{
			actor: fmt.Sprint("W", i), queues: map[string][]message{sharedQueue: nil},
			subscriptions: map[string]subscription{}, retained: map[string]message{}, settings: map[string]string{},
		})
	}
	return models
}

func (m *model) clone() *model {
	c := *m
	c.queues, c.subscriptions, c.retained, c.settings = maps.Clone(m.queues), maps.Clone(m.subscriptions), maps.Clone(m.retained), maps.Clone(m.settings)
	c.retaining = slices.Clone(m.retaining)
	for name, messages := range c.queues {
		c.queues[name] = slices.Clone(messages)
	}
	return &c
}

func (m *model) enqueue(queue string, msg message) {
	m.queues[queue] = append(m.queues[queue], msg)
	slices.SortStableFunc(m.queues[queue], func(a, b message) int { return cmp.Compare(b.priority, a.priority) })
}

func (m *model) publish(topic string, msg message, retain bool) {
	for _, s := range m.subscriptions {
		if s.topic == topic {
			m.enqueue(s.queue, msg)
		}
	}
	if retain && msg.putBy == noUnit {
		m.retained[topic] = msg
	} else if retain {
		m.retaining = append(m.retaining, retention{topic, msg})
	}
}

func (m *model) subscribe(name string, s subscription) {
	m.subscriptions[name] = s
	if s.queue == name {
		m.queues[name] = nil
	}
	if msg, exists := m.retained[s.topic]; exists {
		m.enqueue(s.queue, msg)
	}
}

// take returns the message that a get must find, or nil.
func (m *model) take(queue string, by unit) *message {
	messages := m.queues[queue]
	at := slices.IndexFunc(messages, func(msg message) bool { return msg.gotBy == noUnit && (msg.putBy == noUnit || msg.putBy == by) })
	if at < 0 {
		return nil
	}
	found := messages[at]
	if messages[at].gotBy = by; by == noUnit {
		m.queues[queue] = slices.Delete(messages, at, at+1)
	}
	return &found
}

func (m *model) end(u unit, commit bool) {
	for name, messages := range m.queues {
		messages = slices.DeleteFunc(messages, func(msg message) bool { return commit && msg.gotBy == u || !commit && msg.putBy == u })
		for i := range messages {
			if msg := &messages[i]; msg.putBy == u {
				msg.putBy = noUnit
			} else if msg.gotBy == u {
				msg.gotBy, msg.backouts = noUnit, msg.backouts+1
			}
		}
		m.queues[name] = messages
	}
	for _, r := range m.retaining {
		if r.putBy == u && commit {
			r.putBy = noUnit
			m.retained[r.topic] = r.message
		}
	}
	m.retaining = slices.DeleteFunc(m.retaining, func(r retention) bool { return r.putBy == u })
}

// settled reports whether a queue has no uncommitted work.
func (m *model) settled(queue string) bool {
	return !slices.ContainsFunc(m.queues[queue], func(msg message) bool { return msg.putBy != noUnit || msg.gotBy != noUnit })
}

// restarted returns what is left after a crash.
func (m *model) restarted() *model {
	c := m.clone()
	for name, messages := range c.queues {
		messages = slices.DeleteFunc(messages, func(msg message) bool { return !msg.persistent || msg.putBy != noUnit })
		for i := range messages {
			messages[i].gotBy = noUnit
		}
		c.queues[name] = messages
	}
	maps.DeleteFunc(c.retained, func(_ string, msg message) bool { return !msg.persistent })
	c.retaining = nil
	return c
}

// facts is what programs can find out about one actor's objects.
type facts map[string]string

func (f facts) addMessage(place string, msg message) { f[place] += msg.String() + " " }

func (m *model) facts() facts {
	f := facts(maps.Clone(m.settings))
	for name, messages := range m.queues {
		for _, msg := range messages {
			f.addMessage("messages of "+name, msg)
		}
	}
	for topic, msg := range m.retained {
		f.addMessage("retained on "+topic, msg)
	}
	return f
}

// differences is empty if the facts are the same.
func differences(got, want facts) string {
	both := facts{}
	maps.Copy(both, got)
	maps.Copy(both, want)
	var text strings.Builder
	for _, key := range slices.Sorted(maps.Keys(both)) {
		if got[key] != want[key] {
			fmt.Fprintf(&text, "  %s\n    got  %s\n    want %s\n", key, got[key], want[key])
		}
	}
	return text.String()
}
