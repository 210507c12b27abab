// Package backup is emcue backup, restore and check. Whatever those commands read,
// be it a running queue manager, a stopped one's store or a file, they get as a backup stream.
package backup

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"

	"github.com/spf13/cobra"

	"github.com/emcue-mq/emcue/cmd/emcue/internal/daemon"
	"github.com/emcue-mq/emcue/cmd/emcue/internal/tool"
	"github.com/emcue-mq/emcue/engine"
	"github.com/emcue-mq/emcue/internal/admin/backupfile"
	"github.com/emcue-mq/emcue/internal/host/home"
)

// Commands returns the commands, in the order for help.
func Commands() []*cobra.Command {
	return []*cobra.Command{backupCommand(), restoreCommand(), checkCommand()}
}

func backupCommand() *cobra.Command {
	var (
		source  storeFlags
		replace bool
	)
	command := &cobra.Command{
		Use:   "backup FILE",
		Short: "Copy a queue manager's persistent messages and definitions to a file, even while it runs",
		Long: "Copy a queue manager's persistent messages and definitions, as they are at one moment, to FILE, or to standard output for -.\n" +
			"Programs go on working meanwhile. The file holds secrets, so only its owner can read it.",
		Example: "  emcue backup qm1.backup\n  emcue backup -m QM2 --replace /backups/qm2.backup\n  emcue backup - | gzip > qm1.backup.gz",
		Args:    oneFile("name the one file to write, or - for standard output. -m names the queue manager"),
		RunE: func(command *cobra.Command, args []string) error {
			if source.qmgr == "" && namesQMgr(args[0]) {
				return fmt.Errorf("%s is a queue manager; to back it up, run emcue backup -m %[1]s FILE", args[0])
			}
			return tool.Failed(backUp(command, source, args[0], replace))
		},
	}
	source.addTo(command)
	command.Flags().BoolVar(&replace, "replace", false, "replace FILE if it exists, once the new backup is whole")
	return command
}

func oneFile(advice string) cobra.PositionalArgs {
	return func(_ *cobra.Command, args []string) error {
		if len(args) != 1 || args[0] == "" {
			return errors.New(advice)
		}
		return nil
	}
}

// backUp checks what it writes, so that damage is found while there may still be a remedy.
func backUp(command *cobra.Command, from storeFlags, path string, replace bool) error {
	what, source, err := from.open()
	if err != nil {
		return err
	}
	defer source.Close()
	signals := daemon.CatchStopSignals()
	file, err := createFile(path, replace)
	if err != nil {
		return err
	}
	defer file.Abandon()
	stream, out := io.Reader(source), command.OutOrStdout()
	if file.Temporary() {
		stream = untilSignal(source, signals)
	} else {
		signal.Stop(signals) // a write to a pipe may block for ever
		out = command.ErrOrStderr()
	}
	contents, size, err := withProgress(command, "Backing up", stream, func(stream io.Reader) (string, error) {
		return engine.CheckBackup(io.TeeReader(stream, file))
	})
	if err == nil {
		err = file.Finish()
	}
	if err != nil {
		return fmt.Errorf("no backup of %s was made: %w", what, explain(source, err))
	}
	_, err = fmt.Fprintf(out, "Backed up %s (%s): %s\n", what, size, contents)
	return err
}

// withProgress shows a bar while read takes a backup stream.
func withProgress(command *cobra.Command, label string, stream io.Reader, read func(io.Reader) (string, error)) (contents, size string, err error) {
	header, stream, err := backupfile.PeekHeader(stream)
	if err != nil {
		return "", "", err
	}
	bar := newProgressBar(command.ErrOrStderr(), label, header.Size, stream)
	contents, err = read(bar)
	bar.End(err == nil)
	return contents, bar.Size(), err
}

// storeFlags choose the store that backup and check read.
type storeFlags struct{ qmgr, url string }

func (f *storeFlags) addTo(command *cobra.Command) {
	command.Flags().StringVarP(&f.qmgr, "qmgr", "m", "", "the queue manager `QMGR`, and not the default one")
	daemon.AddStoreFlag(command, &f.url, "read the queue manager from")
}

// open returns the store as a backup stream, and what to call it.
func (f storeFlags) open() (what string, source io.ReadCloser, err error) {
	root, err := home.Find(os.Getenv)
	if err != nil {
		return "", nil, err
	}
	name := cmp.Or(tool.Target{QMgr: f.qmgr}.OrOnlyQMgr().QMgr, root.Default())
	if q, err := root.QMgr(name); f.url != "" || err != nil || !q.Exists() { // a folder outranks the variable
		if db, err := daemon.AskedDatabase(f.url); err != nil {
			return "", nil, err
		} else if db != nil {
			name = cmp.Or(name, "QM1")
			return "queue manager " + name, fromStore(db.Store(name)), nil
		}
	}
	switch {
	case root.Closed():
		return "", nil, fmt.Errorf("this user cannot enter %s; run as the queue manager's owner", root)
	case name == "":
		return "", nil, fmt.Errorf("%s has no default queue manager; name one of those that dspmq lists with -m", root)
	}
	q, err := root.QMgr(name)
	if err != nil {
		return "", nil, err
	}
	if !q.Exists() {
		return "", nil, fmt.Errorf("there is no queue manager %s in %s; dspmq lists them, and EMCUE_DATA says where they live", name, root)
	}
	source, err = fromQMgr(q)
	return "queue manager " + name, source, err
}

// namesQMgr catches a queue manager's name that was given in place of a file's.
func namesQMgr(argument string) bool {
	root, err := home.Find(os.Getenv)
	if err != nil {
		return false
	}
	q, err := root.QMgr(argument)
	return err == nil && q.Exists()
}
