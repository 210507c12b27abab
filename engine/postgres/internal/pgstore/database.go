// Package pgstore implements store.Store on PostgreSQL, for instances of which one at a time has a lease.
// docs/reference/failover.md says why a former holder can do no harm, and docs/internals/storage.md gives the tables.
package pgstore

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/emcue-mq/emcue/engine/internal/store"
	"github.com/emcue-mq/emcue/internal/mq"
)

// Database is a database that may hold any number of queue managers. It keeps no connection of its own.
type Database struct {
	address

	mu sync.Mutex
	// released has the token of each queue manager's last lease that this process held and has finished with.
	released map[string]int64
	// creators has the token of each queue manager's last lease under which this process found its store empty.
	creators map[string]int64
}

// New checks a URL, and connects to nothing.
func New(url string) (*Database, error) {
	a, err := parseAddress(url)
	if err != nil {
		return nil, err
	}
	return &Database{address: a, released: map[string]int64{}, creators: map[string]int64{}}, nil
}

// String is the URL without its secrets.
func (d *Database) String() string { return d.shown }

func (d *Database) giveUp(qmgr string, token int64) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.released[qmgr] = token
}

func (d *Database) givenUp(qmgr string) int64 {
	d.mu.Lock()
	defer d.mu.Unlock()
	return d.released[qmgr]
}

// mayTake spares an instance the wait for its own lease, as after a restart of the database.
func (d *Database) mayTake(qmgr string, e entry) bool { return !e.leased || e.token == d.givenUp(qmgr) }

// Backend returns a queue manager's store.
func (d *Database) Backend(qmgr string) *store.Backend {
	backend := store.NewBackend(func() (store.Store, error) { return d.open(qmgr) })
	return store.AsShared(store.WithReader(backend, func() (store.Snapshot, error) { return d.read(qmgr) }))
}

func (d *Database) open(qmgr string) (store.Store, error) {
	if !mq.ValidName(qmgr) {
		return nil, fmt.Errorf("%q cannot name a queue manager", qmgr)
	}
	l, err := d.takeLease(qmgr)
	if err != nil {
		return nil, err
	}
	s, err := openTable(l, l.table(), l.release)
	if err != nil {
		return nil, err
	}
	filled, err := hasRows(s.committer.writer, s.table)
	if err != nil {
		return nil, cmp.Or(s.Close(), err)
	}
	if !filled {
		d.mu.Lock()
		defer d.mu.Unlock()
		d.creators[qmgr] = l.token
	}
	return s, nil
}

func (d *Database) read(qmgr string) (store.Snapshot, error) {
	c, err := d.connect(context.Background())
	if err != nil {
		return nil, err
	}
	e, found, err := lookUpFilled(c, qmgr)
	if err == nil && !found {
		err = fmt.Errorf("%s holds no queue manager %s; names are case-sensitive", d, qmgr)
	}
	if err != nil {
		c.close()
		return nil, err
	}
	return beginSnapshot(c, e.table())
}

// lookUpFilled passes over the entry that a failed first start or restore has left.
func lookUpFilled(c *conn, qmgr string) (e entry, found bool, err error) {
	e, found, err = lookUp(c, qmgr)
	if found && err == nil {
		found, err = hasRows(c, e.table())
	}
	return e, found, tableLost(err, e.table())
}

func hasRows(c *conn, table string) (bool, error) {
	return c.row("SELECT true FROM "+table+" ORDER BY key DESC LIMIT 1", nil)
}

// Holds reports whether the database has a queue manager's data.
func (d *Database) Holds(ctx context.Context, qmgr string) (bool, error) {
	c, err := d.connect(ctx)
	if err != nil {
		return false, err
	}
	defer c.close()
	c.patience = max(d.lease, defaultLease)
	_, found, err := lookUpFilled(c, qmgr)
	return found, err
}

// leasePoll is how often a standby reads the lease. A notice would tell of a release, but not of a lapse.
const leasePoll = 100 * time.Millisecond

// AwaitTurn returns nil once no other instance has the lease.
func (d *Database) AwaitTurn(ctx context.Context, qmgr string) error {
	c, err := d.connect(ctx)
	if err != nil {
		return cmp.Or(ctx.Err(), err)
	}
	defer c.close()
	c.patience = max(d.lease, defaultLease)
	for {
		if e, found, err := lookUp(c, qmgr); err != nil || !found || d.mayTake(qmgr, e) {
			return cmp.Or(ctx.Err(), err)
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(leasePoll):
		}
	}
}

// Delete removes a queue manager, if it is there.
func (d *Database) Delete(qmgr string) error {
	l, err := d.takeLease(qmgr)
	if err != nil {
		return err
	}
	return l.deleteQMgr()
}

// UndoCreate is Delete, but only if the latest lease was the one under which this process found the store empty.
func (d *Database) UndoCreate(qmgr string) error {
	d.mu.Lock()
	token, created := d.creators[qmgr]
	d.mu.Unlock()
	if !created {
		return nil
	}
	l, err := d.takeLeaseAfter(qmgr, token)
	if errors.Is(err, store.ErrHeld) {
		return nil
	} else if err != nil {
		return err
	}
	return l.deleteQMgr()
}

// deleteQMgr also releases the lease.
func (l *lease) deleteQMgr() error {
	err := l.alter(func(c *conn) error {
		if err := c.exec("DROP TABLE IF EXISTS " + l.table() + ", " + l.stagingTable()); err != nil {
			return err
		}
		return c.rows(`WITH lease AS (DELETE FROM emcue_leases WHERE name = $1) DELETE FROM emcue_qmgrs WHERE name = $1`, [][]byte{[]byte(l.qmgr)}, nil)
	})
	_ = l.release() // with its row gone, a renewal may have failed
	return err
}

// Replace has fill write a new store, which takes the place of the queue manager's only if fill succeeds.
func (d *Database) Replace(qmgr string, mayExist bool, fill func(*store.Backend) error) error {
	l, err := d.takeLease(qmgr)
	if err != nil {
		return err
	}
	defer func() { _ = l.release() }() // each step has reported its own failure
	err = l.alter(func(c *conn) error {
		if !mayExist {
			if _, found, err := lookUpFilled(c, qmgr); err != nil || found {
				return cmp.Or(err, fmt.Errorf("the database holds queue manager %s already; restore under another name, or replace it", qmgr))
			}
		}
		return c.exec("DROP TABLE IF EXISTS " + l.stagingTable() + ";" + createTable(l.stagingTable()))
	})
	if err != nil {
		return err
	}
	if err := fill(store.NewBackend(func() (store.Store, error) { return openTable(l, l.stagingTable(), l.CheckLease) })); err != nil {
		_ = l.alter(func(c *conn) error { return c.exec("DROP TABLE " + l.stagingTable()) }) // or else the next restore does
		return err
	}
	return l.alter(func(c *conn) error {
		return c.exec(fmt.Sprintf("DROP TABLE IF EXISTS %s; ALTER TABLE %s RENAME TO %[1]s", l.table(), l.stagingTable()))
	})
}
