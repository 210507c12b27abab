package player

import (
	"errors"
	"fmt"
	"regexp"
	"strings"

	"github.com/emcue-mq/emcue/conformance/internal/scenario"
)

// administer does the steps that are not one MQI call. It reports false for any other step.
func (p *play) administer(step scenario.Step) (answer, bool) {
	command, err := p.expand(step.Command, verbatim)
	var do func() answer
	switch step.Verb {
	case "mqsc":
		do = func() answer { return p.mqsc(command) }
	case "pcf":
		do = func() answer { return p.pcf(step) }
	case "queue":
		do = func() answer { return p.defineAndOpen(step.Connection, command) }
	case "change":
		do = func() answer { return p.change(command) }
	case "undo":
		do = func() answer { p.undo = append(p.undo, command); return answer{} }
	case "channel":
		do = func() answer { return p.defineChannel(command) }
	case "link":
		do = func() answer { return p.link(p.siteOf(step), command) }
	case "cluster":
		do = func() answer { return p.joinCluster(command) }
	case "env", "file", "table", "cut", "mend":
		do = func() answer { return answer{err: p.route(step)} }
	case "stop", "quiesce", "reconnect":
		do = func() answer { return answer{err: p.control(step.Verb)} }
	case "resume":
		do = func() answer { return answer{err: p.resume()} }
	case "restart":
		do = func() answer { return answer{err: errors.Join(p.control("stop"), p.resume())} }
	case "await":
		do = func() answer { return p.await(command) }
	default:
		return answer{}, false
	}
	if err != nil {
		return answer{err: err}, true
	}
	return do(), true
}

func (p *play) mqsc(command string) answer {
	texts, err := p.admin.run(command)
	text := strings.Join(texts, "\n")
	outputs := map[string]any{"Text": text}
	for keyword, value := range attributes(text) {
		outputs[keyword] = value
	}
	return answer{err: err, parts: parts{{"outputs", outputs}}}
}

// defineAndOpen does "queue q ATTRIBUTES": it defines $Q and opens it for everything.
func (p *play) defineAndOpen(connection, command string) answer {
	name, attributes, _ := strings.Cut(command, " ")
	queue := p.prefix + strings.ToUpper(name)
	if defined := p.mqsc("DEFINE QLOCAL(" + queue + ") " + attributes); defined.err != nil {
		return defined
	}
	return p.perform(scenario.Step{Connection: connection, Verb: "open", Args: []scenario.Term{
		{Value: name}, {Value: queue, Quoted: true}, {Value: "INPUT_SHARED+OUTPUT+BROWSE+INQUIRE+SET"},
	}})
}

var plainValue = regexp.MustCompile(`^[A-Z0-9._]+$`)

// change does "change OBJECT ATTRIBUTES": an ALTER whose old values come back when the scenario ends.
func (p *play) change(command string) answer {
	subject, changes, _ := strings.Cut(command, " ")
	var undo []string
	for keyword := range attributes(changes) {
		texts, err := p.admin.run("DISPLAY " + subject + " " + keyword)
		if err != nil {
			return answer{err: err}
		}
		old, shown := attributes(strings.Join(texts, "\n"))[keyword]
		if !shown {
			return answer{err: fmt.Errorf("DISPLAY does not show %s, so it could not be restored", keyword)}
		}
		if !plainValue.MatchString(old) {
			old = quote(old + strings.Repeat(" ", max(0, 1-len(old))))
		}
		undo = append(undo, fmt.Sprintf("ALTER %s %s(%s)", subject, keyword, old))
	}
	altered := p.mqsc("ALTER " + command)
	if !isRefusal(altered.err) {
		p.undo = append(p.undo, undo...)
	}
	return altered
}

func (p *play) control(action string) error {
	p.ending = action
	return p.target.Control(action)
}

// resume starts the queue manager after a stop or a quiesce.
func (p *play) resume() error {
	if p.ending == "quiesce" {
		// The command connection is still open, so the quiesce cannot have finished.
		if err := p.control("stop"); err != nil {
			return err
		}
	}
	_ = p.admin.Disc() // broken by the stop
	if err := p.target.Control("start"); err != nil {
		return err
	}
	p.ending = ""
	var err error
	poll(func() bool {
		var fresh *admin
		if fresh, err = connectAdmin(p.target, p.runPrefix); err == nil {
			p.admin = fresh
		}
		return err == nil
	})
	return err
}
