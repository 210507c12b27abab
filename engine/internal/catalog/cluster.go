package catalog

import (
	"crypto/sha256"
	"strings"

	"github.com/emcue-mq/emcue/engine/internal/topic"
	"github.com/emcue-mq/emcue/internal/attr"
	"github.com/emcue-mq/emcue/internal/mq"
)

// ClusterTransmitQueue holds what is on its way to every other member, under the member's key as CorrelId.
const ClusterTransmitQueue = "SYSTEM.CLUSTER.TRANSMIT.QUEUE"

// MemberKey returns the CorrelId of a member's messages on ClusterTransmitQueue. It is part of the stored format.
func MemberKey(member string) mq.ID {
	sum := sha256.Sum256([]byte(member))
	return mq.ID(sum[:])
}

// Cluster is what the catalog asks of the cluster.
type Cluster interface {
	// CheckHosted refuses to host these cluster topics if they are too many to announce.
	CheckHosted(topics []*attr.Object) mq.Result
}

// sharedTopics are the cluster topics that other members host.
type sharedTopics struct{ byText, byName map[string]*attr.Object }

// ShareTopics replaces the cluster topics of other members. Of two with one name or string, the later counts.
// It also makes routes be worked out again, so it follows any change of members.
func (c *Catalog) ShareTopics(definitions []*attr.Object) {
	shared := sharedTopics{map[string]*attr.Object{}, map[string]*attr.Object{}}
	for _, d := range definitions {
		shared.byText[d.Text(mq.MQCA_TOPIC_STRING)], shared.byName[d.Name()] = d, d
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	old := c.shared
	c.shared = shared
	for _, topics := range [...]sharedTopics{old, shared} {
		for text := range topics.byText {
			c.indexTopic(text)
		}
	}
	c.raiseVersion()
}

// SharesTopics reports whether the queue manager is in a cluster, and takes part in its publish/subscribe.
func (c *Catalog) SharesTopics() bool {
	return c.cluster != nil && c.QMgr().Int(mq.MQIA_PUBSUB_CLUSTER) == mq.MQPSCLUS_ENABLED
}

// IsClusterTopic reports whether a definition shares a branch of the topic tree.
func IsClusterTopic(definition *attr.Object) bool {
	text, inTree := treePosition(definition)
	return inTree && definition.Text(mq.MQCA_CLUSTER_NAME) != "" && !topic.Within(text, AdminBranch)
}

// sharedAt returns another member's topic, unless its name could lend it the authority records of a different local one. It needs c.mu.
func (c *Catalog) sharedAt(text string) *attr.Object {
	if d := c.shared.byText[text]; d != nil && c.SharesTopics() && c.objects[key{attr.ClassTopic, d.Name()}] == nil {
		return d
	}
	return nil
}

// topicAt returns the definition in force at a topic string, or nil. It needs c.mu.
func (c *Catalog) topicAt(text string) *attr.Object {
	if o := c.topics[text]; o != nil {
		return o.Definition()
	}
	return c.sharedAt(text)
}

// FindTopic returns the local topic object of that name, or else another member's, or nil.
func (c *Catalog) FindTopic(name string) *attr.Object {
	c.mu.RLock()
	defer c.mu.RUnlock()
	if o := c.objects[key{attr.ClassTopic, name}]; o != nil {
		return o.Definition()
	}
	if !c.SharesTopics() {
		return nil
	}
	return c.shared.byName[name]
}

// ClusterOf returns the cluster name of the nearest cluster topic at or above a string, or "".
// A local object overrides the attributes of another member's, but does not keep its branch from being shared.
func (c *Catalog) ClusterOf(text string) string {
	if !c.SharesTopics() || topic.Within(text, AdminBranch) {
		return ""
	}
	c.mu.RLock()
	defer c.mu.RUnlock()
	for {
		if o := c.topics[text]; o != nil && IsClusterTopic(o.Definition()) {
			return o.Definition().Text(mq.MQCA_CLUSTER_NAME)
		}
		if d := c.shared.byText[text]; d != nil || text == "" {
			if d == nil {
				return ""
			}
			return d.Text(mq.MQCA_CLUSTER_NAME)
		}
		text = text[:max(0, strings.LastIndexByte(text, '/'))]
	}
}

// ClusterTopics returns, in any order, the cluster topics defined here and those of other members.
func (c *Catalog) ClusterTopics() (hosted, others []*attr.Object) {
	if !c.SharesTopics() {
		return nil, nil
	}
	c.mu.RLock()
	defer c.mu.RUnlock()
	for _, o := range c.topics {
		if IsClusterTopic(o.Definition()) {
			hosted = append(hosted, o.Definition())
		}
	}
	for _, d := range c.shared.byText {
		others = append(others, d)
	}
	return hosted, others
}

func (c *Catalog) checkShared(definition *attr.Object) mq.Result {
	if c.cluster == nil || !IsClusterTopic(definition) {
		return mq.OK
	}
	if !c.SharesTopics() {
		return mq.Fail(mq.MQRCCF_PSCLUS_DISABLED_TOPDEF, "the queue manager has PSCLUS(DISABLED); alter it to PSCLUS(ENABLED), or give CLUSTER as ' '")
	}
	hosted, _ := c.ClusterTopics()
	after := []*attr.Object{definition}
	for _, d := range hosted {
		if d.Name() != definition.Name() {
			after = append(after, d)
		}
	}
	return c.cluster.CheckHosted(after)
}
