package cluster

import (
	"slices"
	"strings"
	"time"

	"github.com/emcue-mq/emcue/internal/attr"
)

// Member is a member of the cluster, this one or another, at one moment.
type Member struct {
	Name, QMID, Version string
	// Running says that it has been heard from lately or, of this one, that it has joined.
	Running, Self bool
	// Learnt is when its card last changed.
	Learnt time.Time
	Topics []*attr.Object
}

// Members returns them all, in name order.
func (c *Cluster) Members() []Member {
	own := c.ownCard()
	found := []Member{{c.Env.Name, c.qmid, own.release, c.joined.Load(), true, c.Env.Now(), own.topics}}
	for name, m := range *c.members.Load() {
		k := m.known.Load()
		found = append(found, Member{name, k.qmid, k.release, c.Running(name), false, k.learnt, k.topics})
	}
	slices.SortFunc(found, func(x, y Member) int { return strings.Compare(x.Name, y.Name) })
	return found
}

// Address says where the cluster is, without credentials.
func (c *Cluster) Address() string { return c.link.Address() }
