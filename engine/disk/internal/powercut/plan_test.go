package powercut

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/emcue-mq/emcue/internal/keys/password"
)

// step makes at most one durable change, so a crash must leave the state before it or the state after it.
type step struct {
	name string
	run  func(*program) error
	// startsNext is set if the next step's change may follow before this one has ended.
	startsNext bool
}

// plan is one actor's work. states[n] is the model after n steps.
type plan struct {
	steps  []step
	states []*model
}

// The names that an actor uses, after its own and a dot.
var (
	queueNames   = []string{"A", "B"}
	topicNames   = []string{"x", "y"}
	managedNames = []string{"M1", "M2", "M3"}
	definedNames = []string{"S1", "S2"}
)

// planner chooses steps, and applies each to its model. A method returns nil if the model does not allow its step.
type planner struct {
	*model
	random *rand.Rand
}

// startPlan returns an empty plan. add appends a step that the planner has just chosen, unless that is nil.
func startPlan(from *model, random *rand.Rand) (p planner, made *plan, add func(*step)) {
	p, made = planner{from.clone(), random}, &plan{states: []*model{from}}
	return p, made, func(s *step) {
		if s != nil {
			made.steps, made.states = append(made.steps, *s), append(made.states, p.clone())
		}
	}
}

func newPlan(from *model, random *rand.Rand, length int) *plan {
	p, made, add := startPlan(from, random)
	choices := slices.Concat(
		slices.Repeat([]func() *step{p.put, p.publication, p.get, p.endUnit}, 4),
		[]func() *step{p.put, p.changeQueue, p.changeQueue, p.changeManaged, p.changeManaged, p.changeDefined, p.clearRetained, p.changeGrant, p.changeUser, p.changeRule})
	for len(made.steps) < length {
		switch {
		case p.oneIn(8):
			p.handOver(add)
		case p.oneIn(32):
			p.departure(add)
		default:
			add(pick(random, choices...)())
		}
	}
	// Otherwise a clean stop would raise backout counts.
	add(p.ending(1, true))
	add(p.ending(2, true))
	return made
}

func pick[T any](random *rand.Rand, choices ...T) T { return choices[random.IntN(len(choices))] }

func (p planner) oneIn(n int) bool           { return p.random.IntN(n) == 0 }
func (p planner) name(names []string) string { return p.actor + "." + pick(p.random, names...) }
func (p planner) unit() unit                 { return pick(p.random, noUnit, noUnit, 1, 1, 2) }

func (p planner) queue() string { return pick(p.random, slices.Sorted(maps.Keys(p.queues))...) }

func (p planner) newMessage(u unit) message {
	p.numbers++
	length := pick(p.random, 20, 20, 200, 2000, 5000)
	if p.oneIn(16) { // around the store's chunks of 256 KB
		length = pick(p.random, 140<<10, 256<<10, 256<<10+1, longestBody)
	}
	return message{actor: p.actor, number: p.numbers, length: length, priority: pick[int32](p.random, 0, 0, 4, 9), persistent: !p.oneIn(8), putBy: u}
}

func (p planner) put() *step { return p.putIn(p.unit()) }

func (p planner) putIn(u unit) *step {
	queue := p.queue()
	if _, managed := p.subscriptions[queue]; managed {
		return nil
	}
	return p.putOf(p.newMessage(u), queue)
}

func (p planner) putOf(msg message, queue string) *step {
	p.enqueue(queue, msg)
	return &step{name: fmt.Sprintf("put %s to %s in unit %d", msg, queue, msg.putBy), run: func(r *program) error { return r.put(queueOD(queue), msg, false) }}
}

func (p planner) publication() *step {
	topic, msg, retain := p.name(topicNames), p.newMessage(p.unit()), p.oneIn(2)
	p.publish(topic, msg, retain)
	return &step{name: fmt.Sprintf("publish %s on %s in unit %d, retain %t", msg, topic, msg.putBy, retain), run: func(r *program) error {
		return r.put(topicOD(topic), msg, retain)
	}}
}

func (p planner) get() *step { return p.getIn(p.unit()) }

func (p planner) getIn(by unit) *step { return p.getFrom(p.queue(), by) }

func (p planner) getFrom(queue string, by unit) *step {
	_, managed := p.subscriptions[queue]
	want := p.take(queue, by)
	if want == nil && !p.oneIn(4) {
		return nil
	}
	return &step{name: fmt.Sprintf("get from %s in unit %d", queue, by), run: func(r *program) error { return r.get(queue, managed, by, want) }}
}

func (p planner) endUnit() *step { return p.ending(pick[unit](p.random, 1, 2), !p.oneIn(3)) }

func (p planner) ending(u unit, commit bool) *step {
	p.end(u, commit)
	if commit {
		return &step{name: fmt.Sprint("commit unit ", u), run: func(r *program) error { return r.connection(u).Cmit() }}
	}
	return &step{name: fmt.Sprint("back out unit ", u), run: func(r *program) error { return r.connection(u).Back() }}
}

func command(format string, args ...any) *step {
	text := fmt.Sprintf(format, args...)
	return &step{name: text, run: func(r *program) error {
		_, err := r.qmgr.MQSC(text)
		return err
	}}
}

// stamp gives a definition a new version, and returns the text by which that is recognised.
func (p planner) stamp(name string) string {
	p.numbers++
	p.settings[name] = fmt.Sprint(p.numbers)
	return fmt.Sprintf("%s.v%d", name, p.numbers)
}

func (p planner) changeQueue() *step {
	name := p.name(queueNames)
	switch {
	case p.settings[name] == "":
		p.queues[name] = nil
		return command("DEFINE QLOCAL(%s) DESCR('%s')", name, p.stamp(name))
	case p.oneIn(2) || !p.settled(name):
		return command("ALTER QLOCAL(%s) DESCR('%s')", name, p.stamp(name))
	case p.oneIn(2):
		p.queues[name] = nil
		return command("CLEAR QLOCAL(%s)", name)
	}
	delete(p.queues, name)
	delete(p.settings, name)
	delete(p.settings, "grant on "+name)
	return command("DELETE QLOCAL(%s) PURGE", name)
}

// changeManaged makes or removes a program's durable subscription, with its managed queue.
func (p planner) changeManaged() *step {
	name, topic := p.name(managedNames), p.name(topicNames)
	if p.settings[name] == "" {
		p.settings[name] = topic
		p.subscribe(name, subscription{topic, name})
		return &step{name: fmt.Sprintf("subscribe %s to %s", name, topic), run: func(r *program) error { return r.subscribe(name, topic) }}
	}
	if !p.settled(name) || p.oneIn(2) {
		return nil
	}
	delete(p.queues, name)
	delete(p.subscriptions, name)
	delete(p.settings, name)
	return &step{name: "unsubscribe " + name, run: func(r *program) error { return r.unsubscribe(name) }}
}

func (p planner) changeDefined() *step {
	name, topic := p.name(definedNames), p.name(topicNames)
	switch {
	case p.settings[name] == "":
		p.subscribe(name, subscription{topic, sharedQueue})
		return command("DEFINE SUB(%s) TOPICSTR('%s') DEST(%s) DESTCORL(%X) USERDATA('%s')", name, topic, sharedQueue, correlID(p.actor), p.stamp(name))
	case p.oneIn(2):
		return command("ALTER SUB(%s) USERDATA('%s')", name, p.stamp(name))
	}
	delete(p.subscriptions, name)
	delete(p.settings, name)
	return command("DELETE SUB(%s)", name)
}

func (p planner) clearRetained() *step {
	topic := p.name(topicNames)
	if _, exists := p.retained[topic]; !exists {
		return nil
	}
	delete(p.retained, topic)
	return command("CLEAR TOPICSTR('%s') CLTRTYPE(RETAINED)", topic)
}

func (p planner) changeGrant() *step {
	profile := p.name(queueNames)
	if p.settings[profile] == "" {
		profile = p.actor + ".**"
	}
	key, record := "grant on "+profile, fmt.Sprintf("AUTHREC PROFILE('%s') OBJTYPE(QUEUE) GROUP('staff')", profile)
	if p.settings[key] != "" && p.oneIn(3) {
		delete(p.settings, key)
		return command("DELETE %s", record)
	}
	p.settings[key] = pick(p.random, "GET", "PUT", "BROWSE", "INQ")
	return command("SET %s AUTHRMV(ALL) AUTHADD(%s)", record, p.settings[key])
}

func (p planner) changeUser() *step {
	name := p.actor + ".USER"
	if p.settings[name] != "" && p.oneIn(3) {
		delete(p.settings, name)
		return command("EMCUE DELUSER NAME('%s')", strings.ToLower(name))
	}
	return command("EMCUE SETUSER NAME('%s') HASH('%s') GROUP('%s')", strings.ToLower(name), password.Decoy().Encode(), p.stamp(name))
}

func (p planner) changeRule() *step {
	name := p.actor + ".CHANNEL"
	rule := fmt.Sprintf("SET CHLAUTH(%s) TYPE(ADDRESSMAP) ADDRESS('127.0.0.1')", name)
	if p.settings[name] != "" && p.oneIn(3) {
		delete(p.settings, name)
		return command("%s ACTION(REMOVE)", rule)
	}
	return command("%s USERSRC(NOACCESS) DESCR('%s') ACTION(REPLACE)", rule, p.stamp(name))
}
