package main

import (
	"context"
	"crypto/sha256"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"regexp"
	"slices"

	"github.com/emcue-mq/emcue/conformance/internal/player"
	"github.com/emcue-mq/emcue/conformance/internal/scenario"
	"github.com/emcue-mq/emcue/conformance/internal/transcript"
)

//go:embed scenarios
var builtIn embed.FS

// load returns the scenarios that the options select.
func load(o options) ([]scenario.Scenario, error) {
	folder, err := fs.Sub(builtIn, "scenarios")
	if err != nil {
		return nil, err
	}
	if o.scenarios != "" {
		folder = os.DirFS(o.scenarios)
	}
	only, err := regexp.Compile(o.only)
	if err != nil {
		return nil, fmt.Errorf("-only: %w", err)
	}
	suite, err := scenario.Load(folder)
	if err != nil {
		return nil, err
	}
	suite = slices.DeleteFunc(suite, func(s scenario.Scenario) bool { return !only.MatchString(s.Name()) })
	if len(suite) == 0 {
		return nil, errors.New("no scenario is selected; check -scenarios and -only")
	}
	return suite, nil
}

// leftOut returns why a scenario may not run on the target, or "".
func leftOut(s scenario.Scenario, o options, target player.Target) string {
	needs := func(need string) bool { return slices.Contains(s.Needs, need) }
	switch {
	case needs(scenario.NeedsThrowaway) && o.emcue == "":
		return "they need a throwaway queue manager"
	case needs(scenario.NeedsNetwork) && o.emcue == "" && len(o.partners) == 0:
		return "they need two more queue managers; give -partner twice"
	case needs(scenario.NeedsLocal) && target.Client:
		return "they need local bindings"
	case needs(scenario.NeedsClient) && !target.Client:
		return "they need a client connection"
	case needs(scenario.NeedsClient) && (target.Address == "" || target.User == ""):
		return "they make channels of their own, which needs MQSERVER and -user"
	case (needs(scenario.NeedsSystem) || needs(scenario.NeedsRestart)) && !o.disruptive && o.emcue == "":
		return "they alter or restart the queue manager; -disruptive plays them"
	case needs(scenario.NeedsRestart) && target.Control == nil:
		return "they restart the queue manager; give -control, or -qmgr for a local one"
	}
	return ""
}

// playAll plays the suite, tells each result to report, and saves the transcript if asked.
func playAll(ctx context.Context, o options, suite []scenario.Scenario, report func(scenario.Scenario, player.Result)) (t transcript.Transcript, err error) {
	target, release, err := findTarget(o)
	if err != nil {
		return t, err
	}
	defer func() { err = errors.Join(err, release()) }()
	p, err := player.Connect(target)
	if err != nil {
		return t, err
	}
	players := &stage{options: o, target: target, main: p, releases: []func() error{p.Close}}
	defer func() { err = errors.Join(err, players.close()) }()
	t = transcript.Transcript{QueueManager: p.QMgr(), Binding: player.Binding, Transport: transportOf(target)}
	fmt.Printf("Playing on %s through %s (%s), with names that begin %s\n", p.QMgr(), t.Binding, t.Transport, p.Prefix())
	skipped := map[string]int{}
	for _, s := range suite {
		if reason := leftOut(s, o, target); reason != "" {
			skipped[reason]++
			if o.verbose {
				fmt.Println("left out:", s.Name())
			}
			continue
		}
		if o.verbose {
			fmt.Println(s.Name())
		}
		p, err := players.playerFor(s)
		if err != nil {
			return t, err
		}
		result, err := p.Play(ctx, s)
		if err != nil {
			return t, err
		}
		if ctx.Err() != nil {
			return t, errors.New("interrupted; everything that the run created has been removed")
		}
		report(s, result)
		t.Scenarios = append(t.Scenarios, transcript.Scenario{Name: s.Name(), Digest: digest(s), Steps: result.Steps})
	}
	for _, reason := range slices.Sorted(maps.Keys(skipped)) {
		fmt.Printf("%d left out: %s\n", skipped[reason], reason)
	}
	if len(t.Scenarios) == 0 {
		return t, errors.New("no scenario was played")
	}
	if o.save != "" {
		return t, t.Save(o.save)
	}
	return t, nil
}

func digest(s scenario.Scenario) string {
	var text []byte
	for _, step := range s.Steps {
		text = fmt.Appendln(text, step.Text)
	}
	sum := sha256.Sum256(text)
	return fmt.Sprintf("%x", sum[:8])
}
