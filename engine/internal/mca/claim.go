package mca

import (
	"context"
	"math/rand/v2"
)

// claim gives a conversation the record of its channel and partner, once any earlier holder has ended.
func (c *Conversation) claim(ctx context.Context, sending bool) (*record, *Ending) {
	for {
		r, holder, refusal := c.tryClaim(partner{sending, c.Peer.QMgrName})
		if holder == nil {
			return r, refusal
		}
		holder.wire.cut(ending(Adopted, "%s has connected again, so its earlier connection was ended", c.Peer.QMgrName))
		select {
		case <-holder.released:
		case <-ctx.Done():
			return nil, errStopped
		}
	}
}

func (c *Conversation) tryClaim(with partner) (_ *record, holder *Conversation, _ *Ending) {
	a, channel := c.agents, c.channel.Name()
	a.commands.Lock()
	defer a.commands.Unlock()
	records := a.recordsOf(channel)
	r := &record{agents: a, channel: channel, partner: with, state: state{generation: random()}}
	isNew := true
	for _, other := range records {
		switch s, holder := other.read(); {
		case holder != nil && other.sending:
			return nil, nil, ending(InUse, "the channel is sending to %s already", other.qmgrName)
		case other.partner == with && holder != nil:
			return nil, holder, nil
		case other.partner == with:
			r, isNew = other, false
		case s.doubt.count > 0:
			return nil, nil, c.inDoubtWith(other.qmgrName, "and "+with.qmgrName+" has answered; connect it to that one again")
		case other.qmgrName == "" && isNew:
			r.state.reset, r.replaces = s.reset, other
		}
	}
	if isNew && len(records) >= maxPartners {
		return nil, nil, ending(Unavailable, "the channel remembers %d queue managers, which is the most; "+
			"use another channel, or delete this one and define it again", maxPartners)
	}
	a.add(r)
	a.mu.Lock()
	defer a.mu.Unlock()
	r.holder = c
	return r, nil, nil
}

func (c *Conversation) inDoubtWith(qmgrName, and string) *Ending {
	e := ending(InDoubtElsewhere, "a batch is in doubt with %s, %s. Or run RESOLVE CHANNEL('%s'), with ACTION(COMMIT) if that batch arrived "+
		"and ACTION(BACKOUT) to send it again", qmgrName, and, c.channel.Name())
	e.Other = qmgrName
	return e
}

// release undoes claim. A partner that never got as far as starting is not remembered.
func (c *Conversation) release(r *record) {
	a := c.agents
	a.commands.Lock()
	defer a.commands.Unlock()
	a.mu.Lock()
	r.holder = nil
	stored := r.state.stored
	a.mu.Unlock()
	if !stored {
		a.drop(r)
	}
	close(c.released)
}

func random() int64 { return rand.Int64N(1<<62) + 1 }
