package qmgr

import (
	"fmt"
	"slices"
	"strings"

	"github.com/emcue-mq/emcue/engine/internal/catalog"
	"github.com/emcue-mq/emcue/engine/internal/queue"
	"github.com/emcue-mq/emcue/internal/attr"
	"github.com/emcue-mq/emcue/internal/mq"
)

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
