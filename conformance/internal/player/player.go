// Package player plays scenarios on a queue manager, through the MQI and the command queue alone.
package player

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/emcue-mq/emcue/conformance/internal/scenario"
	"github.com/emcue-mq/emcue/conformance/internal/transcript"
)

// Player plays one scenario at a time.
type Player struct {
	target    *Target
	admin     *admin
	runPrefix string
	played    int
	partners  []*Player
}

// Connect checks that the target can be reached and administered.
func Connect(target Target) (*Player, error) { return connect(target, "CONF."+rand.Text()[:8]+".") }

func connect(target Target, runPrefix string) (*Player, error) {
	p := &Player{target: &target, runPrefix: runPrefix}
	var err error
	if p.admin, err = connectAdmin(p.target, p.runPrefix); err != nil {
		return nil, err
	}
	texts, err := p.admin.run("DISPLAY QMGR QMNAME")
	if err == nil && target.Client {
		target.runsAs, err = p.admin.user()
	}
	if err != nil {
		return nil, errors.Join(err, p.Close())
	}
	target.QMgr = attributes(strings.Join(texts, "\n"))["QMNAME"]
	return p, nil
}

// QMgr is the name that the queue manager gives itself.
func (p *Player) QMgr() string { return p.target.QMgr }

// Prefix begins the name of everything that this player creates.
func (p *Player) Prefix() string { return p.runPrefix }

// Close disconnects.
func (p *Player) Close() error { return p.admin.close() }

// Result is what one scenario did.
type Result struct {
	Steps    []transcript.Step
	Failures []string // each with its file and line
}

// play is the state of one scenario.
type play struct {
	*Player
	names
	connections map[string]*connection
	opened      map[string]*handle
	descriptors map[string]*mqMD
	started     map[string]chan answer
	retained    sync.Map // of topic strings; background calls add to it
	undo        []string // MQSC, to run last first
	ending      string   // the control action, until the queue manager has been started again
	routes      *routes  // only if the scenario needs a client
	// sites is set in the first of a network's plays, and linked in each while it cleans up.
	sites  map[string]*play
	linked bool
}

func (p *Player) newPlay(n names) *play {
	return &play{
		Player: p, names: n, connections: map[string]*connection{}, opened: map[string]*handle{},
		descriptors: map[string]*mqMD{}, started: map[string]chan answer{},
	}
}

type connection struct {
	queueManager
	connected bool // at some time
	calls     callLog
}

// Play runs a scenario until it ends or ctx does, then cleans up. An error means that the set-up or the clean-up failed.
func (p *Player) Play(ctx context.Context, s scenario.Scenario) (Result, error) {
	p.played++
	state := p.newPlay(names{prefix: fmt.Sprintf("%s%d.", p.runPrefix, p.played), facts: p.target.facts(), bound: map[string]string{}})
	cleanUp := state.cleanUp
	if slices.Contains(s.Needs, scenario.NeedsNetwork) {
		state.joinPartners()
		cleanUp = state.cleanUpNetwork
	}
	var result Result
	if slices.Contains(s.Needs, scenario.NeedsClient) {
		if err := state.openRoutes(); err != nil {
			return result, err
		}
	}
	for _, step := range s.Steps {
		if ctx.Err() != nil {
			break
		}
		if !step.IsFor(p.target.Client) {
			continue
		}
		got, holds, err := state.run(ctx, step)
		explanation := got
		if err != nil {
			// The cause may quote the environment, so it stays out of the transcript.
			got, explanation = cmp.Or(got, "ERROR"), err.Error()
		}
		result.Steps = append(result.Steps, transcript.Step{Text: step.Text, Got: got})
		if !holds {
			result.Failures = append(result.Failures, fmt.Sprintf("%s:%d: %s\n      got %s", s.File, step.Line, step.Text, explanation))
		}
		if err != nil {
			break
		}
	}
	if err := cleanUp(); err != nil {
		return result, fmt.Errorf("cleaning up after %q: %w; what is left is named %s*", s.Name(), err, state.prefix)
	}
	return result, nil
}

// run does a step as often as it asks. An error means that later steps would have nothing to stand on.
func (p *play) run(ctx context.Context, step scenario.Step) (got string, holds bool, err error) {
	var a answer
	attempt := func() bool {
		a = p.perform(step)
		got, holds, err = p.judge(a, step.Want)
		return holds
	}
	if step.Until {
		poll(func() bool { return attempt() || err != nil || ctx.Err() != nil })
	} else {
		for i := 1; attempt() && i < step.Repeat && ctx.Err() == nil; i++ {
		}
	}
	if err == nil && !holds && len(step.Want) == 0 && !delivered(strings.Split(got, transcript.Separator)[0]) {
		err = a.err // set-up failed
	}
	return got, holds, err
}

func (p *play) perform(step scenario.Step) answer {
	if site := p.siteOf(step); site != p && step.Verb != "link" {
		return site.perform(step)
	}
	if step.Background != "" {
		return p.start(step)
	}
	if a, done := p.administer(step); done {
		return a
	}
	_, invoke, err := p.prepare(step)
	if err != nil {
		return answer{err: err}
	}
	return invoke()
}

// connectionFor connects at a name's first use, unless that use is a conn step.
func (p *play) connectionFor(step scenario.Step) (*connection, error) {
	name := cmp.Or(step.Connection, "a")
	if c, known := p.connections[name]; known {
		return c, nil
	}
	c := &connection{}
	if step.Verb != "conn" {
		var err error
		if c.queueManager, err = p.connectRequest().send(p.target.QMgr); err != nil {
			// Not wrapped: this reason is not the step's outcome.
			return nil, fmt.Errorf("connecting %s: %s", name, err.Error())
		}
		c.connected = true
	}
	p.connections[name] = c
	return c, nil
}
