package command

import (
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/emcue-mq/emcue/engine/internal/catalog"
	"github.com/emcue-mq/emcue/engine/internal/pubsub"
	"github.com/emcue-mq/emcue/engine/internal/topic"
	"github.com/emcue-mq/emcue/internal/attr"
	"github.com/emcue-mq/emcue/internal/mq"
)

// topicNode is a place in the topic tree.
type topicNode struct {
	object     string
	retained   bool
	publishers []*attr.Object
}

var everyTopic, _ = topic.Parse("#", false)

// topicTree returns every topic that has an object, subscriber, publisher or retained publication, and those above them.
func (r *request) topicTree() map[string]*topicNode { return r.treeFor(everyTopic) }

// treeFor returns enough of topicTree to hold every topic that a pattern matches. Only those nodes need be complete.
func (r *request) treeFor(pattern *topic.Pattern) map[string]*topicNode {
	within := pattern.AtOrBelow()
	tree := map[string]*topicNode{"": {}}
	node := func(text string) *topicNode { return nodeIn(tree, text) }
	for _, o := range r.manager.Catalog.TopicsMatching(within) {
		node(o.Text(mq.MQCA_TOPIC_STRING)).object = o.Name()
	}
	for _, text := range r.manager.Broker.Stems(within) {
		node(text)
	}
	for _, text := range r.manager.Broker.RetainedTopics(within) {
		node(text).retained = true
	}
	for _, p := range r.manager.Broker.Publishers(within) {
		node(p.Topic).publishers = append(node(p.Topic).publishers, attr.New(attr.TopicPubStatus, p.Topic).With(append(
			moment(time.Unix(0, p.Last), mq.MQCACF_LAST_PUB_DATE, mq.MQCACF_LAST_PUB_TIME, colons),
			attr.Bytes(mq.MQBACF_CONNECTION_ID, p.Connection[:]), count(mq.MQIACF_PUBLISH_COUNT, p.Publications), noMulticast)...))
	}
	return tree
}

// nodeIn returns a topic's node, adding it and those above it if need be.
func nodeIn(tree map[string]*topicNode, text string) *topicNode {
	for at := text; tree[at] == nil; at = at[:max(0, strings.LastIndexByte(at, '/'))] {
		tree[at] = &topicNode{}
	}
	return tree[text]
}

// statusTree is treeFor with the topics that were in use within TREELIFE.
func (r *request) statusTree(pattern *topic.Pattern) map[string]*topicNode {
	tree := r.treeFor(pattern)
	for _, text := range r.manager.Broker.RecentTopics(pattern.AtOrBelow()) {
		nodeIn(tree, text)
	}
	return tree
}

var noMulticast = attr.Ints(mq.MQIACF_MCAST_REL_INDICATOR, mq.MQMON_NOT_AVAILABLE, mq.MQMON_NOT_AVAILABLE)

func displayTopicStatus(r *request) ([]*attr.Object, mq.Result) {
	if result := r.manager.Broker.CheckEnabled(); result.Failed() {
		return nil, mq.Fail(mq.MQRCCF_PUBSUB_INHIBITED, result.Why)
	}
	pattern, _ := topic.Parse(r.Name, false) // only the character scheme can be malformed
	tree := r.statusTree(pattern)
	topics := slices.DeleteFunc(slices.Sorted(maps.Keys(tree)), func(text string) bool {
		hidden := topic.Within(text, catalog.AdminBranch) && !strings.HasPrefix(r.Name, catalog.AdminBranch)
		return hidden || !pattern.Matches(text)
	})
	var statuses []*attr.Object
	switch r.Options["TYPE"].Int() {
	case mq.MQIACF_TOPIC_PUB:
		for _, text := range topics {
			statuses = append(statuses, tree[text].publishers...)
		}
	case mq.MQIACF_TOPIC_SUB:
		for _, text := range topics {
			for _, s := range r.manager.Broker.Matching(text) {
				statuses = append(statuses, subscriptionStatus(attr.TopicSubStatus, &s).With(attr.Text(mq.MQCA_TOPIC_STRING, text)))
			}
		}
	default:
		subscribers := r.manager.Broker.CountMatching(topics)
		for i, text := range topics {
			node := tree[text]
			statuses = append(statuses, r.manager.Catalog.ResolveTopic(text).As(attr.TopicStatus, text).With(
				attr.Text(mq.MQCA_TOPIC_STRING, text), attr.Text(mq.MQCA_ADMIN_TOPIC_NAME, node.object), r.clusterOf(text),
				yesIf(mq.MQIACF_RETAINED_PUBLICATION, node.retained),
				count(mq.MQIA_PUB_COUNT, len(node.publishers)), count(mq.MQIA_SUB_COUNT, subscribers[i])))
		}
	}
	return r.meeting(statuses, mq.Fail(mq.MQRCCF_TOPIC_STRING_NOT_FOUND,
		"nothing in use matches; give a topic string, not an object's name, in quotes, with # or + as wildcards"))
}

func subscriptionStatus(kind attr.Kind, s *pubsub.Status) *attr.Object {
	return s.Definition.As(kind, s.Definition.Name()).With(slices.Concat(
		moment(time.Unix(0, s.Resumed), mq.MQCA_RESUME_DATE, mq.MQCA_RESUME_TIME, colons),
		moment(time.Unix(0, s.LastCopy), mq.MQCACF_LAST_MSG_DATE, mq.MQCACF_LAST_MSG_TIME, colons),
		[]attr.Setting{
			attr.Text(mq.MQCA_TOPIC_STRING, s.Topic), attr.Bytes(mq.MQBACF_CONNECTION_ID, s.Holder[:]),
			count(mq.MQIACF_MESSAGE_COUNT, s.Copies), noMulticast,
		})...)
}

func displaySubscriptionStatus(r *request) ([]*attr.Object, mq.Result) {
	var statuses []*attr.Object
	for _, defaults := range r.defaultSubscription() {
		statuses = append(statuses, subscriptionStatus(attr.SubStatus, &pubsub.Status{Definition: defaults}))
	}
	for _, s := range r.subscriptions() {
		statuses = append(statuses, subscriptionStatus(attr.SubStatus, &s))
	}
	found, result := r.chosen(statuses)
	if result.Failed() {
		result.Reason = mq.MQRC_NO_SUBSCRIPTION
	}
	return found, result
}
