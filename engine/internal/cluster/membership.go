package cluster

import (
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/emcue-mq/emcue/engine/internal/store"
	"github.com/emcue-mq/emcue/internal/attr"
	"github.com/emcue-mq/emcue/internal/mq"
)

// membership is what a member's definitions say of its part in clusters. A member that has no such definitions has none. It is never changed.
type membership struct {
	// clusters are those that its channels, REPOS and REPOSNL name, in order.
	clusters, repositories, suspended []string
	// receivers are its cluster-receiver channels, and stopped the names of those that take no messages.
	receivers []*attr.Object
	stopped   []string
	// queues have the kind attr.ClusterQueue.
	queues []*attr.Object
	// namelists are those that a CLUSNL names.
	namelists map[string][]string
}

// clustersOf returns the clusters that a channel or queue of this member names.
func (p *membership) clustersOf(d *attr.Object) []string {
	if name := d.Text(mq.MQCA_CLUSTER_NAME); name != "" {
		return []string{name}
	}
	return p.namelists[d.Text(mq.MQCA_CLUSTER_NAMELIST)]
}

// isIn is true of every cluster if p is nil, since such a member does not say.
func (p *membership) isIn(cluster string) bool {
	return p == nil || slices.Contains(p.clusters, cluster)
}

// shared returns those of a channel's or queue's clusters that another member is in too.
func (p *membership) shared(d *attr.Object, other *membership) []string {
	return slices.DeleteFunc(slices.Clone(p.clustersOf(d)), func(cluster string) bool { return !other.isIn(cluster) })
}

func byName(x, y *attr.Object) int { return strings.Compare(x.Name(), y.Name()) }

// Namelist returns the names in a namelist, or none if there is no such object.
func (c *Cluster) Namelist(name string) []string {
	o := c.Catalog.Find(attr.ClassNamelist, name)
	if o == nil {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(o.Definition().Get(mq.MQCA_NAMES).Texts()), func(name string) bool { return name == "" })
}

func (c *Cluster) noteNamelist(p *membership, d *attr.Object) {
	if name := d.Text(mq.MQCA_CLUSTER_NAMELIST); name != "" && p.namelists[name] == nil {
		p.namelists[name] = c.Namelist(name)
	}
}

// readMembership returns this member's own, without its queues, or nil.
func (c *Cluster) readMembership(set *switches) *membership {
	qmgr := c.Catalog.QMgr()
	p := &membership{repositories: c.Namelist(qmgr.Text(mq.MQCA_REPOSITORY_NAMELIST)), suspended: set.suspended, namelists: map[string][]string{}}
	if name := qmgr.Text(mq.MQCA_REPOSITORY_NAME); name != "" {
		p.repositories = []string{name}
	}
	p.clusters = slices.Clone(p.repositories)
	channels := c.Catalog.ClusterChannels()
	slices.SortFunc(channels, byName)
	for _, channel := range channels {
		c.noteNamelist(p, channel)
		clusters := p.clustersOf(channel)
		p.clusters = append(p.clusters, clusters...)
		if channel.Kind() != attr.ClusterReceiver || len(clusters) == 0 {
			continue
		}
		p.receivers = append(p.receivers, channel)
		if set.stops(channel.Name(), clusters) {
			p.stopped = append(p.stopped, channel.Name())
		}
	}
	if len(p.clusters) == 0 {
		return nil
	}
	slices.Sort(p.clusters)
	p.clusters = slices.Compact(p.clusters)
	return p
}

// withQueues returns this member's own membership as it stands on its card.
func (c *Cluster) withQueues(own *membership) *membership {
	if own == nil {
		return nil
	}
	p := *own
	p.namelists = maps.Clone(own.namelists)
	for _, d := range c.Catalog.ClusterQueues() {
		c.noteNamelist(&p, d)
		p.queues = append(p.queues, advertise(d))
	}
	slices.SortFunc(p.queues, byName)
	return &p
}

// advertise returns what a cluster knows of a queue.
func advertise(d *attr.Object) *attr.Object {
	kind := int32(mq.MQCQT_LOCAL_Q)
	switch {
	case d.Kind() == attr.QAlias:
		kind = mq.MQCQT_ALIAS_Q
	case d.Kind() == attr.QRemote && d.Text(mq.MQCA_REMOTE_Q_NAME) == "":
		kind = mq.MQCQT_Q_MGR_ALIAS
	case d.Kind() == attr.QRemote:
		kind = mq.MQCQT_REMOTE_Q
	}
	return d.As(attr.ClusterQueue, d.Name()).With(attr.Int(mq.MQIA_Q_TYPE, mq.MQQT_CLUSTER), attr.Int(mq.MQIA_CLUSTER_Q_TYPE, kind))
}

// Each of a membership's fields may be repeated.
const (
	tagMembershipCluster store.Tag = iota + 1
	tagMembershipRepository
	tagMembershipSuspended
	tagMembershipReceiver
	tagMembershipStopped
	tagMembershipQueue
	tagMembershipNamelist // before its tagMembershipListed
	tagMembershipListed
)

func appendTexts(b store.Builder, tag store.Tag, texts []string) store.Builder {
	for _, text := range texts {
		b = b.Text(tag, text)
	}
	return b
}

func collectTexts(texts *[]string) func(store.Field) error {
	return func(f store.Field) error { *texts = append(*texts, string(f)); return nil }
}

// encode returns nothing if p is nil.
func (p *membership) encode() (b store.Builder) {
	if p == nil {
		return nil
	}
	b = appendTexts(b, tagMembershipCluster, p.clusters)
	b = appendTexts(b, tagMembershipRepository, p.repositories)
	b = appendTexts(b, tagMembershipSuspended, p.suspended)
	for _, d := range p.receivers {
		b = b.Bytes(tagMembershipReceiver, encodeObject(d))
	}
	b = appendTexts(b, tagMembershipStopped, p.stopped)
	for _, d := range p.queues {
		b = b.Bytes(tagMembershipQueue, encodeObject(d))
	}
	for _, name := range slices.Sorted(maps.Keys(p.namelists)) {
		b = appendTexts(b.Text(tagMembershipNamelist, name), tagMembershipListed, p.namelists[name])
	}
	return b
}

func decodeMembership(data []byte) (*membership, error) {
	p, namelist := &membership{namelists: map[string][]string{}}, ""
	collect := func(kind attr.Kind, objects *[]*attr.Object) func(store.Field) error {
		return func(f store.Field) error {
			d, err := decodeObject(kind, f)
			*objects = append(*objects, d)
			return err
		}
	}
	err := fields{
		tagMembershipCluster: collectTexts(&p.clusters), tagMembershipRepository: collectTexts(&p.repositories),
		tagMembershipSuspended: collectTexts(&p.suspended), tagMembershipStopped: collectTexts(&p.stopped),
		tagMembershipReceiver: collect(attr.ClusterReceiver, &p.receivers), tagMembershipQueue: collect(attr.ClusterQueue, &p.queues),
		tagMembershipNamelist: &namelist,
		tagMembershipListed: func(f store.Field) error {
			p.namelists[namelist] = append(p.namelists[namelist], string(f))
			return nil
		},
	}.read(data)
	if err == nil && len(p.clusters) == 0 {
		err = errors.New("its membership names no cluster")
	}
	return p, err
}
