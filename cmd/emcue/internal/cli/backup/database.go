package backup

import (
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/emcue-mq/emcue/engine/postgres"
	"github.com/emcue-mq/emcue/internal/host/home"
)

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
	if contents, err = db.Restore(q.Name, replace, from); errors.Is(err, postgres.ErrActiveElsewhere) {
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
