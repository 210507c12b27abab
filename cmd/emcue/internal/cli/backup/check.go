package backup

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"

	"github.com/spf13/cobra"

	"github.com/emcue-mq/emcue/cmd/emcue/internal/tool"
	"github.com/emcue-mq/emcue/engine"
	"github.com/emcue-mq/emcue/engine/disk"
	"github.com/emcue-mq/emcue/internal/admin/backupfile"
)

// statusNotChecked lets a script tell damage, which gives tool.StatusFailed, from a check that could not be made.
const statusNotChecked = 3

func checkCommand() *cobra.Command {
	var source storeFlags
	command := &cobra.Command{
		Use:   "check [FILE]",
		Short: "Read all of a queue manager's store, or of a backup, and name what is damaged",
		Long: "Read all of a queue manager's store, running or not, and name what is damaged. It changes nothing.\n" +
			"With FILE it reads that backup instead: - is standard input, and a folder is a copy of a store.\n" +
			"The exit status is 0 if all is sound, 1 for damage, 2 for misuse, and 3 if the check could not be made.",
		Example: "  emcue check\n  emcue check -m QM2\n  emcue check qm1.backup\n  gunzip < qm1.backup.gz | emcue check -",
		Args:    cobra.MaximumNArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			open := source.open
			if len(args) > 0 {
				if source != (storeFlags{}) {
					return errors.New("name either a queue manager or a file")
				}
				open = func() (string, io.ReadCloser, error) { return openPath(args[0]) }
			}
			err := checkSource(command, open)
			if err != nil && !errors.Is(err, backupfile.ErrDamaged) {
				return tool.Exit{Status: statusNotChecked, Cause: err}
			}
			return tool.Failed(err)
		},
	}
	source.addTo(command)
	return command
}

func openPath(path string) (what string, source io.ReadCloser, err error) {
	if info, err := os.Stat(path); path != standardStream && err == nil && info.IsDir() {
		return path, fromStore(disk.At(path)), nil
	}
	source, err = fromFile(path)
	if errors.Is(err, fs.ErrNotExist) && namesQMgr(path) {
		err = fmt.Errorf("there is no file %s; to check that queue manager, run emcue check -m %[1]s", path)
	}
	return backupName(path), source, err
}

func checkSource(command *cobra.Command, open func() (string, io.ReadCloser, error)) error {
	what, source, err := open()
	if err != nil {
		return err
	}
	defer source.Close()
	contents, size, err := withProgress(command, "Checking", source, engine.CheckBackup)
	if err != nil {
		return fmt.Errorf("%s: %w", what, explain(source, err))
	}
	_, err = fmt.Fprintf(command.OutOrStdout(), "No damage in %s (%s): %s\n", what, size, contents)
	return err
}
