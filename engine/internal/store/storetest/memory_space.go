package storetest

import (
	"slices"

	"github.com/emcue-mq/emcue/engine/internal/store"
)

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
