package pgstore

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sys/unix"

	"github.com/emcue-mq/emcue/engine/internal/store"
)

// lease is an instance's sole use of a queue manager. It ends at the first failure, and all its sessions with it.
type lease struct {
	db   *Database
	qmgr string
	entry
	epoch int64

	life context.Context
	end  context.CancelCauseFunc
	// until is the uptime at which the lease must be taken to have lapsed.
	until atomic.Int64

	renewer  *conn
	closing  chan struct{}
	renewing sync.WaitGroup
	warnings []string
}

var (
	errClosed = errors.New("the store is closed")
	errFenced = fmt.Errorf("%w: another instance has taken over", store.ErrUnavailable)
)

// uptime is monotonic and, unlike Go's clock, goes on while the machine is suspended.
func uptime() time.Duration {
	var t unix.Timespec
	_ = unix.ClockGettime(unix.CLOCK_BOOTTIME, &t) // every Linux has this clock
	return time.Duration(t.Nano())
}

// anyHolder is no lease's token.
const anyHolder = -1

// takeLease creates the queue manager's entry if need be.
func (d *Database) takeLease(qmgr string) (*lease, error) { return d.takeLeaseAfter(qmgr, anyHolder) }

// takeLeaseAfter fails with store.ErrHeld unless the latest lease had that token.
func (d *Database) takeLeaseAfter(qmgr string, token int64) (*lease, error) {
	l := &lease{db: d, qmgr: qmgr, closing: make(chan struct{})}
	l.life, l.end = context.WithCancelCause(context.Background())
	if err := l.take(token); err != nil {
		l.renewer.close()
		l.end(err)
		return nil, err
	}
	l.renewing.Go(func() { l.every(d.lease/10, l.renew) })
	l.renewing.Go(func() { l.every(d.lease/50, l.CheckLease) }) // a renewal may never return
	return l, nil
}

// evict ends the sessions of a former holder, which may have been paused with rows locked.
// It spares other programs, which may well lock a new entry's token of 0, and the holder in a database of which this is a copy.
const evict = `SELECT pg_terminate_backend(pid) FROM pg_locks
	WHERE locktype = 'advisory' AND objsubid = 1 AND (classid::bigint << 32 | objid::bigint) = $1 AND $1 <> 0
		AND database = (SELECT oid FROM pg_database WHERE datname = current_database())`

// takeOver raises the epoch, for which it waits until each commit under the old one has ended.
const takeOver = `WITH lease AS (
	UPDATE emcue_leases SET token = $4, holder = $5, expires = clock_timestamp() + $6::bigint * interval '1 millisecond'
	WHERE name = $1 AND token = $2 AND (expires <= clock_timestamp() OR token = $3) RETURNING name)
UPDATE emcue_qmgrs SET epoch = nextval('emcue_numbers'), format = $7 WHERE name = (SELECT name FROM lease) RETURNING epoch`

func (l *lease) take(after int64) (err error) {
	token := 1 + rand.Int64N(1<<62)
	if l.renewer, err = l.connectAs(token); err != nil {
		return err
	}
	l.renewer.patience = max(l.db.lease, defaultLease)
	if l.entry, err = lookUpOrCreate(l.renewer, l.qmgr); err != nil {
		return err
	}
	if !l.db.mayTake(l.qmgr, l.entry) || after != anyHolder && after != l.token {
		return fmt.Errorf("%w (%s)", store.ErrHeld, l.holder)
	}
	if l.warnings, err = riskySettings(l.renewer); err != nil {
		return err
	}
	// Another user's sessions cannot be ended from here. Their own timeout does it.
	if err := l.renewer.rows(evict, [][]byte{bigint(l.token)}, nil); err != nil && !hasCode(err, noPrivilege) {
		return err
	}
	host, _ := os.Hostname() // it is only shown
	holder := fmt.Sprintf("process %d on %s", os.Getpid(), strings.ToValidUTF8(host, "?"))
	asked := uptime()
	taken, err := l.renewer.row(takeOver, [][]byte{
		[]byte(l.qmgr), bigint(l.token), bigint(l.db.givenUp(l.qmgr)), bigint(token), []byte(holder), bigint(l.db.lease.Milliseconds()), bigint(store.FormatVersion),
	}, &l.epoch)
	if err == nil && !taken {
		err = store.ErrHeld
	}
	l.token = token
	l.extend(asked)
	return err
}

// connect returns a session that ends with the lease, and that the next holder can find.
func (l *lease) connect() (*conn, error) { return l.connectAs(l.token) }

func (l *lease) connectAs(token int64) (*conn, error) {
	c, err := l.db.connect(l.life)
	if err != nil {
		return nil, err
	}
	if err := c.exec(fmt.Sprintf("SELECT pg_advisory_lock_shared(%d); SET idle_in_transaction_session_timeout = %d", token, answerPatience.Milliseconds())); err != nil {
		c.close()
		return nil, err
	}
	return c, nil
}

// extend counts from before the database was asked, and leaves a tenth for clocks that run at different rates.
func (l *lease) extend(asked time.Duration) { l.until.Store(int64(asked + l.db.lease*9/10)) }

func (l *lease) every(period time.Duration, step func() error) {
	ticker := time.NewTicker(period)
	defer ticker.Stop()
	for {
		select {
		case <-l.closing:
			return
		case <-ticker.C:
			if l.fail(step()) != nil {
				return
			}
		}
	}
}

func (l *lease) renew() error {
	asked := uptime()
	if err := l.CheckLease(); err != nil {
		return err
	}
	renewed, err := l.renewer.row(`UPDATE emcue_leases SET expires = clock_timestamp() + $3::bigint * interval '1 millisecond'
		WHERE name = $1 AND token = $2 AND expires > clock_timestamp() RETURNING true`,
		[][]byte{[]byte(l.qmgr), bigint(l.token), bigint(l.db.lease.Milliseconds())})
	switch {
	case err != nil:
		return err
	case !renewed:
		return fmt.Errorf("%w: by its clock the lease has lapsed", store.ErrUnavailable)
	}
	l.extend(asked)
	return nil
}

// fail ends the lease unless err is nil, and returns the first failure.
func (l *lease) fail(err error) error {
	if err == nil {
		return nil
	}
	l.end(err)
	return context.Cause(l.life)
}

// CheckLease implements store.Leased.
func (l *lease) CheckLease() error {
	if l.life.Err() != nil {
		return context.Cause(l.life)
	}
	if int64(uptime()) >= l.until.Load() {
		return l.fail(fmt.Errorf("%w: the lease of %v was not renewed in time, because the database was silent or this process was paused", store.ErrUnavailable, l.db.lease))
	}
	return nil
}

// OnLoss implements store.Leased.
func (l *lease) OnLoss(lost func(error)) {
	context.AfterFunc(l.life, func() {
		if cause := context.Cause(l.life); !errors.Is(cause, errClosed) {
			lost(cause)
		}
	})
}

// LeaseLength implements store.Leased.
func (l *lease) LeaseLength() time.Duration { return l.db.lease }

// Warnings implements store.Leased.
func (l *lease) Warnings() []string { return l.warnings }

// fence finds a row only in the lease's epoch, and keeps that epoch from ending before the transaction does.
const fence = `SELECT true FROM emcue_qmgrs WHERE name = $1 AND epoch = $2 FOR SHARE`

func (l *lease) fenceArgs() [][]byte { return [][]byte{[]byte(l.qmgr), bigint(l.epoch)} }

// alter runs a fenced transaction on a session of its own.
func (l *lease) alter(work func(*conn) error) error {
	c, err := l.connect()
	if err != nil {
		return err
	}
	defer c.close()
	return c.transaction(func() error {
		if current, err := c.row(fence, l.fenceArgs()); err != nil {
			return err
		} else if !current {
			return errFenced
		}
		return work(c)
	})
}

// release lets a standby take over at once. It returns the failure that had ended the lease, if any.
func (l *lease) release() error {
	close(l.closing)
	l.renewing.Wait()
	failure := context.Cause(l.life)
	if failure == nil { // if this does not arrive, the lease lapses by itself
		_, _ = l.renewer.row(`UPDATE emcue_leases SET expires = '-infinity' WHERE name = $1 AND token = $2`, [][]byte{[]byte(l.qmgr), bigint(l.token)})
	}
	l.renewer.close()
	l.end(errClosed)
	l.db.giveUp(l.qmgr, l.token)
	return failure
}
