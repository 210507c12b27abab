package client

import (
	"maps"
	"slices"
	"sync"

	"github.com/emcue-mq/emcue/internal/mq"
)

var connections = connectionTable{byHandle: map[mq.Hconn]*connection{}, byOwner: map[Thread]*connection{}}

type connectionTable struct {
	mu       sync.RWMutex
	byHandle map[mq.Hconn]*connection
	byOwner  map[Thread]*connection // connections that are not shared
	last     mq.Hconn
	// lent holds, by Thread, the connection whose callback the thread is running.
	lent sync.Map
}

func (t *connectionTable) add(c *connection) {
	t.mu.Lock()
	defer t.mu.Unlock()
	c.handle = mq.AddHandle(t.byHandle, &t.last, c)
	if c.sharing == mq.MQCNO_HANDLE_SHARE_NONE {
		t.byOwner[c.owner] = c
	}
}

func (t *connectionTable) remove(c *connection) {
	t.mu.Lock()
	defer t.mu.Unlock()
	delete(t.byHandle, c.handle)
	if t.byOwner[c.owner] == c {
		delete(t.byOwner, c.owner)
	}
}

func (t *connectionTable) find(handle mq.Hconn) *connection {
	t.mu.RLock()
	defer t.mu.RUnlock()
	return t.byHandle[handle]
}

func (t *connectionTable) ownedBy(thread Thread) *connection {
	t.mu.RLock()
	defer t.mu.RUnlock()
	return t.byOwner[thread]
}

func (t *connectionTable) anyUsableBy(thread Thread) bool {
	_, lent := t.lent.Load(thread)
	t.mu.RLock()
	defer t.mu.RUnlock()
	return t.byOwner[thread] != nil || lent || len(t.byHandle) > len(t.byOwner) // the others are shared
}

// heldBy is ownedBy, except that a thread in a callback counts as connected.
func (t *connectionTable) heldBy(thread Thread) *connection {
	if owned := t.ownedBy(thread); owned != nil {
		return owned
	}
	if lent, found := t.lent.Load(thread); found && t.find(lent.(*connection).handle) != nil {
		return lent.(*connection)
	}
	return nil
}

// lend notes that a thread is in a callback of c, until restore.
func (t *connectionTable) lend(thread Thread, c *connection) (restore func()) {
	if outer, nested := t.lent.Swap(thread, c); nested {
		return func() { t.lent.Store(thread, outer) }
	}
	return func() { t.lent.Delete(thread) }
}

func (t *connectionTable) all() []*connection {
	t.mu.RLock()
	defer t.mu.RUnlock()
	return slices.Collect(maps.Values(t.byHandle))
}
