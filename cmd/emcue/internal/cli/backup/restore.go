package backup

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/spf13/cobra"

	"github.com/emcue-mq/emcue/cmd/emcue/internal/daemon"
	"github.com/emcue-mq/emcue/cmd/emcue/internal/tool"
	"github.com/emcue-mq/emcue/engine"
	"github.com/emcue-mq/emcue/engine/postgres"
	"github.com/emcue-mq/emcue/internal/admin/backupfile"
	"github.com/emcue-mq/emcue/internal/host/home"
)

// restorer is one run of restore.
type restorer struct {
	name    string
	store   string
	replace bool
}

func restoreCommand() *cobra.Command {
	var r restorer
	command := &cobra.Command{
		Use:   "restore FILE",
		Short: "Make a queue manager from a backup",
		Long: "Make a queue manager from the backup in FILE, or on standard input for -. It is left stopped.\n" +
			"Nothing changes unless the whole backup is sound.",
		Example: "  emcue restore qm1.backup && strmqm QM1\n  emcue restore --name QM1.COPY qm1.backup\n" +
			"  endmqm -w QM1 && emcue restore --replace qm1.backup\n  gunzip < qm1.backup.gz | emcue restore -",
		Args: oneFile("name the one backup to read, or - for standard input. --name gives the queue manager another name"),
		RunE: func(command *cobra.Command, args []string) error {
			if err := r.run(command, args[0]); err != nil {
				return tool.Failed(fmt.Errorf("cannot restore %s: %w", backupName(args[0]), err))
			}
			return nil
		},
	}
	command.Flags().StringVar(&r.name, "name", "", "call the queue manager `QMGR`, and not what it was called")
	command.Flags().BoolVar(&r.replace, "replace", false, "discard the messages and definitions of a stopped queue manager of that name")
	daemon.AddStoreFlag(command, &r.store, "put the queue manager in")
	return command
}

func backupName(path string) string {
	if path == standardStream {
		return "standard input"
	}
	return path
}

func (r restorer) run(command *cobra.Command, path string) error {
	source, err := fromFile(path)
	if err != nil {
		return err
	}
	defer source.Close()
	header, stream, err := backupfile.PeekHeader(untilSignal(source, daemon.CatchStopSignals()))
	if err != nil {
		return err
	}
	root, err := home.Find(os.Getenv)
	if err != nil {
		return err
	}
	q, err := root.QMgr(cmp.Or(r.name, header.QMgr))
	if err != nil {
		return err
	}
	created := !q.Exists()
	db, err := daemon.ChosenDatabase(q, r.store)
	if err != nil {
		return err
	}
	contents, size, err := withProgress(command, "Restoring", stream, func(stream io.Reader) (string, error) {
		if db != nil {
			return restoreToDatabase(q, db, r.replace, stream)
		}
		return r.toFolder(command, q, stream)
	})
	if err != nil {
		return err
	}
	if created && root.Default() == "" { // as serve does
		if err := root.SetDefault(q.Name); err != nil {
			tool.Note(command, err) // the queue manager is restored all the same
		}
	}
	text := fmt.Sprintf("Restored queue manager %s (%s): %s\nStart it with strmqm %[1]s, or emcue serve --name %[1]s.\n", q.Name, size, contents)
	if old := backupfile.Printable(header.QMgr); old != q.Name {
		text += fmt.Sprintf("Messages still ask for replies at %s. To get those here: DEFINE QREMOTE('%[1]s') RQMNAME('%s')\n", old, q.Name)
	}
	_, err = io.WriteString(command.OutOrStdout(), text)
	return err
}

func (r restorer) toFolder(command *cobra.Command, q home.QMgr, stream io.Reader) (contents string, err error) {
	staging, err := stage(q, r.replace)
	if err != nil {
		return "", err
	}
	contents, err = engine.Restore(staging.Store(), q.Name, stream)
	if err == nil {
		err = staging.Finish()
	}
	if err != nil {
		return "", errors.Join(err, staging.Tidy())
	}
	if err := staging.Tidy(); err != nil {
		tool.Note(command, err) // the queue manager is restored all the same
	}
	return contents, nil
}

// restoreToDatabase puts q in a database, and then gives it a folder that says so.
func restoreToDatabase(q home.QMgr, db *postgres.Database, replace bool, from io.Reader) (contents string, err error) {
	if err := checkReplaceable(q, replace); err != nil {
		return "", err
	}
	if q.Exists() { // so that it cannot start meanwhile, on the store that is to go
		lock, err := q.Lock()
		if err != nil {
			return "", err
		}
		defer func() { _ = lock.Release() }() // nothing was written
	}
	contents, err = db.Restore(q.Name, replace, from)
	if errors.Is(err, postgres.ErrActiveElsewhere) {
		return "", fmt.Errorf("%w; end every instance of %s first, standbys too", err, q.Name)
	} else if err != nil {
		return "", err
	}
	if _, err = q.Create(); err == nil {
		err = q.SetPlacement(home.Placement{URL: db.String(), Filled: true})
	}
	if err == nil {
		err = os.RemoveAll(q.StoreDir())
	}
	if err != nil {
		return "", fmt.Errorf("the database now holds queue manager %s, but its folder is not in order: %w", q.Name, err)
	}
	return contents, nil
}
