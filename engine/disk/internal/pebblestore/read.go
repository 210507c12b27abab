package pebblestore

import (
	"bytes"
	"errors"
	"slices"

	"github.com/cockroachdb/pebble/v2"

	"github.com/emcue-mq/emcue/engine/internal/store"
)

// pageLength is about how many bytes a scan takes from Pebble at a time.
const pageLength = 256 << 10

// Load implements store.Store.
func (s *pebbleStore) Load(table store.Table, visit func(key, value []byte) error) error {
	return s.scan(s.db, []byte{recordPrefix, byte(table)}, visit)
}

// BodyIDs implements store.Store.
func (s *pebbleStore) BodyIDs(visit func(id uint64) error) error {
	return s.scanBodyKeys(s.db, lengthPrefix, func(id, _ uint64) error { return visit(id) })
}

func (s *pebbleStore) scanBodyKeys(from pebble.Reader, prefix byte, visit func(id, number uint64) error) error {
	return s.scan(from, []byte{prefix}, func(key, value []byte) error {
		id, keyErr := decodeNumber(key)
		number, valueErr := decodeNumber(value)
		if err := errors.Join(keyErr, valueErr); err != nil {
			return s.fuse.blow(err)
		}
		return visit(id, number)
	})
}

// page is a copy of some keys and values, so that visits run on the caller's goroutine.
type page struct {
	bytes   []byte
	entries []struct{ key, value []byte }
	// next is the key that the following page starts at, or nil after the last.
	next []byte
}

// scan visits the keys that have a prefix, without it.
func (s *pebbleStore) scan(from pebble.Reader, prefix []byte, visit func(key, value []byte) error) error {
	for p := (page{next: prefix}); p.next != nil; {
		if err := s.fuse.guard(func() error { return p.advance(from, prefix) }); err != nil {
			return err
		}
		for _, entry := range p.entries {
			if err := visit(entry.key, entry.value); err != nil {
				return err
			}
		}
	}
	return nil
}

func (p *page) advance(from pebble.Reader, prefix []byte) error {
	iterator, err := from.NewIter(&pebble.IterOptions{LowerBound: p.next, UpperBound: afterPrefix(prefix)})
	if err != nil {
		return err
	}
	p.bytes, p.entries, p.next = p.bytes[:0], p.entries[:0], nil
	for iterator.First(); iterator.Valid(); iterator.Next() {
		if len(p.bytes) >= pageLength {
			p.next = bytes.Clone(iterator.Key())
			break
		}
		value, err := iterator.ValueAndErr()
		if err != nil {
			return errors.Join(err, iterator.Close())
		}
		p.entries = append(p.entries, struct{ key, value []byte }{p.keep(iterator.Key())[len(prefix):], p.keep(value)})
	}
	return iterator.Close()
}

func (p *page) keep(b []byte) []byte {
	p.bytes = append(p.bytes, b...)
	return slices.Clip(p.bytes[len(p.bytes)-len(b):])
}

// afterPrefix returns the first key beyond those that have the prefix, whose first byte is not 0xFF.
func afterPrefix(prefix []byte) []byte {
	end := bytes.Clone(prefix)
	for end[len(end)-1] == 0xFF {
		end = end[:len(end)-1]
	}
	end[len(end)-1]++
	return end
}

// ReadRecord implements store.Store.
func (s *pebbleStore) ReadRecord(table store.Table, key []byte) ([]byte, error) {
	var value []byte
	var found bool
	if err := s.fuse.guard(func() (err error) {
		value, found, err = s.appendValue(nil, new(keys).recordKey(table, key))
		return err
	}); err != nil {
		return nil, err
	}
	if !found {
		return nil, s.missingRecord(key)
	}
	return value, nil
}

func (s *pebbleStore) missingRecord(key []byte) error {
	return damaged("record %X is missing from %s", key, s.fuse.dir)
}

// ReadRecords implements store.BulkReader. One iterator keeps its place in each table, where a get would search them all again.
func (s *pebbleStore) ReadRecords(table store.Table, wanted [][]byte) ([][]byte, error) {
	values := make([][]byte, 0, len(wanted))
	if err := s.fuse.guard(func() error {
		iterator, err := s.db.NewIter(nil)
		if err != nil {
			return err
		}
		var k keys
		for _, name := range wanted {
			if key := k.recordKey(table, name); !iterator.SeekGE(key) || !bytes.Equal(iterator.Key(), key) {
				break
			}
			value, err := iterator.ValueAndErr()
			if err != nil {
				return errors.Join(err, iterator.Close())
			}
			values = append(values, bytes.Clone(value))
		}
		return iterator.Close()
	}); err != nil {
		return nil, err
	}
	if len(values) < len(wanted) {
		return nil, s.missingRecord(wanted[len(values)])
	}
	return values, nil
}

// ReadBody implements store.Store.
func (s *pebbleStore) ReadBody(id uint64) ([]byte, error) {
	var body []byte
	var whole bool
	if err := s.fuse.guard(func() (err error) {
		body, whole, err = s.readChunks(id)
		return err
	}); err != nil {
		return nil, err
	}
	if !whole {
		return nil, damaged("message body %d is missing from %s", id, s.fuse.dir)
	}
	return body, nil
}

func (s *pebbleStore) readChunks(id uint64) (body []byte, whole bool, err error) {
	var k keys
	first, found, err := s.appendValue(nil, k.chunkKey(id, 0))
	if !found || len(first) < chunkLength { // most bodies have one chunk, and need no second look-up
		return first, found, err
	}
	encoded, found, err := s.appendValue(nil, k.bodyKey(lengthPrefix, id))
	if !found {
		return nil, false, err
	}
	length, err := decodeNumber(encoded)
	if err != nil {
		return nil, false, err
	}
	body = append(make([]byte, 0, length), first...)
	for n := uint32(1); n < chunkCount(int(length)); n++ {
		body, found, err = s.appendValue(body, k.chunkKey(id, n))
		if !found {
			return nil, false, err
		}
	}
	return body, uint64(len(body)) == length, nil
}

// appendValue never reports both an error and a value.
func (s *pebbleStore) appendValue(to, key []byte) (_ []byte, found bool, err error) {
	value, closer, err := s.db.Get(key)
	if errors.Is(err, pebble.ErrNotFound) {
		return to, false, nil
	} else if err != nil {
		return to, false, err
	}
	to = append(to, value...)
	err = closer.Close()
	return to, err == nil, err
}
