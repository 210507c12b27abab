// Command conformance plays scenarios on a queue manager and checks its answers, against the behaviour rows
// or against a transcript of another queue manager. docs/reference/conformance.md is its manual.
package main

//go:generate go test -run TestGeneratedFilesAreCurrent . -update

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/signal"
	"slices"
	"syscall"
)

const usage = `usage: conformance run [flags]                  check a queue manager against the behaviour rows
       conformance compare [flags] TRANSCRIPT   check it against what "run -save" recorded
`

// The exit statuses.
const (
	agreed = iota
	disagreed
	incomplete
)

type options struct {
	emcue, qmgr, user, control string
	scenarios, only, save      string
	transport, password        string
	address                    string
	partners                   partnerFlag
	disruptive, verbose        bool
}

func main() {
	status, err := dispatch(os.Args[1:])
	if err != nil {
		fmt.Fprintln(os.Stderr, "conformance:", err)
		status = incomplete
	}
	os.Exit(status)
}

func dispatch(args []string) (int, error) {
	var o options
	flags := flag.NewFlagSet("conformance", flag.ExitOnError)
	flags.StringVar(&o.emcue, "emcue", "", "use a throwaway emcue queue manager from this `prefix`; implies -disruptive")
	flags.StringVar(&o.transport, "transport", "", "reach the throwaway queue manager by `local|tcp|tls`; by default local, or as the transcript was recorded")
	flags.StringVar(&o.qmgr, "qmgr", "", "the queue manager's `name`")
	flags.StringVar(&o.user, "user", "", "connect with this `name`, and a password from the terminal or standard input")
	flags.Var(&o.partners, "partner", "the second queue manager and then the third, as `NAME/HOST(PORT)[/CHANNEL]`; with a channel, connect as a client")
	flags.StringVar(&o.address, "address", "", "the `HOST(PORT)` at which the partners reach the queue manager; by default that of MQSERVER")
	flags.BoolVar(&o.disruptive, "disruptive", false, "also play the scenarios that alter or restart the queue manager")
	flags.StringVar(&o.control, "control", "", "a `program` to run with stop, reconnect, quiesce or start, in place of endmqm and strmqm")
	flags.StringVar(&o.scenarios, "scenarios", "", "play the .scenario files of this `folder`, not the built-in ones")
	flags.StringVar(&o.only, "only", "", "play the scenarios whose heading matches this `pattern`")
	flags.StringVar(&o.save, "save", "", "write the transcript to this `file`")
	flags.BoolVar(&o.verbose, "v", false, "name each scenario as it starts")
	flags.Usage = func() {
		fmt.Fprint(os.Stderr, usage)
		flags.PrintDefaults()
	}
	if len(args) > 0 {
		if err := flags.Parse(args[1:]); err != nil {
			return incomplete, err
		}
	}
	if len(args) == 0 || (args[0] != "run" || flags.NArg() != 0) && (args[0] != "compare" || flags.NArg() != 1) {
		flags.Usage()
		return incomplete, errors.New("expected run, or compare with one transcript after the flags")
	}
	if o.transport != "" && (o.emcue == "" || !slices.Contains(transports, o.transport)) {
		return incomplete, errors.New("-transport takes local, tcp or tls, and needs -emcue; MQSERVER names the way to any other queue manager")
	}
	if len(o.partners) != 0 && (len(o.partners) != 2 || o.emcue != "" || o.address == "" && os.Getenv("MQSERVER") == "") {
		return incomplete, errors.New("give -partner twice, with -address or MQSERVER; -emcue makes its own partners")
	}
	if o.user != "" {
		var err error
		if o.password, err = readPassword(o.user); err != nil {
			return incomplete, err
		}
	}
	// The signals stay caught after the first, so that an impatient second one cannot cut the clean-up short.
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	defer stop()
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE) // nor can a reader that goes away
	if args[0] == "run" {
		return run(ctx, o)
	}
	return compare(ctx, o, flags.Arg(0))
}
