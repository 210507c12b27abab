package main

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
)

const bodySize = 2048

// A sample is what a driver prints after one trial. The times are in nanoseconds.
type sample struct{ rate, mean, p99 float64 }

type trial func() (sample, error)

// A driver makes the command that runs one mode against one server. Settings are name=value, and the first of a name counts.
type driver func(mode string, settings ...string) command

func newDriver(program command, fixed ...string) driver {
	return func(mode string, settings ...string) command {
		return program.with(mode).with(settings...).with(fixed...).with(set("size", bodySize), "threads=1")
	}
}

func set(name string, value any) string {
	if on, ok := value.(bool); ok {
		value = 0
		if on {
			value = 1
		}
	}
	return fmt.Sprint(name, "=", value)
}

// timed makes a trial of a mode that measures itself.
func (l *lab) timed(d driver, mode string, settings ...string) trial {
	return func() (s sample, err error) {
		output, err := l.output(d(mode, settings...).with(set("warmup", l.duration.Nanoseconds()/4), set("duration", l.duration.Nanoseconds())))
		if err != nil {
			return s, err
		}
		if _, err := fmt.Sscan(output, &s.rate, &s.mean, &s.p99); err != nil {
			return s, fmt.Errorf("a driver printed %q: %w", output, err)
		}
		return s, nil
	}
}

// requestReply makes a trial with responders in one process and as many requesters in another.
func (l *lab) requestReply(d driver, pairs int) trial {
	return func() (sample, error) {
		settings := []string{set("threads", pairs), set("trial", l.uniqueName())}
		responder, err := l.start(d("respond", settings...), "ready")
		if err != nil {
			return sample{}, err
		}
		s, err := l.timed(d, "request", settings...)()
		return s, errors.Join(err, responder.finish())
	}
}

// A contender is one row of a comparison. Its name is a system's, and then perhaps a comma and a case.
type contender struct {
	name    string
	prepare func() (trial, error)
}

type score struct {
	name string
	sample
}

// compare gives the chosen contenders a trial in each round, so that a change in the machine's speed falls on all alike.
func (l *lab) compare(contenders ...contender) ([]score, error) {
	var scores []score
	var trials []trial
	for _, c := range contenders {
		if system, _, _ := strings.Cut(c.name, ","); !l.systems.match(system) {
			continue
		}
		t, err := c.prepare()
		if err != nil {
			return nil, err
		}
		scores, trials = append(scores, score{name: c.name}), append(trials, t)
	}
	samples := make([][]sample, len(trials))
	for round := range l.rounds {
		for place := range trials {
			i := (place + round) % len(trials)
			s, err := trials[i]()
			if err != nil {
				return nil, err
			}
			fmt.Fprintf(os.Stderr, "  %-34s %9s/s  mean %s µs\n", scores[i].name, figure(s.rate), figure(s.mean/1000))
			samples[i] = append(samples[i], s)
		}
	}
	for i := range scores {
		scores[i].sample = sample{
			rate: median(samples[i], func(s sample) float64 { return s.rate }),
			mean: median(samples[i], func(s sample) float64 { return s.mean }),
			p99:  median(samples[i], func(s sample) float64 { return s.p99 }),
		}
	}
	return scores, nil
}

func median(samples []sample, field func(sample) float64) float64 {
	var values []float64
	for _, s := range samples {
		values = append(values, field(s))
	}
	slices.Sort(values)
	return (values[len(values)/2] + values[(len(values)-1)/2]) / 2
}
