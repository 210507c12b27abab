package qmgr

import (
	"time"

	"github.com/emcue-mq/emcue/engine/internal/env"
	"github.com/emcue-mq/emcue/engine/internal/queue"
	"github.com/emcue-mq/emcue/engine/internal/store"
	"github.com/emcue-mq/emcue/engine/internal/uow"
	"github.com/emcue-mq/emcue/internal/attr"
)

// SweepInterval is how often Sweep should run.
const SweepInterval = 300 * time.Second

// Sweep removes the expired messages, publications and subscriptions that nobody has come across, and stores queues' event switches.
// It also delivers the delayed messages that a jump of the clock has made due.
func (m *Manager) Sweep() {
	for _, o := range m.Catalog.Unsorted(attr.ClassQueue) {
		if o.Queue != nil {
			o.Queue.DiscardExpired()
		}
	}
	m.Broker.RemoveExpired()
	m.Broker.DiscardExpiredRetained()
	m.Catalog.SaveSwitches()
	m.delays.CatchUp(m.servers.ctx)
}

// batchProperties ends a commit of expiry reports early, since a batch is measured by its bodies alone.
const batchProperties = 1 << 20

// reportExpired puts the expiry reports of discarded messages, each in one commit with its message's removal.
func (m *Manager) reportExpired(batch []queue.Expired) {
	unit := m.Env.Journal.Immediate()
	var replyQueues []string // of the reports in the unit
	var properties int64
	commit := func() {
		if result := unit.Commit(); uow.Refused(result) {
			for _, qName := range replyQueues {
				m.Env.NoteDiscard(env.Report, qName, result)
			}
		}
		replyQueues, properties = nil, 0
	}
	for _, e := range batch {
		expired, result := e.Read()
		if result.Failed() { // the store has failed, so the next start finds the rest
			break
		}
		if m.Router.ReportExpired(unit, expired, e.Prepaid) {
			replyQueues = append(replyQueues, expired.MD.ReplyToQ.String())
		}
		if e.Record != nil {
			unit.AddRecords(func(batch *store.Batch) { batch.Delete(store.Messages, store.Key(e.ID())) })
		}
		properties += expired.PropertiesBytes()
		if properties > batchProperties {
			commit()
		}
	}
	commit()
}
