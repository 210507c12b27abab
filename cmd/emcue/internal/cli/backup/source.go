package backup

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"syscall"

	"golang.org/x/term"

	"github.com/emcue-mq/emcue/cmd/emcue/internal/daemon"
	"github.com/emcue-mq/emcue/engine"
	"github.com/emcue-mq/emcue/engine/disk"
	"github.com/emcue-mq/emcue/internal/admin/backupfile"
	"github.com/emcue-mq/emcue/internal/host/home"
	"github.com/emcue-mq/emcue/internal/transport/dial"
)

// standardStream is the file name that stands for standard input or output.
const standardStream = "-"

// fromQMgr reads a queue manager of this machine, whether it is running or not.
func fromQMgr(q home.QMgr) (io.ReadCloser, error) {
	conn, err := dial.AsOwner(q.BackupSocket())
	switch status, _ := q.Status(); {
	case err == nil:
		return &fromRunning{ReadCloser: conn, qmgr: q.Name}, nil
	case errors.Is(err, fs.ErrPermission):
		return nil, fmt.Errorf("only the owner of queue manager %s may read its store; run as that user", q.Name)
	case !errors.Is(err, fs.ErrNotExist) && !errors.Is(err, syscall.ECONNREFUSED):
		return nil, err
	case q.InDatabase():
		store, err := daemon.Store(q)
		if err != nil {
			return nil, err
		}
		return fromStore(store), nil
	case status == home.Starting:
		return nil, fmt.Errorf("queue manager %s is starting; try again once dspmq shows it running", q.Name)
	}
	if _, err := os.Stat(q.StoreDir()); errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("queue manager %s keeps nothing in %s; one with a store comes from emcue serve or crtmqm", q.Name, q.StoreDir())
	}
	return fromStore(disk.At(q.StoreDir())), nil
}

// fromRunning tells a queue manager that has gone from a file that is cut short, which would be damage.
type fromRunning struct {
	io.ReadCloser
	qmgr string
}

// explain rewords the error of a stream that came from a running queue manager and ended early.
func explain(source io.Reader, err error) error {
	if running, is := source.(*fromRunning); is && errors.Is(err, backupfile.ErrCutShort) {
		return fmt.Errorf("queue manager %s stopped sending, because it ended or this command stalled; try again", running.qmgr)
	}
	return err
}

// fromStore reads a store that is not in use, or that is in a database.
func fromStore(store *engine.Store) io.ReadCloser {
	reader, writer := io.Pipe()
	go func() { writer.CloseWithError(engine.Backup(writer, store)) }()
	return reader
}

// fromFile reads a backup file, or standard input.
func fromFile(path string) (io.ReadCloser, error) {
	if path != standardStream {
		return os.Open(path)
	}
	if term.IsTerminal(syscall.Stdin) {
		return nil, errors.New("standard input is a terminal; pipe a backup into the command, or name its file")
	}
	return os.Stdin, nil
}

// untilSignal returns a reader that fails when a signal comes, even while from is blocked, so that the caller can tidy up.
func untilSignal(from io.Reader, signals <-chan os.Signal) io.Reader {
	reader, writer := io.Pipe()
	go func() {
		_, err := io.Copy(writer, from)
		writer.CloseWithError(err)
	}()
	go func() { writer.CloseWithError(fmt.Errorf("stopped by a signal (%v)", <-signals)) }()
	return reader
}
