// Command bench starts emcue and the brokers that a user might pick instead, measures them in turn, and judges emcue's targets.
// It also runs itself as the NATS server and as the Go clients. docs/internals/performance.md gives the method.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/signal"
	"path"
	"slices"
	"strings"
	"syscall"
	"time"
)

type options struct {
	prefix, folder, page string
	workloads, systems   patterns
	rounds, shrink       int
	duration             time.Duration
}

func main() {
	var err error
	if len(os.Args) > 2 && os.Args[1] == childCommand {
		err = runChild(os.Args[2], os.Args[3:])
	} else {
		err = run(parseFlags())
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

func parseFlags() options {
	o := options{workloads: patterns{"*"}, systems: patterns{"*"}}
	flag.StringVar(&o.prefix, "emcue", "", "the `folder` in which emcue is installed")
	flag.StringVar(&o.folder, "dir", "/var/tmp", "a `folder` on the disk to measure")
	flag.StringVar(&o.page, "page", "", "write the table into this Markdown `file`, and the chart beside it")
	flag.Var(&o.workloads, "workloads", "comma-separated `patterns` for: "+strings.Join(workloadNames(), " "))
	flag.Var(&o.systems, "systems", "comma-separated `patterns` for: "+strings.Join(systemNames, " "))
	flag.IntVar(&o.rounds, "rounds", 3, "trials for each system, 1 to 99")
	flag.DurationVar(&o.duration, "duration", time.Second, "the length of a trial, 1ms to 1m, after a warm-up of a quarter of that")
	flag.IntVar(&o.shrink, "shrink", 1, "divide the large counts by this, 1 to 1000, and leave their targets unjudged")
	flag.Parse()
	return o
}

func (o options) check() error {
	switch {
	case flag.NArg() > 0:
		return fmt.Errorf("%q is not a flag: see -help", flag.Arg(0))
	case o.prefix == "":
		return errors.New("say where emcue is installed with -emcue, or run make bench")
	case o.rounds < 1 || o.rounds > 99:
		return errors.New("-rounds must be 1 to 99")
	case o.shrink < 1 || o.shrink > 1000:
		return errors.New("-shrink must be 1 to 1000")
	case o.duration < time.Millisecond || o.duration > time.Minute:
		return errors.New("-duration must be 1ms to 1m")
	}
	return errors.Join(o.workloads.check("workload", workloadNames()), o.systems.check("system", systemNames))
}

func run(o options) error {
	if err := o.check(); err != nil {
		return err
	}
	ctx, stop := signal.NotifyContext(context.Background(), syscall.SIGINT, syscall.SIGTERM, syscall.SIGHUP, syscall.SIGPIPE)
	defer stop()
	l, err := newLab(ctx, o)
	if err != nil {
		return err
	}
	defer l.close()

	// One workload's failure does not throw away the others' figures.
	var results []result
	var failures []error
	for _, w := range workloads() {
		if !o.workloads.match(w.name) {
			continue
		}
		fmt.Fprintln(os.Stderr, w.name)
		rows, err := w.run(l)
		l.endWorkload()
		switch {
		case ctx.Err() != nil:
			return errors.New("interrupted")
		case errors.Is(err, errNotInstalled):
			return err
		case err != nil:
			fmt.Fprintln(os.Stderr, "  failed")
			failures = append(failures, fmt.Errorf("%s: %w", w.name, err))
		case len(rows) > 0:
			results = append(results, result{w, rows})
		}
	}
	if len(results) == 0 && len(failures) == 0 {
		return errors.New("none of those systems takes part in those workloads")
	}
	conditions := l.conditions()
	fmt.Printf("\n%s\n%s\n", textTable(results), conditions)
	if len(failures) > 0 || o.page == "" {
		return errors.Join(failures...)
	}
	return writePage(o.page, results, conditions)
}

// patterns is a flag that selects names as a shell would.
type patterns []string

func (p *patterns) String() string { return strings.Join(*p, ",") }

func (p *patterns) Set(text string) error {
	*p = strings.Split(text, ",")
	return nil
}

func (p *patterns) match(name string) bool {
	return slices.ContainsFunc(*p, func(pattern string) bool {
		matched, err := path.Match(pattern, name)
		return err == nil && matched
	})
}

func (p *patterns) check(kind string, names []string) error {
	for _, pattern := range *p {
		if one := (patterns{pattern}); !slices.ContainsFunc(names, one.match) {
			return fmt.Errorf("no %s matches %q: choose from %s", kind, pattern, strings.Join(names, ", "))
		}
	}
	return nil
}
