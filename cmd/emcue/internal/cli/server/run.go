package server

import (
	"cmp"
	"debug/elf"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/emcue-mq/emcue/cmd/emcue/internal/cli/server/child"
	"github.com/emcue-mq/emcue/cmd/emcue/internal/cli/server/container"
	"github.com/emcue-mq/emcue/cmd/emcue/internal/daemon"
	"github.com/emcue-mq/emcue/cmd/emcue/internal/install"
	"github.com/emcue-mq/emcue/cmd/emcue/internal/tool"
	"github.com/emcue-mq/emcue/cmd/emcue/internal/web"
	"github.com/emcue-mq/emcue/engine"
	"github.com/emcue-mq/emcue/internal/host/home"
)

// StatusRunFailed is, as in env(1), the status for run's own failures, so that they stand apart from the command's.
const StatusRunFailed = 125

// divertingVariables would send a program to some other queue manager.
var divertingVariables = []string{"EMCUE_EMBEDDED", "MQSERVER", "MQ_CONNECT_TYPE", "MQCCDTURL", "MQCHLLIB", "MQCHLTAB", daemon.StoreVariable}

// runner holds the flags of emcue run.
type runner struct {
	setup  setupFlags
	qmgrs  namedScripts
	http   httpFlags
	strict bool
}

func runCommand() *cobra.Command {
	var r runner
	command := &cobra.Command{
		Use:     "run [flags] -- COMMAND [ARGUMENT]...",
		Short:   "Run a command against a throwaway queue manager, or several",
		Example: "  emcue run --mqsc queues.mqsc -- go test ./...\n  emcue run --qmgr GW=gw.mqsc --qmgr BO=bo.mqsc -- make test",
		RunE: func(command *cobra.Command, argv []string) error {
			if len(argv) == 0 {
				return errors.New("name the command to run, as in: emcue run -- ./program")
			}
			if err := cmp.Or(r.setup.listen.keepToLoopback(), r.http.address.keepToLoopback(), r.qmgrs.check(command, r.setup.listen)); err != nil {
				return err
			}
			return r.run(command, argv)
		},
	}
	r.setup.addTo(command)
	r.http.addTo(command)
	command.Flags().Var(&r.qmgrs, "qmgr", "start one of several joined queue managers, as `NAME=FILE` with its MQSC file or folder, or as NAME; may be repeated, and the first is the default")
	command.Flags().BoolVar(&r.strict, "strict", false, "fail the run if it leans on something that IBM MQ may refuse, or strands messages")
	command.Flags().SetInterspersed(false) // flags after COMMAND are its own
	return command
}

func (r *runner) run(command *cobra.Command, argv []string) error {
	options, err := r.options(command)
	if err != nil {
		return tool.Exit{Status: StatusRunFailed, Cause: err}
	}
	site, err := r.http.start(command, options[0].Name)
	if err != nil {
		return tool.Exit{Status: StatusRunFailed, Cause: err}
	}
	ending, err := r.runThrowaway(command, options, argv, site)
	site.Close()
	if err != nil {
		tool.Note(command, err)
		if ending == (child.Ending{}) {
			ending.Status = StatusRunFailed
		}
	}
	if err == nil && ending != (child.Ending{}) && len(r.setup.listen) == 0 {
		if note := clientOnlyNote(argv[0]); note != "" {
			tool.Note(command, note)
		}
	}
	return tool.Exit{Status: ending.Repeat()}
}

// options describes each queue manager, the default one first.
func (r *runner) options(command *cobra.Command) (all []engine.Options, err error) {
	if len(r.qmgrs) > 0 {
		all, err = r.qmgrs.options(command, &r.setup)
	} else {
		all = make([]engine.Options, 1)
		all[0], err = r.setup.options(command)
		all[0].OnSetupNote = func(note string) { tool.Note(command, note) }
	}
	if err != nil {
		return nil, err
	}
	passwords, webUsers, err := container.ThrowawayAccess()
	r.http.runAs = webUsers
	for i := range all {
		all[i].Setup, all[i].DeveloperObjects, all[i].AllowFaults = slices.Concat(passwords, all[i].Setup), true, true
	}
	return all, err
}

func (r *runner) runThrowaway(command *cobra.Command, options []engine.Options, argv []string, site *web.Server) (ending child.Ending, err error) {
	signals := child.CatchSignals()
	root, err := temporaryRoot()
	if err != nil {
		return ending, fmt.Errorf("cannot create a temporary folder; set TMPDIR to a folder that you can write: %w", err)
	}
	defer func() { err = errors.Join(err, discard(root)) }()
	if _, err := root.QMgr(options[0].Name); err != nil {
		return ending, err
	}
	if err := errors.Join(pointEnvironmentAt(root), root.SetDefault(options[0].Name)); err != nil {
		return ending, err
	}
	if r.strict {
		var log string
		if log, err = startStrictLog(root); err != nil {
			return ending, err
		}
		defer func() { err = errors.Join(err, checkStrictLog(log)) }()
	}
	qmgrs, err := r.start(root, options)
	if err != nil {
		return ending, err
	}
	announce(command, site)
	if err = errors.Join(pointClientsAt(root, qmgrs), pointProgramsAt(site)); err == nil {
		ending, err = child.Run(argv, signals)
		err = errors.Join(err, r.reportStranded(command, qmgrs))
	}
	for _, qmgr := range qmgrs {
		err = errors.Join(err, qmgr.Stop())
	}
	return ending, err
}

func (r *runner) start(root home.Root, options []engine.Options) ([]*engine.QueueManager, error) {
	for i := range options {
		options[i].DataDir = string(root)
	}
	if len(r.qmgrs) > 0 {
		return engine.StartJoined(options...)
	}
	qmgr, err := engine.Start(options[0])
	return []*engine.QueueManager{qmgr}, err
}

// temporaryRoot is absolute, because the command may change its working folder.
func temporaryRoot() (home.Root, error) {
	parent, err := filepath.Abs(os.TempDir())
	if err != nil {
		return "", err
	}
	dir, err := os.MkdirTemp(parent, "emcue-run-")
	return home.Root(dir), err
}

// pointEnvironmentAt changes this process's own environment, so that the command is also looked up on the new PATH.
func pointEnvironmentAt(root home.Root) error {
	installation, err := install.Find()
	if err != nil {
		return err
	}
	variables, err := installation.Variables(os.Getenv)
	if err != nil {
		return err
	}
	for _, variable := range variables {
		err = errors.Join(err, os.Setenv(variable.Name, variable.Value))
	}
	for _, name := range divertingVariables {
		err = errors.Join(err, os.Unsetenv(name))
	}
	return errors.Join(err, os.Setenv("EMCUE_DATA", string(root)))
}

// discard kills the queue managers that the command left running, since their data goes too, and removes root.
func discard(root home.Root) error {
	qmgrs, err := root.List()
	for _, q := range qmgrs {
		err = errors.Join(err, q.Kill())
	}
	return errors.Join(err, os.RemoveAll(string(root)))
}

// clientOnlyNote says why a program that is linked to a client-only library finds no queue manager without --listen.
// It is blank for any other program, and for one that loads its library later.
func clientOnlyNote(program string) string {
	path, _ := exec.LookPath(program) // without one, the next call fails
	file, err := elf.Open(path)
	if err != nil {
		return ""
	}
	defer func() { _ = file.Close() }()      // it was only read
	libraries, _ := file.ImportedLibraries() // a damaged list names none
	for _, library := range libraries {
		if rest, is := strings.CutPrefix(library, "libmqic"); is {
			local := "libmqm" + rest
			if strings.HasPrefix(rest, "b") {
				local = "libmqmc" + rest
			}
			return fmt.Sprintf("%q uses %s, which connects only as a client. If it got 2058, give emcue run --listen 127.0.0.1:0, or link it to %s", program, library, local)
		}
	}
	return ""
}
