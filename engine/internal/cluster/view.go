package cluster

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"github.com/emcue-mq/emcue/engine/internal/cluster/link"
	"github.com/emcue-mq/emcue/engine/internal/pubsub"
	"github.com/emcue-mq/emcue/engine/internal/route"
	"github.com/emcue-mq/emcue/engine/internal/route/workload"
	"github.com/emcue-mq/emcue/internal/attr"
	"github.com/emcue-mq/emcue/internal/mq"
)

// view is what this member sees of the others: only the clusters that it is in. It is never changed.
//
// Every member has every card. The view is worked out again, when it is next needed, after a change to a card's membership or to this one's.
type view struct {
	version  viewVersion
	own      *membership
	switches *switches
	// peers are the members in sight.
	peers map[string]*peer
	// instances are by queue name, in the order of their members and channels.
	instances map[string][]route.Instance
}

type viewVersion struct{ definitions, others uint64 }

// peer is a member in sight. Its membership may be nil.
type peer struct {
	*member
	*membership
	// channels are those of its receivers that this member can use.
	channels []*attr.Object
}

func (c *Cluster) view() *view {
	version := viewVersion{c.Catalog.MembershipVersion(), c.othersVersion.Load()} // first, so that a change meanwhile is seen next time
	if v := c.lastView.Load(); v != nil && v.version == version {
		return v
	}
	v := &view{version: version, switches: c.switches.Load(), peers: map[string]*peer{}, instances: map[string][]route.Instance{}}
	v.own = c.readMembership(v.switches)
	members := *c.members.Load()
	for _, name := range slices.Sorted(maps.Keys(members)) {
		if other := members[name].known.Load().membership; c.sees(v.own, other) {
			v.add(&peer{member: members[name], membership: other})
		}
	}
	c.lastView.Store(v)
	return v
}

// sees reports whether two members have to do with each other. One with no definitions is in every cluster on NATS, and in none within a process.
func (c *Cluster) sees(own, other *membership) bool {
	if own == nil || other == nil {
		return !link.InProcess(c.backend)
	}
	return slices.ContainsFunc(own.clusters, other.isIn)
}

func (v *view) add(p *peer) {
	v.peers[p.name] = p
	if v.own == nil || p.membership == nil {
		return
	}
	for _, channel := range p.receivers {
		clusters := p.shared(channel, v.own)
		if len(clusters) == 0 {
			continue
		}
		p.channels = append(p.channels, channel)
		for _, queue := range p.queues {
			if both := common(p.clustersOf(queue), clusters); len(both) > 0 {
				v.instances[queue.Name()] = append(v.instances[queue.Name()], p.instance(p.name, queue, channel, both))
			}
		}
	}
}

func common(x, y []string) (both []string) {
	for _, name := range x {
		if slices.Contains(y, name) {
			both = append(both, name)
		}
	}
	return both
}

// instance describes a queue that a channel reaches in some clusters. It is suspended if its member is suspended from all of them.
func (p *membership) instance(member string, queue, channel *attr.Object, clusters []string) route.Instance {
	return route.Instance{Queue: queue, Candidate: workload.Candidate{
		Member: member, Channel: channel.Name(), State: workload.Available,
		PutDisabled: queue.Int(mq.MQIA_INHIBIT_PUT) != 0, Suspended: len(clusters) > 0 && len(common(clusters, p.suspended)) == len(clusters),
		QueueRank: queue.Int(mq.MQIA_CLWL_Q_RANK), ChannelRank: channel.Int(mq.MQIACH_CLWL_CHANNEL_RANK),
		QueuePriority: queue.Int(mq.MQIA_CLWL_Q_PRIORITY), ChannelPriority: channel.Int(mq.MQIACH_CLWL_CHANNEL_PRIORITY),
		NetworkPriority: channel.Int(mq.MQIACH_NETWORK_PRIORITY), Weight: channel.Int(mq.MQIACH_CLWL_CHANNEL_WEIGHT),
	}}
}

// Knows implements route.Members.
func (c *Cluster) Knows(name string) bool { return c.view().peers[name] != nil }

// Instances implements route.Members.
func (c *Cluster) Instances(name string) []route.Instance {
	v := c.view()
	instances := slices.Clone(v.instances[name])
	for i := range instances {
		instances[i].State = c.channelState(v, v.peers[instances[i].Member], instances[i].Channel)
	}
	return instances
}

// OwnInstance implements route.Members. The queue takes the attributes of this member's first cluster-receiver channel in one of its clusters.
func (c *Cluster) OwnInstance(queue *attr.Object) route.Instance {
	own := cmp.Or(c.view().own, &membership{})
	clusters := own.clustersOf(queue)
	if name := queue.Text(mq.MQCA_CLUSTER_NAMELIST); name != "" {
		clusters = c.Namelist(name)
	}
	for _, channel := range own.receivers {
		if both := common(clusters, own.clustersOf(channel)); len(both) > 0 {
			instance := own.instance(c.Env.Name, queue, channel, both)
			if slices.Contains(own.stopped, channel.Name()) {
				instance.State = workload.Stopped
			}
			return instance
		}
	}
	return own.instance(c.Env.Name, queue, attr.New(attr.ClusterReceiver, ""), nil)
}

// OutOfTouch implements route.Members. As in IBM MQ, a full repository trusts what it knows.
func (c *Cluster) OutOfTouch() bool {
	own := c.view().own
	return own != nil && len(own.repositories) == 0 && !c.joined.Load()
}

func (c *Cluster) channelState(v *view, p *peer, channel string) workload.State {
	switch {
	case slices.Contains(v.switches.stopped, channel):
		return workload.Stopped
	case slices.Contains(p.stopped, channel) || c.isAway(p.member):
		return workload.Retrying
	}
	return workload.Available
}

// isAway is the opposite of Running, except that a member has a moment to make itself heard.
func (c *Cluster) isAway(m *member) bool {
	return !c.Running(m.name) && (!c.joined.Load() || time.Now().UnixNano() > m.awaitedUntil.Load())
}

// isBlocked reports whether every channel to a member has been stopped, at one end or the other.
func (c *Cluster) isBlocked(name string) bool {
	v := c.view()
	p := v.peers[name]
	return p != nil && len(p.channels) > 0 && !slices.ContainsFunc(p.channels, func(channel *attr.Object) bool {
		return !slices.Contains(v.switches.stopped, channel.Name()) && !slices.Contains(p.stopped, channel.Name())
	})
}

// topicsOf returns those of a member's cluster topics that this one sees.
func (v *view) topicsOf(name string) []*attr.Object {
	p := v.peers[name]
	if p == nil {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(p.known.Load().topics), func(d *attr.Object) bool {
		cluster := d.Text(mq.MQCA_CLUSTER_NAME)
		return !v.own.isIn(cluster) || !p.isIn(cluster)
	})
}

// interestsOf returns what a member subscribes to, if it is in sight.
func (v *view) interestsOf(name string) []pubsub.Interest {
	if p := v.peers[name]; p != nil {
		return p.known.Load().interests
	}
	return nil
}

// Carries reports whether a publication's cluster is one that both this member and another are in.
func (c *Cluster) Carries(name, topic string) bool {
	v := c.view()
	p := v.peers[name]
	if p == nil || v.own == nil && p.membership == nil {
		return p != nil
	}
	cluster := c.Catalog.ClusterOf(topic)
	return v.own.isIn(cluster) && p.isIn(cluster)
}

// shareTopics gives the catalog the others' topics, so that of two for one branch the last altered counts, on every member alike.
// That also makes routes be worked out again.
func (c *Cluster) shareTopics() {
	v := c.view()
	var topics []*attr.Object
	for _, name := range slices.Sorted(maps.Keys(v.peers)) {
		topics = append(topics, v.topicsOf(name)...)
	}
	altered := func(d *attr.Object) string { return d.Text(mq.MQCA_ALTERATION_DATE) + d.Text(mq.MQCA_ALTERATION_TIME) }
	slices.SortStableFunc(topics, func(x, y *attr.Object) int { return cmp.Compare(altered(x), altered(y)) })
	c.Catalog.ShareTopics(topics)
}

// followOwnClusters brings topics and proxy subscriptions into line, if this member has joined or left a cluster. It needs c.directory.
func (c *Cluster) followOwnClusters() {
	v := c.view()
	clusters := cmp.Or(v.own, &membership{}).clusters
	if slices.Equal(clusters, c.followed) {
		return
	}
	c.followed = clusters
	c.shareTopics()
	for name := range *c.members.Load() {
		c.Broker.SetProxies(c, name, v.interestsOf(name), nil)
	}
}
