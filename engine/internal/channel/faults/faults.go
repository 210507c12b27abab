// Package faults carries out the injected faults that stop, delay and cut a message channel. They act at its sending end.
package faults

import (
	"context"
	"fmt"
	"time"

	"github.com/emcue-mq/emcue/engine/internal/channel/joined"
	"github.com/emcue-mq/emcue/engine/internal/mca"
	"github.com/emcue-mq/emcue/engine/internal/qmgr"
	"github.com/emcue-mq/emcue/internal/admin/fault"
	"github.com/emcue-mq/emcue/internal/attr"
	"github.com/emcue-mq/emcue/internal/host/panics"
)

// breaks gives the Break of the faults that act at each point. One that cuts nothing acts before the batch.
var breaks = map[mca.Point]string{mca.BeforeBatch: "", mca.BeforeConfirm: fault.Before, mca.AfterConfirm: fault.After}

// Hook returns what the sending channels of a queue manager that allows faults call at each point of a batch.
func Hook(m *qmgr.Manager) func(ctx context.Context, channel string, at mca.Point) error {
	return func(ctx context.Context, channel string, at mca.Point) error {
		hit := take(m, channel, breaks[at])
		if hit == nil {
			return nil
		}
		select {
		case <-time.After(hit.Delay):
		case <-ctx.Done():
			return ctx.Err()
		}
		switch o := m.Catalog.Find(attr.ClassChannel, channel); {
		case hit.Stop && o != nil:
			// Stop waits for the channel, which is waiting for this function.
			go panics.GuardEngine(func() { m.Channels.Stop(o, qmgr.ChannelStop{Force: true}) })()
			<-ctx.Done()
			return ctx.Err()
		case hit.Break != "":
			return fmt.Errorf("fault %d cut the connection %s the receiver's commit", hit.ID, hit.Break)
		}
		return nil
	}
}

// take also looks among the faults of a joined partner, so that a test may name the channel at either end.
func take(m *qmgr.Manager, channel, cut string) *fault.Fault {
	if hit := m.Faults.TakeBatch(channel, cut); hit != nil {
		return hit
	}
	for _, other := range m.Joined {
		if other == m || !other.Faults.Any() {
			continue
		}
		if definition := m.Lookup(attr.ClassChannel, channel); definition != nil {
			if partner, _ := joined.Partner(m, definition); partner == other {
				return other.Faults.TakeBatch(channel, cut)
			}
		}
	}
	return nil
}
