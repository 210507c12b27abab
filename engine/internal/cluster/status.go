package cluster

import (
	"slices"
	"strings"
	"time"

	"github.com/emcue-mq/emcue/engine/internal/route/workload"
	"github.com/emcue-mq/emcue/internal/attr"
	"github.com/emcue-mq/emcue/internal/mq"
)

// This file describes the cluster for DISPLAY.

// Member is a member of the cluster, this one or another, at one moment.
type Member struct {
	Name, QMID, Version string
	// Running says that it has been heard from lately or, of this one, that it has joined.
	Running, Self bool
	// Defined says that it has definitions which name its clusters.
	Defined bool
	// Learnt is when its card last changed.
	Learnt time.Time
	Topics []*attr.Object
	// Queues have the kind attr.ClusterQueue, and each comes once for each of its clusters.
	Queues []*attr.Object
	Places []Place
	// Sent and Received count the messages and batches that went to it and came from it, since this member started.
	Sent, Received Traffic
}

// Place is a member's part in one cluster, by one of its cluster-receiver channels.
type Place struct {
	Cluster               string
	Channel               *attr.Object
	Repository, Suspended bool
	// Status is an MQCHS_ value.
	Status int32
}

// Traffic is a count of what has crossed the link.
type Traffic struct{ Messages, Batches int64 }

// Members returns those in sight, and this one, in name order. Each has only what is in this one's clusters.
func (c *Cluster) Members() []Member {
	v, own := c.view(), c.ownCard()
	self := Member{Name: c.Env.Name, QMID: c.qmid, Version: own.release, Running: c.joined.Load(), Self: true, Learnt: c.Env.Now(), Topics: own.topics}
	self.describe(own.membership, v.own, func(channel string) workload.State {
		switch {
		case slices.Contains(own.membership.stopped, channel):
			return workload.Stopped
		case !self.Running:
			return workload.Retrying
		}
		return workload.Available
	})
	found := []Member{self}
	for name, p := range v.peers {
		k := p.known.Load()
		m := Member{
			Name: name, QMID: k.qmid, Version: k.release, Running: c.Running(name), Learnt: k.learnt, Topics: v.topicsOf(name),
			Sent: p.sent.traffic(), Received: p.received.traffic(),
		}
		m.describe(p.membership, v.own, func(channel string) workload.State { return c.channelState(v, p, channel) })
		found = append(found, m)
	}
	slices.SortFunc(found, func(x, y Member) int { return strings.Compare(x.Name, y.Name) })
	return found
}

var channelStatuses = [...]int32{workload.Stopped: mq.MQCHS_STOPPED, workload.Retrying: mq.MQCHS_RETRYING, workload.Available: mq.MQCHS_RUNNING}

// describe fills in what a member's definitions say. Either membership may be nil.
func (m *Member) describe(p, own *membership, state func(channel string) workload.State) {
	if m.Defined = p != nil; p == nil {
		return
	}
	var reached []string
	for _, channel := range p.receivers {
		for _, cluster := range p.shared(channel, own) {
			reached = append(reached, cluster)
			m.Places = append(m.Places, Place{
				cluster, channel, slices.Contains(p.repositories, cluster), slices.Contains(p.suspended, cluster), channelStatuses[state(channel.Name())],
			})
		}
	}
	if own == nil { // it uses no cluster queues
		return
	}
	for _, queue := range p.queues {
		for _, cluster := range common(p.clustersOf(queue), reached) {
			m.Queues = append(m.Queues, queue.With(attr.Text(mq.MQCA_CLUSTER_NAME, cluster)))
		}
	}
}

// Address says where the cluster is, without credentials.
func (c *Cluster) Address() string { return c.link.Address() }
