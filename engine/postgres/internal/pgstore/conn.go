package pgstore

import (
	"context"
	"fmt"
	"net"
	"strconv"
	"strings"
	"sync/atomic"
	"time"

	"github.com/jackc/pgx/v5/pgconn"

	"github.com/emcue-mq/emcue/engine/internal/store"
)

// answerPatience is how long the database may be silent in a statement, while the lease is still being renewed.
const answerPatience = time.Minute

// conn is one session. One goroutine uses it at a time. Its errors have been through explain.
type conn struct {
	pg       *pgconn.PgConn
	prepared map[string]*pgconn.StatementDescription
	// hangUp closes the socket, from any goroutine. pgx's own way would linger on a dead network.
	hangUp   context.CancelFunc
	patience time.Duration
	watchdog *time.Timer
	timedOut atomic.Bool
}

// sessionSettings overrule the server's, the role's and the URL's. One that a server lacks is passed over.
// Plans are fixed on the index, because statistics taken from an empty queue would have a deep one scanned.
const sessionSettings = `SELECT set_config(name, wanted, false) FROM pg_settings JOIN (VALUES
	('synchronous_commit', CASE WHEN current_setting('synchronous_commit') = 'remote_apply' THEN 'remote_apply' ELSE 'on' END),
	('default_transaction_isolation', 'read committed'), ('statement_timeout', '0'), ('lock_timeout', '0'), ('transaction_timeout', '0'),
	('idle_session_timeout', '0'), ('idle_in_transaction_session_timeout', '0'), ('tcp_keepalives_idle', '30'), ('tcp_keepalives_interval', '10'),
	('enable_seqscan', 'off'), ('enable_bitmapscan', 'off'), ('plan_cache_mode', 'force_generic_plan'), ('jit', 'off'),
	('max_parallel_workers_per_gather', '0'), ('log_parameter_max_length_on_error', '0')
) AS settings (name, wanted) USING (name)`

// connect returns a session that is cut off when ctx ends.
func (a address) connect(ctx context.Context) (*conn, error) {
	config, err := a.config()
	if err != nil {
		return nil, err
	}
	ctx, hangUp := context.WithCancel(ctx)
	dialer := net.Dialer{KeepAliveConfig: net.KeepAliveConfig{Enable: true, Idle: 10 * time.Second, Interval: 5 * time.Second, Count: 4}}
	config.DialFunc = func(dialing context.Context, network, address string) (net.Conn, error) {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		socket, err := dialer.DialContext(dialing, network, address)
		if err == nil {
			context.AfterFunc(ctx, func() { _ = socket.Close() }) // pgx may have closed it already
		}
		return socket, err
	}
	c := &conn{prepared: map[string]*pgconn.StatementDescription{}, hangUp: hangUp, patience: config.ConnectTimeout}
	if c.pg, err = pgconn.ConnectConfig(ctx, config); err != nil {
		hangUp()
		return nil, explain(err)
	}
	c.watchdog = time.AfterFunc(c.patience, func() {
		c.timedOut.Store(true)
		hangUp()
	})
	if err := c.exec(sessionSettings); err != nil {
		c.close()
		return nil, err
	}
	c.patience = answerPatience
	return c, nil
}

// close may be called on nil.
func (c *conn) close() {
	if c != nil {
		_ = c.await(func() error { return c.pg.Close(context.Background()) }) // nothing is left to lose
		c.hangUp()
	}
}

func (c *conn) await(exchange func() error) error {
	c.watchdog.Reset(c.patience)
	err := exchange()
	c.watchdog.Stop()
	if err != nil && c.timedOut.Load() {
		return fmt.Errorf("%w: it did not answer within %v", store.ErrUnavailable, c.patience)
	}
	return explain(err)
}

// exec runs statements that have no arguments. They go as one message, so no pause here can hold their locks.
func (c *conn) exec(sql string) error {
	return c.await(func() error { return c.pg.Exec(context.Background(), sql).Close() })
}

// binaryFormat applies to every argument and column.
var binaryFormat = []int16{1}

// rows visits a statement's rows as they arrive, and returns the visitor's error as it is. The values are valid only during the visit.
func (c *conn) rows(sql string, args [][]byte, visit func(row [][]byte) error) error {
	var stopped error
	err := c.await(func() (err error) {
		statement := c.prepared[sql]
		if statement == nil {
			if statement, err = c.pg.Prepare(context.Background(), "s"+strconv.Itoa(len(c.prepared)), sql, nil); err != nil {
				return err
			}
			c.prepared[sql] = statement
		}
		result := c.pg.ExecPrepared(context.Background(), statement.Name, args, binaryFormat, binaryFormat)
		for result.NextRow() {
			c.watchdog.Stop()
			if stopped == nil && visit != nil {
				stopped = visit(result.Values())
			}
			c.watchdog.Reset(c.patience)
		}
		_, err = result.Close()
		return err
	})
	if stopped != nil {
		return stopped
	}
	return err
}

// row runs a statement of at most one row, whose columns go to *int64 and *string.
func (c *conn) row(sql string, args [][]byte, into ...any) (found bool, err error) {
	err = c.rows(sql, args, func(row [][]byte) error {
		found = true
		for i, to := range into {
			switch to := to.(type) {
			case *int64:
				*to = number(row[i])
			case *string:
				*to = strings.ToValidUTF8(string(row[i]), "?")
			}
		}
		return nil
	})
	return found, err
}

// transaction leaves the session unfit for use if it fails.
func (c *conn) transaction(work func() error) error {
	if err := c.exec("BEGIN"); err != nil {
		return err
	}
	if err := work(); err != nil {
		return err
	}
	return c.exec("COMMIT")
}
