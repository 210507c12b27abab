package cluster

import (
	"context"
	"slices"

	"github.com/emcue-mq/emcue/engine/internal/store"
	"github.com/emcue-mq/emcue/internal/mq"
)

// switches are what SUSPEND QMGR and STOP CHANNEL have set. They outlast a restart, and are replaced, never changed.
type switches struct {
	// suspended are clusters, and forced those of them that were suspended with MODE(FORCE).
	suspended, forced []string
	// stopped are channels: this member's receivers, and its senders, which have the names of the others' receivers.
	stopped []string
}

// switchesKey is the whole key of their record in store.Cluster.
const switchesKey = "o"

// Each may be repeated.
const (
	tagSwitchSuspended store.Tag = iota + 1
	tagSwitchForced
	tagSwitchStopped
)

// stops reports whether one of this member's receivers takes no messages.
func (s *switches) stops(channel string, clusters []string) bool {
	return slices.Contains(s.stopped, channel) || len(common(clusters, s.forced)) == len(clusters)
}

func (s *switches) encode() []byte {
	b := appendTexts(store.Builder{}, tagSwitchSuspended, s.suspended)
	return appendTexts(appendTexts(b, tagSwitchForced, s.forced), tagSwitchStopped, s.stopped)
}

func decodeSwitches(data []byte) (*switches, error) {
	s := &switches{}
	err := fields{
		tagSwitchSuspended: collectTexts(&s.suspended), tagSwitchForced: collectTexts(&s.forced), tagSwitchStopped: collectTexts(&s.stopped),
	}.read(data)
	return s, err
}

// switched returns a new list that has the names, or lacks them.
func switched(list []string, on bool, names ...string) []string {
	list = slices.DeleteFunc(slices.Clone(list), func(name string) bool { return slices.Contains(names, name) })
	if on {
		list = append(list, names...)
	}
	return list
}

func (c *Cluster) changeSwitches(change func(*switches)) mq.Result {
	c.switching.Lock()
	defer c.switching.Unlock()
	next := *c.switches.Load()
	change(&next)
	var batch store.Batch
	batch.Set(store.Cluster, []byte(switchesKey), next.encode())
	if result := c.Env.Journal.Apply(&batch); result.Failed() {
		return result
	}
	c.switches.Store(&next)
	c.othersVersion.Add(1)
	c.Changed()
	c.wakeSenders()
	return mq.OK
}

// IsIn reports whether this member's definitions put it in a cluster.
func (c *Cluster) IsIn(cluster string) bool {
	own := c.view().own
	return own != nil && own.isIn(cluster)
}

// Suspend asks the others to send this member no work that could go elsewhere. With force, they send it nothing.
func (c *Cluster) Suspend(clusters []string, force bool) mq.Result {
	return c.changeSwitches(func(s *switches) {
		s.suspended, s.forced = switched(s.suspended, true, clusters...), switched(s.forced, force, clusters...)
	})
}

// Resume undoes Suspend.
func (c *Cluster) Resume(clusters []string) mq.Result {
	return c.changeSwitches(func(s *switches) {
		s.suspended, s.forced = switched(s.suspended, false, clusters...), switched(s.forced, false, clusters...)
	})
}

// IsStopped reports whether SetStopped has stopped a channel.
func (c *Cluster) IsStopped(channel string) bool {
	return slices.Contains(c.switches.Load().stopped, channel)
}

// SetStopped stops a cluster channel, or starts it.
func (c *Cluster) SetStopped(channel string, stopped bool) mq.Result {
	if c.IsStopped(channel) == stopped {
		return mq.OK
	}
	return c.changeSwitches(func(s *switches) { s.stopped = switched(s.stopped, stopped, channel) })
}

// Refresh tells the others of this member, and reads what they have told, before it returns.
func (c *Cluster) Refresh() mq.Result {
	if !c.joined.Load() {
		return mq.Failf(mq.MQRC_CLUSTER_RESOURCE_ERROR, "the queue manager cannot reach %s, and refreshes by itself once it can", c.Address())
	}
	ctx, cancel := context.WithTimeout(c.lifetime, patience)
	defer cancel()
	err := c.announce(ctx)
	if err == nil {
		_, err = c.readDirectory(ctx)
	}
	if err != nil {
		return mq.Failf(mq.MQRC_CLUSTER_RESOURCE_ERROR, "the other members cannot be reached: %v; try again", err)
	}
	return mq.OK
}
