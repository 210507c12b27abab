package cluster

import "time"

// Sync writes this member's card and reads the others', without waiting for their beats.
// Once every member has called it twice in turn, each knows what the others had defined before.
func (c *Cluster) Sync() error {
	if !c.joined.Load() {
		return nil
	}
	if err := c.announce(c.lifetime); err != nil {
		return err
	}
	if _, err := c.readDirectory(c.lifetime); err != nil {
		return err
	}
	for name, m := range *c.members.Load() {
		running, err := c.link.Answered(c.lifetime, name)
		if err != nil {
			return err
		}
		if running {
			m.heard.Store(time.Now().UnixNano())
		}
	}
	return nil
}
