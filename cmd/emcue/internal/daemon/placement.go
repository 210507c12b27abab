package daemon

import (
	"cmp"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"github.com/emcue-mq/emcue/engine"
	"github.com/emcue-mq/emcue/engine/disk"
	"github.com/emcue-mq/emcue/engine/postgres"
	"github.com/emcue-mq/emcue/internal/host/home"
)

// StoreVariable stands in for --store, and keeps a password out of the list of processes.
const StoreVariable = "EMCUE_STORE"

// AskedDatabase returns the database that the flag or else the variable names, or nil if neither does.
func AskedDatabase(flag string) (*postgres.Database, error) {
	url, source := flag, "--store"
	if url == "" {
		url, source = os.Getenv(StoreVariable), StoreVariable
	}
	if url == "" {
		return nil, nil
	}
	db, err := postgres.At(url)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", source, err)
	}
	return db, nil
}

// RecordedDatabase returns the database that q's folder names, or nil if the store is in the folder.
// The variable only supplies the password, so that it cannot point dltmqm at another database.
func RecordedDatabase(q home.QMgr) (*postgres.Database, error) {
	placement, err := q.Placement()
	if err != nil || placement.URL == "" {
		return nil, err
	}
	if db, err := AskedDatabase(""); err == nil && db != nil && db.String() == placement.URL {
		return db, nil
	}
	return postgres.At(placement.URL)
}

// ChosenDatabase is AskedDatabase, or else RecordedDatabase.
func ChosenDatabase(q home.QMgr, flag string) (*postgres.Database, error) {
	if db, err := AskedDatabase(flag); db != nil || err != nil {
		return db, err
	}
	return RecordedDatabase(q)
}

// Store returns q's store, wherever that is.
func Store(q home.QMgr) (*engine.Store, error) {
	db, err := RecordedDatabase(q)
	switch {
	case err != nil:
		return nil, err
	case db != nil:
		return db.Store(q.Name), nil
	}
	return disk.At(q.StoreDir()), nil
}

// place notes that q is to be in db, and reports whether it is known to have data. Then the note stays until db is seen to hold them.
func place(q home.QMgr, db *postgres.Database) (filled bool, err error) {
	placement, err := q.Placement()
	if err != nil {
		return false, err
	}
	if _, err := os.Stat(q.StoreDir()); err == nil && placement.URL == "" {
		return false, fmt.Errorf("queue manager %s keeps its messages in %s, not in a database; move them with emcue backup and "+
			"emcue restore --replace --store, or leave out --store and %s", q.Name, q.StoreDir(), StoreVariable)
	}
	if status, _ := q.Status(); status.Active() && placement.URL != db.String() {
		return false, fmt.Errorf("queue manager %s is %w on %s, with its store in %s; instances that share EMCUE_DATA need the same URL",
			q.Name, home.ErrInUse, q.Dir, cmp.Or(placement.URL, "that folder or in memory"))
	}
	if placement.Filled || placement.URL == db.String() {
		return placement.Filled, nil
	}
	return false, q.SetPlacement(home.Placement{URL: db.String()})
}

// AddStoreFlag gives a command --store. It never shows the variable's value as a default, since that may hold a password.
func AddStoreFlag(command *cobra.Command, url *string, purpose string) {
	command.Flags().StringVar(url, "store", "", purpose+" the PostgreSQL database at `URL`; "+StoreVariable+" can give it instead")
}
