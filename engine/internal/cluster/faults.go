package cluster

// This file carries out the faults that a test injects into a cluster channel, which has the name of a member's cluster-receiver.

import (
	"context"

	"github.com/emcue-mq/emcue/internal/admin/fault"
)

// meetFault returns the fault with some Break that hits a batch, once its delay is over, and the channel that it named.
func (s *sender) meetFault(ctx context.Context, cut string) (hit *fault.Fault, channel string) {
	c := s.cluster
	p := c.view().peers[s.to.name]
	if p == nil {
		return nil, ""
	}
	for _, channel := range p.channels {
		if hit := c.Fault(s.to.name, channel.Name(), cut); hit != nil {
			rest(ctx, hit.Delay)
			return hit, channel.Name()
		}
	}
	return nil, ""
}

// stopIfFaulted gives up the batch that has just been gathered, if a fault stops its channel.
func (s *sender) stopIfFaulted(ctx context.Context) {
	if s.inDoubt == nil {
		return
	}
	if hit, channel := s.meetFault(ctx, ""); hit != nil && hit.Stop && !s.cluster.SetStopped(channel, true).Failed() {
		s.inDoubt.giveBack()
		s.next.first, s.inDoubt = s.inDoubt.first, nil
	}
}

// postThroughCuts is post, where a fault may fail it before or after the batch reaches the mailbox. It is then posted again.
func (s *sender) postThroughCuts(ctx context.Context, b *batch) bool {
	for {
		cut, _ := s.meetFault(ctx, fault.Before)
		if cut == nil {
			if !s.post(ctx, b) {
				return false
			}
			cut, _ = s.meetFault(ctx, fault.After)
		}
		if cut == nil {
			return true
		}
		if !rest(ctx, s.cluster.retryPause()) {
			return false
		}
	}
}
