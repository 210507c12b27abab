// Package server is emcue run, serve, env and user: the commands that run a queue manager, lead programs to it and let users in.
package server

import (
	"errors"
	"fmt"
	"os"
	"time"

	"github.com/spf13/cobra"

	"github.com/emcue-mq/emcue/cmd/emcue/internal/cli/server/container"
	"github.com/emcue-mq/emcue/cmd/emcue/internal/daemon"
	"github.com/emcue-mq/emcue/cmd/emcue/internal/tool"
	"github.com/emcue-mq/emcue/engine"
	"github.com/emcue-mq/emcue/internal/host/home"
)

// Commands returns run, serve and env, in the order for help.
func Commands() []*cobra.Command { return []*cobra.Command{runCommand(), serveCommand(), envCommand()} }

// server is one run of serve.
type server struct {
	setup     setupFlags
	http      httpFlags
	store     string
	logFormat string
	dev       bool
	faults    bool
	// grace is how long programs may go on after a signal.
	grace time.Duration
}

func serveCommand() *cobra.Command {
	var s server
	command := &cobra.Command{
		Use:     "serve",
		Short:   "Run a queue manager that keeps its data, in the foreground, creating it if need be",
		Example: "  emcue serve --name QM1 --mqsc config/\n  MQ_APP_PASSWORD=passw0rd emcue serve --dev",
		Args:    cobra.NoArgs,
		RunE:    func(command *cobra.Command, _ []string) error { return s.run(command) },
	}
	s.setup.addTo(command)
	s.http.addTo(command)
	daemon.AddStoreFlag(command, &s.store, "stand by while another instance is active, and keep messages and definitions in")
	command.Flags().StringVar(&s.logFormat, "log-format", "text", "how standard error shows the log: `text|json`")
	command.Flags().BoolVar(&s.dev, "dev", false, "stand in for IBM's developer container, listening on "+container.Address+" unless --listen is given")
	command.Flags().BoolVar(&s.faults, "allow-faults", false, "let administrators make calls fail with emcue fault; for tests only")
	return command
}

func (s *server) run(command *cobra.Command) (err error) {
	var settings container.Settings
	if s.dev {
		if settings, err = s.takeContainerDefaults(command); err != nil {
			return tool.Failed(err)
		}
	}
	logger, err := logToStderr(command, s.logFormat, s.hiddenIDs(settings))
	if err != nil {
		return err
	}
	options, err := s.setup.options(command)
	if err == nil && s.dev {
		err = s.addContainerScripts(command, settings, &options)
	}
	if err != nil {
		return tool.Failed(err)
	}
	options.Logger, options.AllowFaults = logger, s.faults
	return tool.Failed(s.serve(command, options))
}

func (s *server) serve(command *cobra.Command, options engine.Options) error {
	root, spare, err := home.FindOrMakeSpare(os.Getenv)
	if err != nil {
		return err
	}
	if spare {
		tool.Note(command, fmt.Sprintf("warning: this user has no home folder to write in, so messages are kept in %s, which the system may clean out; set EMCUE_DATA to keep them", root))
	}
	q, err := root.QMgr(options.Name)
	if err != nil {
		return err
	}
	db, err := daemon.ChosenDatabase(q, s.store)
	if err == nil && !command.Flags().Changed("cluster") {
		options.Cluster, err = daemon.RecordedCluster(q)
	}
	if err != nil {
		return err
	}
	stop := daemon.CatchStopSignals()
	site, err := s.http.start(command, q.Name) // first, so that its probes answer while the queue manager recovers
	if err != nil {
		return err
	}
	defer site.Close()
	created, err := q.Create()
	if err != nil {
		return err
	}
	// Before the start, so that a program which sees it running can connect without a name.
	if created && root.Default() == "" {
		err = root.SetDefault(q.Name)
	}
	if err == nil && db != nil { // first, since an instance may stand by for ever
		err = s.setup.recordCluster(command, q)
	}
	if err == nil && db != nil {
		return serveInstance(command, site, daemon.Instance{Root: root, QMgr: q, Database: db, Options: options, Stop: stop, Grace: s.grace}, created)
	}
	var qmgr *engine.QueueManager
	if err == nil {
		qmgr, err = daemon.Start(root, q, options)
	}
	if err != nil {
		if created && !errors.Is(err, home.ErrInUse) {
			err = errors.Join(err, root.Delete(q))
		}
		return err
	}
	if err := s.setup.recordCluster(command, q); err != nil {
		return errors.Join(err, qmgr.Stop())
	}
	announce(command, site)
	for _, address := range qmgr.Addresses() {
		tool.Note(command, "listening on "+address)
	}
	tool.Note(command, fmt.Sprintf("queue manager %s is ready in %s", q.Name, q.Dir))
	if err := daemon.TellSystemdReady(); err != nil {
		tool.Note(command, err)
	}
	if err := stop.Await(qmgr, s.grace); err != nil {
		return fmt.Errorf("queue manager %s has failed: %w", q.Name, err)
	}
	tool.Note(command, fmt.Sprintf("queue manager %s has ended", q.Name))
	return nil
}
