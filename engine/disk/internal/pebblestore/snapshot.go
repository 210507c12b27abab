package pebblestore

import (
	"encoding/binary"
	"errors"
	"slices"

	"github.com/cockroachdb/pebble/v2"

	"github.com/emcue-mq/emcue/engine/internal/store"
)

// snapshot implements store.Snapshot. It reads a page at a time, so between pages it pins no memory of Pebble's.
type snapshot struct {
	store *pebbleStore
	from  pebble.Reader
}

// Snapshot implements store.Store.
func (s *pebbleStore) Snapshot() (store.Snapshot, error) {
	var from *pebble.Snapshot
	if err := s.fuse.guard(func() error { from = s.db.NewSnapshot(); return nil }); err != nil {
		return nil, err
	}
	return snapshot{s, from}, nil
}

func (s snapshot) Close() error { return s.store.fuse.guard(s.from.Close) }

func (s snapshot) Size() (size int64, err error) {
	if err := s.store.scan(s.from, []byte{recordPrefix}, func(tableAndKey, value []byte) error {
		size += int64(len(tableAndKey) - 1 + len(value))
		return nil
	}); err != nil {
		return 0, err
	}
	err = s.store.scanBodyKeys(s.from, lengthPrefix, func(_, length uint64) error {
		size += int64(length)
		return nil
	})
	return size, err
}

func (s snapshot) Tables() ([]store.Table, error) {
	var tables []store.Table
	if err := s.store.fuse.guard(func() error {
		iterator, err := s.from.NewIter(&pebble.IterOptions{LowerBound: []byte{recordPrefix, 0}, UpperBound: []byte{recordPrefix + 1}})
		if err != nil {
			return err
		}
		for iterator.First(); iterator.Valid(); iterator.SeekGE(afterPrefix(iterator.Key()[:2])) {
			tables = append(tables, store.Table(iterator.Key()[1]))
		}
		return iterator.Close()
	}); err != nil {
		return nil, err
	}
	return tables, nil
}

func (s snapshot) Load(table store.Table, visit func(key, value []byte) error) error {
	return s.store.scan(s.from, []byte{recordPrefix, byte(table)}, visit)
}

// Bodies walks the lengths and the chunks side by side, since both are in the order of the ids.
func (s snapshot) Bodies(visit func(store.Body) error) error {
	// Only a start needs the chunk counts, but a check must meet whatever damage a start would.
	if err := s.store.scanBodyKeys(s.from, aheadPrefix, func(_, _ uint64) error { return nil }); err != nil {
		return err
	}
	chunks := chunkCursor{snapshot: s, page: page{next: []byte{chunkPrefix}}}
	var data []byte
	return s.store.scanBodyKeys(s.from, lengthPrefix, func(id, length uint64) (err error) {
		data = slices.Grow(data[:0], int(min(length, maxCommitLength)))
		for n := range chunkCount(int(length)) {
			if data, err = chunks.appendChunk(data, id, n); err != nil {
				break
			}
		}
		if errors.Is(err, errNoChunk) || err == nil && uint64(len(data)) != length {
			return damaged("message body %d in %s has only %d of its %d bytes", id, s.store.fuse.dir, len(data), length)
		} else if err != nil {
			return err
		}
		return visit(store.Body{ID: id, Data: data})
	})
}

var errNoChunk = errors.New("no such chunk")

// chunkCursor moves forward through the chunks, passing over those that were written ahead of a commit yet to come.
type chunkCursor struct {
	snapshot
	page page
	// used counts the entries of the page that are behind the cursor.
	used int
}

func (c *chunkCursor) appendChunk(to []byte, id uint64, n uint32) ([]byte, error) {
	var wanted [12]byte
	binary.BigEndian.PutUint64(wanted[:], id)
	binary.BigEndian.PutUint32(wanted[8:], n)
	for {
		for ; c.used < len(c.page.entries); c.used++ {
			switch entry := c.page.entries[c.used]; slices.Compare(entry.key, wanted[:]) {
			case 0:
				return append(to, entry.value...), nil
			case 1:
				return to, errNoChunk
			}
		}
		if c.page.next == nil {
			return to, errNoChunk
		}
		if err := c.store.fuse.guard(func() error { return c.page.advance(c.from, []byte{chunkPrefix}) }); err != nil {
			return to, err
		}
		c.used = 0
	}
}
