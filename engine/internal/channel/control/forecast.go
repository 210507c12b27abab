package control

import "github.com/emcue-mq/emcue/engine/internal/catalog"

// Triggered implements qmgr.MessageChannels.
func (c *Controller) Triggered(xmitQ *catalog.Object, priority int32) string {
	trigger, initQ := c.manager.Triggers.Forecast(xmitQ, priority)
	c.mu.Lock()
	served := c.initiators[initQ] != nil
	c.mu.Unlock()
	if !served {
		return ""
	}
	o, why := (&initiator{Controller: c}).channelFor(trigger) // the real one's index belongs to its goroutine
	if why != nil {
		return ""
	}
	return o.Definition().Name()
}
