// Package faults carries out the injected faults that stop, delay and cut a message channel. They act at its sending end.
package faults

import (
	"context"
	"fmt"
	"slices"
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
		hit := m.BatchFault(partnerOf(m, channel), channel, breaks[at])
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

// partnerOf names the joined queue manager that a channel reaches. It spares each batch the search while none has a fault.
func partnerOf(m *qmgr.Manager, channel string) string {
	if !slices.ContainsFunc(m.Joined, func(other *qmgr.Manager) bool { return other.Faults.Any() }) {
		return ""
	}
	if definition := m.Lookup(attr.ClassChannel, channel); definition != nil {
		if partner, _ := joined.Partner(m, definition); partner != nil {
			return partner.Name()
		}
	}
	return ""
}
