package pgstore

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/emcue-mq/emcue/engine/internal/store"
)

const (
	// pageRows bounds what is read in vain after a visitor has had enough. Rows are not gathered in memory.
	pageRows = 5000
	// maxBodyLength keeps a damaged length from filling memory.
	maxBodyLength = 256 << 20
	// snapshotPatience allows for the statement that measures a whole store.
	snapshotPatience = 10 * time.Minute
)

// reader reads a queue manager's table.
type reader struct {
	conn  *conn
	table string
}

// scan visits the key and other columns of each row in a range, in key order.
func (r reader) scan(columns string, from, below []byte, visit func(row [][]byte) error) error {
	sql := fmt.Sprintf("SELECT %s FROM %s WHERE key >= $1 AND key < $2 ORDER BY key LIMIT %d", columns, r.table, pageRows)
	for {
		count := 0
		if err := r.conn.rows(sql, [][]byte{from, below}, func(row [][]byte) error {
			count++
			if count == pageRows {
				from = append(slices.Clone(row[0]), 0)
			}
			return visit(row)
		}); err != nil || count < pageRows {
			return err
		}
	}
}

var errLongKey = errors.New("the index does not give the order of long keys")

// Load implements store.Snapshot.
func (r reader) Load(table store.Table, visit func(key, value []byte) error) error {
	from, below := tableRange(table)
	err := r.scan("key, value", from, below, func(row [][]byte) error {
		if len(row[0]) > maxPlainKey {
			from = slices.Clone(row[0])
			return errLongKey
		}
		return visit(row[0][recordKeyStart:], row[1])
	})
	if !errors.Is(err, errLongKey) {
		return err
	}
	sorted := fmt.Sprintf("SELECT substring(key FOR %d) || key_tail, value FROM %s WHERE key >= $1 AND key < $2 ORDER BY 1", maxPlainKey, r.table)
	return r.conn.rows(sorted, [][]byte{from, below}, func(row [][]byte) error { return visit(row[0][recordKeyStart:], row[1]) })
}

func idIn(key []byte) (uint64, error) {
	if len(key) < firstChunkKeyLength {
		return 0, damaged("the key %X is cut short", key)
	}
	return uint64(number(key[1:firstChunkKeyLength])), nil
}

func (r reader) bodyIDs(visit func(id uint64) error) error {
	from, below := prefixRange(bodyPrefix)
	return r.scan("key", from, below, func(row [][]byte) error {
		id, err := idIn(row[0])
		if err != nil || len(row[0]) > firstChunkKeyLength {
			return err
		}
		return visit(id)
	})
}

func (r reader) chunkCounts(into *store.ChunkCounts) error {
	from, below := prefixRange(countPrefix)
	return r.scan("key, value", from, below, func(row [][]byte) error {
		id, err := idIn(row[0])
		into.Remember(id, min(uint32(number(row[1])), chunkCount(maxBodyLength)))
		return err
	})
}

// bodies joins the chunks in a range. Each body has a slice of its own.
func (r reader) bodies(from, below []byte, visit func(store.Body) error) error {
	var (
		body    store.Body
		missing int
		next    uint32
	)
	notWhole := func() error { return damaged("body %d lacks a chunk, or has a wrong one", body.ID) }
	err := r.scan("key, value", from, below, func(row [][]byte) (err error) {
		key, data := row[0], row[1]
		if missing == 0 {
			if body.ID, err = idIn(key); err != nil {
				return err
			}
			if len(data) < lengthLength || number(data[:lengthLength]) > maxBodyLength {
				return notWhole()
			}
			missing, next, data = int(number(data[:lengthLength])), 0, data[lengthLength:]
			body.Data = make([]byte, 0, missing)
		}
		if !bytes.Equal(key, chunkKey(body.ID, next)) || len(data) != min(missing, chunkLength) {
			return notWhole()
		}
		body.Data, missing, next = append(body.Data, data...), missing-len(data), next+1
		if missing > 0 {
			return nil
		}
		return visit(body)
	})
	if err == nil && missing > 0 {
		return notWhole()
	}
	return err
}

// snapshot is a read-only transaction.
type snapshot struct{ reader }

// beginSnapshot takes over c. The lock comes before the snapshot, so that no restore can swap the table between them.
func beginSnapshot(c *conn, table string) (store.Snapshot, error) {
	if err := c.exec("BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY; LOCK " + table + " IN ACCESS SHARE MODE; SELECT 1"); err != nil {
		c.close()
		return nil, tableLost(err, table)
	}
	c.patience = snapshotPatience
	return snapshot{reader{c, table}}, nil
}

// Size implements store.Snapshot.
func (s snapshot) Size() (size int64, err error) {
	_, err = s.conn.row(fmt.Sprintf(`SELECT sum(CASE get_byte(key, 0)
		WHEN %d THEN least(length(key), %d) - %d + length(key_tail) + length(value)
		WHEN %d THEN length(value) - CASE length(key) WHEN %d THEN %d ELSE 0 END END) FROM %s`,
		recordPrefix, maxPlainKey, recordKeyStart, bodyPrefix, firstChunkKeyLength, lengthLength, s.table), nil, &size)
	return size, err
}

// Tables implements store.Snapshot.
func (s snapshot) Tables() (tables []store.Table, err error) {
	from, below := prefixRange(recordPrefix)
	for found := true; found && err == nil; {
		var table int64
		found, err = s.conn.row("SELECT get_byte(key, 1) FROM "+s.table+" WHERE key >= $1 AND key < $2 ORDER BY key LIMIT 1", [][]byte{from, below}, &table)
		if found {
			tables = append(tables, store.Table(table))
			_, from = tableRange(store.Table(table))
		}
	}
	return tables, err
}

// Bodies implements store.Snapshot.
func (s snapshot) Bodies(visit func(store.Body) error) error {
	from, below := prefixRange(bodyPrefix)
	return s.bodies(from, below, visit)
}

// Close implements store.Snapshot.
func (s snapshot) Close() error {
	s.conn.close()
	return nil
}
