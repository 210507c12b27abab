package qmgr

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/emcue-mq/emcue/engine/internal/catalog"
	"github.com/emcue-mq/emcue/engine/internal/queue"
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

// keepHighClassMessages stores, at an orderly stop, the non-persistent messages of queues with NPMCLASS(HIGH).
// Its error counts those that there was no room for.
func (m *Manager) keepHighClassMessages() error {
	if !m.Env.Journal.Durable() {
		return nil
	}
	queues := slices.DeleteFunc(m.Catalog.List(attr.ClassQueue), func(o *catalog.Object) bool {
		return o.Queue == nil || !o.Stored() || o.Definition().Int(mq.MQIA_NPM_CLASS) != mq.MQNPM_CLASS_HIGH
	})
	var entries []*queue.Entry
	for _, o := range queues {
		entries = append(entries, slices.DeleteFunc(o.Queue.TakeAll(), func(e *queue.Entry) bool { return e.Persistent() })...)
	}
	lost, refusal := m.Env.Journal.SaveAtShutdown(entries)
	if len(lost) == 0 {
		return nil
	}
	const mostNamed = 20
	total, named := 0, []string{}
	for _, o := range queues {
		total += lost[o.Queue]
		if lost[o.Queue] > 0 && len(named) < mostNamed {
			named = append(named, fmt.Sprintf("the last %d on %s", lost[o.Queue], o.Definition().Name()))
		}
	}
	if len(lost) > mostNamed {
		named = append(named, fmt.Sprintf("some on %d other queues", len(lost)-mostNamed))
	}
	return fmt.Errorf("%d of %d non-persistent messages with NPMCLASS(HIGH) could not be kept (%s), because %s",
		total, len(entries), strings.Join(named, ", "), refusal.Why)
}
