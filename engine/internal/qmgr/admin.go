package qmgr

import (
	"cmp"
	"slices"

	"github.com/emcue-mq/emcue/engine/internal/catalog"
	"github.com/emcue-mq/emcue/engine/internal/uow"
	"github.com/emcue-mq/emcue/internal/attr"
	"github.com/emcue-mq/emcue/internal/mq"
)

// Lookup returns an object with its live attributes, or nil. The queue manager's own object has its name.
func (m *Manager) Lookup(class attr.Class, name string) *attr.Object {
	if o := m.Catalog.Find(class, name); o != nil {
		return o.Snapshot()
	}
	return nil
}

// List returns the objects of a class in name order, with their live attributes.
func (m *Manager) List(class attr.Class) []*attr.Object {
	objects := m.Catalog.List(class)
	snapshots := make([]*attr.Object, len(objects))
	for i, o := range objects {
		snapshots[i] = o.Snapshot()
	}
	return snapshots
}

// Clear removes every message from a local queue that is not open and has no uncommitted work.
func (m *Manager) Clear(name string) mq.Result {
	o := m.Catalog.Find(attr.ClassQueue, name)
	switch {
	case o == nil:
		return catalog.Unknown("queue", name)
	case o.Queue == nil:
		return mq.Failf(mq.MQRCCF_Q_WRONG_TYPE, "%s is a %s, which holds no messages", name, o.Definition().Kind())
	case o.InUse():
		return catalog.InUse(o)
	case o.Queue.Status().Uncommitted > 0:
		return mq.Failf(mq.MQRC_Q_NOT_EMPTY, "%s has uncommitted puts or gets; commit or back them out first", name)
	}
	unit := m.Env.Journal.Immediate()
	var result mq.Result
	for part := range slices.Chunk(o.Queue.TakeAll(), uow.BulkLength) {
		for _, e := range part {
			unit.Got(e)
		}
		result = cmp.Or(result, unit.Commit())
		clear(part)
	}
	return result
}
