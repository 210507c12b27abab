package storetest

import (
	"maps"
	"slices"

	"github.com/emcue-mq/emcue/engine/internal/store"
)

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
