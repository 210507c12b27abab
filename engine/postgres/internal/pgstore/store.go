package pgstore

import (
	"cmp"
	"errors"
	"slices"

	"github.com/emcue-mq/emcue/engine/internal/store"
)

// maxPooled is how many sessions serve reads and large batches.
const maxPooled = 4

type pgStore struct {
	*lease
	table     string
	lastStep  func() error
	committer committer

	// pool has a place for each session, which is nil until it is needed.
	pool chan *conn

	chunks store.ChunkCounts
}

// openTable calls lastStep when the store is closed, or if it cannot be opened.
func openTable(l *lease, table string, lastStep func() error) (*pgStore, error) {
	s := &pgStore{lease: l, table: table, lastStep: lastStep, pool: make(chan *conn, maxPooled)}
	for range maxPooled {
		s.pool <- nil
	}
	var err error
	s.committer.writer, err = l.connect()
	if err == nil {
		err = reader{s.committer.writer, table}.chunkCounts(&s.chunks)
	}
	if err != nil {
		return nil, cmp.Or(s.Close(), tableLost(err, table))
	}
	s.committer.statement = writeStatement(table)
	return s, nil
}

// borrow lends a session. It takes a connected one if there is any.
func (s *pgStore) borrow(use func(*conn) error) (err error) {
	c := <-s.pool
	defer func() { s.pool <- c }()
	for tried := 1; c == nil && tried < maxPooled; tried++ {
		select {
		case c = <-s.pool:
			s.pool <- nil
		default:
		}
	}
	if c == nil {
		if c, err = s.connect(); err != nil {
			return err
		}
	}
	return use(c)
}

// read checks the lease afterwards, since what a successor has removed is not damage.
func (s *pgStore) read(use func(reader) error) error {
	err := s.borrow(func(c *conn) error { return use(reader{c, s.table}) })
	if errors.Is(err, store.ErrUnavailable) {
		return s.fail(err)
	}
	return cmp.Or(s.CheckLease(), err)
}

// Load implements store.Store.
func (s *pgStore) Load(table store.Table, visit func(key, value []byte) error) error {
	return s.read(func(r reader) error { return r.Load(table, visit) })
}

// BodyIDs implements store.Store.
func (s *pgStore) BodyIDs(visit func(id uint64) error) error {
	return s.read(func(r reader) error { return r.bodyIDs(visit) })
}

// ReadRecord implements store.Store.
func (s *pgStore) ReadRecord(table store.Table, key []byte) (value []byte, err error) {
	stored, _ := recordKey(table, key)
	err = s.read(func(r reader) error {
		err := r.conn.rows("SELECT value FROM "+s.table+" WHERE key = $1", [][]byte{stored}, func(row [][]byte) error {
			value = append([]byte{}, row[0]...)
			return nil
		})
		if err == nil && value == nil {
			return damaged("record %X of table %q is missing", key, table)
		}
		return err
	})
	return value, err
}

// ReadBody implements store.Store.
func (s *pgStore) ReadBody(id uint64) (data []byte, err error) {
	from := chunkKey(id, 0)
	err = s.read(func(r reader) error {
		err := r.bodies(from, append(slices.Clone(from), 0xFF), func(body store.Body) error {
			data = body.Data
			return nil
		})
		if err == nil && data == nil {
			return damaged("body %d is missing", id)
		}
		return err
	})
	return data, err
}

// Snapshot implements store.Store. It has a session of its own, whose failure is not the store's.
func (s *pgStore) Snapshot() (store.Snapshot, error) {
	c, err := s.db.connect(s.life)
	if err != nil {
		return nil, err
	}
	return beginSnapshot(c, s.table)
}

// Close implements store.Store. After a failure it returns that failure.
func (s *pgStore) Close() error {
	s.committer.writer.close()
	for range maxPooled {
		(<-s.pool).close()
	}
	return s.lastStep()
}
