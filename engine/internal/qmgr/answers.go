package qmgr

import (
	"github.com/emcue-mq/emcue/engine/internal/guard"
	"github.com/emcue-mq/emcue/engine/internal/message"
	"github.com/emcue-mq/emcue/engine/internal/queue"
	"github.com/emcue-mq/emcue/engine/internal/record"
	"github.com/emcue-mq/emcue/engine/internal/route"
	"github.com/emcue-mq/emcue/engine/internal/store"
	"github.com/emcue-mq/emcue/internal/format/grant"
	"github.com/emcue-mq/emcue/internal/mq"
)

// mayPut is the authority check for a reply or report that the queue manager puts for a sender.
func (m *Manager) mayPut(sender *message.Identity, qName string) mq.Result {
	call := guard.Call{Qualifier: mq.MQRQ_OPEN_NOT_AUTHORIZED, User: sender.User, Program: m.Name(), OpenOptions: mq.MQOO_OUTPUT}
	return m.Guard.Require(&call, guard.OnObject(grant.Put, mq.MQOT_Q, qName))
}

// reportExpired puts the expiry reports of discarded messages, in one commit with their removal.
func (m *Manager) reportExpired(entries []*queue.Entry) {
	c := m.Catalog
	unit := c.Journal.Immediate()
	for _, e := range entries {
		if !route.Expiry.Asked(e.Message) || !e.Expired() {
			continue
		}
		expired, result := e.Read()
		if result.Failed() {
			break
		}
		route.Expiry.Report(c, unit, expired)
		if e.Record != nil {
			unit.Write(func(batch *store.Batch) { batch.Delete(store.Messages, record.Key(e.ID())) })
		}
	}
	unit.Commit()
}
