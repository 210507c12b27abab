package engine

import (
	"path/filepath"
	"slices"

	"github.com/emcue-mq/emcue/internal/host/home"
)

// listen takes the ports of Options.Listen. No listener admits a client until the queue manager is ready.
func (q *QueueManager) listen(place home.QMgr, options *Options) error {
	network := q.service.Network
	if options.DataDir != "" {
		network.DefaultKeyRepository = filepath.Join(place.Dir, "ssl", "key")
	}
	network.Hold()
	for _, wanted := range options.Listen {
		address, err := network.Listen(wanted)
		if err != nil {
			return err
		}
		q.addresses = append(q.addresses, address.String())
	}
	return nil
}

// Addresses returns the HOST:PORT of each listener that Options.Listen asked for, in the same order.
func (q *QueueManager) Addresses() []string { return slices.Clone(q.addresses) }
