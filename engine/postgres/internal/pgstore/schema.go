package pgstore

import (
	"fmt"

	"github.com/emcue-mq/emcue/engine/internal/store"
)

// The lease has a table of its own so that renewing it never waits for a commit, which locks the epoch's row.
// The advisory lock keeps two first starts apart, which IF NOT EXISTS alone does not.
const createSchema = `SELECT pg_advisory_xact_lock(435644282213);
CREATE SEQUENCE IF NOT EXISTS emcue_numbers;
CREATE TABLE IF NOT EXISTS emcue_qmgrs (name text PRIMARY KEY, store bigint NOT NULL UNIQUE, format bigint NOT NULL, epoch bigint NOT NULL DEFAULT 0);
CREATE TABLE IF NOT EXISTS emcue_leases (name text PRIMARY KEY, token bigint NOT NULL DEFAULT 0, holder text NOT NULL DEFAULT '',
	expires timestamptz NOT NULL DEFAULT '-infinity')`

// createTable keeps values of up to a page in their rows, uncompressed. A queue leaves dead rows fast, so vacuum is not slowed.
func createTable(table string) string {
	return fmt.Sprintf(`CREATE TABLE %s (key bytea PRIMARY KEY, key_tail bytea NOT NULL, value bytea NOT NULL)
		WITH (toast_tuple_target = 8160, autovacuum_vacuum_cost_delay = 0, toast.autovacuum_vacuum_cost_delay = 0);
		ALTER TABLE %[1]s ALTER value SET STORAGE EXTERNAL`, table)
}

// entry is what the database knows of a queue manager.
type entry struct {
	// number names its table, so that no user's text is ever part of a statement.
	number, format int64
	token          int64
	holder         string
	leased         bool
}

func (e entry) table() string { return fmt.Sprint("emcue_store_", e.number) }

// stagingTable is what a restore fills.
func (e entry) stagingTable() string { return e.table() + "_new" }

// lookUp refuses a newer format before anything is changed.
func lookUp(c *conn, qmgr string) (e entry, found bool, err error) {
	var leased int64
	found, err = c.row(`SELECT store, format, token, holder, expires > clock_timestamp() FROM emcue_qmgrs JOIN emcue_leases USING (name) WHERE name = $1`,
		[][]byte{[]byte(qmgr)}, &e.number, &e.format, &e.token, &e.holder, &leased)
	if hasCode(err, undefinedTable) {
		return e, false, nil
	}
	e.leased = leased != 0
	if e.format > store.FormatVersion {
		err = fmt.Errorf("the store has format version %d, and this release knows only up to %d; use a newer release of emcue", e.format, store.FormatVersion)
	}
	return e, found, err
}

// lookUpOrCreate makes the entry and its table together, so a missing table is always damage.
func lookUpOrCreate(c *conn, qmgr string) (entry, error) {
	e, found, err := lookUp(c, qmgr)
	if found || err != nil {
		return e, err
	}
	if err := c.exec(createSchema); err != nil {
		return e, err
	}
	err = c.transaction(func() error {
		if _, err := c.row(`WITH lease AS (INSERT INTO emcue_leases (name) VALUES ($1) RETURNING name)
			INSERT INTO emcue_qmgrs (name, store, format) SELECT name, nextval('emcue_numbers'), $2 FROM lease RETURNING store`,
			[][]byte{[]byte(qmgr), bigint(store.FormatVersion)}, &e.number); err != nil {
			return err
		}
		return c.exec(createTable(e.table()))
	})
	if err == nil {
		return e, nil
	}
	if c.exec("ROLLBACK") == nil {
		if other, found, err := lookUp(c, qmgr); found { // another instance came first
			return other, err
		}
	}
	return e, err
}

// tableLost turns the absence of a queue manager's table into damage.
func tableLost(err error, table string) error {
	if hasCode(err, undefinedTable) {
		return damaged("its table %s is missing; restore a backup with --replace", table)
	}
	return err
}

// riskySettings returns a warning for each setting that a session cannot overrule, and that can lose commits.
func riskySettings(c *conn) (warnings []string, err error) {
	err = c.rows(`SELECT name FROM pg_settings WHERE name IN ('fsync', 'full_page_writes') AND setting = 'off' ORDER BY name`, nil, func(row [][]byte) error {
		warnings = append(warnings, fmt.Sprintf("PostgreSQL runs with %s=off, so a power cut on its machine can lose or corrupt committed messages", row[0]))
		return nil
	})
	return warnings, err
}
