package qmgr

import "github.com/emcue-mq/emcue/internal/admin/fault"

// OpensNoPort is said of each listener that a joined queue manager starts from a definition.
const OpensNoPort = "opens no port here, because channels are joined inside the process; for clients, give --listen"

// BatchFault takes the fault with some Break, if any, that hits a channel's batch for a partner.
// It also looks among the faults of a joined partner, so that a test may name the channel at either end.
func (m *Manager) BatchFault(partner, channel, cut string) *fault.Fault {
	if hit := m.Faults.TakeBatch(channel, cut); hit != nil {
		return hit
	}
	for _, other := range m.Joined {
		if other.Name() == partner {
			return other.Faults.TakeBatch(channel, cut)
		}
	}
	return nil
}
