package qmgr

import (
	"time"

	"github.com/emcue-mq/emcue/internal/attr"
)

// SweepInterval is how often Sweep should run.
const SweepInterval = 300 * time.Second

// Sweep removes the expired messages, publications and subscriptions that nobody has come across, and stores queues' event switches.
func (m *Manager) Sweep() {
	for _, o := range m.Catalog.Unsorted(attr.ClassQueue) {
		if o.Queue != nil {
			o.Queue.DiscardExpired()
		}
	}
	m.Broker.RemoveExpired()
	m.Broker.DiscardExpiredRetained()
	m.Catalog.SaveSwitches()
}
