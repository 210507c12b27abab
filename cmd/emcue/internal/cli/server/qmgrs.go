package server

// This file reads --qmgr, with which run starts several queue managers.

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/emcue-mq/emcue/cmd/emcue/internal/tool"
	"github.com/emcue-mq/emcue/engine"
	"github.com/emcue-mq/emcue/internal/mq"
)

// namedScripts is the value of --qmgr, with the queue managers in the order in which they were first named.
type namedScripts []namedScript

type namedScript struct {
	qmgr  string
	paths []string
}

func (*namedScripts) String() string { return "" }
func (*namedScripts) Type() string   { return "qmgr" }

func (n *namedScripts) Set(value string) error {
	name, path, hasPath := strings.Cut(value, "=")
	switch {
	case !hasPath && (strings.HasSuffix(strings.ToLower(name), ".mqsc") || strings.Contains(name, "/")):
		return fmt.Errorf("that looks like a file; put its queue manager's name first, as in --qmgr %q", "QM1="+name)
	case !mq.ValidName(name):
		return errors.New("give NAME=FILE, where NAME has 1 to 48 letters, digits and any of . _ / %")
	case hasPath && path == "":
		return fmt.Errorf("name a file after the =, or give only --qmgr %s for a queue manager with no script", name)
	}
	at := n.index(name)
	if at < 0 {
		at, *n = len(*n), append(*n, namedScript{qmgr: name})
	}
	if hasPath {
		(*n)[at].paths = append((*n)[at].paths, path)
	}
	return nil
}

func (n namedScripts) index(qmgr string) int {
	return slices.IndexFunc(n, func(s namedScript) bool { return s.qmgr == qmgr })
}

// check refuses the flags that describe only one queue manager.
func (n namedScripts) check(command *cobra.Command, listen listenAddresses) error {
	for _, conflict := range [][2]string{
		{"name", "the first --qmgr names the default queue manager"},
		{"mqsc", "say whose script it is, with --qmgr NAME=FILE, and repeat that for more"},
		{"cluster", "these queue managers form their clusters inside the process, with no NATS"},
	} {
		if len(n) > 0 && command.Flags().Changed(conflict[0]) {
			return fmt.Errorf("--%s cannot be given with --qmgr: %s", conflict[0], conflict[1])
		}
	}
	for _, value := range listen {
		switch qmgr, address := splitListen(value); {
		case qmgr != "" && n.index(qmgr) < 0:
			return fmt.Errorf("--listen %q names a queue manager that no --qmgr does", value)
		case qmgr == "" && len(n) > 1 && !strings.HasSuffix(address, ":0"):
			return fmt.Errorf("several queue managers cannot share a port; say whose it is, as in --listen %s=%s, or use port 0 to give each a free one", n[0].qmgr, address)
		}
	}
	return nil
}

// options reads the scripts of each queue manager. Its notes and errors start with its name.
func (n namedScripts) options(command *cobra.Command, setup *setupFlags) (all []engine.Options, err error) {
	for _, named := range n {
		note := func(note string) { tool.Note(command, "queue manager "+named.qmgr+": "+note) }
		options := engine.Options{Name: named.qmgr, OnSetupNote: note}
		if setup.keepGoing {
			options.OnSetupError = func(err error) { note(err.Error()) }
		}
		if options.Setup, err = readScripts(command, "--qmgr "+named.qmgr, named.paths); err != nil {
			return nil, err
		}
		for _, value := range setup.listen {
			if qmgr, address := splitListen(value); qmgr == "" || qmgr == named.qmgr {
				options.Listen = append(options.Listen, address)
			}
		}
		all = append(all, options)
	}
	return all, nil
}
