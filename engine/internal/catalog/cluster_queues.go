package catalog

import (
	"crypto/sha256"

	"github.com/emcue-mq/emcue/internal/attr"
	"github.com/emcue-mq/emcue/internal/mq"
)

// This file keeps track of the definitions that put a queue manager and its queues in clusters, so that nobody need search for them.

const (
	// maxAdvertisedBytes bounds a member's cluster queues, which share its card with its cluster topics.
	maxAdvertisedBytes = 224 << 10
	// advertisedOverhead is more than a queue takes on a card, besides its names and description.
	advertisedOverhead = 72
)

// clusterIndex is guarded by Catalog.mu.
type clusterIndex struct {
	channels map[*Object]bool
	// queues holds the bytes that each takes, and bytes is their sum.
	queues map[*Object]int
	bytes  int
}

// UnboundKey is MemberKey for the messages that may still go to another member instead. It is part of the stored format.
func UnboundKey(member string) mq.ID {
	sum := sha256.Sum256([]byte("unbound " + member))
	return mq.ID(sum[:])
}

// InCluster reports whether a definition has CLUSTER or CLUSNL.
func InCluster(definition *attr.Object) bool {
	return definition.Text(mq.MQCA_CLUSTER_NAME) != "" || definition.Text(mq.MQCA_CLUSTER_NAMELIST) != ""
}

// StandIn returns an object that is in no catalog, for a queue on another member.
func StandIn(definition *attr.Object) *Object {
	o := &Object{}
	o.definition.Store(definition)
	return o
}

func advertisedBytes(definition *attr.Object) int {
	if definition == nil || definition.Kind().Class() != attr.ClassQueue || !InCluster(definition) {
		return 0
	}
	return advertisedOverhead + len(definition.Name()) + len(definition.Text(mq.MQCA_Q_DESC)) +
		len(definition.Text(mq.MQCA_CLUSTER_NAME)) + len(definition.Text(mq.MQCA_CLUSTER_NAMELIST))
}

// indexClustered follows any change to an object. It needs c.mu.
func (c *Catalog) indexClustered(o *Object) {
	index, definition := &c.clustered, o.Definition()
	switch definition.Kind() {
	case attr.QLocal, attr.QAlias, attr.QRemote:
		index.bytes -= index.queues[o]
		delete(index.queues, o)
		if bytes := advertisedBytes(definition); bytes > 0 && !o.Deleted() {
			index.queues[o], index.bytes = bytes, index.bytes+bytes
		}
	case attr.ClusterSender, attr.ClusterReceiver:
		delete(index.channels, o)
		if InCluster(definition) && !o.Deleted() && !definition.Shipped() {
			index.channels[o] = true
		}
		c.membershipVersion.Add(1)
	case attr.QMgr, attr.Namelist:
		c.membershipVersion.Add(1)
	default:
	}
}

func (c *Catalog) clusteredAltered(o *Object) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.indexClustered(o)
}

// MembershipVersion rises with each change that could alter which clusters the queue manager is in.
func (c *Catalog) MembershipVersion() uint64 { return c.membershipVersion.Load() }

// ClusterChannels returns, in any order, the cluster-sender and cluster-receiver channels that name a cluster.
func (c *Catalog) ClusterChannels() []*attr.Object { return definitionsOf(c, c.clustered.channels) }

// ClusterQueues returns, in any order, the queues that name a cluster.
func (c *Catalog) ClusterQueues() []*attr.Object { return definitionsOf(c, c.clustered.queues) }

func definitionsOf[V any](c *Catalog, index map[*Object]V) (definitions []*attr.Object) {
	c.mu.RLock()
	defer c.mu.RUnlock()
	for o := range index {
		definitions = append(definitions, o.Definition())
	}
	return definitions
}

// checkAdvertised refuses a cluster queue for which the member's card has no room. old may be nil.
func (c *Catalog) checkAdvertised(old, definition *attr.Object) mq.Result {
	growth := advertisedBytes(definition) - advertisedBytes(old)
	c.mu.RLock()
	defer c.mu.RUnlock()
	if c.cluster != nil && growth > 0 && c.clustered.bytes+growth > maxAdvertisedBytes {
		return mq.Failf(mq.MQRCCF_OBJECT_LIMIT_EXCEEDED,
			"one member's cluster queues may take %d KB; shorten their descriptions, or define this one on another member", maxAdvertisedBytes>>10)
	}
	return mq.OK
}
