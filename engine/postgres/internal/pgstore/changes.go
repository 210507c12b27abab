package pgstore

import (
	"encoding/binary"
	"fmt"
	"slices"

	"github.com/emcue-mq/emcue/engine/internal/store"
)

// statementLength is about the most that one statement carries. It bounds the memory that a write takes at both ends.
const statementLength = 2 << 20

// rowOverhead makes many small rows count too.
const rowOverhead = 100

// writeStatement checks the epoch, deletes and writes, in one round trip. It returns a row only if the epoch was right.
func writeStatement(table string) string {
	return fmt.Sprintf(`WITH fence AS (%s),
	deleted AS (DELETE FROM %s WHERE key = ANY ($3::bytea[]) AND EXISTS (SELECT FROM fence)),
	written AS (INSERT INTO %[2]s SELECT * FROM unnest($4::bytea[], $5::bytea[], $6::bytea[]) WHERE EXISTS (SELECT FROM fence)
		ON CONFLICT (key) DO UPDATE SET value = excluded.value)
SELECT true FROM fence`, fence, table)
}

// change sets a row's value to head and data, or deletes the row.
type change struct {
	key, keyTail, head, data []byte
	deletes                  bool
}

// changes gathers rows for statements. A statement may touch a row only once, so the last change to each wins.
type changes struct {
	store *pgStore
	conn  *conn
	// err is the first failure, after which nothing more is sent.
	err error
	// splits is set within a transaction, where there may be many statements.
	splits bool

	rows                         []change
	places                       map[string]int
	length                       int
	deleted, keys, tails, values byteArray
}

func (c *changes) add(row change) {
	if c.places == nil {
		c.places = map[string]int{}
	}
	if i, seen := c.places[string(row.key)]; seen {
		c.rows[i] = row
	} else {
		c.places[string(row.key)] = len(c.rows)
		c.rows = append(c.rows, row)
	}
	c.length += rowOverhead + len(row.key) + len(row.keyTail) + len(row.data)
	if c.splits && c.length >= statementLength {
		c.send()
	}
}

func (c *changes) addBodies(bodies []store.Body) {
	for _, body := range bodies {
		count := chunkCount(len(body.Data))
		head := binary.BigEndian.AppendUint32(nil, uint32(len(body.Data)))
		for n := range count {
			rest := body.Data[int(n)*chunkLength:]
			c.add(change{key: chunkKey(body.ID, n), head: head, data: rest[:min(len(rest), chunkLength)]})
			head = nil
		}
		if count > 1 {
			c.add(change{key: idKey(countPrefix, body.ID), head: binary.BigEndian.AppendUint32(nil, count)})
			c.store.chunks.Remember(body.ID, count)
		}
	}
}

// addRest follows addBodies, because a batch may drop a body that it adds.
func (c *changes) addRest(batch *store.Batch) {
	for _, id := range batch.DroppedBodies {
		count := c.store.chunks.Of(id)
		for n := range count {
			c.add(change{key: chunkKey(id, n), deletes: true})
		}
		if count > 1 {
			c.add(change{key: idKey(countPrefix, id), deletes: true})
		}
	}
	for _, record := range batch.Records {
		key, tail := recordKey(record.Table, record.Key)
		c.add(change{key: key, keyTail: tail, data: record.Value, deletes: record.Value == nil})
	}
}

// send runs one statement, which outside a transaction also commits.
func (c *changes) send() {
	for _, array := range []*byteArray{&c.deleted, &c.keys, &c.tails, &c.values} {
		array.reset()
	}
	for _, row := range c.rows {
		if row.deletes {
			c.deleted.add(row.key, nil)
			continue
		}
		c.keys.add(row.key, nil)
		c.tails.add(row.keyTail, nil)
		c.values.add(row.head, row.data)
	}
	clear(c.rows)
	c.rows, c.length = c.rows[:0], 0
	if len(c.places) > 1024 { // clearing costs as much as the map ever held
		c.places = nil
	}
	clear(c.places)
	if c.err == nil {
		c.err = c.store.CheckLease()
	}
	if c.err != nil {
		return
	}
	var current bool
	current, c.err = c.conn.row(c.store.committer.statement, slices.Concat(c.store.fenceArgs(), [][]byte{c.deleted, c.keys, c.tails, c.values}))
	if c.err == nil && !current {
		c.err = errFenced
	}
}
