// Package scenario reads the conformance suite's scenario files. docs/reference/conformance.md describes the language.
package scenario

import (
	"fmt"
	"io/fs"
	"regexp"
	"slices"
	"strings"
)

// What a scenario may need beyond objects of its own.
const (
	NeedsSystem    = "system"    // it changes or reads something outside its prefix
	NeedsRestart   = "restart"   // it stops the queue manager
	NeedsLocal     = "local"     // it holds only for local bindings
	NeedsClient    = "client"    // it connects through channels or routes of its own
	NeedsThrowaway = "throwaway" // it holds only for, or would harm anything but, a queue manager made for the run
	NeedsNetwork   = "network"   // it uses a second and a third queue manager
	NeedsCluster   = "cluster"   // it makes the three a cluster
)

// Sites are the names of the connections to each queue manager of a network. Any other connection is to the first.
var Sites = []string{"one", "two", "three"}

// Scenario is a list of steps that starts with no connections and no objects.
type Scenario struct {
	File  string
	Line  int
	Rows  []string
	Title string
	Needs []string
	Steps []Step
}

// Name is the heading without its keyword. It is unique in a suite.
func (s Scenario) Name() string { return strings.Join(s.Rows, " ") + ": " + s.Title }

var heading = regexp.MustCompile(`^scenario((?: [A-Z]+-\d{3})+): (\S.*)$`)

// Load reads every .scenario file at the top of a folder.
func Load(folder fs.FS) ([]Scenario, error) {
	files, err := fs.Glob(folder, "*.scenario")
	if err != nil {
		return nil, err
	}
	var suite []Scenario
	seen := map[string]bool{}
	for _, file := range files {
		text, err := fs.ReadFile(folder, file)
		if err != nil {
			return nil, err
		}
		scenarios, err := Parse(file, string(text))
		if err != nil {
			return nil, err
		}
		for _, s := range scenarios {
			if seen[s.Name()] {
				return nil, fmt.Errorf("%s:%d: another scenario has this heading; change the title", file, s.Line)
			}
			seen[s.Name()] = true
		}
		suite = append(suite, scenarios...)
	}
	return suite, nil
}

// Parse reads the scenarios of one file.
func Parse(file, text string) ([]Scenario, error) {
	var scenarios []Scenario
	for i, line := range strings.Split(text, "\n") {
		line = strings.TrimSpace(line)
		if line == "" || line[0] == '#' {
			continue
		}
		var err error
		if match := heading.FindStringSubmatch(line); match != nil {
			scenarios = append(scenarios, Scenario{File: file, Line: i + 1, Rows: strings.Fields(match[1]), Title: match[2]})
		} else if len(scenarios) == 0 || strings.HasPrefix(line, "scenario") {
			err = fmt.Errorf("expected a heading such as %q", "scenario GET-001: An empty queue")
		} else {
			err = scenarios[len(scenarios)-1].add(i+1, line)
		}
		if err != nil {
			return nil, fmt.Errorf("%s:%d: %w", file, i+1, err)
		}
	}
	for _, s := range scenarios {
		if len(s.Steps) == 0 {
			return nil, fmt.Errorf("%s:%d: the scenario has no steps", file, s.Line)
		}
	}
	return scenarios, nil
}

func (s *Scenario) add(number int, line string) error {
	if needs, ok := strings.CutPrefix(line, "needs "); ok {
		for need := range strings.FieldsSeq(needs) {
			if !slices.Contains([]string{NeedsSystem, NeedsRestart, NeedsLocal, NeedsClient, NeedsThrowaway, NeedsNetwork, NeedsCluster}, need) {
				return fmt.Errorf("unknown need %q; use system, restart, local, client, throwaway, network or cluster", need)
			}
			s.Needs = append(s.Needs, need)
		}
		return nil
	}
	step, err := parseStep(line)
	if err != nil {
		return err
	}
	for _, need := range step.needs(slices.Contains(s.Needs, NeedsNetwork)) {
		if !slices.Contains(s.Needs, need) {
			return fmt.Errorf("this step reaches beyond the scenario's own objects; use a $NAME, or put %q first", "needs "+need)
		}
	}
	step.Line = number
	s.Steps = append(s.Steps, step)
	return nil
}
