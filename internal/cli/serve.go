package cli

import (
	"errors"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"github.com/emcue-mq/emcue/engine"
	"github.com/emcue-mq/emcue/internal/cli/lasting"
	"github.com/emcue-mq/emcue/internal/home"
)

func serveCommand() *cobra.Command {
	var setup setupFlags
	var logFormat string
	command := &cobra.Command{
		Use:     "serve",
		Short:   "Run a lasting queue manager in the foreground, creating it if need be",
		Example: "  emcue serve --name QM1 --mqsc config/",
		Args:    cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			logger, err := logToStderr(command, logFormat)
			if err != nil {
				return err
			}
			options, err := setup.options(command)
			if err == nil {
				options.Logger = logger
				err = serve(command, options)
			}
			return failed(err)
		},
	}
	setup.addTo(command)
	command.Flags().StringVar(&logFormat, "log-format", "text", "how standard error shows the log: `text|json`")
	return command
}

func serve(command *cobra.Command, options engine.Options) error {
	root, err := home.Find(os.Getenv)
	if err != nil {
		return err
	}
	q, err := root.QMgr(options.Name)
	if err != nil {
		return err
	}
	stop := lasting.CatchStopSignals()
	created, err := q.Create()
	if err != nil {
		return err
	}
	// Before the start, so that a program which sees it running can connect without a name.
	if created && root.Default() == "" {
		err = root.SetDefault(q.Name)
	}
	var qmgr *engine.QueueManager
	if err == nil {
		qmgr, err = lasting.Start(root, q, options)
	}
	if err != nil {
		if created && !errors.Is(err, home.ErrInUse) {
			err = errors.Join(err, root.Delete(q))
		}
		return err
	}
	for _, address := range qmgr.Addresses() {
		report(command, "listening on "+address)
	}
	report(command, fmt.Sprintf("queue manager %s is ready in %s", q.Name, q.Dir))
	if err := stop.Await(qmgr); err != nil {
		return fmt.Errorf("queue manager %s has failed: %w", q.Name, err)
	}
	report(command, fmt.Sprintf("queue manager %s has ended", q.Name))
	return nil
}
