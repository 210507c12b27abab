// Package storetest has a store for tests, and the checks that every store must pass.
package storetest

import (
	"bytes"
	"errors"
	"fmt"
	"maps"
	"slices"
	"sync"

	"github.com/emcue-mq/emcue/engine/internal/store"
)

// Memory is a store's content, kept in memory. It outlives Close, so a test can restart a queue manager on it.
type Memory struct {
	mu      sync.Mutex
	inUse   bool
	records map[store.Table]map[string][]byte
	bodies  map[uint64][]byte

	// space and refuse are nil unless a test has made room short.
	space  *store.Space
	refuse func(*store.Batch) bool
}

// NewMemory returns an empty store.
func NewMemory() *Memory {
	return &Memory{records: map[store.Table]map[string][]byte{}, bodies: map[uint64][]byte{}}
}

// Backend opens the store, for one user at a time.
func (m *Memory) Backend() *store.Backend {
	backend := store.NewBackend(func() (store.Store, error) {
		m.mu.Lock()
		defer m.mu.Unlock()
		if m.inUse {
			return nil, errors.New("the store is already open; close it first")
		}
		m.inUse = true
		return openMemory{m}, nil
	})
	return store.WithReader(backend, openMemory{m}.Snapshot)
}

type openMemory struct{ *Memory }

func (m openMemory) Apply(batch *store.Batch) error {
	m.mu.Lock()
	defer m.mu.Unlock()
	if !m.inUse {
		return errors.New("a batch was applied to a closed store")
	}
	if m.refuse != nil && m.refuse(batch) {
		m.refuse = nil
		return store.ErrFull
	}
	for _, body := range batch.Bodies {
		if _, exists := m.bodies[body.ID]; exists {
			return fmt.Errorf("body %d was written while it exists", body.ID)
		}
	}
	for _, body := range batch.Bodies {
		m.bodies[body.ID] = bytes.Clone(body.Data)
	}
	for _, id := range batch.DroppedBodies {
		delete(m.bodies, id)
	}
	for _, record := range batch.Records {
		if m.records[record.Table] == nil {
			m.records[record.Table] = map[string][]byte{}
		}
		if record.Value == nil {
			delete(m.records[record.Table], string(record.Key))
		} else {
			m.records[record.Table][string(record.Key)] = bytes.Clone(record.Value)
		}
	}
	return nil
}

func (m openMemory) Load(table store.Table, visit func(key, value []byte) error) error {
	m.mu.Lock()
	records := maps.Clone(m.records[table])
	m.mu.Unlock()
	for _, name := range slices.Sorted(maps.Keys(records)) {
		key, value := []byte(name), bytes.Clone(records[name])
		if err := visit(key, value); err != nil {
			return err
		}
		// A visitor that keeps the slices would fail on disk, so it fails here too.
		clear(key)
		clear(value)
	}
	return nil
}

func (m openMemory) ReadRecord(table store.Table, key []byte) ([]byte, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	value, exists := m.records[table][string(key)]
	if !exists {
		return nil, fmt.Errorf("%w: record %X is missing", store.ErrDamaged, key)
	}
	return bytes.Clone(value), nil
}

func (m openMemory) BodyIDs(visit func(id uint64) error) error {
	m.mu.Lock()
	ids := slices.Sorted(maps.Keys(m.bodies))
	m.mu.Unlock()
	for _, id := range ids {
		if err := visit(id); err != nil {
			return err
		}
	}
	return nil
}

func (m openMemory) ReadBody(id uint64) ([]byte, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	body, exists := m.bodies[id]
	if !exists {
		return nil, fmt.Errorf("%w: message body %d is missing", store.ErrDamaged, id)
	}
	return bytes.Clone(body), nil
}

func (m openMemory) Close() error {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.inUse = false
	return nil
}

// SetSpace says what the store's disk has. Writes do not change it.
func (m *Memory) SetSpace(space store.Space) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.space = &space
}

// RefuseNext gives store.ErrFull, once, for the next batch that sets a record in a table.
func (m *Memory) RefuseNext(table store.Table) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.refuse = func(batch *store.Batch) bool {
		return slices.ContainsFunc(batch.Records, func(r store.Record) bool { return r.Table == table && r.Value != nil })
	}
}

// HasRefused reports whether the batch that RefuseNext waits for has come.
func (m *Memory) HasRefused() bool {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.refuse == nil
}

func (m openMemory) Space() (space store.Space, known bool) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.space == nil {
		return space, false
	}
	return *m.space, true
}

// Snapshot shares the values, which are never changed in place.
func (m openMemory) Snapshot() (store.Snapshot, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	copied := NewMemory()
	for table, records := range m.records {
		if len(records) > 0 {
			copied.records[table] = maps.Clone(records)
		}
	}
	copied.bodies = maps.Clone(m.bodies)
	return memorySnapshot{openMemory{copied}}, nil
}

type memorySnapshot struct{ openMemory }

func (m memorySnapshot) Size() (size int64, _ error) {
	for _, records := range m.records {
		for key, value := range records {
			size += int64(len(key) + len(value))
		}
	}
	for _, data := range m.bodies {
		size += int64(len(data))
	}
	return size, nil
}

func (m memorySnapshot) Tables() ([]store.Table, error) {
	return slices.Sorted(maps.Keys(m.records)), nil
}

func (m memorySnapshot) Bodies(visit func(store.Body) error) error {
	return m.BodyIDs(func(id uint64) error {
		data, err := m.ReadBody(id)
		if err != nil {
			return err
		}
		defer clear(data) // as in Load
		return visit(store.Body{ID: id, Data: data})
	})
}
